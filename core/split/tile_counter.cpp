// A worker counts many tiles with one TileCounter, and a Poll may throw from the middle of any of
// them. So whatever is kept from one tile to the next is marked as invalid before it is changed,
// and as valid only once it is whole.
#include "core/split/tile_counter.hpp"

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

TileCounter::TileCounter(std::shared_ptr<Commons> commons)
    : commons_(std::move(commons)), workspace_(commons_->simd(), commons_->overrides()) {}

TileCounter::TileCounter(const Board& board, Simd simd, const Overrides& overrides)
    : TileCounter(std::make_shared<Commons>(board, simd, 1, overrides)) {}

Count TileCounter::count(const Tile& tile, const Poll& poll) {
  assert(tile.steps.size() <= Tile::kMostSteps);
  double done = 0;
  const Pulse pulse = [&] { poll(done); };
  if (prepared_for_ != tile.columns) prepare(tile, pulse);
  for (auto& colour : colours_) colour->start_tile();
  clear_sums();  // an abandoned tile may have left some
  for (auto& row_sets : row_sets_) row_sets.clear();
  for (const Tile::Step& step : tile.steps) {
    row_sets_[0].push_back(step.row_set);
    row_sets_[1].push_back(step.row_set.complement(commons_->board().size()));
  }

  Count sum = 0;
  int owed_weight = 0;  // of the row sets that are filled, but not yet multiplied out
  for (std::size_t step = 0; step < tile.steps.size(); ++step) {
    const int weight = tile.steps[step].weight;
    pulse();
    const bool is_deferred = weight == owed_weight && set_aside_before(step);
    if (!is_deferred && owed_weight != 0) sum += multiply_out() * owed_weight;
    owed_weight = fill(step, pulse) || is_deferred ? weight : 0;
    done += 1.0 / static_cast<double>(tile.steps.size());
  }
  return owed_weight == 0 ? sum : sum + multiply_out() * owed_weight;
}

void TileCounter::prepare(const Tile& tile, const Pulse& pulse) {
  prepared_for_.reset();  // so that an exception below leaves nothing half prepared in use
  for (auto& colour : colours_) colour.reset();
  // The old plan is kept until the new one is made, so that the shelves that they share keep their
  // lists.
  plan_ = commons_->plan_for(*tile.columns, pulse);
  for (const int colour : {0, 1}) colours_[colour].emplace(plan_->colours[colour], workspace_);
  prepared_for_ = tile.columns;
}

/// Fills both colours' tables for a step. Returns false as soon as one is known to be empty.
bool TileCounter::fill(std::size_t step, const Pulse& pulse) {
  // The colour with more queens first: it is the one that may prove empty.
  const int crowded = colours_[0]->queens() >= colours_[1]->queens() ? 0 : 1;
  for (const int colour : {crowded, 1 - crowded}) {
    colours_[colour]->fill(std::span(row_sets_[colour]).subspan(step), pulse);
    if (colours_[colour]->is_empty()) return false;
  }
  return true;
}

/// If one colour keeps its table in this step, adds the other's current table to its sum, which
/// puts off their product. Returns false if the product must be taken now.
bool TileCounter::set_aside_before(std::size_t step) {
  for (const int staying : {0, 1}) {
    const Colour& changing = *colours_[1 - staying];
    if (colours_[staying]->holds(row_sets_[staying][step]) && set_aside_[staying].empty() &&
        sums_have_room_ && !changing.has_carries()) {
      sums_have_room_ = changing.add_cells_to(set_aside_[1 - staying]);
      return true;
    }
  }
  return false;
}

/// The sum of products of the current tables, together with those set aside. It takes 128-bit
/// arithmetic only if some cell has carried, or might.
Count TileCounter::multiply_out() {
  const Products& products = plan_->products;
  Count sum = 0;
  if (!sums_have_room_ || colours_[0]->has_carries() || colours_[1]->has_carries()) {
    sum = products.sum<Count>(colours_[0]->counts_plus(set_aside_[0]),
                              colours_[1]->counts_plus(set_aside_[1]));
  } else {
    const auto all_cells = [&](int colour) -> std::span<const Cell> {
      if (set_aside_[colour].empty()) return colours_[colour]->cells();
      colours_[colour]->add_cells_to(set_aside_[colour]);
      return set_aside_[colour];
    };
    sum = products.sum<std::uint64_t>(all_cells(0), all_cells(1));
  }
  clear_sums();
  return sum;
}

void TileCounter::clear_sums() {
  for (auto& tables : set_aside_) tables.clear();
  sums_have_room_ = true;
}

}  // namespace nqueens::core::split
