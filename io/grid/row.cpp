// Cuts a line into cells. Punctuation only separates them, but for one thing: between two walls,
// quotes or brackets, a blank is a cell too.
#include <cctype>
#include <charconv>
#include <set>

#include "io/grid/grammar.hpp"

namespace nqueens::io::grid {
namespace {

// As in "8", "| h", "8.", "8:", "(8)", "Row 8:", "**8**" and R's "[8,]".
constexpr const char* kLeftLabel =
    R"(^\s*(?:\|\|?\s*)?(?:["[(]|\*\*)?(?:(?:row|rank|r) ?)?(\d\d?(?!\d|\.\d)|[a-z](?![a-z\d])))"
    R"((?:,?\]|[")]|\*\*(?=\s*\|)|\.(?=\s))?(?: ?:)?)";
constexpr const char* kRightLabel = R"(\b(\d\d?|[a-z])\s*(?:\|\|?\s*)?$)";

struct Piece {
  std::string_view text;
  bool is_enclosed;
};

/// Splits at the walls or, failing those, at the quotes, or at the brackets and a list's commas.
std::vector<Piece> pieces_of(std::string_view text, bool has_open_sides) {
  const bool is_walled = has(text, '|'), is_quoted = !is_walled && has_any(text, "\"'");
  const bool is_list = count_any(text, "[") == 1;
  const std::string_view opening = is_walled ? "|" : is_quoted ? "\"'" : is_list ? "[," : "[({";
  const std::string_view closing = is_walled || is_quoted ? opening : is_list ? ",]" : "])}";
  const std::string marks = fmt::format("{}{}", opening, closing);
  std::vector<Piece> pieces;
  for (std::size_t at = 0, end = 0; end != text.npos; at = end + 1) {
    end = text.find_first_of(marks, at);
    const std::string_view piece = text.substr(at, end - at);
    const bool is_inside = at > 0 && has(opening, text[at - 1]) && end != text.npos &&
                           has(closing, text[end]) && !(is_quoted && pieces.size() % 2 == 0);
    // "||" is one wall, and outside a list "" may be a spreadsheet's margin.
    const bool is_nothing = is_inside && piece.empty() && (is_walled || !has_any(text, "[({"));
    pieces.push_back({piece, (is_inside || (is_walled && has_open_sides)) && !is_nothing});
  }
  return pieces;
}

void add_cell(Row& row, std::string_view written) {
  const bool is_square = written.size() == 1 && has_only(written, kSquares);
  row.cells += is_square ? written.front() : '?';
  if (!is_square && row.stranger.empty()) row.stranger = written;
}

/// A word is a number, a word of prose, or a square for each character. If it is all of a line that
/// has no brackets, "0." is two squares.
void add_word(Row& row, std::string_view word, bool is_whole_line, bool is_one_cell) {
  if (word == "True" || word == "true" || word == "TRUE") return add_cell(row, "1");
  if (word == "False" || word == "false" || word == "FALSE") return add_cell(row, "0");
  double value = 0;
  const char* const end = word.data() + word.size();
  const bool is_number = word.size() > 1 && std::from_chars(word.data(), end, value).ptr == end;
  if (is_number && has(".eE", word[1]) && word[0] != '-' && (word.size() > 2 || !is_whole_line)) {
    add_cell(row, value == 0 ? "0" : value == 1 ? "1" : word);
    if (word[1] == '.') row.decimals += row.cells.back();
    return;
  }
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 && !has(kSquares, c); };
  const bool is_negative = is_number && word[0] == '-' && !is_whole_line;
  const bool is_prose = std::ranges::count_if(word, is_letter) > 1;
  if (is_one_cell || is_negative || is_prose) return add_cell(row, word);
  row.is_packed |= !word.empty() && first_character(word).size() < word.size();
  for (; !word.empty(); word.remove_prefix(first_character(word).size())) {
    add_cell(row, first_character(word));
  }
}

/// Takes the label off its end of the text, and returns its value, or -1 if there is none.
int take_label(const char* pattern, std::string_view& text) {
  const std::vector<Texts> label = find_all(pattern, text);
  if (label.empty()) return -1;
  const std::size_t size = label[0][0].size();
  text = text.substr(pattern[0] == '^' ? size : 0, text.size() - size);
  return label_value(label[0][1]);
}

