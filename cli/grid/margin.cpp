#include "cli/grid/margin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <set>

#include "cli/grid/pattern.hpp"
#include "cli/grid/puzzle.hpp"

namespace nqueens::cli::grid {
namespace {

/// As in "8", "8 x 8", and the "8 2" that gives a size and a number of queens.
bool gives_the_size(const Line& line, std::size_t n) {
  static const Pattern size(R"(^[\s(*#]*(\d\d?)(?:(\s*[xX*]\s*)\1|[\s,]+\d+)?[\s)*:]*$)");
  const std::optional<Match> match = size.find(line.text);
  return match && std::stoul(match->groups[1]) == n && (n > 1 || !match->groups[2].empty());
}

/// As in "2.", "#2", "A =" and "n = 2".
bool is_number_or_name(const Line& line) {
  static const Pattern pattern(
      R"(^\s*(\(?\d+[.):]|# ?\d+|(?![qx]\s*$)[a-z]\d*\s*([=:]\s*\d*;?)?)\s*$)");
  return pattern.find(line.text).has_value();
}

/// As in "12:00", "2024-01-10", "0.001s" and "1/10", whose 0s and 1s are no squares.
bool is_time_date_or_ratio(const Line& line) {
  static const Pattern pattern(R"(^\s*(\d+(:\d\d)+|\d+([-./])\d\d?\3\d+|\d+\.\d+ ?s|\d+/\d+)\s*$)");
  return !cut_row(line.text).is_all_squares() && pattern.find(line.text).has_value();
}

/// Whether most of the row is in symbols that the board uses, or might use.
bool is_mostly_familiar(const Row& row, const Style& style) {
  const auto is_familiar = [&style](char cell) {
    return has(style.symbols, cell) || has("QqxX", cell);
  };
  std::set<char> others;
  std::size_t familiar = 0;
  for (const char cell : row.cells) {
    if (is_familiar(cell)) {
      ++familiar;
    } else {
      others.insert(cell);
    }
  }
  const bool is_numbered = style.n == 2 && has_any(row.cells, kDigits);  // As "解 1" is.
  // As in "o Q o o", where one other symbol has taken the place of the free squares.
  const bool is_respelled = row.cells.size() == style.n && familiar > 0 && others.size() == 1 &&
                            !has(kDigits, *others.begin()) && !is_numbered;
  return 2 * familiar > row.cells.size() || is_respelled;
}

/// As in ". Q . .  <- the last row".
bool is_row_with_a_remark(const Line& line, const Style& style) {
  const std::vector<std::string_view> pieces = split(line.text, kPunctuation);
  const auto remark = std::find_if(pieces.begin(), pieces.end(), [](std::string_view piece) {
    return !has_only(piece, kSquares);
  });
  if (remark == pieces.end()) return false;
  const Row row = cut_row(line.text.substr(0, remark->data() - line.text.data()));
  return style.n > 2 && row.cells.size() == style.n && !has_only(row.cells, "-_*#") &&
         is_mostly_familiar(row, style);
}

/// As in "5 . Q . .", beside rows that have no labels.
bool is_labelled_row(const Line& line, const Style& style) {
  const Row row = cut_row(line.text, {.has_left_labels = true});
  return row.fits && row.is_all_squares() &&
         row.cells.size() >= std::max<std::size_t>(style.n, 2) && !has_any(row.cells, kDigits) &&
         is_mostly_familiar(row, style);
}

/// Whether the line could be a row of some larger drawing or table, of which a slight board is only
/// the part that happens to parse.
bool may_be_other_data(const Line& line, const Style& style) {
  if (style.n > 1 && has_any(style.symbols, "._-")) return false;
  const std::vector<std::string_view> pieces = split(line.text, kPunctuation);
  if (pieces.empty()) return true;
  const auto is_repeated_word = [&pieces](std::string_view piece) {  // As in "None, 'Q', None".
    const std::size_t uses = std::count(pieces.begin(), pieces.end(), piece);
    return has_word(piece) && 2 * uses > pieces.size();
  };
  if (pieces.size() > 2 && std::any_of(pieces.begin(), pieces.begin() + 2, is_repeated_word)) {
    return true;
  }
  if (line.has_word) return false;

  // Numbers are data if they could give the size of a larger board, or places on it.
  const auto is_number = [](std::string_view piece) {
    return has_only(piece.substr(piece.starts_with('-') ? 1 : 0), kDigits);
  };
  const std::vector<std::size_t> numbers = numbers_in(line.text);
  const bool is_numbers = std::all_of(pieces.begin(), pieces.end(), is_number) &&
                          !numbers.empty() && numbers.front() <= core::kMaxSize;
  if (has_any(line.text, "QqxX|") || (is_numbers && has_only(style.symbols, kDigits))) return true;
  if (style.n != 1 || pieces.size() == 1) return false;
  const bool is_size_or_labels =
      numbers.size() == 2 || std::is_sorted(numbers.begin(), numbers.end());
  return (is_numbers && is_size_or_labels) || has(line.text, '*') || numbers.empty();
}

/// For a line that is all squares. In a board of - and #, every row is made of strokes, and they
/// must not pass for rules around a stray line that reads as a tiny board.
bool may_rule_a_slight_board(const Line& line, const Row& row, const Style& style) {
  const std::string strokes = strokes_of(line.text);
  if (has(line.text, '|')) return style.is_framed && strokes == "-" && is_solid(line);
  if (style.is_framed) return row.cells.size() > 1;
  if (strokes == "*") return row.cells.size() > 2;
  return style.n > 1 && strokes.size() == 1 && is_solid(line);
}

/// Only beside row labels or in a table's header. Elsewhere "2 4 1 3" may be any title.
void require_no_surplus_labels(const Line& line, const Style& style) {
  const bool may_be_labels = style.has_labels || (style.is_framed && has(line.text, '|'));
  if (!may_be_labels || is_column_labels(line, style.n)) return;
  for (std::size_t labels = std::max<std::size_t>(style.n + 1, 3); labels <= core::kMaxSize;
       ++labels) {
    if (!is_column_labels(line, labels)) continue;
    refuse(line,
           fmt::format("this labels more columns than the board's {}; draw all of it", style.n));
  }
}

}  // namespace

std::string strokes_of(std::string_view text) {
  text = trimmed(text);
  if (text.size() > 4 && text.front() == '.' && text.back() == '.') {
    text = text.substr(1, text.size() - 2);  // The corners of ".---."
  }
  if (!has_only(text, "-_=~*# \t|+:/\\'`")) return "";
  std::string strokes;
  for (const char stroke : std::string_view("-_=~*#")) {
    if (has(text, stroke)) strokes += stroke;
  }
  return strokes;
}

bool is_solid(const Line& line) {
  const std::string strokes = strokes_of(line.text);
  return !strokes.empty() && line.text.find(std::string(3, strokes.front())) != std::string::npos;
}

bool is_rule(const Line& line, const Style& style) {
  const std::string strokes = strokes_of(line.text);
  if (strokes.empty()) return false;
  const Row row = cut_row(line.text);
  if (!row.is_all_squares()) {
    // One corner is not enough to tell a rule from a mistyped row: "--+-".
    const bool could_be_a_typo = row.cells.size() <= style.n + 1 && has_any(style.symbols, strokes);
    return !could_be_a_typo;
  }
  if (style.is_slight && !may_rule_a_slight_board(line, row, style)) return false;
  if (!has_any(style.symbols, strokes)) return !has(strokes, '#') || row.cells.size() != style.n;
  if (row.cells.size() >= 2 * style.n) return true;
  if (style.is_framed && !has(line.text, '|')) return true;
  return !style.is_packed && is_solid(line);
}

bool has_several_squares(const Line& line) {
  const std::vector<std::string_view> pieces = split(line.text, kPunctuation);
  return std::count_if(pieces.begin(), pieces.end(), [](std::string_view piece) {
           return has_only(piece, kSquares) || has_only(piece, kDigits);
         }) > 1;
}

bool is_column_labels(const Line& line, std::size_t n) {
  if (has_any(line.text, "._")) return false;
  const std::vector<std::size_t> numbers = numbers_in(line.text);
  const bool has_corner = n > 1 && numbers.size() == n + 1;
  if ((numbers.size() == n || has_corner) && is_permutation(numbers)) {
    return n > 1 || cut_row(line.text).cells.size() == 1;
  }
  // Letters, or digits with no space between them, which start again after 9.
  std::string labels;
  std::copy_if(line.text.begin(), line.text.end(), std::back_inserter(labels),
               [](unsigned char character) { return std::isalnum(character) != 0; });
  if (labels.size() != n || n == 0) return false;
  if (has("aA", labels.back())) std::reverse(labels.begin(), labels.end());
  const auto skips = [](char a, char b) { return b != (a == '9' ? '0' : a + 1); };
  return has("aA01", labels.front()) &&
         std::adjacent_find(labels.begin(), labels.end(), skips) == labels.end();
}

bool looks_like_a_row(const Line& line, const Row& row, const Style& style) {
  if (gives_the_size(line, style.n) || is_time_date_or_ratio(line)) return false;
  // Only beside a labelled row is a lone 0 or 1 a label, and not another board of 1 by 1.
  const bool is_lone_square =
      style.n == 1 && !style.has_labels && cut_row(line.text).is_all_squares();
  if (is_column_labels(line, style.n) && !is_lone_square) return false;

  // Stars around a title are not squares, in a board that has no others.
  const bool is_starred =
      has(line.text, '*') && !has(style.symbols, '*') && !has_any(row.cells, ".QqxX");
  const Row symbols = cut_row(line.text, {.has_left_labels = has_word(line.text)});
  if (symbols.is_all_squares() && symbols.cells.size() >= style.n && !is_starred &&
      !is_number_or_name(line)) {
    return true;
  }
  if (is_labelled_row(line, style)) return true;
  if (is_number_or_name(line)) {
    // With spaces for its free squares, a labelled row may be nothing but its label.
    return style.is_slight && style.has_labels && row.fits;
  }
  if (style.is_slight && may_be_other_data(line, style)) return true;
  if (line.has_word) return is_row_with_a_remark(line, style);
  const bool may_be_a_number =
      has_any(row.cells, kDigits) && !(style.is_slight && has_any(line.text, "[]{}"));
  if (row.is_all_squares() && !may_be_a_number && (!is_starred || style.n == 1)) {
    return true;
  }
  if (!is_mostly_familiar(row, style)) return false;
  if (row.is_all_squares()) return true;

  const bool is_spaced = !style.is_packed && row.widths.empty();
  const std::size_t width = is_spaced ? split(line.text, kPunctuation).size() : row.cells.size();
  return width >= style.n && width <= style.n + (style.is_framed ? 3 : 1);
}

void require_no_contradiction(const Line& line, const Style& style) {
  static const Pattern legend(
      R"((?:^|[\s("'])([xX*#])["']? ?(?:=|:|is|marks|means|for) ?(?:an? |the )?[Qq]ueen)");
  static const Pattern size(R"(\b(?:n|size)["\s]{0,4}(?:[=:]|be)\s{0,4}(\d\d?)\b)"
                            R"(|\b(\d\d?) ?(?:x|by) ?\2\b|\b(\d\d?)-queens)");
  require_no_surplus_labels(line, style);
  if (const auto match = legend.find(line.text);
      match && has_any(style.symbols, match->groups[1])) {
    refuse(line,
           fmt::format("{} is always a blocked square; write Q for a queen", match->groups[1]));
  }
  static const Pattern places(R"(^\s*letting\s|\brow\W{1,3}col(umn)?\b)"
                              R"(|\b(queens|init|blocks|positions)( ?=|":))");
  if (style.n == 2 && has_only(style.symbols, kDigits) && places.find(line.text)) {
    refuse(line, "these may be coordinates; draw the board with Q, x and .");
  }
  const bool could_be_other_data = style.is_slight && !has_any(style.symbols, "._-");
  if (const auto match = size.find(line.text); match && could_be_other_data) {
    const std::size_t stated = numbers_in(match->groups[0]).front();
    if (stated == style.n) return;
    refuse(line, fmt::format("this gives the size as {0}, but the board is {1} by {1}; draw all of "
                             "it, with . in every free square",
                             stated, style.n));
  }
}

void require_no_coordinates(const Line& line, std::size_t n) {
  if (is_column_labels(line, n) || !has_only(line.text, "0123456789()[]{},; \t")) return;
  const std::vector<std::size_t> numbers = numbers_in(line.text);
  const bool are_pairs = numbers.size() == 2 || (numbers.size() > 2 && has(line.text, '('));
  if (are_pairs && std::ranges::max(numbers) <= n) {
    refuse(line, "these may be coordinates; draw those queens on the board, or use --queen");
  }
}

}  // namespace nqueens::cli::grid
