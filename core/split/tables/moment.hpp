// A bound that proves cells empty without a search. A colour with most of the queens has the
// longest lists, so joining them only to find no pair would be the slowest work of all.
//
// The q queens of one colour lie on q different diagonals in each direction, so r + c and r - c
// each vary at least as much as q neighbouring diagonals do. Since (r + c)^2 + (r - c)^2 = 2r^2 +
// 2c^2, the sum of those two variances depends only on which rows and columns are taken. If these
// are bunched near the centre it is too small, and the cell is zero. The test is one addition and
// one comparison.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "core/split/units/tile.hpp"

namespace nqueens::core::split {

/// Some columns' distances from the middle of the board, in half squares.
struct Spread {
  int columns = 0;
  int sum = 0;
  int moment = 0;  ///< The sum of their squares.
};

constexpr Spread spread_of(Mask half, int parity, int n) {
  Spread spread{.columns = std::popcount(half)};
  for (; half != 0; half = without_first(half)) {
    const int distance = 2 * (2 * first_line(half) + parity) - (n - 1);
    spread.sum += distance;
    spread.moment += distance * distance;
  }
  return spread;
}

constexpr int moment(Mask half, int parity, int n) { return spread_of(half, parity, n).moment; }

/// The greatest moment of one half together with any of some others, which are all of one size. It
/// is taken about each column set's own mean and rounded up, which makes the tightest bound. There
/// must be at least one other, and one column.
constexpr int greatest_moment_about_mean(Spread half, std::span<const Spread> others) {
  const int columns = half.columns + others.front().columns;
  int greatest = 0;  // times `columns`
  for (const Spread other : others) {
    const int sum = half.sum + other.sum;
    greatest = std::max(greatest, columns * (half.moment + other.moment) - sum * sum);
  }
  return static_cast<int>(divide_up(greatest, columns));
}

/// Columns whose two halves have less moment than this cannot fill these rows with one colour.
constexpr int least_moment(Mask rows) {
  const int queens = std::popcount(rows);
  int sum = 0;
  int squares = 0;
  for (; rows != 0; rows = without_first(rows)) {
    sum += first_line(rows);
    squares += first_line(rows) * first_line(rows);
  }
  // Variances times queens^2. A variance is at most the mean squared distance from any point.
  const int of_rows = queens * squares - sum * sum;
  const int of_both = queens * queens * (queens * queens - 1) / 3;
  return queens == 0 ? 0 : 4 * (of_both - of_rows) / queens;
}

/// False if the bound rules out every row set and column set, for a colour with this many queens in
/// the even and in the odd columns. Lines are most spread out when they lie at the two edges.
constexpr bool has_any_room(int n, std::array<int, 2> queens) {
  const auto at_the_edges = [](int lines, int low, int width) {
    return all_lines(low) | (all_lines(width) & ~all_lines(width - (lines - low)));
  };
  int of_columns = 0;
  for (const int parity : {0, 1}) {
    int most = 0;
    for (int low = 0; low <= queens[parity]; ++low) {
      const Mask half = at_the_edges(queens[parity], low, half_width(n, parity));
      most = std::max(most, moment(half, parity, n));
    }
    of_columns += most;
  }
  for (int low = 0; low <= queens[0] + queens[1]; ++low) {
    if (of_columns >= least_moment(at_the_edges(queens[0] + queens[1], low, n))) return true;
  }
  return false;
}

}  // namespace nqueens::core::split
