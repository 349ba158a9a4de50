// Judges the lines that are not rows: rules, column labels, titles and footers. Setting a line
// aside is how a reader comes to count the wrong board, so none is set aside that could be a
// further row.
#pragma once

#include <string>

#include "cli/grid/row.hpp"

namespace nqueens::cli::grid {

/// How a board's rows are drawn, for other lines to be compared with.
struct Style {
  std::size_t n = 0;
  std::string symbols{};   ///< Every character that a row uses for a square.
  bool is_packed = false;  ///< Some squares touch, as in ".Q..".
  bool is_framed = false;  ///< Every row has a wall or a label.
  bool has_labels = false;

  /// The rows prove little, being a single line, or tiny, or without a free square. Almost any file
  /// has a line that reads as a board of 1 by 1. So less may be set aside around them.
  bool is_slight = true;
};

/// The characters that the line is ruled with, as the - of "+---+---+". Empty if it is no rule.
std::string strokes_of(std::string_view text);

/// Whether the line is ruled with three strokes in a row.
bool is_solid(const Line& line);

/// Whether the line is a rule, and not a row drawn with the same strokes.
bool is_rule(const Line& line, const Style& style);

/// Whether two squares or numbers stand by themselves in the line. Prose seldom has more than one.
bool has_several_squares(const Line& line);

bool is_column_labels(const Line& line, std::size_t n);

/// `row` is the line as the board's layout cuts it.
bool looks_like_a_row(const Line& line, const Row& row, const Style& style);

/// Refuses a title or footer that contradicts the board, as "n = 8" does one of 2 by 2.
void require_no_contradiction(const Line& line, const Style& style);

/// Refuses a footer that only lists places on the board, which may be meant as further queens.
void require_no_coordinates(const Line& line, std::size_t n);

}  // namespace nqueens::cli::grid
