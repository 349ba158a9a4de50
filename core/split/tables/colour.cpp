#include "core/split/tables/colour.hpp"

#include <algorithm>
#include <utility>

namespace nqueens::core::split {

Colour::Colour(const ColourPlan& plan, Workspace& workspace)
    : queens_(plan.queens),
      strategy_(plan.strategy),
      view_(plan.view),
      joiner_(plan, workspace),
      cell_bits_(workspace.overrides.cell_bits),
      tables_{std::vector<Cell>(view_.cell_count()), {}} {}

bool Colour::holds(RowSet row_set) const {
  return !filled_.empty() && filled_[current_] == view_.canonical(row_set);
}

void Colour::fill(std::span<const RowSet> row_sets, const Pulse& pulse) {
  const RowSet wanted = view_.canonical(row_sets.front());
  current_ = std::ranges::find(filled_, wanted) - filled_.begin();
  if (current_ < filled_.size()) return;

  current_ = 0;
  filled_.clear();  // so that a table left half filled by an exception is never used
  tables_.carries.clear();
  if (!view_.has_room_for(wanted)) {
    if (!std::exchange(is_empty_, true)) tables_.cells.assign(view_.cell_count(), 0);
    filled_.push_back(wanted);
    return;
  }
  const Siblings siblings = siblings_from(row_sets);
  is_empty_ = false;
  tables_.cells.assign(siblings.row_sets.size() * view_.cell_count(), 0);
  joiner_.join(siblings, tables_, pulse);
  filled_ = siblings.row_sets;
}

bool Colour::add_cells_to(std::vector<Cell>& sum) const {
  const std::span<const Cell> table = cells();
  if (sum.empty()) {
    sum.assign(table.begin(), table.end());
    return true;
  }
  Cell seen = 0;
  for (std::size_t i = 0; i < table.size(); ++i) seen |= sum[i] += table[i];
  return seen >> cell_bits_ == 0;
}

std::vector<std::uint64_t> Colour::counts_plus(std::span<const Cell> sum) const {
  const std::span<const Cell> table = cells();
  std::vector<std::uint64_t> counts(table.begin(), table.end());
  for (std::size_t i = 0; i < sum.size(); ++i) counts[i] += sum[i];
  for (const Cell* cell : tables_.carries) {
    const auto index = static_cast<std::size_t>(cell - table.data());
    if (index < table.size()) counts[index] += 1 << cell_bits_;
  }
  return counts;
}

Siblings Colour::siblings_from(std::span<const RowSet> row_sets) const {
  Siblings siblings(view_.board(), view_.canonical(row_sets.front()), strategy_.target_parity);
  for (const RowSet row_set : row_sets) {
    if (siblings.row_sets.size() == strategy_.tables_per_join) break;
    if (view_.canonical(row_set) == siblings.row_sets.back()) continue;
    if (!view_.has_room_for(row_set) ||
        !siblings.try_to_add(view_.board(), view_.canonical(row_set)))
      break;
  }
  return siblings;
}

}  // namespace nqueens::core::split
