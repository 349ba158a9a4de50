// The run loop, with made-up workers that are slow, fail or miscount at will. These tests also run
// under ThreadSanitizer, so they use no real engine.
#include "parallel/schedule/loop.hpp"

#include <gtest/gtest.h>
#include <pthread.h>

#include <atomic>
#include <latch>
#include <map>
#include <random>
#include <thread>

#include "parallel/count.hpp"
#include "parallel/machine/threads.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::Count;
using core::UnitId;
using test::FakeDevice;
using test::FakeEngine;
using namespace std::chrono_literals;

constexpr UnitId kUnits = 1000;
constexpr Count kSum = kUnits * (kUnits - 1) / 2;

Count unit_number(UnitId unit, const core::Poll& /*poll*/, core::Simd /*simd*/) { return unit; }

Count never_finish(UnitId /*unit*/, const core::Poll& poll, core::Simd /*simd*/) {
  for (;; std::this_thread::sleep_for(1ms)) poll(0.25);
}

/// Gives up after a minute, so that a test fails where it would hang.
bool await(const std::function<bool()>& condition) {
  const Stopwatch waiting;
  while (!condition() && waiting.seconds() < 60) std::this_thread::sleep_for(1ms);
  return condition();
}

/// Counts every unit, on the threads and then the devices.
Effort run(const core::Engine& engine, int threads, const LoopOptions& options, Crews crews = {}) {
  if (threads > 0) crews.insert(crews.begin(), cpu_crew(engine, {}, threads));
  UnitQueue queue(engine, every_unit(engine), worker_count(crews));
  return run_loop(engine, queue, crews, options);
}

class LoopOnThreads : public testing::TestWithParam<int> {
  ThreadLimit limit_{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Loop, LoopOnThreads, testing::Values(1, 2, 3, 17));

TEST_P(LoopOnThreads, CountsEveryUnitOnceIn128Bits) {
  const FakeEngine engine(kUnits, [](UnitId unit, auto&&...) { return Count{unit} << 70 | 1; });
  const Tally tally = count_units(engine, GetParam());
  EXPECT_EQ(tally.sum, (kSum << 70) + kUnits);
  EXPECT_EQ(tally.effort.work.nodes, kUnits);
}

TEST_P(LoopOnThreads, HasThemAllAtWorkAtOnce) {
  std::atomic<int> started = 0;
  const FakeEngine engine(GetParam(), [&](auto&&...) {
    ++started;
    return await([&] { return started == GetParam(); }) ? 1 : 0;
  });
  EXPECT_EQ(count_units(engine, GetParam()).sum, Count(GetParam()));
}

TEST_P(LoopOnThreads, StopsInsideAUnitAndReportsWhatWasFinished) {
  std::stop_source stop;
  std::atomic<int> finished = 0;
  const FakeEngine engine(100, [&](UnitId unit, const core::Poll& poll, core::Simd simd) -> Count {
    if (unit <= 90) stop.request_stop();
    if (unit <= 90) never_finish(unit, poll, simd);
    return ++finished;
  });
  int reported = 0;
  const auto report = [&](const Report& news) { reported += news.finished.size(); };
  EXPECT_THROW(run(engine, GetParam(), {.stop = stop.get_token(), .report = report}), Cancelled);
  EXPECT_EQ(reported, finished);
}

TEST_P(LoopOnThreads, PassesOnAWorkersError) {
  const FakeEngine engine(100, [](UnitId unit, const core::Poll& poll, core::Simd simd) {
    if (unit == 99) throw std::bad_alloc();
    return never_finish(unit, poll, simd);
  });
  EXPECT_THROW(count_units(engine, GetParam()), std::bad_alloc);
}

TEST(Loop, OtherThreadsTakeOverTheHandOfOneThatIsHeldUp) {
  const ThreadLimit limit(5);
  std::atomic<int> started = 0;
  // The first stretch has all the units but 0. Its own thread stays in the first of them.
  FakeEngine engine(4000, [&](UnitId unit, auto&&...) {
    ++started;
    return await([&] { return started >= (unit == 3999 ? 4000 : 2); }) ? Count{unit} * unit : 0;
  });
  engine.costs = [](UnitId unit) { return unit == 0 ? 1e9 : 1; };
  const Tally tally = count_units(engine, 5);
  EXPECT_EQ(tally.sum, Count{3999} * 4000 * 7999 / 6);
  EXPECT_EQ(tally.effort.work.nodes, 4000);
}

TEST(Loop, AWorkerThatWaitsForTheSourceHoldsUpNoneThatHasUnits) {
  struct SlowSource : UnitSource {
    std::vector<Stretch> take(const Request& /*request*/) override {
      if (++calls == 1) return {{1, 2, 3, 4, 5}};
      others_went_on = await([this] { return counted == 5; });
      return {};
    }
    std::atomic<int> calls = 0;
    std::atomic<int> counted = 0;
    std::atomic<bool> others_went_on = false;
  } source;
  const FakeEngine engine(6, unit_number);
  const auto device = std::make_shared<FakeDevice>("a", [&](UnitId unit, auto&&...) {
    await([&] { return source.calls == 2; });
    ++source.counted;
    return unit;
  });
  device->batch = 1;
  run_loop(engine, source, {device}, {.report = [](const Report&) {}});
  EXPECT_TRUE(source.others_went_on);
}

TEST(Loop, AWorkerMayFinishItsBatchFromManyThreads) {
  struct Wide : core::Worker {
    std::size_t units_wanted() const override { return 30; }
    void count_batch(std::span<const UnitId> units, const core::Poll& poll,
                     const core::Finish& finish) override {
      run_on_threads(3, [&](int thread) {
        for (std::size_t i = thread; i < units.size(); i += 3) {
          poll(static_cast<double>(i) / units.size());
          finish(units[i], units[i]);
        }
      });
    }
  };
  struct WideEngine : FakeEngine {
    WideEngine() : FakeEngine(kUnits, {}) {}
    std::unique_ptr<core::Worker> worker(const core::WorkerOptions& /*options*/) const override {
      return std::make_unique<Wide>();
    }
  };
  const ThreadLimit limit(3);
  EXPECT_EQ(count_units(WideEngine(), 1).sum, kSum);
}

TEST(Loop, ReportsTheCostInFlightAndStopsIfTheReporterThrows) {
  FakeEngine engine(1, never_finish);
  engine.costs = [](UnitId) { return 8; };
  const auto report = [](const Report& news) {
    const int cost = static_cast<int>(news.cost_in_flight);
    if (cost > 0) throw std::range_error(std::to_string(cost));
  };
  EXPECT_EQ(test::message_of<std::range_error>([&] { run(engine, 1, {.report = report}); }), "2");
}

TEST(Loop, AFailureToSaveIsNotHiddenByTheStopBeforeIt) {
  std::stop_source stop;
  stop.request_stop();
  const auto report = [](const Report&) { throw std::range_error("the disk is full"); };
  EXPECT_THROW(run(FakeEngine(5, unit_number), 1, {.stop = stop.get_token(), .report = report}),
               std::range_error);
}

// As Python does to a thread that asks for the interpreter while that is exiting.
TEST(Loop, ACallbackThatEndsItsThreadCancelsTheCount) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "UBSan, which comes with ASan here, objects to how std::async lets a thread end";
#endif
  const auto report = [](const Report&) { pthread_exit(nullptr); };
  EXPECT_THROW(run(FakeEngine(1, never_finish), 1, {.report = report}), Cancelled);
}

