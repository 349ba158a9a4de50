// Counts a tile with the fast joins: for each row set, fills the two colours' tables, and sums the
// products of their cells.
//
// Along a chain, one colour's table often stays the same for several steps. Multiplying at every
// step would read it again each time, in scattered order. Since a * b + a * c = a * (b + c), the
// other colour's tables are added up instead, in order, and multiplied once. That sum is as narrow
// as a table, to stay in the cache, so it is multiplied early if it is about to overflow.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/split/tables/commons.hpp"
#include "core/split/tables/joiner.hpp"

namespace nqueens::core::split {

/// One colour's table: its count for one row set and every column set of a tile.
///
/// Filling a table is nearly all of the engine's time, so a colour avoids it where it can. On an
/// open board a count does not change when all the rows move up together, so a table serves every
/// row set of the same pattern. If the moment bound rules out every cell, there is no join. And
/// when the next row set is a sibling of this one, one join fills both tables. The memory is two
/// bytes a cell for each.
class Colour {
 public:
  /// The plan and the workspace must outlive it.
  Colour(const ColourPlan& plan, Workspace& workspace);

  Colour(const Colour&) = delete;
  Colour& operator=(const Colour&) = delete;

  void start_tile() { joiner_.start_tile(); }

  /// Fills the table for the first of these row sets. The others are those that will be asked for
  /// next, and the same join may fill a table for one of them too.
  void fill(std::span<const RowSet> row_sets, const Pulse& pulse);

  /// Whether the current table is right for this row set. On an open board, that includes the same
  /// rows moved up or down.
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

  /// Adds the cells to `sum`. An empty sum stands for zeros. The sum's cells must be below
  /// 2^kCellBits, so that none can overflow, and it returns whether they still are.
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

class TileCounter {
 public:
  explicit TileCounter(std::shared_ptr<Commons> commons);

  /// A counter with commons of its own, which shares nothing.
  TileCounter(const Board& board, Simd simd, const Overrides& overrides = {});

  Count count(const Tile& tile, const Poll& poll);
  const Work& work() const { return workspace_.work; }

 private:
  void prepare(const Tile& tile, const Pulse& pulse);
  bool fill(std::size_t step, const Pulse& pulse);
  bool set_aside_before(std::size_t step);
  Count multiply_out();
  void clear_sums();

  std::shared_ptr<Commons> commons_;
  Workspace workspace_;
  std::shared_ptr<const ColumnSets> prepared_for_;
  std::shared_ptr<const FamilyPlan> plan_;
  std::array<std::optional<Colour>, 2> colours_;
  std::array<std::vector<RowSet>, 2> row_sets_;  // each colour's, by step
  std::array<std::vector<Cell>, 2> set_aside_;   // sums of tables not yet multiplied
  bool sums_have_room_ = true;                   // for one more table
};

}  // namespace nqueens::core::split
