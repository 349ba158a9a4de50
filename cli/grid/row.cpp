#include "cli/grid/row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <optional>

#include "cli/grid/pattern.hpp"
#include "cli/terminal/output.hpp"

namespace nqueens::cli::grid {
namespace {

using Pieces = std::vector<std::string_view>;

/// 0 or 1 for a number or a truth value that equals it, as in "1.00e+00", and '?' for any other
/// number. Empty for what is not a number.
std::optional<char> digit_for(std::string_view piece) {
  if (piece == "True" || piece == "true" || piece == "TRUE") return '1';
  if (piece == "False" || piece == "false" || piece == "FALSE") return '0';
  const std::string_view magnitude = piece.substr(piece.starts_with('-') ? 1 : 0);
  if (magnitude.empty() || !has(kDigits, magnitude.front()) ||
      !has_only(piece, "0123456789.eE+-")) {
    return std::nullopt;
  }
  const std::string text(piece);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end != '\0') return std::nullopt;
  if (value != 0 && value != 1) return '?';
  return value == 0 ? '0' : '1';
}

/// Whether the pieces are the entries of a matrix, in which "0." is one square and not two.
bool are_values(const Pieces& pieces, std::string_view text) {
  const auto is_value = [](std::string_view piece) { return digit_for(piece).has_value(); };
  return (pieces.size() > 1 || has_any(text, "[{+")) && has_any(text, ".-eE") &&
         std::all_of(pieces.begin(), pieces.end(), is_value);
}

void add_cell(Row& row, std::string_view written) {
  const bool is_square = written.size() == 1 && (written == " " || has(kSquares, written.front()));
  row.cells += written.size() == 1 && written < "\x80" ? written.front() : '?';
  if (!is_square && row.stranger.empty()) row.stranger = written;
}

void add_characters(Row& row, std::string_view text) {
  while (!text.empty()) {
    const std::string_view character = first_character(text);
    add_cell(row, character);
    text.remove_prefix(character.size());
  }
}

Row cut_symbols(std::string_view text) {
  Row row;
  const Pieces pieces = split(text, kPunctuation);
  row.is_of_values = are_values(pieces, text);
  for (const std::string_view piece : pieces) {
    if (!row.is_of_values) {
      if (row.stranger.empty() && has_word(piece)) row.stranger = piece;
      add_characters(row, piece);
    } else if (const char digit = digit_for(piece).value_or('?'); digit != '?') {
      row.cells += digit;
    } else {
      add_cell(row, piece);
    }
  }
  return row;
}

/// The text between each opening mark and the closing mark that comes next. Empty if anything but
/// punctuation lies outside them. Walls and commas close one cell and open the next.
Pieces enclosed(std::string_view text, std::string_view opening, std::string_view closing) {
  Pieces cells;
  std::size_t start = 0;
  bool is_open = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool closes = is_open && has(closing, text[at]);
    if (!closes && !has(opening, text[at])) continue;
    const std::string_view piece = text.substr(start, at - start);
    if (!closes && !has_only(piece, kPunctuation)) return {};
    if (closes && !(piece.empty() && text[at] == '|')) cells.push_back(piece);  // || is one wall.
    is_open = !closes || has("|,", text[at]);
    start = at + 1;
  }
  return has_only(text.substr(start), kPunctuation) ? cells : Pieces{};
}

Pieces cells_of(std::string_view text) {
  if (has(text, '|')) return enclosed(text, "|", "|");
  if (has_any(text, "\"'")) {
    // Outside a list, "" is a spreadsheet's empty cell, which may be its margin.
    const bool may_be_margin = !has_any(text, "[({") && text.find("\"\"") != std::string_view::npos;
    return may_be_margin ? Pieces{} : enclosed(text, "\"'", "\"'");
  }
  const bool is_one_list = count_of(text, '[') == 1;
  return is_one_list ? enclosed(text, "[", ",]") : enclosed(text, "[({", "])}");
}

