// The times that `estimate` and `verify` foresee.
#include "parallel/estimate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "parallel/machine/stopwatch.hpp"
#include "parallel/machine/threads.hpp"
#include "parallel/probe.hpp"
#include "parallel/verify/timed_checker.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::Count;
using core::UnitId;
using test::FakeEngine;
using namespace std::chrono_literals;

/// Its units' progress goes by the clock, so their times are known however busy the machine is.
FakeEngine clockwork(UnitId units, const std::function<double(UnitId)>& seconds) {
  return {units, [=](UnitId unit, const core::Poll& poll, core::Simd) -> Count {
            for (const Stopwatch stopwatch;; std::this_thread::sleep_for(1ms)) {
              poll(stopwatch.seconds() / seconds(unit));
            }
          }};
}

FakeEngine silent(UnitId units) {
  return clockwork(units, [](UnitId) { return INFINITY; });
}

Estimate estimate_on(int threads, const core::Engine& engine, double budget,
                     const core::Engine* smaller = nullptr) {
  const auto hire = [&] { return Crews{cpu_crew(*smaller, {}, threads)}; };
  return estimate(engine, every_unit(engine), {cpu_crew(engine, {}, threads)}, budget, {},
                  {smaller, hire});
}

TEST(Estimate, ScalesUpUnitsThatItCutsShortEvenWhenTheCostsMislead) {
  FakeEngine engine = clockwork(1000, [](UnitId unit) { return unit < 500 ? 1000 : 3000; });
  engine.costs = [](UnitId unit) { return unit < 500 ? 2 : 4; };
  const Estimate time = estimate_on(1, engine, 0.4);
  EXPECT_NEAR(time.seconds, 2e6, 0.7e6);
  EXPECT_LT(time.low_seconds, time.seconds);
  EXPECT_GT(time.high_seconds, time.seconds);
  EXPECT_TRUE(time.is_rough);
}

TEST(Estimate, DividesTheWorkAmongTheThreads) {
  const ThreadLimit limit(4);
  const Estimate time = estimate_on(4, clockwork(1000, [](UnitId) { return 4; }), 0.5);
  EXPECT_NEAR(time.seconds, 1000, 250);
  EXPECT_FALSE(time.is_rough);
}

TEST(Estimate, TimesAndAddsUpOnlyTheUnitsThatAreWanted) {
  const FakeEngine engine = clockwork(1000, [](UnitId unit) { return unit % 4 == 1 ? 4 : 400; });
  const Selection quick{[](UnitId unit) { return unit % 4 == 1; }, 250, 250};
  EXPECT_NEAR(estimate(engine, quick, {cpu_crew(engine, {}, 1)}, 0.4).seconds, 1000, 300);
}

TEST(Estimate, AddsUpTheCrewsSpeeds) {
  // A unit in 4 s on one thread, and in 8 s on each of the device's two workers.
  const FakeEngine engine = clockwork(1000, [](UnitId) { return 4; });
  const auto device =
      std::make_shared<test::FakeDevice>("a", clockwork(1000, [](UnitId) { return 8; }).counter);
  EXPECT_NEAR(estimate(engine, every_unit(engine), {cpu_crew(engine, {}, 1), device}, 0.4).seconds,
              2000, 500);
}

TEST(Estimate, AProbeLeavesOutTheWarmUp) {
  std::vector<UnitId> counted;
  const FakeEngine engine(100, [&](UnitId unit, auto&&...) {
    if (counted.empty()) std::this_thread::sleep_for(20ms);
    counted.push_back(unit);
    return 0;
  });
  const ProbePlan plan{.position = 9, .enough_seconds = 1000, .enough_cost = 2};
  const auto [whole, warm] = probe(engine, *engine.worker({}), plan, [] { return false; });
  EXPECT_EQ(counted, (std::vector<UnitId>{90, 89, 88, 87, 86, 85}));
  EXPECT_EQ(warm.cost, 2);
  EXPECT_GE(whole.seconds - warm.seconds, 0.02);
}

TEST(Estimate, TakesTheStandInsPaceIfTheUnitsShowNone) {
  FakeEngine engine = silent(30);
  engine.costs = [](UnitId) { return 500; };
  const FakeEngine stand_in = clockwork(1000, [](UnitId) { return 2; });
  const Estimate time = estimate_on(1, engine, 0.5, &stand_in);
  EXPECT_NEAR(time.seconds, 30 * 500 * 2, 10000);
  EXPECT_TRUE(time.is_rough);
  EXPECT_GE(time.high_seconds / time.low_seconds, 8);

  EXPECT_THROW(estimate_on(1, engine, 0.01), std::runtime_error);
  EXPECT_EQ(estimate_on(1, silent(0), 0.01).seconds, 0);
}

TEST(Estimate, EveryLargeBoardOfTheSplitEngineHasAStandIn) {
  for (int n = 25; n <= core::kMaxSize; ++n) {
    EXPECT_NE(stand_in_for(core::EngineKind::kSplit, core::Board(n)), nullptr) << n;
  }
  EXPECT_EQ(stand_in_for(core::EngineKind::kBitboard, core::Board(32)), nullptr);
}

TEST(TimedChecker, ForeseesFromTheUnitsThemselvesAndNotFromTheirCosts) {
  const ThreadLimit limit(4);
  const FakeEngine engine =
      clockwork(100, [](UnitId unit) { return unit == 99 ? 1e6 : 100 * unit; });
  const TimedChecker checker(engine);
  EXPECT_NEAR(checker.time({10, 11, 12, 13, 14, 15, 16, 17}, 4, {}).value(), 10800 / 4.0, 500);
  EXPECT_NEAR(TimedChecker(engine).time({1, 99}, 2, {}).value(), 1e6, 2e5);  // One thread has it.
  const FakeEngine mute = silent(1);
  EXPECT_EQ(TimedChecker(mute).time({0}, 1, {}), std::nullopt);
}

TEST(TimedChecker, KeepsTheFamiliesAndHasATeamOfCheckers) {
  const auto engine = core::make_engine(core::EngineKind::kSplit, core::Board(10));
  const TimedChecker checker(*engine);
  const auto worker = checker.team({}, 2)();
  Count total = 0;
  for (UnitId unit = 0; unit < engine->unit_count(); ++unit) {
    EXPECT_EQ(checker.family_of(unit), engine->family_of(unit));
    total += worker->count(unit, [](double) {});
  }
  EXPECT_EQ(total, 724);
  EXPECT_EQ(worker->work(), core::Work{});  // Neither join had a part in it.
}

TEST(TimedChecker, EveryCheckerShowsProgressEarlyInAUnitOfALargeBoard) {
  struct Enough {};
  for (const core::EngineKind kind : core::kEngineKinds) {
    const auto engine = core::make_engine(kind, core::Board(26));
    std::vector<double> shares{0};
    int polls = 0;
    const auto poll = [&](double done) {
      if (done != shares.back()) shares.push_back(done);
      if (++polls == 100) throw Enough();
    };
    EXPECT_THROW(engine->checker()->count(engine->unit_at(engine->unit_count() / 3), poll), Enough);
    EXPECT_GT(shares.size(), 5) << engine->unit_list();
    EXPECT_TRUE(std::ranges::is_sorted(shares)) << engine->unit_list();
  }
}

}  // namespace
}  // namespace nqueens::parallel
