// One colour's squares form two lattices: those in even columns and those in odd columns. They
// share no row or column, only diagonals.
//
// A colour's count is a join of the two: the number of pairs, a target placed on one and a query on
// the other, with no diagonal in common. The dense join lists both, and the sparse join only the
// targets. A list has about 6,000 placements at n = 20 and 560,000 at n = 26.
#pragma once

#include <array>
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
    int index;  ///< i
    Mask open;  ///< The j that may hold a queen.

    auto operator<=>(const Row&) const = default;
  };

  Lattice(const Board& board, RowSet row_set, int parity_of_columns);

  int queens() const { return static_cast<int>(rows.size()); }

  int board_row(int queen) const { return top + 2 * rows[queen].index; }

  /// Puts the middle rows first, since their queens attack the most. The order depends on the
  /// lattice's shape alone.
  void sort_middle_first();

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

  SetIndex(std::span<const Mask> sets, int width);

  std::span<const Mask> sets() const { return sets_; }
  int size() const { return static_cast<int>(sets_.size()); }
  int number_of(Mask set) const { return numbers_[set]; }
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
double typical_placements(int queens, int width);

}  // namespace nqueens::core::split