std::optional<Row> cut_cells(std::string_view text) {
  Row row;
  for (const std::string_view cell : cells_of(text)) {
    std::string_view content = trimmed(cell, " \t`'");
    if (content.size() == 5 && content.starts_with("**") && content.ends_with("**")) {
      content = content.substr(2, 1);  // Markdown's bold.
    }
    if (content.size() > 1 && has_only(content, "_")) content = "_";
    if (content.size() == 3 && content.front() == '_' && content.back() == '_' && has(text, '|')) {
      content = content.substr(1, 1);  // An underlined cell: |_Q_|___|
    }
    add_cell(row, content.empty() ? " " : content);
    row.widths.push_back(cell.size());
  }
  return row.cells.empty() ? std::nullopt : std::optional(row);
}

std::optional<Row> cut_characters(std::string_view text) {
  const Pieces cells = cells_of(text);
  if (cells.size() != 1) return std::nullopt;
  Row row;
  add_characters(row, cells.front());
  return row;
}

/// Takes the label that the pattern finds out of the text, and returns its number.
std::optional<std::size_t> take_label(std::string& text, const Pattern& pattern) {
  const std::optional<Match> match = pattern.find(text);
  if (!match) return std::nullopt;
  const std::string label = match->groups[1];
  text = match->rest;
  return has(kDigits, label.front()) ? std::stoul(label) : std::tolower(label.front()) - 'a' + 1;
}

}  // namespace

Row cut_row(const std::string& text, const Layout& layout) {
  // As in "8", "| 8", "h", "8.", "8:", "(8)", "Row 8:", "**8**" and R's "[8,]".
  static const Pattern left(R"(^[\s|]*(?:["[(]|\*\*)?(?:(?:row|rank|r) ?)?)"
                            R"((\d\d?(?!\d|\.\d)|[a-z](?![a-z\d])))"
                            R"((?:,?\]|[")]|\*\*(?=\s*\|)|\.(?=\s))?(?: ?:)?)");
  static const Pattern right(R"(\b(\d\d?|[a-z])[\s|]{0,8}$)");

  std::string rest = text;
  const auto left_label = layout.has_left_labels ? take_label(rest, left) : 0;
  const auto right_label = layout.has_right_labels ? take_label(rest, right) : 0;
  std::optional<Row> cut;
  if (layout.cut == Cut::kCells) cut = cut_cells(rest);
  if (layout.cut == Cut::kOpenCells && has(rest, '|') && !rest.starts_with('|')) {
    cut = cut_cells(fmt::format("| {} |", rest));
    if (cut) cut->widths.back() = kUnknownWidth;
  }
  if (layout.cut == Cut::kCharacters) cut = cut_characters(rest);

  Row row = cut ? *cut : cut_symbols(rest);
  if (trimmed(rest, " \t(") == "1)") row.stranger = ")";  // The number of a solution.
  row.fits = (cut || layout.cut == Cut::kSymbols) && left_label && right_label;
  row.left_label = left_label.value_or(0);
  row.right_label = right_label.value_or(0);
  return row;
}

bool has_empty_cell(const std::string& text) {
  const auto is_separator = [](char character) { return has(",;\t|", character); };
  const std::size_t separators = std::count_if(text.begin(), text.end(), is_separator);
  const std::optional<Row> cells = cut_cells(text);
  return (separators > 0 && separators >= cut_symbols(text).cells.size()) ||
         (cells && has(cells->cells, kBlankCell) && !has_only(text, "\"'"));
}

std::string explain_stranger(const std::string& stranger) {
  for (std::string_view rest = stranger; !rest.empty();) {
    if (!starts_with_utf8(rest)) {
      return fmt::format("the byte {} is not UTF-8; save the file as UTF-8",
                         quote(rest.substr(0, 1)));
    }
    rest.remove_prefix(first_character(rest).size());
  }
  return fmt::format(
      "{} is not a square; write Q for a queen, x for a blocked square and . for a free one",
      quote(stranger));
}

}  // namespace nqueens::cli::grid
