// Who gets which unit: the queue's stretches, and the dealer that cuts batches from them.
#include <gtest/gtest.h>

#include <algorithm>
#include <queue>
#include <utility>

#include "parallel/schedule/dealer.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;
using Units = std::vector<UnitId>;

constexpr Request kAnyLength{.longest = 1'000'000};

/// Its units are counted from the last to the first, and the last cost the most.
test::FakeEngine engine_of(UnitId units) {
  test::FakeEngine engine(units, [](auto&&...) { return 0; });
  engine.costs = [](UnitId unit) { return 1 + static_cast<double>(unit) / 300; };
  return engine;
}

std::shared_ptr<Crew> device(int feeders) {
  const auto fake = std::make_shared<test::FakeDevice>("fake", nullptr);
  fake->feeders = feeders;
  return fake;
}

std::size_t first_length(const core::Engine& engine, int workers, int machines,
                         const Request& request = kAnyLength) {
  return UnitQueue(engine, every_unit(engine), workers, machines).take(request).at(0).size();
}

std::vector<Units> stretches_of(UnitQueue& queue) {
  std::vector<Units> all;
  for (auto some = queue.take(kAnyLength); !some.empty(); some = queue.take(kAnyLength)) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

TEST(UnitQueue, GivesTheWantedUnitsInOrderInStretchesThatShrinkToOne) {
  test::FakeEngine engine = engine_of(3000);
  engine.costs = [](UnitId) { return 1; };
  UnitQueue queue(engine, {[](UnitId unit) { return unit % 3 != 0; }, 2000, 2000}, 2);
  const std::vector<Units> stretches = stretches_of(queue);
  Units units;
  for (const Units& stretch : stretches) units.insert(units.end(), stretch.begin(), stretch.end());
  EXPECT_EQ(units.size(), 2000);
  EXPECT_TRUE(std::adjacent_find(units.begin(), units.end(), std::less_equal()) == units.end());
  EXPECT_TRUE(std::none_of(units.begin(), units.end(), [](UnitId unit) { return unit % 3 == 0; }));
  EXPECT_EQ(stretches.front().size(), 666);
  EXPECT_EQ(stretches.back().size(), 1);
}

TEST(UnitQueue, GivesAWorkerThatHasManyThreadsEnoughForThemAll) {
  const test::FakeEngine engine = engine_of(2000);
  EXPECT_LT(first_length(engine, 64, 8, {.batch = 1000}), 10);
  EXPECT_EQ(first_length(engine, 64, 8, {.batch = 1000, .shortest = 500}), 500);
}

TEST(UnitQueue, GivesAMachineOfAClusterOnlyAFewUnitsOrOneBatch) {
  test::FakeEngine engine = engine_of(2000);
  EXPECT_EQ(first_length(engine, 1, 2), 16);  // The other may have a hundred threads.
  EXPECT_EQ(first_length(engine, 1, 2, {.batch = 30, .longest = 1000}), 30);
  engine.costs = [](UnitId unit) { return unit < 1920 ? 1 : 8; };  // 2560 in all
  EXPECT_EQ(first_length(engine, 2, 2), 2560 / 4 / 16 / 8);
}

TEST(UnitQueue, KeepsStretchesShortOnAHugeBoardAndFindsUnitsThatAreFarApart) {
  const test::FakeEngine engine = engine_of(100000);
  EXPECT_EQ(first_length(engine, 1, 1), 4096);
  UnitQueue sparse(engine, {[](UnitId unit) { return unit % 40000 == 7; }, 3, 1e9}, 1);
  EXPECT_EQ(stretches_of(sparse), (std::vector<Units>{{80007}, {40007}, {7}}));
}

TEST(UnitQueue, EndsAStretchWithAFamilyUnlessItIsWithinOne) {
  test::FakeEngine engine = engine_of(3000);
  engine.family_size = 50;
  UnitQueue queue(engine, every_unit(engine), 4);
  UnitId next = 2999;
  int of_many_families = 0;
  for (const Units& stretch : stretches_of(queue)) {
    for (const UnitId unit : stretch) ASSERT_EQ(unit, next--);
    if (stretch.front() / 50 == stretch.back() / 50) continue;
    EXPECT_EQ(stretch.back() % 50, 0);
    ++of_many_families;
  }
  EXPECT_EQ(next + 1, 0);
  EXPECT_GT(of_many_families, 10);
}

TEST(Dealer, KeepsThreadsCloseTogetherBesideADeviceThatDrawsFarAhead) {
  test::FakeEngine engine = engine_of(100000);
  engine.stretch_limit = 4;
  const Crews crews{cpu_crew(engine, {}, 2), device(2)};
  UnitQueue queue(engine, every_unit(engine), 4);
  Dealer dealer(engine, queue, crews);
  EXPECT_EQ(dealer.next({0, 0}, 1).units, Units{99999});
  EXPECT_EQ(dealer.next({0, 1}, 1).units, Units{99995});
  EXPECT_EQ(dealer.next({1, 2}, 2).units, (Units{99991, 99990}));
  EXPECT_EQ(dealer.next({1, 3}, 1).units, Units{99991 - 4096});
}

TEST(Dealer, GivesAMachinesThreadsNeighboursWhileAnotherDrawsToo) {
  test::FakeEngine engine = engine_of(1001);
  engine.stretch_limit = 2;
  UnitQueue queue(engine, every_unit(engine), 2, /*machines=*/2);
  const Crews two{cpu_crew(engine, {}, 2)};
  const Crews three{cpu_crew(engine, {}, 3)};
  Dealer small(engine, queue, two);
  Dealer large(engine, queue, three);
  std::vector<Units> dealt;
  for (Dealer* machine : {&small, &large, &small, &large, &small, &large}) {
    dealt.push_back(machine->next({}, 2).units);
  }
  EXPECT_EQ(dealt, (std::vector<Units>{
                       {1000, 999}, {996, 995}, {998, 997}, {994, 993}, {990, 989}, {992, 991}}));

  std::size_t units = 12;
  for (Dealer* machine : {&large, &small}) {
    while (const std::size_t more = machine->next({}, 2).units.size()) units += more;
  }
  EXPECT_EQ(units, 1001);
}

/// Gives these stretches, all at once or one at a time.
struct Script : UnitSource {
  explicit Script(std::vector<Units> all) : stretches(std::move(all)) {}
  std::vector<Units> take(const Request& /*request*/) override {
    if (is_all_at_once || stretches.empty()) return std::exchange(stretches, {});
    std::vector<Units> first{stretches.front()};
    stretches.erase(stretches.begin());
    return first;
  }
  std::vector<Units> stretches;
  bool is_all_at_once = false;
};

TEST(Dealer, GivesAThreadThatRunsOutTheLaterHalfOfTheFullestHand) {
  const test::FakeEngine engine = engine_of(20);
  Script source({{1, 2, 3}, {10, 11, 12, 13, 14, 15}});
  const Crews crews{cpu_crew(engine, {}, 3)};
  Dealer dealer(engine, source, crews);
  Units dealt;
  for (const int thread : {0, 1, 2, 2, 0, 0, 1, 0, 0}) {
    dealt.push_back(dealer.next({0, thread}, 1).units.at(0));
  }
  EXPECT_EQ(dealt, (Units{1, 10, 13, 14, 2, 3, 11, 12, 15}));
  for (const int thread : {0, 1, 2}) EXPECT_EQ(dealer.next({0, thread}, 1).units, Units{});
}

TEST(Dealer, CutsBatchesAndHandsBetweenFamiliesWhateverTheirUnitsNumbers) {
  struct ByLastDigit : test::FakeEngine {
    ByLastDigit() : FakeEngine(engine_of(100)) {}
    std::uint64_t family_of(UnitId unit) const override { return unit % 10; }
  } engine;
  Script source({{1, 11, 2, 12, 22, 32, 42, 52, 3, 13}});
  const Crews crews{device(3)};
  Dealer dealer(engine, source, crews);
  EXPECT_EQ(dealer.next({0, 0}, 4).units, (Units{1, 11}));
  EXPECT_EQ(dealer.next({0, 1}, 4).units, (Units{3, 13}));
  EXPECT_EQ(dealer.next({0, 2}, 4).units, (Units{32, 42, 52}));  // One family is all that is left.
  EXPECT_EQ(dealer.next({0, 0}, 4).units, (Units{2, 12, 22}));
}

TEST(Dealer, LetsEachOtherCrewRaceOnceForWhatIsUnderWay) {
  const test::FakeEngine engine = engine_of(20);
  Script source({{1, 2, 3}, {4}});
  source.is_all_at_once = true;
  const Crews crews{device(2), device(2)};
  Dealer dealer(engine, source, crews);
  const Batch first = dealer.next({0, 0}, 9);
  EXPECT_EQ(dealer.next({1, 2}, 9).units, Units{4});  // It was drawn for the other crew.
  EXPECT_TRUE(dealer.accept({1, 2}, 4, 0));
  EXPECT_EQ(dealer.next({0, 1}, 9).units, Units{});

  const Batch race = dealer.next({1, 2}, 2);
  EXPECT_TRUE(race.is_repeat);
  EXPECT_EQ(race.units, (Units{2, 3}));
  EXPECT_EQ(dealer.next({1, 3}, 9).units, Units{1});
  EXPECT_TRUE(dealer.accept({1, 2}, 2, 0));
  EXPECT_FALSE(dealer.accept({0, 0}, 2, 0));
  EXPECT_TRUE(dealer.is_wanted(race));
  EXPECT_TRUE(dealer.accept({0, 0}, 3, 0));
  EXPECT_FALSE(dealer.is_wanted(race));
  EXPECT_TRUE(dealer.is_wanted(first));
  EXPECT_FALSE(dealer.is_done());
  EXPECT_TRUE(dealer.accept({1, 3}, 1, 0));
  EXPECT_TRUE(dealer.is_done());
}

struct Outcome {
  double busy;  ///< As a share of all the threads' time.
  int jumps;    ///< How often a thread's unit did not follow its last.
};

/// Deals to imaginary threads, on which a unit takes the given time.
Outcome deal_out(int threads, const std::function<double(int thread, UnitId unit)>& seconds_for) {
  const test::FakeEngine engine = engine_of(3000);
  const Crews crews{cpu_crew(engine, {}, threads)};
  UnitQueue queue(engine, every_unit(engine), threads);
  Dealer dealer(engine, queue, crews);
  using Turn = std::pair<double, int>;  // when a thread is next free
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (int thread = 0; thread < threads; ++thread) turns.emplace(0, thread);
  Units last(threads);
  double now = 0;
  double busy = 0;
  int jumps = 0;
  for (int thread = 0; !turns.empty();) {
    std::tie(now, thread) = turns.top();
    turns.pop();
    for (const UnitId unit : dealer.next({0, thread}, 1).units) {
      jumps += std::exchange(last[thread], unit) == unit + 1 ? 0 : 1;
      busy += seconds_for(thread, unit);
      turns.emplace(now + seconds_for(thread, unit), thread);
    }
  }
  return {busy / (now * threads), jumps};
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
