// What the host works out for the sparse join, which needs no device.
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "core/split/tables/moment.hpp"
#include "core/split/tables/planner.hpp"
#include "parallel/gpu/plan/searches.hpp"
#include "parallel/gpu/plan/sparse_launch.hpp"
#include "tests/core/split/support.hpp"

namespace nqueens::parallel::gpu {
namespace {

using core::Mask;

SparseShape shape_of(int n, int odd_queens, const Settings& settings = {}) {
  return {n, queens_of_colours(n, odd_queens)[0], settings};
}

TEST(JoinFor, SearchesCrowdedColoursUnlessToldOtherwiseOrTooFewQueens) {
  EXPECT_EQ(join_for(26, 0, {7, 7}, {}), Join::kDense);
  EXPECT_EQ(join_for(26, 0, {8, 8}, {}), Join::kSparse);
  EXPECT_EQ(join_for(19, 0, {6, 5}, {}), Join::kSparse);
  EXPECT_EQ(join_for(25, 1, {7, 7}, {}), Join::kSparse);
  const Settings swapped{.joins = {Join::kDense, Join::kSparse}};
  EXPECT_EQ(join_for(26, 0, {8, 8}, swapped), Join::kDense);
  EXPECT_EQ(join_for(26, 1, {5, 5}, swapped), Join::kSparse);
  EXPECT_EQ(join_for(8, 1, {1, 1}, swapped), Join::kDense);
}

TEST(SparseShape, FitsTheSmallestCardOnEveryBoard) {
  constexpr std::size_t kLeast = 32 << 10;
  for (int n = 4; n <= core::kMaxSize; ++n) {
    for (int odd_queens = 0; odd_queens <= n / 2; ++odd_queens) {
      for (const int colour : {0, 1}) {
        const std::array queens = queens_of_colours(n, odd_queens)[colour];
        if (!core::split::has_any_room(n, queens) || queens[1] < 2) continue;
        ASSERT_EQ(join_for(n, colour, queens, {.joins = {Join::kSparse, Join::kSparse}}),
                  Join::kSparse);
        const SparseShape shape(n, queens, {.local_bytes = kLeast});
        EXPECT_LE(shape.local_bytes(), kLeast);
        EXPECT_LE(shape.slots_for(0xFFFF), 3 * shape.rules.slots) << n << ' ' << odd_queens;
      }
    }
  }
  EXPECT_THROW(shape_of(32, 9, {.search_group_size = 256, .local_bytes = kLeast}),
               std::invalid_argument);
}

TEST(SparseShape, LetsOver512ThreadsLiveOnAnH100sProcessorUpToN28) {
  for (int n = 16; n <= 28; ++n) {
    for (int odd_queens = (n + 3) / 4; odd_queens <= 3 * n / 8; ++odd_queens) {
      const SparseShape shape = shape_of(n, odd_queens);
      const std::size_t groups = (228 << 10) / (shape.local_bytes() + 1024);  // CUDA keeps 1 KB.
      EXPECT_GT(groups * shape.variant.group_size, 512U) << n << ' ' << odd_queens;
      EXPECT_EQ(shape.rules.slots, shape.slots_for(0xFFFF)) << n << ' ' << odd_queens;
    }
  }
}

TEST(SparseShape, GivesEachQuerySetThatFitsOnABoardASlotOfItsOwn) {
  for (int width = 2; width <= 16; ++width) {
    for (int queens = 2; queens <= std::min(width, 13); ++queens) {
      const SparseShape shape(2 * width, {queens, queens}, {});
      std::vector<bool> is_taken(shape.slots_for(0xFFFF));
      for (Mask set = 1; set <= 0xFFFF; ++set) {
        if (std::popcount(set) != queens || core::split::shape_of(set) >> width != 0) continue;
        const std::size_t slot = shape.numbers.low[set & 255] + shape.numbers.high[set >> 8];
        ASSERT_LT(slot, shape.slots_for(set));
        ASSERT_FALSE(is_taken.at(slot)) << width << ' ' << set;
        is_taken[slot] = true;
      }
    }
  }
}

TEST(PlanSearches, PutsEachTableInOneSearchAndMostWithASibling) {
  const core::Board board(20);
  std::vector<core::split::Tile> tiles = core::split::all_tiles(board);
  const auto columns = tiles[tiles.size() / 2].columns;
  std::erase_if(tiles, [&](const auto& tile) { return tile.columns != columns; });
  const auto view = [&](int colour) {
    return core::split::ColourView(board, *columns, colour, target_parity_of(colour, Join::kSparse),
                                   core::split::TableLayout::Rows::kTargetSets, [] {});
  };
  const std::array views{view(0), view(1)};
  const auto tables = plan_round(tiles, {}, {&views[0], &views[1]}, 1 << 27).tables[0];
  const SearchPlan plan = plan_searches(views[0], tables, 0);
  std::multiset<std::uint32_t> filled;
  for (const kernel::Search& search : plan.searches) {
    filled.insert(search.tables[0]);
    if (search.last_squares[1] != 0) filled.insert(search.tables[1]);
  }
  EXPECT_EQ(filled.size(), tables.size());
  for (std::uint32_t table = 0; table < tables.size(); ++table) EXPECT_EQ(filled.count(table), 1U);
  EXPECT_LT(plan.searches.size(), 0.55 * tables.size());
}

TEST(SparseLaunch, GivesEachTargetOnceToEachRangeOfSlotsHoweverItIsCut) {
  const SparseShape shape = shape_of(32, 8, {.local_bytes = 32 << 10});
  for (const Pace& pace : {Pace{.work_per_group = 1e12}, Pace{.work_per_group = 1e6},
                           Pace{.work_per_group = 1e12, .most_targets = 7}}) {
    SparseLaunch launch(shape, pace, 4);
    std::map<std::uint32_t, std::uint32_t> ends;  // by first slot
    int launches = 0;
    const auto send = [&] {
      for (const kernel::SearchTicket& ticket : launch.tickets()) {
        EXPECT_EQ(ticket.first_target, 50 + ends[ticket.first_slot]);
        EXPECT_LE(ticket.targets, pace.most_targets);
        EXPECT_EQ(ticket.is_whole != 0, ticket.targets == 1000);
        ends[ticket.first_slot] += ticket.targets;
      }
      launch.clear();
      ++launches;
    };
    launch.add(0, {.query_columns = 0xFFFF, .greatest_moment = 0, .first_image = 0, .images = 1},
               {50, 1000}, send);
    send();
    const std::uint32_t slots = shape.rules.slots;
    EXPECT_EQ(ends, (decltype(ends){{0, 1000}, {slots, 1000}, {2 * slots, 1000}}));
    EXPECT_EQ(launches > 1, pace.work_per_group < 1e12);
  }
}

TEST(SparseLaunch, AWarpRunsUntilItsLastThreadHasFinished) {
  const SparseShape shape = shape_of(20, 6, {.search_group_size = 64});
  const Pace pace;
  SparseLaunch launch(shape, pace, 100);
  launch.add(0, {0x3FF, 0, 0, 1}, {0, 9}, [] {});
  ASSERT_EQ(launch.items(), 72U);
  // The first warp has one long item, and also takes the last eight.
  std::vector<std::uint32_t> laps(72, 1);
  laps[20] = 10;
  EXPECT_EQ(launch.warp_laps(laps), 10U + 1);
}

}  // namespace
}  // namespace nqueens::parallel::gpu
