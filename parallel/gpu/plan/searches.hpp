// Turns a round's tables into the sparse join's searches.
//
// Two tables are siblings if they have the same targets, and their queries differ in one row. That
// row is then searched last, and one search fills both. The CPU finds siblings only next to each
// other in a chain. A round has the tables of many chains, so here more find one: five in six at
// n = 26. Four tables to a search were simulated too, and save no instructions.
#pragma once

#include <span>
#include <vector>

#include "core/split/tables/colour_view.hpp"
#include "parallel/gpu/kernel/records.h"

namespace nqueens::parallel::gpu {

struct SearchPlan {
  /// The searches that start from one list of targets.
  struct Group {
    core::split::Lattice targets;
    std::uint32_t first;
    std::uint32_t end;
  };

  std::vector<kernel::Search> searches;
  std::vector<int> least_moments;  ///< That each search needs of an anchor.
  std::vector<Group> groups;
};

/// Puts each table in exactly one search. Their cells lie one after another from `first_cell`.
SearchPlan plan_searches(const core::split::ColourView& view,
                         std::span<const core::split::RowSet> tables, std::size_t first_cell);

}  // namespace nqueens::parallel::gpu
