// Almost any scrap of a drawing reads as a board of 1 by 1: the first cell of a file that was cut
// short, the last cell of a table, or the number above a board. So a lone square is a board only if
// nothing around it belongs to a larger one.
#include <algorithm>

#include "cli/grid/margin.hpp"
#include "cli/grid/reading.hpp"

namespace nqueens::cli::grid {
namespace {

/// As in "| Q", "|Q |", "Q')" and "| 1 | Q |   |". Square brackets and braces may close on another
/// line.
bool is_part_of_a_row(std::string_view text) {
  const std::size_t walls = count_of(text, '|');
  const bool is_open_cell = walls == 1 && trimmed(text).starts_with('|');
  const bool has_room_for_two = walls == 2 && text.rfind('|') - text.find('|') == 3;
  return is_open_cell || has_room_for_two || walls > 3 ||
         count_of(text, '(') != count_of(text, ')') || count_of(text, '"') % 2 != 0 ||
         count_of(text, '\'') % 2 != 0;
}

/// As in "+---+---+" above "| Q |". A plain line of = or * may only underline a title.
bool rules_a_wider_table(const Line& line, const Line& row) {
  const std::string strokes = strokes_of(line.text);
  const bool is_of_a_table =
      has_any(trimmed(line.text), "+| ") || (strokes == "-" && has(row.text, '|'));
  return !strokes.empty() && strokes != "*" && is_of_a_table &&
         line.text.find_last_not_of(' ') > row.text.find_last_not_of(' ');
}

/// Above the square, most things are titles, but not "2 . Q", "A = [1 0; 0" or the last wall of a
/// row.
bool may_be_a_title(const Line& line) {
  const bool is_labelled_row = split(line.text, kPunctuation).size() > 2 &&
                               cut_row(line.text, {.has_left_labels = true}).is_all_squares();
  const bool opens_a_list = count_of(line.text, '[') > count_of(line.text, ']') &&
                            has_any(line.text.substr(line.text.rfind('[')), kSquares);
  return !is_labelled_row && !opens_a_list && trimmed(line.text) != "|";
}

/// Below the square, only prose will do. It may have a number in it, as "Solutions: 1" does, but
/// starts with none, and has no list, wall or other square.
bool may_be_a_footer(const Line& line, bool is_under_a_digit) {
  const std::vector<std::string_view> pieces = split(line.text, kPunctuation);
  if (pieces.empty()) return !has_any(line.text, "[{");
  if (!line.has_word && !is_column_labels(line, 1)) return false;
  const auto is_drawn = [](std::string_view piece) {
    return has_only(piece, kSquares) && !has_any(piece, kDigits);
  };
  const char first = pieces.front().front();
  const bool starts_like_a_row = has(kDigits, first) || has(kBlocked, first) || has(kFree, first);
  // A digit may head a column, and the line below be that column's labelled row: "a  True".
  const bool has_label = pieces.size() <= 2 && trimmed(pieces.front(), ":").size() == 1;
  return !starts_like_a_row && !(is_under_a_digit && has_label) && !has_several_squares(line) &&
         std::none_of(pieces.begin(), pieces.end(), is_drawn) && !has_any(line.text, "[{|\\");
}

bool is_whole_board(const Line& line) {
  const std::vector<Reading> readings = read_notations({line});
  return !readings.empty() && readings.front().board && readings.front().board->n > 2;
}

}  // namespace

void require_no_larger_board(const Lines& lines, const DrawnRow& square) {
  constexpr std::string_view kCause =
      "this seems to be part of a larger drawing; give all of it, and nothing else";
  if (is_part_of_a_row(square.line->text)) refuse(*square.line, kCause);
  const bool is_number = has_only(square.row->cells, kDigits);
  for (const Line& line : lines) {
    if (&line == square.line || line.is_comment) continue;
    if (rules_a_wider_table(line, *square.line)) refuse(line, kCause);
    const bool is_footer = &line > square.line;
    const std::string strokes = strokes_of(line.text);
    const bool may_be_blocked_squares = is_footer && strokes == "*" && !is_solid(line);
    if (!strokes.empty() && !may_be_blocked_squares) continue;
    if (is_footer ? !may_be_a_footer(line, is_number) : !may_be_a_title(line)) refuse(line, kCause);
    // Above a drawn square, a FEN or a line of columns is a title. A digit may be its count.
    if ((is_footer || is_number) && is_whole_board(line)) refuse(line, kCause);
  }
}

}  // namespace nqueens::cli::grid
