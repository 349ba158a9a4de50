// One launch of the dense join, put together on the host.
//
// Each ticket has a guess at its work, and the launch is full when it has what the pace allows. A
// ticket that alone is too long is cut into ranges of target sets.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/split/tables/planner.hpp"
#include "parallel/gpu/kernel/records.h"
#include "parallel/gpu/plan/pace.hpp"
#include "parallel/gpu/plan/settings.hpp"
#include "parallel/gpu/plan/target_parts.hpp"

namespace nqueens::parallel::gpu {

/// A group of tables against one part of their targets, which is in the buffer of lists.
struct Assignment {
  const core::split::SameTargets& same_targets;
  const core::split::TableGroup& group;
  const core::split::TableLayout::Block& block;
  std::uint32_t first_query_set;  ///< The block's, among those of all the blocks.
  TargetPart part;                ///< Its first set is numbered in the block.
};

/// Where one colour's tables are in the buffer of cells.
struct TablePlaces {
  std::size_t first_cell;
  std::size_t cells_per_table;
};

class DenseLaunch {
 public:
  /// It is full when `groups` work-groups each have the pace's work.
  DenseLaunch(const DenseShape& shape, TablePlaces places, const Pace& pace, std::size_t groups)
      : shape_(shape), places_(places), pace_(pace), groups_(groups) {}

  /// Adds a ticket for each head, unless the moment bound rules the part out. Whenever the launch
  /// is full it calls `send`, which must clear it.
  void add(const Assignment& assignment, std::span<const std::uint32_t> heads,
           const std::function<void()>& send);

  void clear();

  std::span<const kernel::Ticket> tickets() const { return tickets_; }
  std::span<const kernel::Task> tasks() const { return tasks_; }
  std::span<const kernel::Queries> queries() const { return queries_; }

  /// That of the busiest work-group, if the tickets are shared out well.
  double work_of_a_group() const {
    return std::max(work_ / static_cast<double>(groups_), longest_ticket_);
  }

 private:
  double work_of_a_ticket(const Assignment& assignment, std::size_t sets, std::size_t heads) const;
  void add_task(const Assignment& assignment, std::uint32_t first_set, std::uint32_t sets);

  const DenseShape& shape_;
  TablePlaces places_;
  const Pace& pace_;
  std::size_t groups_;

  std::vector<kernel::Ticket> tickets_;
  std::vector<kernel::Task> tasks_;
  std::vector<kernel::Queries> queries_;
  double work_ = 0;
  double longest_ticket_ = 0;
};

/// How many of a block's target sets, from the first, the moment bound leaves to a group.
std::size_t live_sets(const core::split::TableLayout::Block& block,
                      const core::split::TableGroup& group);

}  // namespace nqueens::parallel::gpu
