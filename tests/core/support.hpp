// What the tests of every layer need: an engine's total, and boards to try.
#pragma once

#include <cstdint>
#include <random>

#include "core/board.hpp"
#include "core/engine.hpp"

namespace nqueens::core {

inline void never_stop(double /*done*/) {}

/// The sum of all the engine's units, counted by one of its workers on this thread.
inline Count total(const Engine& engine, Worker& worker) {
  Count sum = 0;
  for (UnitId position = 0; position < engine.unit_count(); ++position) {
    sum += worker.count(engine.unit_at(position), never_stop);
  }
  return sum;
}

inline Count total(const Engine& engine, Simd simd = best_simd()) {
  return total(engine, *engine.worker({.simd = simd}));
}

/// Up to two fixed queens, and up to 30% of the squares blocked. The same on every platform.
inline Board random_board(int n, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Board board(n);
  for (int queens = n == 0 ? 0 : below(3); queens > 0; --queens) {
    const int row = below(n);
    const int column = below(n);
    if (board.is_open(row, column)) board.fix_queen(row, column);
  }
  const int percent_blocked = below(31);
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) {
      const bool is_last_in_row = board.open_columns(row) == line_bit(column);
      if (below(100) < percent_blocked && !is_last_in_row) board.block(row, column);
    }
  }
  return board;
}

}  // namespace nqueens::core
