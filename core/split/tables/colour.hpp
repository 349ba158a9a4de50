// One colour's table: its count for one row set and every column set of a tile.
//
// Filling a table is nearly all of the engine's time, so a colour avoids it where it can. On an
// open board a count does not change when all the rows move up together, so a table serves every
// row set of the same pattern. If the moment bound rules out every cell, there is no join. And when
// the next row set is a sibling of this one, one join fills both tables. The memory is two bytes a
// cell for each.
#pragma once

#include <span>
#include <vector>

#include "core/split/tables/joiner.hpp"

namespace nqueens::core::split {

class Colour {
 public:
  /// The plan and the workspace must outlive it.
  Colour(const ColourPlan& plan, Workspace& workspace);

  Colour(const Colour&) = delete;
  Colour& operator=(const Colour&) = delete;

  void start_tile() { joiner_.start_tile(); }

  /// Makes the table that of the first of these row sets. The others are those that will be asked
  /// for next, some of which it may fill at the same time.
  void fill(std::span<const RowSet> row_sets, const Pulse& pulse);

  /// Whether the current table is already that of this row set. On an open board it is also if the
  /// rows have all moved by the same amount.
  bool holds(RowSet row_set) const;

  int queens() const { return queens_[0] + queens_[1]; }
  const ColourView& view() const { return view_; }

  /// Whether the table is known to hold only zeros.
  bool is_empty() const { return is_empty_; }

  /// The counts, each below 2^kCellBits. If there are carries, only `counts_plus` has them all.
  std::span<const Cell> cells() const {
    return std::span(tables_.cells).subspan(current_ * view_.cell_count(), view_.cell_count());
  }
  bool has_carries() const { return !tables_.carries.empty(); }

  /// Adds the cells to `sum`, where an empty one stands for zeros. If all its cells are below
  /// 2^kCellBits, none can overflow. Returns whether they still are.
  bool add_cells_to(std::vector<Cell>& sum) const;

  /// The counts with their carries, plus a sum of cells, which may be empty.
  std::vector<std::uint64_t> counts_plus(std::span<const Cell> sum) const;

 private:
  Siblings siblings_from(std::span<const RowSet> row_sets) const;

  std::array<int, 2> queens_;
  const Strategy& strategy_;
  const ColourView& view_;
  Joiner joiner_;
  int cell_bits_;

  std::vector<RowSet> filled_;  // the row sets that tables_ holds
  std::size_t current_ = 0;     // which of them was asked for last
  bool is_empty_ = true;
  Tables tables_;
};

}  // namespace nqueens::core::split
