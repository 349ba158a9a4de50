// Depth-first search on a column mask and two diagonal masks. A unit is one placement of the first
// few rows; docs/units.md specifies the list.
//
// The textbook backtracker scans the board to test each square. With masks, a few instructions give
// all the safe squares of a row. It still visits every solution, so split overtakes it on empty
// boards from n = 14. But it needs no tables and starts at once, which suits small boards and those
// with many fixed queens.
#pragma once

#include <memory>
#include <optional>

#include "core/board.hpp"
#include "core/engine.hpp"

namespace nqueens::core {

/// For benchmarks and tests. Anything but the defaults gives a unit list with another name.
struct BitboardOptions {
  /// Search half of the board and double, where the board is its own mirror image.
  bool mirror = true;
  /// How many rows a unit places. A board with fewer rows places them all.
  std::optional<int> split_depth = std::nullopt;
};

/// Work::nodes counts the placements of the units and all below them. With no mirror and a split
/// depth of 0, that is the whole row-by-row tree, from the empty placement to the solutions.
std::unique_ptr<Engine> make_bitboard_engine(const Board& board,
                                             const BitboardOptions& options = {});

}  // namespace nqueens::core
