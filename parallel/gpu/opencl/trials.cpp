#include "parallel/gpu/opencl/trials.hpp"

#include <limits>
#include <tuple>
#include <utility>

#include "core/split/tables/moment.hpp"
#include "core/split/tile_counter.hpp"
#include "core/split/units/units.hpp"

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
  const SparseShape roomy(kSize, {kOddQueens, kOddQueens}, settings);
  settings.local_bytes = roomy.local_bytes() - roomy.rules.slots * sizeof(cl_uint) * 2 / 3;
  return {kOddQueens, settings};
}

/// A trial is dropped when it has taken this many times as long as the fastest.
constexpr double kMostSlowdown = 2;

constexpr double kForever = std::numeric_limits<double>::infinity();

class Trials {
 public:
  Trials(CardCounter& counter, VariantCheck& check, CardCounter::Tiles piece, double budget,
         const Pulse& pulse)
      : counter_(counter),
        check_(check),
        piece_(piece),
        opening_{piece.front()},
        n_(counter.board().size()),
        odd_queens_(queens_of(n_, *piece.front().columns, 0)[1]),
        pulse_([&pulse, budget, stopwatch = Stopwatch()] {
          pulse();
          if (stopwatch.seconds() > budget) throw TimeIsUp();
        }) {
    opening_[0].steps.resize(std::min<std::size_t>(opening_[0].steps.size(), 2));
  }

  int odd_queens() const { return odd_queens_; }

  std::optional<Tuner::Timing> operator()(Settings settings) {
    settings.is_timed = true;
    try {
      pulse_();
      if (!tried_.emplace(variant(0, settings), variant(1, settings), settings.shared_tables)
               .second) {
        return {};
      }
      check_.require(n_, odd_queens_, settings, pulse_);
      return time(settings);
    } catch (const TimeIsUp&) {
      return {};
    } catch (const std::invalid_argument&) {
      return {};  // The settings need more local memory than the card has.
    } catch (const cl::Error&) {
      // Such as a work-group that is too large. If the card is dead, the next unit shows it.
      return {};
    }
  }

 private:
  struct TimeIsUp {};
  struct FarBehind {};

  Variant variant(int colour, const Settings& settings) const {
    const auto queens = queens_of_colours(n_, odd_queens_)[colour];
    return counter_.queue().card().variant_for(n_, colour, queens, settings);
  }

  Tuner::Timing time(const Settings& settings) {
    Tuner::Timing timing{kForever, counter_.count(opening_, settings, [&](double) { pulse_(); })};
    const double limit = counter_.queue().seconds() + kMostSlowdown * fastest_;
    const double start = counter_.profile().launches();
    try {
      const auto poll = [&](double) {
        pulse_();
        if (counter_.queue().seconds() > limit) throw FarBehind();
      };
      counter_.count(piece_, settings, poll,
                     [&](std::size_t, core::Count count) { timing.counts.push_back(count); });
    } catch (const FarBehind&) {
      return timing;
    }
    timing.seconds = counter_.profile().launches() - start;
    fastest_ = std::min(fastest_, timing.seconds);
    return timing;
  }

  CardCounter& counter_;
  VariantCheck& check_;
  CardCounter::Tiles piece_;
  std::array<core::split::Tile, 1> opening_;
  int n_;
  int odd_queens_;
  Pulse pulse_;
  std::set<std::tuple<Variant, Variant, int>> tried_;  // with their shared tables
  double fastest_ = kForever;
};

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

void try_settings(Tuner& tuner, CardCounter& counter, VariantCheck& check, CardCounter::Tiles piece,
                  double budget, const Pulse& pulse) {
  Trials trials(counter, check, piece, budget, pulse);
  if (!tuner.tune(trials.odd_queens(), std::ref(trials))) {
    throw Miscount("two settings gave different counts");
  }
}

}  // namespace nqueens::parallel::gpu
