// Fills one colour's tables: finds the lists that a join needs, and calls it.
//
// On a large board a lattice has too many placements to list at once. So the work is cut into joins
// whose lists have about two million: the targets by column set, and the dense join's queries by
// pinning their first queens to each placement in turn. Each part of one side meets every part of
// the other, so lists are taken from a cache where they can be.
#pragma once

#include <span>
#include <vector>

#include "core/split/dense/dense_join.hpp"
#include "core/split/lists/list_store.hpp"
#include "core/split/sparse/sparse_join.hpp"
#include "core/split/tables/commons.hpp"

namespace nqueens::core::split {

/// What the two colours of one thread share.
struct Workspace {
  Workspace(Simd instruction_set, const Overrides& choices)
      : simd(instruction_set), overrides(choices) {}

  Simd simd;
  Overrides overrides;
  Filters filters = filters_for(simd);
  TargetLister target_lister{filters};
  TailLister tail_lister{filters};
  DenseScratch dense{filters};
  SparseScratch sparse;
  Work work;
};

/// Row sets whose tables one join fills together.
///
/// From one table of a chain to the next, the top row moves to the bottom. Half the time it is a
/// row of the queries, far from their head, and then the targets and the heads stay the same.
struct Siblings {
  Siblings(const Board& board, RowSet row_set, int target_parity);

  /// Adds a row set if it differs from the first in the last row of the queries alone.
  bool try_to_add(const Board& board, RowSet row_set);

  /// Reorders the rows that the queries share. Those nearest the targets have the fewest free
  /// squares, so a search that starts with them has the fewest nodes.
  void sort_nearest_the_targets_first();

  Lattice targets;
  std::vector<RowSet> row_sets;
  std::vector<Lattice> queries;  ///< One for each row set, placed against the same targets.
  int least_moment;              ///< The least over the row sets.
};

/// The tables of some siblings, one after another.
struct Tables {
  std::vector<Cell> cells;
  std::vector<const Cell*> carries;
};

class Joiner {
 public:
  /// The plan and the workspace must outlive it.
  Joiner(const ColourPlan& plan, Workspace& workspace);

  void start_tile() { cache_.start_tile(); }

  /// Adds the siblings' counts to the tables.
  void join(const Siblings& siblings, Tables& tables, const Pulse& pulse);

 private:
  void join_densely(Siblings siblings, Tables& tables, const Pulse& pulse);
  void join_part(const Siblings& siblings, const ColourPlan::DensePart& part, Tables& tables,
                 const Pulse& pulse);
  void join_sparsely(Siblings siblings, Tables& tables, const Pulse& pulse);
  TargetList list_targets(const Siblings& siblings, std::span<const Mask> sets, const Pulse& pulse);
  template <class Part>
  const TargetList& targets_of(const Siblings& siblings, const Part& part, const Pulse& pulse);
  Cell* cells_of(Tables& tables, std::size_t table) const;
  Counters counters_of(Tables& tables) const;

  const ColourPlan& plan_;
  const Strategy& strategy_;
  const TableLayout& layout_;
  TargetFormat format_;
  ListCache cache_;
  Workspace& workspace_;
};

}  // namespace nqueens::core::split
