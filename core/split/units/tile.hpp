// The colour split. A diagonal holds squares of one colour, so the queens of the two colours
// compete only for rows and columns. If the first colour takes rows R and columns C,
//
//     Q(n) = sum over R and C of First(R, C) * Second(~R, ~C)
//
// where each factor counts the ways to fill those lines on one colour's squares. A pair (R, C) is a
// cell. One cell would be a poor unit, since cells with the same rows share their lists. So a unit
// is a tile: up to 32 row sets, each with the same column sets. docs/algorithm.md explains the
// whole method.
#pragma once

#include <array>
#include <compare>
#include <memory>
#include <vector>

#include "core/bits.hpp"

namespace nqueens::core::split {

/// A set of lines is cut into two halves, its even and its odd lines. Bit i of a half stands for
/// line 2i + parity.
constexpr int half_width(int n, int parity) { return (n + 1 - parity) / 2; }

inline constexpr int kMaxHalfWidth = 16;

/// The even lines that a half stands for.
constexpr Mask spread_out(Mask half) {
  half = (half | half << 8) & 0x00FF00FF;
  half = (half | half << 4) & 0x0F0F0F0F;
  half = (half | half << 2) & 0x33333333;
  return (half | half << 1) & 0x55555555;
}

constexpr Mask interleave(Mask even_half, Mask odd_half) {
  return spread_out(even_half) | spread_out(odd_half) << 1;
}

constexpr Mask half_of(Mask lines, int parity) {
  Mask half = 0;
  for (int i = 0; i < kMaxHalfWidth; ++i) half |= (lines >> (2 * i + parity) & 1) << i;
  return half;
}

/// The rows that one colour fills, on the squares where (row + column) % 2 == parity.
struct RowSet {
  Mask rows = 0;
  int parity = 0;

  /// What is left for the other colour.
  RowSet complement(int n) const { return {~rows & all_lines(n), 1 - parity}; }

  /// The same pattern of rows on the same colour, moved up as far as it goes.
  RowSet slid_to_top() const {
    const int gap = rows == 0 ? 0 : first_line(rows);
    return {rows >> gap, (parity + gap) % 2};
  }

  bool operator==(const RowSet&) const = default;
};

/// The even or the odd half of a column set.
struct HalfSet {
  Mask columns = 0;
  /// Whether the half has the same rank as the rows. The transpose of a cell with such a half is
  /// counted too, in this unit or another. On a constrained board every half ties.
  bool ties = true;

  auto operator<=>(const HalfSet&) const = default;
};

/// The first colour's column sets: every even half with every odd half.
struct ColumnSets {
  std::array<std::vector<HalfSet>, 2> halves;

  /// 2 if the cell also stands for its transpose, and 1 if the transpose is counted itself.
  static int weight(HalfSet even, HalfSet odd) { return even.ties || odd.ties ? 1 : 2; }

  auto operator<=>(const ColumnSets&) const = default;
};

/// A unit: every cell of some row sets and some column sets.
struct Tile {
  /// One of the row sets, which are counted in order.
  struct Step {
    RowSet row_set;  ///< The first colour's.
    int weight = 1;  ///< How many row sets it stands for, by symmetry.
  };

  static constexpr std::size_t kMostSteps = 32;

  std::vector<Step> steps;
  /// Shared by neighbouring units, which tells a worker that its preparations still hold.
  std::shared_ptr<const ColumnSets> columns;
};

}  // namespace nqueens::core::split
