// Turns a caller's constraints into the board that an engine sees, or says which does not fit.
#pragma once

#include <algorithm>

#include "core/board.hpp"
#include "core/turn.hpp"
#include "nqueens/nqueens.hpp"

namespace nqueens {

/// Throws std::invalid_argument, naming the argument and the square, if one is off the board.
inline void require_on_board(const std::vector<Square>& squares, const std::string& name, int n) {
  const auto off = std::ranges::find_if(squares, [n](Square square) {
    return std::min(square.row, square.column) < 0 || std::max(square.row, square.column) >= n;
  });
  if (off == squares.end()) return;
  const std::string place = std::to_string(off->row) + ", " + std::to_string(off->column);
  const std::string size = std::to_string(n) + " by " + std::to_string(n);
  throw std::invalid_argument("the square (" + place + ") of " + name + " is off the " + size +
                              " board; rows and columns count from 0");
}

/// Throws std::invalid_argument if the size, a square or the row set does not fit.
inline core::Board make_board(int n, const Constraints& constraints) {
  core::Board board(n);
  require_on_board(constraints.queens, "queens", n);
  require_on_board(constraints.blocked, "blocked", n);
  if ((constraints.row_set.value_or(0) & ~core::all_lines(n)) != 0) {
    throw std::invalid_argument("row_set names a row off the board: only its lowest " +
                                std::to_string(n) + " bits may be set");
  }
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
