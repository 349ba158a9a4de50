#include <gtest/gtest.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <thread>

#include "nqueens/nqueens.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens {
namespace {

TEST(Library, Counts) {
  EXPECT_EQ(count(0), 1);
  EXPECT_EQ(count(3), 0);
  EXPECT_EQ(count(13), 73712);
  EXPECT_EQ(count(12, {.threads = 1000, .engine = "bitboard", .simd = "scalar"}), 14200);
  EXPECT_EQ(count_unique(1), 1);
  EXPECT_EQ(count_unique(12), 1787);
  EXPECT_EQ(to_string(Count{1} << 64), "18446744073709551616");
}

TEST(Library, TakesConstraints) {
  EXPECT_EQ(count(8, {.constraints = {.queens = {{3, 3}, {4, 1}}}}), 2);
  EXPECT_EQ(count(8, {.constraints = {.queens = {{0, 0}, {7, 7}}}}), 0);
  EXPECT_EQ(count(8, {.constraints = {.blocked = {{0, 0}}}}), 88);
  EXPECT_EQ(count(12, {.constraints = {.row_set = 0xd92}}), 35);
}

TEST(Library, RefusesBadArguments) {
  EXPECT_THROW(count(-1), std::invalid_argument);
  EXPECT_THROW(count(33), std::invalid_argument);
  EXPECT_THROW(count(8, {.threads = -1}), std::invalid_argument);
  EXPECT_THROW(count(8, {.engine = "magic"}), std::invalid_argument);
  EXPECT_THROW(count(8, {.simd = "mmx"}), std::invalid_argument);
  EXPECT_THROW(count(8, {.constraints = {.queens = {{8, 0}}}}), std::invalid_argument);
  EXPECT_THROW(count(8, {.constraints = {.row_set = 0x100}}), std::invalid_argument);
  EXPECT_THROW(count_unique(8, {.constraints = {.blocked = {{0, 0}}}}), std::invalid_argument);
}

TEST(Library, ProgressRisesToTheWhole) {
  std::vector<double> fractions;
  count(15, {.on_progress = [&](const Progress& now) { fractions.push_back(now.fraction); }});
  ASSERT_FALSE(fractions.empty());
  EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
  EXPECT_EQ(fractions.back(), 1);
}

TEST(Library, ThrowsRatherThanReturnPartOfACount) {
  std::stop_source stop;
  const auto stop_now = [&](const Progress&) { stop.request_stop(); };
  EXPECT_THROW(count(22, {.on_progress = stop_now, .stop = stop.get_token()}), Cancelled);
  EXPECT_THROW(count(8, {.stop = stop.get_token()}), Cancelled);
  EXPECT_THROW(count(22, {.on_progress = [](const Progress&) { throw 42; }}), int);
}

TEST(Library, IsSafeFromSeveralThreads) {
  std::vector<Count> counts(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(counts.size());
    for (int i = 0; i < 4; ++i) threads.emplace_back([&, i] { counts[i] = count(11 + i); });
  }
  EXPECT_EQ(counts, (std::vector<Count>{2680, 14200, 73712, 365596}));
}

TEST(Library, IsSafeInsideTheCallersArena) {
  for (const int slots : {1, tbb::task_arena::automatic}) {
    std::vector<Count> counts(6);
    tbb::task_arena(slots).execute(
        [&] { tbb::parallel_for(0, 6, [&](int i) { counts[i] = count(12); }); });
    EXPECT_EQ(counts, std::vector<Count>(6, 14200));
  }
}

TEST(Library, IsNotCutShortWhenTheCallerCancelsItsOwnTasks) {
  tbb::task_group group;
  Count total = 0;
  group.run_and_wait([&] {
    group.cancel();
    total = count(13);
  });
  EXPECT_EQ(total, 73712);
}

TEST(Library, VisitsSolutionsInOrderUntilToldToStop) {
  std::vector<std::vector<int>> seen;
  const auto keep_two = [&](std::span<const int> columns) {
    seen.emplace_back(columns.begin(), columns.end());
    return seen.size() < 2;
  };
  for_each_solution(5, keep_two);
  EXPECT_EQ(seen, (std::vector<std::vector<int>>{{0, 2, 4, 1, 3}, {0, 3, 1, 4, 2}}));

  seen.clear();
  for_each_solution(4, keep_two, {.queens = {{0, 2}}});
  EXPECT_EQ(seen, (std::vector<std::vector<int>>{{2, 0, 3, 1}}));

  std::stop_source stop;
  const auto stop_at_once = [&](auto) { return stop.request_stop(); };
  EXPECT_THROW(for_each_solution(8, stop_at_once, {}, stop.get_token()), Cancelled);
}

TEST(Library, ResumesACancelledCount) {
  const test::ScratchFolder folder;
  const std::string file = folder / "q16.txt";
  double reached = 0;
  const auto stop_early = [&](const Progress& progress) {
    reached = progress.fraction;
    if (test::contains(test::read_file(file), "\nunit ")) throw Cancelled();
  };
  EXPECT_THROW(count(16, {.checkpoint = file, .on_progress = stop_early}), Cancelled);
  EXPECT_GT(reached, 0);
  const std::string saved = test::read_file(file);
  EXPECT_EQ(count(16, {.checkpoint = file}), 14772512);
  EXPECT_TRUE(test::read_file(file).starts_with(saved));
}

using Solutions = std::vector<std::vector<int>>;

Visitor append_to(Solutions& list) {
  return [&list](std::span<const int> columns) {
    list.emplace_back(columns.begin(), columns.end());
    return true;
  };
}

TEST(Library, CountsAndListsSymmetricSolutions) {
  const Constraints half{.symmetric = Symmetry::kHalfTurn};
  EXPECT_EQ(count(12, {.constraints = half}), 80);
  EXPECT_EQ(count(12, {.constraints = {.symmetric = Symmetry::kQuarterTurn}}), 8);
  Solutions listed;
  for_each_solution(5, append_to(listed), half);
  EXPECT_EQ(listed, (Solutions{{1, 4, 2, 0, 3}, {3, 0, 2, 4, 1}}));

  EXPECT_THROW(count(8, {.constraints = half, .engine = "split"}), std::invalid_argument);
  EXPECT_THROW(count(8, {.constraints = half, .gpu = true}), std::invalid_argument);
  EXPECT_THROW(count_unique(8, {.constraints = half}), std::invalid_argument);
}

TEST(Library, TakesUpAListingAfterAnyPlacement) {
  constexpr int kSize = 9;
  using List = std::function<void(const Visitor&, std::span<const int> after)>;
  const auto with = [](const Constraints& constraints) -> List {
    return [=](const Visitor& visit, auto after) {
      for_each_solution(kSize, visit, constraints, {}, after);
    };
  };
  const List unique = [](const Visitor& visit, auto after) {
    for_each_unique_solution(kSize, visit, {}, after);
  };
  std::mt19937 random(1);
  for (const auto& [list, size] : {std::pair{with({}), 352},
                                   {with({.queens = {{4, 4}}}), 40},
                                   {with({.symmetric = Symmetry::kHalfTurn}), 16},
                                   {unique, 46}}) {
    Solutions all;
    list(append_to(all), {});
    ASSERT_EQ(all.size(), size);
    for (int trial = 0; trial < 40; ++trial) {
      std::vector<int> after = all[random() % all.size()];
      if (trial % 2 == 1) after[random() % kSize] = static_cast<int>(random() % kSize);
      Solutions later;
      list(append_to(later), after);
      EXPECT_EQ(later, Solutions(std::ranges::upper_bound(all, after), all.end()));
    }
  }
  Solutions none;
  for_each_solution(32, append_to(none), {}, {}, std::vector(32, 31));
  EXPECT_TRUE(none.empty());
  EXPECT_THROW(unique(append_to(none), std::vector(kSize - 1, 0)), std::invalid_argument);
  EXPECT_THROW(unique(append_to(none), std::vector(kSize, kSize)), std::invalid_argument);
}

TEST(Library, ShardsAddUpAndTheirCheckpointsMerge) {
  const test::ScratchFolder folder;
  const Count one = count(14, {.checkpoint = folder / "a", .shard = Shard{0, 3}});
  const Count two = count(14, {.checkpoint = folder / "b", .shard = Shard{1, 3, 2}});
  EXPECT_GT(one, 0);
  EXPECT_GT(two, 0);
  EXPECT_EQ(one + two, 365596);
  EXPECT_EQ(merge({folder / "b", folder / "a"}), 365596);
  EXPECT_THROW(merge({folder / "a"}), std::runtime_error);
  EXPECT_THROW(merge({}), std::invalid_argument);

  for (const Shard& bad : {Shard{3, 3}, Shard{0, 0}, Shard{2, 3, 1}, Shard{0, 3, 3}}) {
    EXPECT_THROW(count(8, {.shard = bad}), std::invalid_argument);
  }
  EXPECT_THROW(count_unique(8, {.shard = Shard{0, 2}}), std::invalid_argument);
}

TEST(Library, Estimates) {
  const Estimate found = estimate(14, {.threads = 1, .engine = "bitboard"});
  EXPECT_GT(found.seconds_low, 0);
  EXPECT_LT(found.seconds_low, found.seconds);
  EXPECT_LT(found.seconds, found.seconds_high);
  EXPECT_GT(found.memory_bytes, 0);
  EXPECT_EQ(found.engine, "bitboard");
  EXPECT_EQ(found.threads, 1);

  EXPECT_EQ(estimate(14, {.shard = Shard{999'999, 1'000'000}}).seconds, 0) << "it has no unit";
  for (const double bad : {0.0, -1.0, std::nan("")}) {
    EXPECT_THROW(estimate(14, {}, bad), std::invalid_argument);
  }
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(estimate(20, {.stop = stop.get_token()}), Cancelled);
}

}  // namespace
}  // namespace nqueens