/// Markdown's bold "**Q**", and the underlined cells of "|_Q_|___|".
std::string_view undecorated(std::string_view word) {
  if (word.size() == 5 && word.starts_with("**") && word.ends_with("**")) return word.substr(2, 1);
  if (word.size() == 3 && word.front() == '_' && word.back() == '_') return word.substr(1, 1);
  return has_only(word, "_") ? "_" : word;
}

}  // namespace

Row cut(const Line& line, const Style& style) {
  Row row{.line = &line};
  std::string_view text = line.text;
  if (style.has_left_labels) row.left_label = take_label(kLeftLabel, text);
  if (style.has_right_labels) row.right_label = take_label(kRightLabel, text);
  const std::vector<Piece> pieces = pieces_of(text, style.has_open_sides);
  const bool has_cells = std::ranges::count_if(pieces, &Piece::is_enclosed) > 1;
  const bool is_one_word = split(text, kPunctuation).size() == 1 && !has_any(text, "[{");
  for (const auto& [piece, is_enclosed] : pieces) {
    const std::vector<std::string_view> words = split(piece, kPunctuation);
    if (is_enclosed && !has_cells && style.spaces_are_squares && !has_any(piece, ",;\t")) {
      add_word(row, piece, true, false);
    } else if (is_enclosed && has_cells && words.size() < 2) {
      add_word(row, words.empty() ? " " : undecorated(words.front()), false, true);
      row.widths.push_back(&piece == &pieces.back().text ? 0 : piece.size());
    } else {
      for (const std::string_view word : words) add_word(row, word, is_one_word, false);
    }
  }
  const bool has_last_comma = !has_any(text, "|\"'") && has(text, ',') && row.cells.ends_with(' ');
  if (has_last_comma && has_any(row.cells, "._-0")) row.cells.pop_back();  // As in "[0, 1, ]".
  return row;
}

Style style_of(const std::vector<Line>& lines) {
  // 0, 1, q and x may be squares, but four rows have at least two other labels.
  std::set<int> left, right;
  for (const Line& line : lines) {
    if (cut(line).stranger.empty()) continue;
    const auto has_label = [&](const char* pattern) {
      const std::vector<Texts> label = find_all(pattern, line.text);
      return !label.empty() && !has_only(label[0][1], kSquares);
    };
    const Row row = cut(line, {has_label(kLeftLabel), has_label(kRightLabel), false, true});
    if (!row.is_all_squares() || row.cells.size() < 3) continue;
    if (row.left_label >= 0) left.insert(row.left_label);
    if (row.right_label >= 0) right.insert(row.right_label);
  }
  Style style{left.size() > 1, right.size() > 1};
  bool is_open = false, writes_free_squares = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string& text = lines[i].text;
    const Row row = cut(lines[i], style);
    if (!row.is_all_squares() || (is_strokes(row) && row.is_packed)) continue;
    writes_free_squares |= has_any(text, "|\"'[({") && has_any(row.cells, "._-0");
    if (!has(text, '|')) continue;
    // A mark to the left of the first wall shows open sides, and so does a rule that starts there.
    const bool is_ruled = i + 2 < lines.size() && has(lines[i + 2].text, '|');
    is_open |= text.find_first_of("QqxX#*") < text.find('|') ||
               (is_ruled && lines[i + 1].text.find_first_of("-=") < text.find('|'));
  }
  style.has_open_sides = is_open && !style.has_left_labels && !style.has_right_labels;
  style.spaces_are_squares = !writes_free_squares;
  return style;
}

/// As a rule or a frame is: "+---+---+" or ".-----.".
bool is_strokes(const Row& row) {
  const std::string_view text = trimmed(row.line->text);
  const bool has_corners = text.starts_with(".---") && text.ends_with("---.") && text.size() > 7;
  return has_any(text, "-_=~*#") && !has(row.cells, ' ') &&
         has_only(has_corners ? text.substr(1, text.size() - 2) : text, "-_=~*# \t|+:/\\'`");
}

/// 3 for "3" or "c", and -1 for what is no label.
int label_value(std::string_view word) {
  if (word.size() == 1 && std::isalpha(word[0] & 0xff) != 0) return (word[0] | 0x20) - 'a' + 1;
  return word.size() <= 2 && has_only(word, "0123456789") ? std::stoi(std::string(word)) : -1;
}

void refuse_stranger(const Row& row) {
  if (!starts_with_utf8(row.stranger)) {
    refuse(*row.line, "the byte {} is not UTF-8; save the file as UTF-8", quote(row.stranger));
  }
  refuse(*row.line, "{} is not a square; {}", quote(row.stranger), kHowToDraw);
}

}  // namespace nqueens::io::grid
