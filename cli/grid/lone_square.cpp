// Almost any scrap of a drawing reads as a board of 1 by 1: the first cell of a file that was cut
// short, the last cell of a table, or the number above a board. So a lone square is a board only if
// nothing around it belongs to a larger one.
#include <algorithm>

#include "cli/grid/margin.hpp"
#include "cli/grid/reading.hpp"

namespace nqueens::cli::grid {
namespace {

/// As in "| Q", "Q')" and "| 1 | Q |   |". Square brackets and braces may close on another line.
bool is_part_of_a_row(std::string_view text) {
  const auto count = [text](char mark) { return std::count(text.begin(), text.end(), mark); };
  const bool is_open_cell = count('|') == 1 && trimmed(text).starts_with('|');
  return is_open_cell || count('|') > 3 || count('(') != count(')') || count('"') % 2 != 0 ||
         count('\'') % 2 != 0;
}

/// As in "+---+---+" above "| Q |". A plain line of = or * may only underline a title.
bool rules_a_wider_table(const Line& line, const Line& row) {
  const std::string strokes = strokes_of(line.text);
  const bool is_of_a_table =
      has_any(trimmed(line.text), "+| ") || (strokes == "-" && has(row.text, '|'));
  return !strokes.empty() && strokes != "*" && is_of_a_table &&
         line.text.find_last_not_of(' ') > row.text.find_last_not_of(' ');
}

bool is_labelled_row(const Line& line) {
  return split(line.text, kPunctuation).size() > 2 &&
         cut_row(line.text, {.has_left_labels = true}).is_all_squares();
}

/// Prose may have a number in it, as "Solutions: 1" does, but no list and no other square. Under a
/// digit, which may head a column, it must not start with a label either, as "0  True" does.
bool is_prose(const Line& line, bool is_under_a_digit) {
  const std::vector<std::string_view> pieces = split(line.text, kPunctuation);
  const auto is_drawn = [](std::string_view piece) {
    return has_only(piece, kSquares) && !has_any(piece, kDigits);
  };
  const bool has_label =
      !pieces.empty() && pieces.size() <= 2 && trimmed(pieces[0], ":").size() == 1;
  return !has_several_squares(line) && std::none_of(pieces.begin(), pieces.end(), is_drawn) &&
         !has_any(line.text, "[{\\") && !(is_under_a_digit && has_label);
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
    if (!strokes_of(line.text).empty()) continue;
    const bool is_footer = &line > square.line;
    if (is_footer ? !is_prose(line, is_number) : is_labelled_row(line)) refuse(line, kCause);
    // Above a drawn square, a FEN or a line of columns is a title. A digit may be its count.
    if ((is_footer || is_number) && is_whole_board(line)) refuse(line, kCause);
  }
}

}  // namespace nqueens::cli::grid
