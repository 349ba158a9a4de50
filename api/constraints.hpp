// The one way from a user's constraints to the board that an engine sees.
#pragma once

#include "core/board.hpp"
#include "core/turn.hpp"
#include "nqueens/nqueens.hpp"

namespace nqueens {

/// Throws std::invalid_argument if the size, a square or the row set does not fit.
inline core::Board make_board(int n, const Constraints& constraints) {
  core::Board board(n);
  for (const auto [row, column] : constraints.queens) board.fix_queen(row, column);
  for (const auto [row, column] : constraints.blocked) board.block(row, column);
  if (constraints.row_set) board.keep_row_set(*constraints.row_set);
  return board;
}

/// The one constraint that closes no square. Throws std::invalid_argument if it names no turn.
inline std::optional<core::Turn> turn_of(Symmetry symmetry) {
  switch (symmetry) {
    case Symmetry::kNone:
      return std::nullopt;
    case Symmetry::kHalfTurn:
      return core::Turn::kHalf;
    case Symmetry::kQuarterTurn:
      return core::Turn::kQuarter;
  }
  throw std::invalid_argument("there is no symmetry " + std::to_string(static_cast<int>(symmetry)));
}

}  // namespace nqueens
