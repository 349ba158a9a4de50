#include "parallel/schedule/runner.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <latch>
#include <thread>

#include "parallel/job.hpp"
#include "tests/core/support.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::Count;
using core::UnitId;
using test::FakeEngine;
using namespace std::chrono_literals;

Count unit_number(UnitId unit, const core::Poll& /*poll*/, core::Simd /*simd*/) { return unit; }

Count never_finish(UnitId /*unit*/, const core::Poll& poll, core::Simd /*simd*/) {
  for (;; std::this_thread::sleep_for(1ms)) poll(0.25);
}

class Threads : public testing::TestWithParam<int> {
  ThreadLimit limit_{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Runner, Threads, testing::Values(1, 2, 3, 17));

TEST_P(Threads, CountEveryUnitOnceIn128Bits) {
  const FakeEngine engine(1000, [](UnitId unit, auto&&...) { return Count{unit} << 70 | 1; });
  std::vector<int> times_reported(1000);
  const auto report = [&](std::span<const FinishedUnit> finished, double) {
    for (const FinishedUnit& unit : finished) ++times_reported.at(unit.unit);
  };
  const RunResult result = run(engine, {.threads = GetParam(), .report = report});
  EXPECT_EQ(result.sum, (Count{499500} << 70) + 1000);
  EXPECT_EQ(result.work.nodes, 1000);
  EXPECT_EQ(times_reported, std::vector(1000, 1));
}

TEST_P(Threads, AllRunAtOnce) {
  std::latch all_started(GetParam());
  const FakeEngine engine(GetParam(), [&](auto&&...) {
    all_started.count_down();
    const Stopwatch waiting;
    while (!all_started.try_wait() && waiting.seconds() < 60) std::this_thread::sleep_for(1ms);
    return all_started.try_wait() ? 1 : 0;
  });
  EXPECT_EQ(run(engine, {.threads = GetParam()}).sum, Count(GetParam()));
}

TEST(Runner, OtherThreadsTakeOverTheBatchOfOneThatIsHeldUp) {
  const ThreadLimit limit(5);
  std::atomic<int> started = 0;
  const auto await = [&](int units) {
    const Stopwatch waiting;
    while (started < units && waiting.seconds() < 60) std::this_thread::sleep_for(1ms);
    return started >= units;
  };
  // The first batch has all the units but 0. Its own thread stays in the first of them.
  FakeEngine engine(4000, [&](UnitId unit, auto&&...) {
    ++started;
    return await(unit == 3999 ? 4000 : 2) ? Count{unit} * unit : 0;
  });
  engine.costs = [](UnitId unit) { return unit == 0 ? 1e9 : 1; };
  const RunResult result = run(engine, {.threads = 5});
  EXPECT_EQ(result.sum, Count{3999} * 4000 * 7999 / 6);
  EXPECT_EQ(result.work.nodes, 4000);
}

TEST_P(Threads, GiveThePublishedTotalWithEveryEngine) {
  for (const core::EngineKind kind : core::kEngineKinds) {
    EXPECT_EQ(run(*core::make_engine(kind, core::Board(9)), {.threads = GetParam()}).sum, 352);
    EXPECT_EQ(run(*core::make_engine(kind, core::Board(2)), {.threads = GetParam()}).sum, 0);
  }
}

TEST_P(Threads, ShareTheSplitsListsOnOddEvenAndBlockedBoards) {
  core::Board blocked(12);
  blocked.block(3, 4);
  const auto count = [&](core::EngineKind kind, const core::Board& board) {
    return run(*core::make_engine(kind, board), {.threads = GetParam()}).sum;
  };
  for (const core::Board& board : {core::Board(13), core::Board(14), blocked}) {
    EXPECT_EQ(count(core::EngineKind::kSplit, board), count(core::EngineKind::kBitboard, board));
  }
}

TEST_P(Threads, StopInsideAUnitAndReportWhatWasFinished) {
  std::stop_source stop;
  std::atomic<int> finished = 0;
  const FakeEngine engine(100, [&](UnitId unit, const core::Poll& poll, core::Simd simd) -> Count {
    if (unit <= 90) stop.request_stop();
    if (unit <= 90) never_finish(unit, poll, simd);
    return ++finished;
  });
  int reported = 0;
  const auto report = [&](auto units, double) { reported += units.size(); };
  EXPECT_THROW(run(engine, {.threads = GetParam(), .stop = stop.get_token(), .report = report}),
               Cancelled);
  EXPECT_EQ(reported, finished);
}

TEST_P(Threads, PassOnAWorkersError) {
  const FakeEngine engine(100, [](UnitId unit, const core::Poll& poll, core::Simd simd) {
    if (unit == 99) throw std::bad_alloc();
    return never_finish(unit, poll, simd);
  });
  EXPECT_THROW(run(engine, {.threads = GetParam()}), std::bad_alloc);
}

TEST(Runner, ReportsTheCostInFlightAndStopsIfTheReporterThrows) {
  FakeEngine engine(1, never_finish);
  engine.costs = [](UnitId) { return 8; };
  const auto report = [](auto, double cost) {
    if (cost > 0) throw std::range_error(std::to_string(static_cast<int>(cost)));
  };
  EXPECT_EQ(test::message_of<std::range_error>([&] { run(engine, {.report = report}); }), "2");
}

TEST(Runner, AFailureToSaveIsNotHiddenByTheStopBeforeIt) {
  std::stop_source stop;
  stop.request_stop();
  const auto report = [](auto, double) { throw std::range_error("the disk is full"); };
  EXPECT_THROW(run(FakeEngine(5, unit_number), {.stop = stop.get_token(), .report = report}),
               std::range_error);
}

TEST(Meter, GoesByCostAndByThisRunsPace) {
  FakeEngine engine(10, unit_number);
  engine.costs = [](UnitId unit) { return unit; };
  Meter meter(engine, {.cost_done = 60, .cost_left = 40, .units_left = 5, .seconds_spent = 1000});
  EXPECT_FALSE(meter.progress(0).seconds_left);
  meter.add(std::vector<FinishedUnit>{{9, 500, 0}});
  const Progress progress = meter.progress(1);
  EXPECT_DOUBLE_EQ(progress.fraction, 0.7);
  EXPECT_NEAR(*progress.seconds_left, 3 * (progress.seconds - 1000), 1e-9);
}

TEST(SimdCheck, CatchesAnInstructionSetThatMiscountsOneUnit) {
  const core::Simd faulty{"faulty", 0};
  const FakeEngine engine(
      9, [&](UnitId unit, auto&&, core::Simd simd) { return unit == 7 && simd == faulty; });
  EXPECT_NO_THROW(check_simd(engine, core::best_simd()));
  EXPECT_THROW(check_simd(engine, faulty), std::runtime_error);
}

TEST(SimdCheck, CountsSolutionsWithEachOfTheSplitsJoins) {
  for (const core::Board& board : boards_to_check(core::EngineKind::kSplit)) {
    const auto engine = core::make_engine(core::EngineKind::kSplit, board);
    const auto worker = engine->worker({});
    EXPECT_NE(core::total(*engine, *worker), 0U);
    EXPECT_GT(worker->work().vectors, 0U) << "the dense join, n = " << board.size();
    EXPECT_GT(worker->work().pairs, 0U) << "the sparse join, n = " << board.size();
  }
}

/// Exits with 0 if a count on 16 threads is right when this user may have only a few.
[[noreturn]] void count_under_process_limit(rlim_t most) {
  constexpr uid_t kUnusedId = 61234;  // The limit does not hold for root.
  const rlimit limit{most, most};
  if (geteuid() == 0 && setuid(kUnusedId) != 0) std::_Exit(2);
  if (setrlimit(RLIMIT_NPROC, &limit) != 0) std::_Exit(3);
  const ThreadLimit threads(16);
  const auto engine = core::make_engine(core::EngineKind::kBitboard, core::Board(13));
  for (int round = 0; round < 3; ++round) {
    if (run(*engine, {.threads = 16}).sum != 73712) std::_Exit(1);
  }
  std::_Exit(0);
}

TEST(Runner, CountsWithTheThreadsThatAProcessLimitAllows) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, with no pool of threads yet.
  for (const rlim_t most : {1, 6, 17, 60}) {
    EXPECT_EXIT(count_under_process_limit(most), testing::ExitedWithCode(0), "") << most;
  }
}

}  // namespace
}  // namespace nqueens::parallel
