// Listing is a large part of a join's time, so every list comes through the worker's cache, and is
// made only if the team's store lacks it. Parts that the moment bound rules out are skipped before
// their lists are asked for.
#include "core/split/tables/joiner.hpp"

#include <algorithm>
#include <optional>

#include "core/split/tables/moment.hpp"

namespace nqueens::core::split {

Siblings::Siblings(const Board& board, RowSet row_set, int target_parity)
    : targets(board, row_set, target_parity),
      row_sets{row_set},
      queries{{board, row_set, 1 - target_parity}},
      least_moment(split::least_moment(row_set.rows)) {
  queries.front().sort_middle_first();
  // The top row goes last, since it is the one that the next row set may lack.
  std::vector<Lattice::Row>& rows = queries.front().rows;
  std::stable_partition(rows.begin(), rows.end(), [](Lattice::Row row) { return row.index != 0; });
}

bool Siblings::try_to_add(const Board& board, RowSet row_set) {
  const Lattice own_targets(board, row_set, targets.column_parity);
  if (targets.rows.empty() || own_targets.rows != targets.rows) return false;
  Lattice added(board, row_set, 1 - targets.column_parity);
  added.top += targets.top - own_targets.top;

  const Lattice& first = queries.front();
  for (int queen = 0; queen + 1 < first.queens(); ++queen) {
    const Lattice::Row row{(first.board_row(queen) - added.top) / 2, first.rows[queen].open};
    const auto found = std::ranges::find(added.rows, row);
    if (found == added.rows.end()) return false;
    std::swap(added.rows[queen], *found);
  }
  row_sets.push_back(row_set);
  queries.push_back(std::move(added));
  least_moment = std::min(least_moment, split::least_moment(row_set.rows));
  return true;
}

void Siblings::sort_nearest_the_targets_first() {
  for (Lattice& lattice : queries) {
    const auto distance = [&](Lattice::Row row) {
      int sum = 0;
      for (int queen = 0; queen < targets.queens(); ++queen)
        sum += std::abs(lattice.top + 2 * row.index - targets.board_row(queen));
      return std::pair(sum, row.index);
    };
    const std::size_t shared_rows = lattice.rows.size() - (queries.size() > 1 ? 1 : 0);
    std::ranges::sort(std::span(lattice.rows).first(shared_rows), {}, distance);
  }
}

Joiner::Joiner(const ColourPlan& plan, Workspace& workspace)
    : plan_(plan),
      strategy_(plan.strategy),
      layout_(plan.view.layout()),
      format_(plan.view.board().size()),
      cache_(plan.store),
      workspace_(workspace) {}

void Joiner::join(const Siblings& siblings, Tables& tables, const Pulse& pulse) {
  if (plan_.searches(siblings.least_moment)) {
    join_sparsely(siblings, tables, pulse);
    workspace_.work.tables.sparse += siblings.queries.size();
  } else {
    join_densely(siblings, tables, pulse);
    workspace_.work.tables.dense += siblings.queries.size();
  }
}

/// Does a join for each placement of the pinned queens, and each part of the table. A queen is
/// pinned by closing the rest of its row.
void Joiner::join_densely(Siblings siblings, Tables& tables, const Pulse& pulse) {
  const int pinned = strategy_.pinned_queens;
  const auto join_under = [&](const Placement& placed) {
    for (Lattice& queries : siblings.queries) {
      for (int i = 0; i < pinned; ++i) {
        queries.rows[i].open = line_bit(placed.column_of(pinned - 1 - i));
      }
    }
    for (const ColourPlan::DensePart& part : plan_.dense_parts) {
      if (part.block.greatest_moment >= siblings.least_moment)
        join_part(siblings, part, tables, pulse);
    }
  };
  const std::vector open_rows = siblings.queries.front().rows;
  for_each_placement(std::span(open_rows).first(pinned), plan_.all_query_sets, {}, join_under);
}

void Joiner::join_part(const Siblings& siblings, const ColourPlan::DensePart& part, Tables& tables,
                       const Pulse& pulse) {
  cache_.start_join();
  const int head_queens = strategy_.head_queens;
  std::vector<DenseJoin::Table> outputs;
  outputs.reserve(siblings.queries.size());
  for (const Lattice& lattice : siblings.queries) {
    const DenseQueries& queries = cache_.get(plan_.dense_queries, lattice.rows, [&] {
      return list_dense_queries(lattice, plan_.all_query_sets, head_queens, workspace_.tail_lister,
                                pulse);
    });
    outputs.push_back(
        {&queries,
         {lattice, siblings.targets, format_},
         cells_of(tables, outputs.size()) + layout_.cell_at(part.block, part.first, 0)});
  }
  std::optional<TargetList> unkept;  // With no head, the packed targets take the list's place.
  const LazyTargets targets = [&]() -> const TargetList& {
    return head_queens == 0 ? unkept.emplace(list_targets(siblings, part.target_sets, pulse))
                            : targets_of(siblings, part, pulse);
  };
  DenseJoin join{.tables = outputs,
                 .row_length = part.block.row_length,
                 .counters = counters_of(tables),
                 .targets = targets,
                 .format = format_,
                 .listed_sets = layout_.all_query_sets(),
                 .query_sets = part.block.query_sets,
                 .head_queens = head_queens,
                 .scratch = workspace_.dense,
                 .work = workspace_.work,
                 .pulse = pulse};
  // Packed targets depend on where the head's rows lie. Only with one such row or none does the
  // same position come up often enough for them to be worth keeping.
  if (head_queens <= 1) {
    const Lattice& queries = siblings.queries.front();
    const int head_row = head_queens == 0 ? 0 : queries.board_row(0) - siblings.targets.top;
    join.kept = &cache_.get(part.packed_targets, siblings.targets.rows, head_row,
                            [&] { return pack_by_head(workspace_.simd, join, queries.width); });
  }
  dense_join(workspace_.simd, join);
}

void Joiner::join_sparsely(Siblings siblings, Tables& tables, const Pulse& pulse) {
  siblings.sort_nearest_the_targets_first();
  std::vector<SparseJoin::Table> outputs;
  outputs.reserve(siblings.queries.size());
  for (const Lattice& queries : siblings.queries)
    outputs.push_back({&queries, cells_of(tables, outputs.size())});
  for (const ColourPlan::SparsePart& part : plan_.sparse_parts) {
    if (part.greatest_moment < siblings.least_moment) continue;
    cache_.start_join();
    sparse_join(workspace_.simd, {.tables = outputs,
                                  .counters = counters_of(tables),
                                  .target_lattice = siblings.targets,
                                  .targets = targets_of(siblings, part, pulse),
                                  .format = format_,
                                  .anchors = part.anchors,
                                  .least_moment = siblings.least_moment,
                                  .scratch = workspace_.sparse,
                                  .work = workspace_.work,
                                  .pulse = pulse});
  }
}

TargetList Joiner::list_targets(const Siblings& siblings, std::span<const Mask> sets,
                                const Pulse& pulse) {
  return workspace_.target_lister.list_targets(siblings.targets, sets, format_, pulse);
}

template <class Part>
const TargetList& Joiner::targets_of(const Siblings& siblings, const Part& part,
                                     const Pulse& pulse) {
  return cache_.get(part.targets, siblings.targets.rows,
                    [&] { return list_targets(siblings, part.target_sets, pulse); });
}

Cell* Joiner::cells_of(Tables& tables, std::size_t table) const {
  return &tables.cells[table * layout_.cell_count()];
}

Counters Joiner::counters_of(Tables& tables) const {
  return {workspace_.overrides.cell_bits, workspace_.overrides.byte_bits, tables.carries};
}

}  // namespace nqueens::core::split
