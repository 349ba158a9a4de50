// One colour's squares form two lattices: those in even columns and those in odd columns. They
// share no row or column, only diagonals.
//
// A colour's count is a join of the two: the number of pairs, a target placed on one and a query on
// the other, with no diagonal in common. The dense join lists both, and the sparse join only the
// targets. A list has about 6,000 placements at n = 20 and 560,000 at n = 26.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/board.hpp"
#include "core/split/units/tile.hpp"

namespace nqueens::core::split {

/// Called often during long work. It throws if the work is to be abandoned.
using Pulse = std::function<void()>;

/// The rows that need a queen on one lattice. Its square (i, j) is the board's square
/// (top + 2i, column_parity + 2j).
struct Lattice {
  struct Row {
    int index;  ///< The i of its squares.
    Mask open;  ///< Bit j says whether square (i, j) may hold a queen.

    auto operator<=>(const Row&) const = default;
  };

  Lattice(const Board& board, RowSet row_set, int parity_of_columns)
      : column_parity(parity_of_columns), width(half_width(board.size(), parity_of_columns)) {
    for (int row = (row_set.parity + column_parity) % 2; row < board.size(); row += 2) {
      if (!has_line(row_set.rows, row)) continue;
      if (rows.empty()) top = row;
      rows.push_back({(row - top) / 2, half_of(board.open_columns(row), column_parity)});
    }
  }

  int queens() const { return static_cast<int>(rows.size()); }

  int board_row(int queen) const { return top + 2 * rows[queen].index; }

  /// Puts the middle rows first, since their queens attack the most. The order depends on the
  /// lattice's shape alone.
  void sort_middle_first() {
    int sum = 0;
    for (const Row& row : rows) sum += row.index;
    const auto key = [&](Row row) {
      return std::pair(std::abs(row.index * queens() - sum), row.index);
    };
    std::sort(rows.begin(), rows.end(), [&](Row a, Row b) { return key(a) < key(b); });
  }

  std::vector<Row> rows;
  int top = 0;
  int column_parity;
  int width;
};

/// Some queens on a lattice.
struct Placement {
  Mask columns = 0;
  Mask rising = 0;             ///< Bit i + j for each queen.
  Mask falling = 0;            ///< Bit j - i + kMaxHalfWidth - 1.
  std::uint64_t sequence = 0;  ///< Each queen's j in four bits, the latest lowest.

  Mask free_columns(Lattice::Row row) const {
    return row.open & ~(columns | rising >> row.index | falling >> (kMaxHalfWidth - 1 - row.index));
  }

  Placement with_queen(Lattice::Row row, int column) const {
    return {columns | line_bit(column), rising | line_bit(row.index + column),
            falling | line_bit(column - row.index + kMaxHalfWidth - 1), sequence << 4 | column};
  }

  /// The j of the queen that was placed `age` queens before the latest.
  int column_of(int age) const { return static_cast<int>(sequence >> 4 * age & 15); }

  /// How many of their first queens this placement and `other` have in common, where both have
  /// `queens` in all. It is 0 if there is no other.
  int queens_shared_with(const std::optional<Placement>& other, int queens) const {
    return other ? queens - (64 - std::countl_zero(sequence ^ other->sequence) + 3) / 4 : 0;
  }
};

/// Numbers some column sets, and knows which columns can still grow into one of them.
class SetIndex {
 public:
  static constexpr int kAbsent = -1;

  SetIndex(std::span<const Mask> sets, int width)
      : sets_(sets.begin(), sets.end()),
        numbers_(line_bit(width), kAbsent),
        extensions_(line_bit(width)) {
    for (int number = 0; number < size(); ++number) {
      numbers_[sets[number]] = static_cast<std::int16_t>(number);
    }
    // In descending order, so that a set's extensions are complete before its subsets are visited.
    for (Mask set = all_lines(width); set != 0; --set) {
      if (numbers_[set] == kAbsent && extensions_[set] == 0) continue;
      for (Mask rest = set; rest != 0; rest = without_first(rest)) {
        const Mask column = line_bit(first_line(rest));
        extensions_[set ^ column] |= column;
      }
    }
  }

  std::span<const Mask> sets() const { return sets_; }
  int size() const { return static_cast<int>(sets_.size()); }
  int number_of(Mask set) const { return numbers_[set]; }
  const std::int16_t* numbers() const { return numbers_.data(); }  ///< By set.
  Mask columns_that_extend(Mask columns) const { return extensions_[columns]; }

 private:
  std::vector<Mask> sets_;
  std::vector<std::int16_t> numbers_;  // a half has at most C(16, 8) = 12870 sets of one size
  std::vector<std::uint16_t> extensions_;
};

/// Visits each way to add a queen to each of `rows` that stays within one of the column sets.
template <class Visit>
void for_each_placement(std::span<const Lattice::Row> rows, const SetIndex& sets,
                        const Placement& placed, const Visit& visit) {
  if (rows.empty()) return visit(placed);
  Mask free = placed.free_columns(rows[0]) & sets.columns_that_extend(placed.columns);
  for (; free != 0; free = without_first(free)) {
    for_each_placement(rows.subspan(1), sets, placed.with_queen(rows[0], first_line(free)), visit);
  }
}

/// Roughly how many placements a column set has. For planning only.
inline double typical_placements(int queens, int width) {
  // The chance that two queens share no diagonal. With it, the result is within 15% for lists of 5
  // to 8 queens at n = 20 to 26.
  const double at_peace = std::max(1 - 1.55 / std::max(width, 1), 0.5);
  double placements = 1;
  for (int placed = 0; placed < queens; ++placed) {
    placements *= (placed + 1) * std::pow(at_peace, placed);
  }
  return std::max(placements, 1.0);
}

}  // namespace nqueens::core::split
