// What the workers of a team share: the plans of the families that they are counting, and the
// lists.
//
// On many cores each worker has only a few units of a family. If it had to lay out the tables and
// make the lists for itself, that would take as long as counting them. All of these are only read
// once they are made, so one copy serves every worker, and takes the memory of one.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/split/dense/dense_queries.hpp"
#include "core/split/dense/packed_targets.hpp"
#include "core/split/lists/list_store.hpp"
#include "core/split/tables/anchors.hpp"
#include "core/split/tables/products.hpp"
#include "core/split/tables/strategy.hpp"

namespace nqueens::core::split {

/// How the CPU fills one colour's tables for a family of units: the strategy, the layout, the joins
/// that a table is cut into, and the shelves that keep their lists. None of this depends on the row
/// set.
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

  /// Whether siblings with this `least_moment` get the sparse join.
  bool searches(int least_moment) const {
    return (least_moment >= least_searched_moment) != strategy.swaps_joins;
  }

  std::array<int, 2> queens;  ///< In the even and in the odd columns.
  Strategy strategy;
  ColourView view;
  SetIndex all_query_sets;
  ListStore& store;
  Shelf<DenseQueries> dense_queries;
  /// Siblings whose `least_moment` is at least this suit the sparse join. With INT_MIN all do, and
  /// with INT_MAX none.
  int least_searched_moment;
  Anchors anchors;
  std::vector<DensePart> dense_parts;
  std::vector<SparsePart> sparse_parts;

 private:
  void plan_dense_joins();
  void plan_sparse_joins();
};

/// All that is worked out once for a family: both colours' plans, and which of their cells to
/// multiply.
struct FamilyPlan {
  FamilyPlan(const Board& board, const ColumnSets& columns, const Overrides& overrides,
             ListStore& store, const Pulse& pulse);

  std::array<ColourPlan, 2> colours;
  Products products;
};

/// Any number of threads may call it at once.
class Commons {
 public:
  Commons(const Board& board, Simd simd, int workers, const Overrides& overrides = {});

  /// Whether the workers should stay in the same family. Those that reach a family together each
  /// make its plan. Up to n = 22 that takes about as long as a unit, so they do better apart. On a
  /// larger board it is a small price for sharing the lists.
  static bool needs_close_workers(int n) { return n > 22; }

  /// An upper bound on the memory that this many workers and their commons use.
  static std::size_t most_bytes(int n, int workers);

  const Board& board() const { return board_; }
  Simd simd() const { return simd_; }  ///< The same for all, since packed targets depend on it.
  const Overrides& overrides() const { return overrides_; }

  /// Makes the plan only if no worker has it. It must not outlive the commons.
  std::shared_ptr<const FamilyPlan> plan_for(const ColumnSets& columns, const Pulse& pulse);

 private:
  const Board board_;
  const Simd simd_;
  const Overrides overrides_;
  ListStore store_;
  WeakMap<ColumnSets, FamilyPlan> plans_;
};

}  // namespace nqueens::core::split
