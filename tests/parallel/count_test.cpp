// Whole counts on real engines and threads, and what a machine checks before it starts on one.
#include "parallel/count.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <latch>

#include "parallel/machine/threads.hpp"
#include "tests/core/support.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;
using test::FakeEngine;

class Threads : public testing::TestWithParam<int> {
  ThreadLimit limit_{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Count, Threads, testing::Values(1, 2, 3, 17));

TEST_P(Threads, GiveThePublishedTotalWithEveryEngine) {
  for (const core::EngineKind kind : core::kEngineKinds) {
    EXPECT_EQ(count_units(*core::make_engine(kind, core::Board(9)), GetParam()).sum, 352);
    EXPECT_EQ(count_units(*core::make_engine(kind, core::Board(2)), GetParam()).sum, 0);
  }
}

TEST_P(Threads, ShareTheSplitsListsOnOddEvenAndBlockedBoards) {
  core::Board blocked(12);
  blocked.block(3, 4);
  const auto count = [&](core::EngineKind kind, const core::Board& board) {
    return count_units(*core::make_engine(kind, board), GetParam()).sum;
  };
  for (const core::Board& board : {core::Board(13), core::Board(14), blocked}) {
    EXPECT_EQ(count(core::EngineKind::kSplit, board), count(core::EngineKind::kBitboard, board));
  }
}

TEST_P(Threads, CountWithWhicheverJoinIsForced) {
  const auto tables_by = [&](core::Join join) {
    const JobResult result = count({.board = core::Board(14), .join = join, .threads = GetParam()});
    EXPECT_EQ(result.sum, 365'596);
    return result.effort.work.tables;
  };
  EXPECT_EQ(tables_by(core::Join::kDense).sparse, 0U);
  EXPECT_EQ(tables_by(core::Join::kSparse).dense, 0U);
  const core::TablesFilled by_pairs = tables_by(core::Join::kPairs);
  EXPECT_GT(by_pairs.pairs, 0U);
  EXPECT_EQ(by_pairs.dense + by_pairs.sparse, 0U);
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

constexpr uid_t kUnusedId = 61234;  // A limit on processes does not hold for root.

/// Exits with 0 if a count on 16 threads is right when this user may have only a few.
[[noreturn]] void count_under_process_limit(rlim_t most) {
  const rlimit limit{most, most};
  if (geteuid() == 0 && setuid(kUnusedId) != 0) std::_Exit(2);
  if (setrlimit(RLIMIT_NPROC, &limit) != 0) std::_Exit(3);
  const ThreadLimit threads(16);
  const auto engine = core::make_engine(core::EngineKind::kBitboard, core::Board(13));
  for (int round = 0; round < 3; ++round) {
    if (count_units(*engine, 16).sum != 73712) std::_Exit(1);
  }
  std::_Exit(0);
}

TEST(ProcessLimits, CountsWithTheThreadsThatAProcessLimitAllows) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, with no pool of threads yet.
  for (const rlim_t most : {1, 6, 17, 60}) {
    EXPECT_EXIT(count_under_process_limit(most), testing::ExitedWithCode(0), "") << most;
  }
}

TEST(ProcessLimits, AThreadThatCannotStartIsBlamedOnTheRightOne) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto start_under = [](int resource) {
    const rlimit one{1, 1};
    if (geteuid() == 0 && setuid(kUnusedId) != 0) std::_Exit(2);
    if (setrlimit(resource, &one) != 0) std::_Exit(3);
    std::fputs(test::message_of<std::runtime_error>([] { start_thread([] {}); }).c_str(), stderr);
    std::_Exit(0);
  };
  EXPECT_EXIT(start_under(RLIMIT_NPROC), testing::ExitedWithCode(0), "ulimit -u");
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // They map memory at will.
  EXPECT_EXIT(start_under(RLIMIT_AS), testing::ExitedWithCode(0), "no memory.*ulimit -v");
#endif
}

TEST(ProcessLimits, AChildThatIsForkedAfterACountHasAllItsThreads) {
  const ThreadLimit limit(3);
  const auto meet = [] {
    std::latch all_started(3);
    return run_on_threads(3, [&](int) { all_started.arrive_and_wait(); });
  };
  ASSERT_EQ(meet(), 3);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // With a thread too few, the others would wait for ever.
    std::_Exit(meet());
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 3) << status;
}

}  // namespace
}  // namespace nqueens::parallel
