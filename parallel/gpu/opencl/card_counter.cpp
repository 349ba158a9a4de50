#include "parallel/gpu/opencl/card_counter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace nqueens::parallel::gpu {
namespace {

using core::Count;
using core::split::Round;
using core::split::StepPlace;
using Rows = core::split::TableLayout::Rows;

/// Drops the steps in which this colour's table has no pairs, and the other colour's tables that
/// are then in no step. Returns how many of those there were.
std::size_t drop_empty_steps(Round& round, int colour, std::span<const cl_uint> has_pairs) {
  std::erase_if(round.steps, [&](const auto& step) { return has_pairs[step.tables[colour]] == 0; });
  const auto all = std::exchange(round.tables[1 - colour], {});
  std::vector<std::optional<std::size_t>> new_numbers(all.size());
  for (Round::Step& step : round.steps) {
    std::size_t& table = step.tables[1 - colour];
    if (!new_numbers[table]) {
      new_numbers[table] = round.tables[1 - colour].size();
      round.tables[1 - colour].push_back(all[table]);
    }
    table = *new_numbers[table];
  }
  return all.size() - round.tables[1 - colour].size();
}

}  // namespace

double share_before(StepPlace place, CardCounter::Tiles tiles) {
  const double within =
      place.step == 0 ? 0 : static_cast<double>(place.step) / tiles[place.tile].steps.size();
  return (place.tile + within) / tiles.size();
}

void CardCounter::count(Tiles tiles, const Settings& settings, const core::Poll& poll,
                        const Finish& finish) {
  prepare(tiles.front(), settings, [&] { poll(0); });
  const std::size_t most_cells =
      std::min(queue_.card().buffer_bytes() / sizeof(cl_uint), kMostCells);
  queue_.set_alone(settings.is_timed);
  std::vector<Count> counts(tiles.size());
  for (StepPlace start; start.tile < tiles.size();) {
    const Round round =
        plan_round(tiles, start, {&colours_[0]->view, &colours_[1]->view}, most_cells);
    const double before = share_before(start, tiles);
    const double own = share_before(round.end, tiles) - before;
    const std::pair earlier(profile_, work_);
    try {
      count_round(
          round, settings, [&](double done) { poll(before + done * own); }, counts);
    } catch (const StartAgain&) {
      std::tie(profile_, work_) = earlier;
      ++work_.restarts;
      continue;
    }
    for (std::size_t tile = start.tile; tile < round.end.tile; ++tile) finish(tile, counts[tile]);
    start = round.end;
  }
}

std::vector<Count> CardCounter::count(Tiles tiles, const Settings& settings,
                                      const core::Poll& poll) {
  std::vector<Count> counts;
  count(tiles, settings, poll, [&](std::size_t, Count own) { counts.push_back(own); });
  return counts;
}

void CardCounter::prepare(const core::split::Tile& tile, const Settings& settings,
                          const Pulse& pulse) {
  const int n = board_.size();
  const std::array queens{queens_of(n, *tile.columns, 0), queens_of(n, *tile.columns, 1)};
  const std::array joins{join_for(n, 0, queens[0], settings), join_for(n, 1, queens[1], settings)};
  if (prepared_for_ == tile.columns && joins == std::array{colours_[0]->join, colours_[1]->join}) {
    return;
  }
  prepared_for_.reset();  // in case the pulse throws
  lists_.forget();
  for (const int colour : {0, 1}) {
    const bool is_sparse = joins[colour] == Join::kSparse;
    const Rows rows = is_sparse ? Rows::kTargetSets : Rows::kQuerySets;
    const int parity = target_parity_of(colour, joins[colour]);
    colours_[colour] = {
        queens[colour], joins[colour], {board_, *tile.columns, colour, parity, rows, pulse}, {}};
    if (is_sparse) colours_[colour]->anchors.emplace(colours_[colour]->view);
  }
  leader_ = 2 * (queens[0][0] + queens[0][1]) >= n ? 0 : 1;
  core::split::Products products;
  products.assign(board_, *tile.columns, colours_[0]->view, colours_[1]->view, pulse);
  multiplier_.assign(products, leader_, colours_[leader_]->view.cell_count());
  prepared_for_ = tile.columns;
}

/// Adds each step's weighted sum to its tile's count.
void CardCounter::count_round(Round round, const Settings& settings, const core::Poll& poll,
                              std::span<Count> counts) {
  if (round.steps.empty()) return;
  const int other = 1 - leader_;
  const auto cells_of = [&](int colour, std::size_t tables) {
    return static_cast<cl_uint>(tables * colours_[colour]->view.cell_count());
  };
  const cl_uint others_first = cells_of(leader_, round.tables[leader_].size());
  cells_.reserve(others_first + cells_of(other, round.tables[other].size()));

  // Progress is shared between the colours by a guess: each further queen doubles a colour's time.
  const auto [even, odd] = colours_[leader_]->queens;
  const double share = 1 / (1 + std::exp2(board_.size() - 2 * (even + odd)));
  fill(leader_, round, 0, settings, [&](double done) { poll(done * share); });
  if (round.steps.empty()) return;
  fill(other, round, others_first, settings,
       [&](double done) { poll(share + done * (1 - share)); });

  std::vector<Multiplier::Step> steps;
  steps.reserve(round.steps.size());
  for (const Round::Step& step : round.steps) {
    steps.push_back({cells_of(leader_, step.tables[leader_]),
                     others_first + cells_of(other, step.tables[other])});
  }
  const double start = queue_.seconds();
  const std::vector<Count> sums = multiplier_.multiply(steps, cells_.memory(), [&] { poll(1); });
  profile_.multiplying += queue_.seconds() - start;
  for (std::size_t step = 0; step < sums.size(); ++step) {
    counts[round.steps[step].tile] += sums[step] * round.steps[step].weight;
  }
}

/// Fills one colour's tables. If that shows some of the leader's to be empty, their steps leave the
/// round.
void CardCounter::fill(int colour, Round& round, std::size_t first_cell, const Settings& settings,
                       const core::Poll& poll) {
  const auto& [queens, join, view, anchors] = *colours_[colour];
  const ColourRound own{colour, view, round.tables[colour], cells_.memory(), first_cell};
  const Stopwatch clearing;
  cells_.clear(first_cell, own.tables.size() * view.cell_count(), [&] { poll(0); });
  profile_.clearing += clearing.seconds();

  const int n = board_.size();
  const double start = queue_.seconds();
  if (join == Join::kDense) {
    dense_.fill(own, queue_.card().shape_for(n, colour, queens, settings), poll);
    work_.dense_tables += own.tables.size();
  } else {
    const auto has_pairs = sparse_.fill(own, *anchors, {n, queens, settings}, poll);
    work_.sparse_tables += own.tables.size();
    if (colour == leader_) work_.skipped_tables += drop_empty_steps(round, colour, has_pairs);
  }
  profile_.joins[colour] += queue_.seconds() - start;
}

}  // namespace nqueens::parallel::gpu
