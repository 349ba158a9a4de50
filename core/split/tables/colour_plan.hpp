// How the CPU fills one colour's tables for a family of units: the strategy, the layout, the joins
// that a table is cut into, and the shelves that keep their lists.
//
// None of this depends on the row set, and none of it changes once it is made. So the workers of a
// team share one plan.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/split/cache/list_store.hpp"
#include "core/split/dense/dense_queries.hpp"
#include "core/split/dense/packed_targets.hpp"
#include "core/split/tables/anchors.hpp"
#include "core/split/tables/strategy.hpp"

namespace nqueens::core::split {

struct ColourPlan {
  /// What one dense join counts: some of a block's target sets, with all of its query sets.
  struct DensePart {
    const TableLayout::Block& block;
    std::size_t first;
    std::span<const Mask> target_sets;
    Shelf<TargetList> targets;
    Shelf<PackedByHead> packed_targets;
  };

  /// What one sparse join counts: the rows of some anchors.
  struct SparsePart {
    std::span<const Anchor> anchors;
    std::vector<Mask> target_sets;
    int greatest_moment;  ///< Of those anchors.
    Shelf<TargetList> targets;
  };

  /// `colour` is 0 for a tile's first colour and 1 for its second. The store must outlive the plan.
  ColourPlan(const Board& board, const ColumnSets& columns, int colour, const Overrides& overrides,
             ListStore& list_store, const Pulse& pulse);

  ColourPlan(const ColourPlan&) = delete;
  ColourPlan& operator=(const ColourPlan&) = delete;

  std::array<int, 2> queens;  ///< In the even and in the odd columns.
  Strategy strategy;
  ColourView view;
  SetIndex all_query_sets;
  ListStore& store;
  Shelf<DenseQueries> dense_queries;
  /// Siblings with at least this `least_moment` get the sparse join. INT_MIN is all, and INT_MAX
  /// none.
  int least_searched_moment;
  Anchors anchors;
  std::vector<DensePart> dense_parts;
  std::vector<SparsePart> sparse_parts;

 private:
  void plan_dense_joins();
  void plan_sparse_joins();
};

}  // namespace nqueens::core::split
