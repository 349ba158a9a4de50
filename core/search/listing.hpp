// Solutions one at a time, in the order that the reference backtracker finds them: by the first
// row's column, then by the second's, and so on.
//
// Collecting an engine's solutions and sorting them would need memory for all, and show none until
// the end. These searches keep the order as they go, in constant memory. For that they use one
// thread, and visit every solution, so they are far slower than a count.
#pragma once

#include <functional>
#include <span>

#include "core/board.hpp"
#include "core/engine.hpp"
#include "core/turn.hpp"

namespace nqueens::core {

/// The column of each row's queen, from 0. Valid only during the visit.
using Placement = std::span<const int>;

/// Returns whether to go on.
using Visitor = std::function<bool(Placement)>;

// Each function calls `poll`, if there is one, many times a second, so that a long stretch with
// nothing to visit can be abandoned too. Each returns false if the visitor stopped it.

bool visit_solutions(const Board& board, const Visitor& visit, const Poll& poll = {});

/// Those that the turn leaves unchanged.
bool visit_symmetric_solutions(const Board& board, Turn turn, const Visitor& visit,
                               const Poll& poll = {});

/// The first solution of each class under rotation and reflection. The classes are the empty
/// board's: closed squares only leave out those whose first solution uses one.
bool visit_unique_solutions(Board board, const Visitor& visit, const Poll& poll = {});

/// Every way to put a queen on an open square of each row, attacking or not: n^n on an empty board.
bool visit_all_placements(const Board& board, const Visitor& visit, const Poll& poll = {});

}  // namespace nqueens::core
