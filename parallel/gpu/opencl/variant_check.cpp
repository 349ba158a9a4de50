#include "parallel/gpu/opencl/variant_check.hpp"

#include <limits>
#include <utility>

#include "core/split/tables/moment.hpp"
#include "core/split/tile_counter.hpp"
#include "core/split/units/units.hpp"
#include "parallel/gpu/opencl/card_counter.hpp"

namespace nqueens::parallel::gpu {
namespace {

using core::split::Tile;

constexpr int kSize = 20;

/// The first steps of a few neighbouring units, from the family with the most column sets. They
/// share targets and have several bundles.
std::vector<Tile> piece_with(int odd_queens, Join join) {
  constexpr int kUnits = 4;
  constexpr int kSteps = 2;
  constexpr int kSearchedHalves = 40;
  const auto units = core::split::open_board_units(kSize);
  const auto family = std::find_if(
      units->families().rbegin(), units->families().rend(),
      [&](const auto& some) { return some.odd_queens == odd_queens && some.units >= kUnits; });
  const auto columns = std::make_shared<core::split::ColumnSets>(units->columns(*family));
  if (join == Join::kSparse) {  // It visits every pair, so it gets fewer column sets.
    for (auto& halves : columns->halves)
      halves.erase(halves.begin(), halves.end() - kSearchedHalves);
  }
  const auto steps_at = units->steps(*family);
  std::vector<Tile> tiles;
  for (int unit = 0; unit < kUnits; ++unit) {
    tiles.push_back({steps_at(unit), columns});
    tiles.back().steps.resize(kSteps);
  }
  return tiles;
}

/// The odd queens of a piece, and the settings with which its first colour runs the variant.
std::pair<int, Settings> trial_of(const Variant& variant) {
  if (variant.join == Join::kDense) {
    const int odd_queens = std::max(variant.tail + 1, 6);  // So that there is a head.
    return {odd_queens,
            {.joins = {Join::kDense, Join::kDense},
             .group_size = variant.group_size,
             .register_cap = variant.register_cap,
             .tail_queens = variant.tail,
             .most_unwatched_queens = odd_queens - (variant.watches_cells ? 1 : 0)}};
  }
  // Its counters are narrow and its slots few, so that it also runs the code for the largest
  // boards.
  constexpr int kOddQueens = 6;
  Settings settings{.joins = {Join::kSparse, Join::kSparse},
                    .search_group_size = variant.group_size,
                    .placings = variant.placings,
                    .local_bytes = std::numeric_limits<std::size_t>::max(),
                    .slot_bits = 6};
  const SparseShape roomy(kSize, 0, {kOddQueens, kOddQueens}, settings);
  settings.local_bytes = roomy.local_bytes() - roomy.rules.slots * sizeof(cl_uint) * 2 / 3;
  return {kOddQueens, settings};
}

}  // namespace

void VariantCheck::require(int n, int odd_queens, const Settings& settings, const Pulse& pulse) {
  const auto queens = queens_of_colours(n, odd_queens);
  if (!core::split::has_any_room(n, queens[0]) || !core::split::has_any_room(n, queens[1])) return;
  for (const int colour : {0, 1}) {
    const Variant variant = card_.variant_for(n, colour, queens[colour], settings);
    if (const std::lock_guard lock(mutex_); passed_.contains(variant)) continue;
    check(variant, pulse);
    const std::lock_guard lock(mutex_);
    passed_.insert(variant);
  }
}

void VariantCheck::check(const Variant& variant, const Pulse& pulse) {
  const auto [odd_queens, settings] = trial_of(variant);
  if (card_.variant_for(kSize, 0, {odd_queens, odd_queens}, settings) != variant) {
    throw std::logic_error("the trial piece does not reach the variant that it is to check");
  }
  const core::Board board(kSize);
  const std::vector<Tile> piece = piece_with(odd_queens, variant.join);
  const core::Poll poll = [&](double) { pulse(); };
  const std::vector<core::Count> counts = CardCounter(card_, board).count(piece, settings, poll);

  core::split::TileCounter cpu(board, core::best_simd());
  core::Count sum = 0;
  for (std::size_t tile = 0; tile < piece.size(); ++tile) {
    if (counts[tile] != cpu.count(piece[tile], poll)) throw Miscount("it miscounts a trial piece");
    sum += counts[tile];
  }
  if (sum == 0) throw std::logic_error("the trial piece has no solution, so it checks nothing");
}

}  // namespace nqueens::parallel::gpu
