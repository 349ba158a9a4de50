// The two slow searches that check the fast ones. An oracle that used the other engines' tricks
// could share their faults, so these stay plain.
//
// The reference is the textbook backtracker: a grid filled one row at a time, which scans the
// column and both upper diagonals for each square. Masks would make it thirty times as fast. It
// takes about a second for n = 13, and serves as the benchmarks' baseline too.
//
// The reference could never finish a unit of a crowded 32 by 32 board. Forward checking can: it
// keeps every row's open squares, and always fills the row or column that has the fewest. It has
// the idea of tightest.hpp and none of its code, and no presolve. A node takes about 100 ns, three
// times as long as there.
#pragma once

#include <memory>
#include <optional>

#include "core/board.hpp"
#include "core/count.hpp"
#include "core/engine.hpp"
#include "core/search/pacer.hpp"
#include "core/turn.hpp"

namespace nqueens::core {

/// The textbook backtracker. Its one unit is the whole board. Cutting that up would let threads
/// share it, but would bring in a unit list, and weights, that could be wrong in the way that
/// another engine's are. So it has one thread, and a checkpoint holds all of its count or none.
std::unique_ptr<Engine> make_reference_engine(const Board& board);

/// Counts the solutions. With a turn, it counts only those that the turn leaves unchanged.
Count count_by_forward_checking(const Board& board, Pacer& pacer, std::optional<Turn> turn = {});

/// The same search, which stops at its first solution.
bool has_symmetric_solution(const Board& board, Turn turn, Pacer& pacer);

}  // namespace nqueens::core
