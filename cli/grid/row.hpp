// Cuts one line into squares. No line shows by itself how it should be cut, so the caller tries
// each layout on the whole file.
#pragma once

#include <string>
#include <vector>

#include "cli/grid/line.hpp"

namespace nqueens::cli::grid {

enum class Cut {
  kSymbols,     ///< Each symbol is a square, and what stands between is ignored: . Q . .
  kCells,       ///< Each cell in walls, brackets or quotes is a square, blank or not: [ ][Q]
  kOpenCells,   ///< The same with no wall at either end:    | Q |
  kCharacters,  ///< Each character inside one frame is a square, a space too: " Q  "
};

struct Layout {
  Cut cut = Cut::kSymbols;
  bool has_left_labels = false;
  bool has_right_labels = false;

  bool has_labels() const { return has_left_labels || has_right_labels; }
};

inline constexpr char kBlankCell = ' ';

/// Of a cell at the end of a line, whose spaces an editor may have trimmed.
inline constexpr std::size_t kUnknownWidth = std::string::npos;

struct Row {
  std::string cells;           ///< A character for each: the one written, kBlankCell, or else '?'.
  std::string stranger;        ///< The first thing that is not a square.
  bool fits = true;            ///< Whether the line has the layout's labels and enclosures.
  std::size_t left_label = 0;  ///< Its number, with a or A as 1.
  std::size_t right_label = 0;
  std::vector<std::size_t> widths;  ///< Of each cell's text, in the cuts that have cells.
  bool is_of_values = false;        ///< Its squares are entries of a matrix, such as 1.0 or True.

  bool is_all_squares() const { return stranger.empty() && !cells.empty(); }
};

Row cut_row(const std::string& text, const Layout& layout = {});

/// Whether some pair of separators, brackets or quotes holds no square.
bool has_empty_cell(const std::string& text);

/// Why the row's stranger is refused, and what to write.
std::string explain_stranger(const std::string& stranger);

}  // namespace nqueens::cli::grid
