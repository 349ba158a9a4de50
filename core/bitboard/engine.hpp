// Depth-first search on a column mask and two diagonal masks. A unit is one placement of the first
// few rows; docs/bitboard-units.md specifies the list.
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
