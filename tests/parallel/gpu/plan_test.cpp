// What the host works out for a device, which needs none.
#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "core/split/tables/moment.hpp"
#include "parallel/gpu/plan/dense_launch.hpp"
#include "parallel/gpu/plan/tuner.hpp"

namespace nqueens::parallel::gpu {
namespace {

using core::Count;
using core::Mask;

TEST(DenseShape, StaysWithinTheKernelsLimitsOnEveryBoard) {
  for (int n = 0; n <= core::kMaxSize; ++n) {
    for (int odd_queens = 0; odd_queens <= n / 2; ++odd_queens) {
      const auto queens = queens_of_colours(n, odd_queens);
      if (!core::split::has_any_room(n, queens[0]) || !core::split::has_any_room(n, queens[1]))
        continue;
      for (const int colour : {0, 1}) {
        for (const int tail : {0, 4, 5, 6}) {
          const DenseShape shape(n, colour, queens[colour], {.tail_queens = tail},
                                 kLeastLookupRoom);
          EXPECT_LE(shape.head_queens, kernel::kLongestHead) << n << ' ' << odd_queens;
          EXPECT_LE(shape.lookup_bytes, kLeastLookupRoom);
          EXPECT_EQ(shape.variant.watches_cells, std::ranges::max(queens[colour]) > 8);
        }
      }
    }
  }
}

TEST(DenseShape, RefusesSettingsThatTheKernelCannotTake) {
  for (const Settings& settings :
       {Settings{.group_size = 48}, Settings{.group_size = 16}, Settings{.tail_queens = 7},
        Settings{.shared_tables = 17}, Settings{.search_group_size = 48}, Settings{.placings = 0},
        Settings{.slot_bits = 17}}) {
    EXPECT_THROW(DenseShape(20, 0, {5, 5}, settings, kLeastLookupRoom), std::invalid_argument);
  }
}

/// Each target's set and diagonals. Checks that the planes say the same as the targets.
std::multiset<std::array<std::uint32_t, 3>> targets_in(const SlicedTargets& sliced) {
  std::multiset<std::array<std::uint32_t, 3>> found;
  for (const TargetPart& part : sliced.parts) {
    const std::uint32_t* const starts = &sliced.words[part.starts];
    for (std::uint32_t set = 0; set < part.sets; ++set) {
      for (std::uint32_t i = 0; i < 32 * (starts[set + 1] - starts[set]); ++i) {
        const std::uint32_t* const target =
            &sliced.words[part.targets + 2 * (32 * starts[set] + i)];
        for (std::uint32_t plane = 0; plane < kernel::kPlanes; ++plane) {
          const auto word =
              sliced.words[part.planes + (plane * part.depth + i / 32) * part.sets + set];
          EXPECT_EQ(word >> i % 32 & 1, target[plane / 32] >> plane % 32 & 1);
        }
        if (target[0] != ~0U) found.insert({part.first_set + set, target[0], target[1]});
      }
    }
  }
  return found;
}

TEST(SliceTargets, KeepsEveryTargetHoweverTheListIsCut) {
  const core::split::Lattice lattice(core::Board(24), {0x450451, 0}, 0);
  std::vector<Mask> sets;
  for (Mask set = 0; set < 1 << 12; ++set) {
    if (std::popcount(set) == lattice.queens()) sets.push_back(set);
  }
  std::size_t placements = 0;
  for_each_placement(lattice.rows, core::split::SetIndex(sets, lattice.width), {},
                     [&](const auto&) { ++placements; });

  const SlicedTargets whole = slice_targets(lattice, sets, [] {});
  EXPECT_EQ(whole.parts.size(), 2U);  // There are more sets than a task takes.
  EXPECT_EQ(targets_in(whole).size(), placements);
  const SlicedTargets cut = slice_targets(
      lattice, sets, [] {}, /*most_words=*/2);
  EXPECT_GT(cut.parts.size(), sets.size());
  for (const TargetPart& part : cut.parts) EXPECT_LE(part.words, 2U);
  EXPECT_EQ(targets_in(cut), targets_in(whole));
}

TEST(Pace, SettlesOnLaunchesOfATenthOfASecond) {
  for (const double pairs_per_second : {1e7, 1e10, 1e13}) {
    Pace pace;
    for (int launch = 0; launch < 12; ++launch) {
      pace.learn(pace.work_per_group, pace.work_per_group / pairs_per_second);
    }
    EXPECT_NEAR(pace.work_per_group / pairs_per_second, 0.1, 0.001);
  }
}

TEST(Tuner, SpendsTimeOnlyInALongCountAndOnlyOnceForEachNumberOfQueens) {
  Tuner tuner({}, {{5, 100}, {6, 300}});
  EXPECT_EQ(tuner.claim_time(5, 0.1), 0);
  const double seconds = tuner.claim_time(5, 1) + tuner.claim_time(6, 1);
  EXPECT_GT(seconds, 0);
  EXPECT_LE(seconds, 0.03 * 400);
  EXPECT_EQ(tuner.claim_time(6, 1), 0);
}

TEST(Tuner, KeepsTheFastestSettingsThatTheCardCanRun) {
  Tuner tuner({.register_cap = 64}, {});
  const auto trial = [](const Settings& settings) -> std::optional<Tuner::Timing> {
    if (settings.group_size > 256) return std::nullopt;
    return {
        {10.0 - (settings.register_cap == 48 ? 2 : 0) - (settings.tail_queens == 6 ? 1 : 0), {7}}};
  };
  EXPECT_TRUE(tuner.tune(7, trial));
  EXPECT_EQ(tuner.settings_for(7), (Settings{.register_cap = 48, .tail_queens = 6}));
  EXPECT_EQ(tuner.settings_for(8), Settings{.register_cap = 64});
}

TEST(Tuner, GivesEachColourItsFasterJoin) {
  for (const Join first : {Join::kDense, Join::kSparse}) {
    for (const Join second : {Join::kDense, Join::kSparse}) {
      const auto joins_of = [](const Settings& settings) {
        return std::array{join_for(26, 0, {8, 8}, settings), join_for(26, 1, {5, 5}, settings)};
      };
      Tuner tuner({}, {});
      EXPECT_TRUE(tuner.tune(8, [&](const Settings& settings) {
        const std::array joins = joins_of(settings);
        return Tuner::Timing{1.0 + (joins[0] != first) + (joins[1] != second), {7}};
      }));
      EXPECT_EQ(joins_of(tuner.settings_for(8)), (std::array{first, second}));
    }
  }
}

TEST(Tuner, ComparesTheCountsThatASlowTrialReached) {
  for (const Count opening : {1, 2}) {
    Tuner tuner({}, {});
    const bool agrees = tuner.tune(8, [&](const Settings& settings) {
      return settings.joins[0] == Join::kDense ? Tuner::Timing{INFINITY, {opening}}
                                               : Tuner::Timing{1, {1, 5, 6}};
    });
    EXPECT_EQ(agrees, opening == 1);
    EXPECT_EQ(tuner.settings_for(8), Settings{});
  }
}

TEST(Tuner, NoticesSettingsThatGiveOtherCounts) {
  Tuner tuner({}, {});
  EXPECT_FALSE(tuner.tune(7, [](const Settings& settings) {
    return Tuner::Timing{1, {settings.tail_queens == 4 ? Count{1} : Count{2}}};
  }));
}

}  // namespace
}  // namespace nqueens::parallel::gpu
