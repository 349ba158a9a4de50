// Who gets which unit: the queue's batches, and the dealer that shares them out.
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "bench/simulation.hpp"
#include "parallel/schedule/dealer.hpp"
#include "parallel/schedule/machine_share.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;
using Units = std::vector<UnitId>;

/// Its units run from the last to the first, and the last cost the most.
test::FakeEngine engine_of(UnitId units) {
  test::FakeEngine engine(units, [](auto&&...) { return 0; });
  engine.costs = [](UnitId unit) { return 1 + static_cast<double>(unit) / 300; };
  return engine;
}

std::vector<Units> batches_of(UnitQueue& queue) {
  std::vector<Units> batches;
  for (Units batch = queue.take(); !batch.empty(); batch = queue.take()) batches.push_back(batch);
  return batches;
}

TEST(UnitQueue, GivesTheWantedUnitsInOrderInBatchesThatShrinkToOne) {
  test::FakeEngine engine = engine_of(3000);
  engine.costs = [](UnitId) { return 1; };
  UnitQueue queue(engine, {2}, {[](UnitId unit) { return unit % 3 != 0; }, 2000, 2000});
  const std::vector<Units> batches = batches_of(queue);
  Units units;
  for (const Units& batch : batches) units.insert(units.end(), batch.begin(), batch.end());
  EXPECT_EQ(units.size(), 2000);
  EXPECT_TRUE(std::adjacent_find(units.begin(), units.end(), std::less_equal()) == units.end());
  EXPECT_TRUE(std::none_of(units.begin(), units.end(), [](UnitId unit) { return unit % 3 == 0; }));
  EXPECT_EQ(batches.front().size(), 666);
  EXPECT_EQ(batches.back().size(), 1);
}

TEST(UnitQueue, GivesAMachineOfAClusterOnlyAFewUnits) {
  test::FakeEngine engine = engine_of(2000);
  const Crew small_leader{.threads = 1, .machines = 2};  // the other may have a hundred threads
  EXPECT_EQ(UnitQueue(engine, small_leader).take().size(), 16);
  engine.costs = [](UnitId unit) { return unit < 1920 ? 1 : 8; };  // 2560 in all
  EXPECT_EQ(UnitQueue(engine, {.threads = 2, .machines = 2}).take().size(), 2560 / 4 / 16 / 8);
}

TEST(UnitQueue, KeepsBatchesShortOnAHugeBoardAndFindsUnitsThatAreFarApart) {
  const test::FakeEngine engine = engine_of(100000);
  EXPECT_EQ(UnitQueue(engine, {}).take().size(), 4096);
  UnitQueue sparse(engine, {}, {[](UnitId unit) { return unit % 40000 == 7; }, 3, 1e9});
  EXPECT_EQ(batches_of(sparse), (std::vector<Units>{{80007}, {40007}, {7}}));
}

TEST(UnitQueue, EndsABatchWithAFamilyUnlessItIsWithinOne) {
  test::FakeEngine engine = engine_of(3000);
  engine.family_size = 50;
  UnitQueue queue(engine, {4});
  UnitId next = 2999;
  int of_many_families = 0;
  for (const Units& batch : batches_of(queue)) {
    for (const UnitId unit : batch) ASSERT_EQ(unit, next--);
    if (batch.front() / 50 == batch.back() / 50) continue;
    EXPECT_EQ(batch.back() % 50, 0);
    ++of_many_families;
  }
  EXPECT_EQ(next + 1, 0);
  EXPECT_GT(of_many_families, 10);
}

TEST(UnitQueue, KeepsToTheEnginesLongestBatchUnlessThereAreDevices) {
  test::FakeEngine engine = engine_of(100000);
  engine.batch_limit = 4;
  EXPECT_EQ(UnitQueue(engine, {}).take().size(), 4);
  EXPECT_EQ(UnitQueue(engine, {.machines = 2}).take().size(), 4);
  EXPECT_EQ(UnitQueue(engine, {.has_devices = true}).take().size(), 4096);
  EXPECT_EQ(UnitQueue(engine, {.machines = 2, .has_devices = true}).take().size(), 64);
}

TEST(MachineShare, GivesAMachinesThreadsNeighboursWhileAnotherDrawsToo) {
  test::FakeEngine engine = engine_of(1001);
  engine.batch_limit = 2;
  UnitQueue queue(engine, {.threads = 2, .machines = 2});
  const auto draw = [&](int count) { return queue.take_batches(count); };
  MachineShare small(draw, 2);
  MachineShare large(draw, 3);
  std::vector<Units> dealt;
  for (MachineShare* machine : {&small, &large, &small, &large, &small, &large})
    dealt.push_back(machine->take());
  EXPECT_EQ(dealt, (std::vector<Units>{
                       {1000, 999}, {996, 995}, {998, 997}, {994, 993}, {990, 989}, {992, 991}}));

  std::size_t units = 12;
  for (MachineShare* machine : {&large, &small}) {
    for (Units batch = machine->take(); !batch.empty(); batch = machine->take())
      units += batch.size();
  }
  EXPECT_EQ(units, 1001);
}

TEST(Dealer, GivesAThreadThatRunsOutTheSecondHalfOfTheLongestBatch) {
  struct Script : UnitSource {
    Units take() override { return next < batches.size() ? batches[next++] : Units(); }
    std::vector<Units> batches{{1, 2, 3}, {10, 11, 12, 13, 14, 15}};
    std::size_t next = 0;
  } source;
  Dealer dealer(source, 3);
  Units dealt;
  for (const int thread : {0, 1, 2, 2, 0, 0, 1, 0, 0})
    dealt.push_back(dealer.next(thread).value_or(0));
  EXPECT_EQ(dealt, (Units{1, 10, 13, 14, 2, 3, 11, 12, 15}));
  for (const int thread : {0, 1, 2}) EXPECT_FALSE(dealer.next(thread));
}

struct Outcome {
  double busy;  ///< As a share of all the threads' time.
  int jumps;    ///< How often a thread's unit did not follow its last.
};

Outcome deal_out(int threads, const bench::SecondsFor& seconds_for) {
  Units last(threads);
  double busy = 0;
  int jumps = 0;
  const double end = bench::simulate(engine_of(3000), threads, [&](int thread, UnitId unit) {
    jumps += std::exchange(last[thread], unit) == unit + 1 ? 0 : 1;
    busy += seconds_for(thread, unit);
    return seconds_for(thread, unit);
  });
  return {busy / (end * threads), jumps};
}

TEST(Dealer, LeavesNoIdleTailAndKeepsNeighboursTogether) {
  const auto as_guessed = [costs = engine_of(0).costs](int, UnitId unit) { return costs(unit); };
  for (const int threads : {2, 16, 64, 128}) {
    const auto [busy, jumps] = deal_out(threads, as_guessed);
    EXPECT_GT(busy, 0.98) << threads;
    EXPECT_LT(jumps, 15 * threads) << threads;
  }
}

TEST(Dealer, LeavesNoIdleTailWhenTheCostsMisleadOrOneCoreIsSlow) {
  EXPECT_GT(deal_out(16, [](int, UnitId unit) { return unit < 2900 ? 1 : 10; }).busy, 0.95);
  EXPECT_GT(deal_out(16, [](int thread, UnitId) { return thread == 0 ? 5 : 1; }).busy, 0.95);
}

}  // namespace
}  // namespace nqueens::parallel
