// A search that always fills the tightest line: the row or column with the fewest open squares.
//
// A search that takes the rows in a fixed order can work for hours above a column that has no open
// square left. This one sees that at the next node, and places forced queens as they arise. Its
// node costs as much as sixteen of the bitboard's, so it pays on crowded boards, where it visits up
// to thousands of times fewer.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "core/board.hpp"
#include "core/engine.hpp"
#include "core/search/pacer.hpp"
#include "core/search/position.hpp"
#include "core/simd.hpp"

namespace nqueens::core {

struct Findings {
  /// Each solution is visited, so 64 bits would last a thread for centuries.
  std::uint64_t solutions = 0;
  /// The column of each row's queen in the last solution, if the search stopped because it had
  /// enough.
  std::array<int, kMaxSize> columns{};
};

/// Searches until it has found `enough` solutions, or all. The pacer counts each queen that is
/// placed as a node.
Findings search_tightest_first(Simd simd, const Position& root, std::uint64_t enough, Pacer& pacer);

/// The engine for crowded boards: this search, cut into units.
std::unique_ptr<Engine> make_tightest_engine(const Board& board);

}  // namespace nqueens::core
