// When the pair join is chosen, and how its worker cuts batches, polls and stops.
#include "core/split/pairs/batch_engine.hpp"

#include <gtest/gtest.h>

#include <map>
#include <mutex>
#include <numeric>
#include <set>
#include <thread>

#include "core/published.hpp"
#include "core/split/pairs/batch.hpp"
#include "tests/core/split/support.hpp"

namespace nqueens::core::split {
namespace {

constexpr std::size_t kMegabyte = 1 << 20;
const WorkerOptions kForced{.join = Join::kPairs};

/// The rule goes by the name alone, so this can be asked about on any CPU.
constexpr Simd kAvx2{"avx2", 0};

BatchLimits with_memory(std::size_t bytes) {
  return {.free_bytes = [bytes] { return bytes; }};
}

BatchThreads plain_threads(int count) {
  return {count, [](int threads, const std::function<void(int)>& body) {
            std::vector<std::jthread> all;
            all.reserve(threads);
            for (int thread = 0; thread < threads; ++thread) all.emplace_back(body, thread);
          }};
}

struct Stopped {};

/// What a worker has reported.
struct Log {
  void count(Worker& worker, std::span<const UnitId> units, double stop_at = 2) {
    const auto poll = [&](double done) {
      const std::lock_guard lock(mutex);
      shares.insert(done);
      if (in_batch != 0) batches.push_back(std::exchange(in_batch, 0));
      if (done >= stop_at) throw Stopped();
    };
    worker.count_batch(units, poll, [&](UnitId unit, Count own) {
      const std::lock_guard lock(mutex);
      EXPECT_TRUE(counts.emplace(unit, own).second) << unit;
      ++in_batch;
    });
  }

  std::vector<UnitId> left_of(const Engine& engine) const {
    std::vector<UnitId> left;
    for (UnitId unit = 0; unit < engine.unit_count(); ++unit) {
      if (!counts.contains(unit)) left.push_back(unit);
    }
    return left;
  }

  Count sum() const {
    Count all = 0;
    for (const auto& [unit, own] : counts) all += own;
    return all;
  }

