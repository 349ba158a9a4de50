// The grammar of a board file. It is lenient about how a board is drawn, but refuses whatever could
// mean another board, since a wrong count is worse than none.
//
//   file    = margin* (drawing | notation) margin*     grid.cpp; lines.cpp makes the lines
//   drawing = n rows of n squares, and rules           drawing.cpp
//   row     = label? cell+ label?                      row.cpp
//   margin  = text that does not speak of the board    margin.cpp
//
// A notation is a whole board on one line: FEN, or the column of each row's queen.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "io/strings.hpp"

namespace nqueens::io::grid {

inline constexpr std::string_view kQueens = "Qq1";
inline constexpr std::string_view kBlocked = "xX#*";
inline constexpr std::string_view kFree = "._-0 ";  // The space is a blank cell.
inline constexpr std::string_view kSquares = "Qq1xX#*._-0 ";
inline constexpr std::string_view kPunctuation = " \t,;|\"'`[](){}";
inline constexpr std::string_view kHowToDraw =
    "write Q for a queen, x for a blocked square and . for a free one";

/// A smaller board is read only as bare rows or JSON, since any scrap of a drawing looks like one.
inline constexpr std::size_t kLeastDrawnSize = 4;

/// A board is passed as its squares, row by row.
inline std::size_t side_of(std::string_view squares) { return std::sqrt(squares.size()); }

struct Line {
  std::string place;  ///< For messages: "line 3".
  std::string text;   ///< With every square, wall and stroke in its ASCII spelling.
};

struct File {
  std::vector<Line> lines;  ///< Each row of a nested list has one to itself.
  std::vector<Line> comments;
};

/// What a line cannot tell by itself, and the whole file can.
struct Style {
  bool has_left_labels = false;
  bool has_right_labels = false;
  bool has_open_sides = false;      ///< There is no outer wall: "  | Q |   |  ".
  bool spaces_are_squares = false;  ///< As in "| Q  |", but not in "| . Q . . |".
};

/// A line, cut into cells. Titles and rules are cut too.
struct Row {
  const Line* line = nullptr;
  std::string cells{};                ///< Each one's symbol, or ? if it is no square.
  std::string stranger{};             ///< The first cell that is no square.
  std::vector<std::size_t> widths{};  ///< Of cells between walls, brackets or quotes.
  bool is_packed = false;             ///< Some cells touch, as in ".Q..".
  std::string decimals{};             ///< The cells that were written as in "1.0".
  int left_label = -1, right_label = -1;

  bool is_all_squares() const { return !cells.empty() && stranger.empty(); }
};

struct Drawing {
  std::size_t width = 0;
  std::vector<Row> rows{};
  std::vector<Row> rest{};  ///< The other lines that have cells.
};

File split_into_lines(const std::string& bytes);  // lines.cpp

Style style_of(const std::vector<Line>& lines);  // row.cpp
Row cut(const Line& line, const Style& style = {});
bool is_strokes(const Row& row);
int label_value(std::string_view word);
[[noreturn]] void refuse_stranger(const Row& row);

Drawing find_drawing(const std::vector<Line>& lines);  // drawing.cpp
std::string read_drawing(const Drawing& drawing, const std::vector<Line>& lines);

std::size_t count_column_labels(std::string_view text);  // margin.cpp
bool looks_like_a_row(const Row& row, std::size_t n, const std::string& symbols, bool is_above);
void require_known_keys(const std::vector<Line>& lines);
bool check_margin(const Line& line, const std::string& squares, bool is_above);

template <class... Values>
[[noreturn]] void refuse(const Line& line, fmt::format_string<const Values&...> cause,
                         const Values&... values) {
  throw std::invalid_argument(line.place + ": " + fmt::format(cause, values...));
}

}  // namespace nqueens::io::grid