std::shared_ptr<Crew> device(const std::string& name, FakeEngine::Counter counter = unit_number) {
  return std::make_shared<FakeDevice>(name, std::move(counter));
}

/// Counts rightly until it has been given this many units.
std::shared_ptr<Crew> dying_device(int units, std::atomic<int>& given) {
  return device("dying", [units, &given](UnitId unit, auto&&...) -> Count {
    if (++given > units) throw DeviceFailure("it died");
    return unit;
  });
}

class LoopWithDevices : public testing::Test {
 protected:
  Audit count(int threads, const Crews& devices, const FakeEngine::Counter& cpu = unit_number) {
    const auto report = [this](const Report& news) {
      for (const FinishedUnit& unit : news.finished) {
        EXPECT_TRUE(counted_by.emplace(unit.unit, unit.crew).second) << "twice: " << unit.unit;
        sum += unit.count;
      }
    };
    const auto warn = [this](const std::string& text) { warnings.push_back(text); };
    FakeEngine engine(kUnits, cpu);
    engine.family_size = 23;
    return run(engine, threads, {.report = report, .on_warning = warn}, devices).audit;
  }

  std::map<UnitId, int> counted_by;
  Count sum = 0;
  std::vector<std::string> warnings;
};

TEST_F(LoopWithDevices, ReportsEachUnitOnceAndRecountsSome) {
  const Audit audit = count(0, {device("a"), device("b")});
  EXPECT_EQ(sum, kSum);
  EXPECT_EQ(counted_by.size(), kUnits);
  EXPECT_EQ(audit.device_units, kUnits);
  EXPECT_GT(audit.recounted, 0U);
}

