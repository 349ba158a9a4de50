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
#include <vector>

#include "core/split/commons.hpp"
#include "core/split/tables/colour.hpp"

namespace nqueens::core::split {

class TileCounter {
 public:
  explicit TileCounter(std::shared_ptr<Commons> commons);

  /// One that shares nothing.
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