  std::mutex mutex;
  std::map<UnitId, Count> counts;
  std::set<double> shares;
  std::vector<std::size_t> batches;  ///< How many units were finished between two polls.
  std::size_t in_batch = 0;
};

TEST(BatchWorker, IsStoppedWithinABatchAndResumedWithOtherSizesAndThreads) {
  const SplitEngine engine{Board(17)};
  Log log;
  const auto worker = batch_worker(engine, kForced, {.threads = plain_threads(3)});
  EXPECT_THROW(log.count(*worker, log.left_of(engine), 0.3), Stopped);
  const std::size_t first = log.counts.size();
  EXPECT_GT(first, 0U);
  EXPECT_GT(log.shares.size(), 20 * log.batches.size()) << "progress moves within a batch";
  EXPECT_THROW(log.count(*worker, log.left_of(engine), 0.3), Stopped) << "it stays usable";
  EXPECT_GT(log.counts.size(), first);

  const std::size_t largest = std::ranges::max(log.batches);
  log.batches.clear();
  const BatchLimits small = with_memory(BatchCounter::kThreadBytes + kMegabyte / 2);
  log.count(*batch_worker(engine, kForced, small), log.left_of(engine));
  EXPECT_LT(std::ranges::max(log.batches), largest / 2);
  EXPECT_NEAR(*log.shares.rbegin(), 1, 1e-9);
  EXPECT_EQ(log.sum(), published_count(17));
}

TEST(BatchWorker, CutsBatchesToItsTime) {
  const SplitEngine engine{Board(14)};
  Log log;
  log.count(*batch_worker(engine, kForced, {.seconds = 0}), log.left_of(engine));
  EXPECT_EQ(std::ranges::max(log.batches), 1U);
  EXPECT_EQ(log.sum(), published_count(14));

  // A chain of n = 28's longest kind takes some tens of seconds.
  const SplitEngine large{Board(28)};
  const std::size_t family = large.family_of(large.unit_at(0));
  const std::size_t chains = chains_in_time(large, family, {.seconds = 1800}, kLikelyPace);
  EXPECT_TRUE(16 < chains && chains < 256) << chains;
  EXPECT_EQ(chains_in_time(large, family, {.seconds = 1800}, 2 * kLikelyPace), chains / 2);
  EXPECT_EQ(chains_in_time(large, family, {.threads = {64}, .seconds = 1800}, kLikelyPace),
            kMostBatchChains);
}

TEST(BatchWorker, CountsTheTwoPartsOfAChainTogether) {
  const SplitEngine engine{Board(26)};  // The smallest whose classes have several parts.
  const auto found = std::ranges::find_if(engine.families(), [](const Family& family) {
    return family.odd_queens == 8 && family.parts == 2;
  });
  const UnitId first = engine.first_unit_of(found - engine.families().begin());
  const std::vector units{first + 1, first + found->units + 1};
  Log log;
  log.count(*batch_worker(engine, kForced, {}), units);
  EXPECT_EQ(log.batches, std::vector<std::size_t>{2});
  for (const UnitId unit : units)
    EXPECT_EQ(log.counts[unit], engine.worker({})->count(unit, never_stop));
}

TEST(BatchWorker, LeavesScatteredUnitsToTheOtherJoins) {
  const SplitEngine engine{Board(24)};
  std::vector<UnitId> units;  // of the first class, whose column sets are few
  for (UnitId unit = 0; units.size() < 3; unit += 2) units.push_back(unit);
  const auto worker = batch_worker(engine, {}, {.threads = plain_threads(2)});
  Log log;
  log.count(*worker, units);
  EXPECT_EQ(worker->work().tables.pairs, 0U);
  for (const UnitId unit : units)
    EXPECT_EQ(log.counts[unit], engine.worker({})->count(unit, never_stop));
}

TEST(BatchEngine, IsChosenOnlyWhereThePairJoinWins) {
  const BatchLimits plenty = with_memory(4096 * kMegabyte);
  const SplitEngine engine{Board(26)};
  EXPECT_NE(engine.in_batches({.simd = kAvx2}, plenty), nullptr);
  EXPECT_EQ(engine.in_batches({.simd = kAvx2}, with_memory(BatchCounter::kThreadBytes)), nullptr);
  EXPECT_EQ(engine.in_batches({.simd = scalar_simd()}, plenty), nullptr);
  EXPECT_EQ(engine.in_batches({.simd = kAvx2, .join = Join::kSparse}, plenty), nullptr);
  EXPECT_EQ(SplitEngine(Board(22)).in_batches({.simd = kAvx2}, plenty), nullptr);
  EXPECT_NE(SplitEngine(Board(22)).in_batches(kForced, plenty), nullptr);
  Board blocked(26);
  blocked.block(0, 0);
  EXPECT_EQ(SplitEngine(blocked).in_batches({.simd = kAvx2}, plenty), nullptr);
}

TEST(BatchEngine, PromisesMemoryThatFollowsWhatIsFreeAndNotTheThreads) {
  const SplitEngine engine{Board(26)};
  const auto bytes = [&](std::size_t free, int threads) {
    BatchLimits limits = with_memory(free * kMegabyte);
    limits.threads.count = threads;
    return engine.in_batches({.simd = kAvx2}, limits)->worker_bytes() - engine.team_bytes(threads);
  };
  for (const std::size_t free : {1000, 3000}) {
    for (const int threads : {1, 8}) {
      EXPECT_LE(bytes(free, threads), free * kMegabyte);
      EXPECT_GT(bytes(free, threads), free * kMegabyte * 9 / 10);
    }
  }
  EXPECT_LE(bytes(1'000'000, 1), 9000 * kMegabyte);
}

TEST(BatchEngine, OrdersEachUnitOnceWithItsGroupAndItsOtherParts) {
  const SplitEngine engine{Board(26)};
  const auto batched = engine.in_batches({.simd = kAvx2}, with_memory(4096 * kMegabyte));
  std::vector<bool> is_seen(engine.unit_count());
  std::map<std::uint64_t, std::set<std::size_t>> families_in;
  std::uint64_t latest = UINT64_MAX;
  for (UnitId position = 0; position < engine.unit_count(); ++position) {
    const UnitId unit = batched->unit_at(position);
    ASSERT_FALSE(is_seen.at(unit));
    is_seen[unit] = true;
    const std::uint64_t group = batched->family_of(unit);
    ASSERT_EQ(families_in.contains(group), group == std::exchange(latest, group));
    families_in[group].insert(engine.family_of(unit));
  }
  const UnitId longest = batched->unit_at(0);
  EXPECT_EQ(families_in[batched->family_of(longest)].size(), 2U);
  EXPECT_LT(batched->cost(longest), engine.cost(longest));
}

}  // namespace
}  // namespace nqueens::core::split
