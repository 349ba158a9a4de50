// The ways to read a board from lines of text. Each accounts for every line, or says why it cannot.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/grid/puzzle.hpp"
#include "cli/grid/row.hpp"

namespace nqueens::cli::grid {

using Lines = std::vector<Line>;

/// One attempt, which gave a board or a refusal.
struct Reading {
  std::optional<Puzzle> board{};
  std::string refusal{};
  std::string place{};  ///< Of its first row.

  /// How much of the file it made sense of. When every reading fails, the one that got furthest has
  /// the true reason.
  std::size_t rows = 0;
  std::size_t squares = 0;
};

/// The board whose rows are these strings of squares.
Puzzle puzzle_of(const std::vector<std::string>& rows);

/// drawing.cpp: a line for each row, in each layout that makes sense of any line.
std::vector<Reading> read_drawings(const Lines& lines);

/// A line of a drawing that is one of the board's rows.
struct DrawnRow {
  const Line* line;
  const Row* row;
};

/// doubts.cpp: refuses rows whose free squares may have been left out, as spaces or empty cells.
void require_no_lost_squares(const Lines& lines, const std::vector<DrawnRow>& rows);

/// doubts.cpp: refuses a square drawing whose symbols may well mean something else.
void require_one_meaning(const std::vector<DrawnRow>& rows);

/// doubts.cpp: refuses rows whose first squares may be their labels.
void require_no_labels_for_squares(const Lines& lines, const std::vector<DrawnRow>& rows);

/// lone_square.cpp: refuses a board of 1 by 1 that may be a scrap of another.
void require_no_larger_board(const Lines& lines, const DrawnRow& square);

struct List {
  Lines lines;                       ///< The file, with a line for each of the list's rows.
  bool is_surely_the_board = false;  ///< If so, the file's own line breaks mean nothing.
  bool is_empty_board = false;       ///< "[[]]", which has no row to put on a line.
};

/// list.cpp: the largest nested list, as in JSON, Python or C. Refuses a list of several boards.
std::optional<List> find_list(const Lines& lines);

/// list.cpp: refuses a square bracket or a brace that lacks its partner.
void require_paired_brackets(const Lines& lines);

/// notation.cpp: a whole board on one line, such as FEN.
std::vector<Reading> read_notations(const Lines& lines);

/// notation.cpp: the board of n = 0, given the lines around its "[[]]".
Reading read_empty_board(const Lines& others);

/// other_data.cpp: if the file holds something else that people take for a grid, refuses it by
/// name. `best` is the failed reading that got furthest.
void refuse_other_data(const Lines& lines, const Reading& best);

}  // namespace nqueens::cli::grid