TEST_F(LoopWithDevices, ASlowThreadDoesNotHoldTheLastUnit) {
  std::atomic<UnitId> held = kUnits;
  const auto holding_one = [&](UnitId unit, const core::Poll& poll, core::Simd simd) -> Count {
    UnitId none = kUnits;
    return held.compare_exchange_strong(none, unit) ? never_finish(unit, poll, simd) : unit;
  };
  const auto after_the_thread = [&](UnitId unit, auto&&...) -> Count {
    await([&] { return held != kUnits; });
    return unit;
  };
  count(1, {device("quick", after_the_thread)}, holding_one);
  EXPECT_EQ(counted_by.at(held), 1);
  EXPECT_EQ(sum, kSum);
}

TEST_F(LoopWithDevices, ASlowDeviceDoesNotEither) {
  EXPECT_EQ(count(1, {device("slow", never_finish)}).device_units, 0U);
  EXPECT_EQ(sum, kSum);
}

TEST_F(LoopWithDevices, TheOthersTakeTheUnitsOfOneThatFails) {
  std::atomic<int> given = 0;
  const auto after_the_failure = [&](UnitId unit, auto&&...) -> Count {
    await([&] { return given > 10; });
    return unit;
  };
  count(0, {dying_device(10, given), device("sound", after_the_failure)});
  EXPECT_EQ(sum, kSum);
  EXPECT_EQ(warnings, std::vector<std::string>{"it died; the other workers take its units"});
}

TEST_F(LoopWithDevices, WithNobodyLeftItFailsAfterReportingWhatWasFinished) {
  std::atomic<int> given = 0;
  EXPECT_THROW(count(0, {dying_device(100, given)}), DeviceFailure);
  EXPECT_EQ(counted_by.size(), 100U);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(LoopWithDevices, AMiscountEndsTheRunAndNamesTheDevice) {
  try {
    count(0, {device("hot", [](UnitId unit, auto&&...) -> Count { return unit + 1; })});
    FAIL() << "it gave a sum";
  } catch (const Disagreement& wrong) {
    EXPECT_TRUE(test::contains(wrong.what(), "hot cannot be trusted"));
    EXPECT_EQ(wrong.recount, wrong.unit);
    EXPECT_TRUE(counted_by.contains(wrong.unit));  // Or the checkpoint would hold no conflict.
  }
}

TEST_F(LoopWithDevices, AnyMixOfSlowAndDyingCrewsGivesEachUnitOnce) {
  const ThreadLimit limit(3);
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    std::array<std::atomic<int>, 2> given{};
    const auto stumbling = [gap = 1 + random() % 300](UnitId unit, auto& poll, auto&&) -> Count {
      if (unit % gap == 0) std::this_thread::yield();
      poll(0.5);
      return unit;
    };
    Crews devices{dying_device(random() % 700, given[0]), dying_device(random() % 9, given[1])};
    const int threads = trial % 4;
    if (threads == 0 || trial % 3 == 0) devices.push_back(device("slow", stumbling));
    counted_by.clear();
    sum = 0;
    count(threads, devices, stumbling);
    EXPECT_EQ(sum, kSum) << trial;
    EXPECT_EQ(counted_by.size(), kUnits) << trial;
  }
}

TEST(Meter, GoesByCostAndByThisRunsPace) {
  FakeEngine engine(10, unit_number);
  engine.costs = [](UnitId unit) { return unit; };
  Meter meter(engine, {.cost_done = 60, .cost_left = 40, .units_left = 5, .seconds_spent = 1000});
  EXPECT_FALSE(meter.read(1, 0).seconds_left);
  meter.add(std::vector<FinishedUnit>{{9, 500}});
  const Progress progress = meter.read(2, 1);
  EXPECT_DOUBLE_EQ(progress.fraction, 0.7);
  EXPECT_DOUBLE_EQ(progress.seconds, 1002);
  EXPECT_DOUBLE_EQ(progress.seconds_left.value(), 6);
}

TEST(Meter, FollowsAChangeOfPaceAndOutlastsASilentUnit) {
  const FakeEngine engine(1, unit_number);
  Meter meter(engine, {.cost_left = 1000, .units_left = 1});
  Progress progress;
  for (int second = 1; second <= 100; ++second) {
    progress = meter.read(second, second <= 60 ? second : 60 + 10 * (second - 60));
  }
  EXPECT_DOUBLE_EQ(progress.seconds_left.value(), 54);
  for (int second = 101; second <= 460; ++second) progress = meter.read(second, 460);
  EXPECT_DOUBLE_EQ(progress.seconds_left.value(), 540);
}

}  // namespace
}  // namespace nqueens::parallel
