#include "core/search/tightest.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "core/bitboard/engine.hpp"
#include "tests/core/known_boards.hpp"
#include "tests/core/support.hpp"

namespace nqueens::core {
namespace {

constexpr auto kAll = ~std::uint64_t{0};

TEST(Tightest, AgreesWithBitboardOnWideBoards) {
  std::vector<Board> boards;
  std::ranges::transform(kTwentyRows, std::back_inserter(boards), with_queens_in);
  for (int n = 16; n <= kMaxSize; ++n) boards.push_back(blocked_board(n, 100 - 750 / n, n));
  int solvable = 0;
  for (const Board& board : boards) {
    const auto engine = make_tightest_engine(board);
    const Count expected = total(*engine, *engine->checker());
    if (board.size() <= 26) {
      EXPECT_EQ(total(*make_bitboard_engine(board)), expected) << board.size();
    }
    for (const Simd& simd : available_simd()) {
      EXPECT_EQ(total(*engine, simd), expected) << board.size() << ", " << simd.name;
    }
    solvable += expected > 0 ? 1 : 0;
  }
  EXPECT_GT(solvable, 15);
}

TEST(Tightest, CountsTheBlockedInstances) {
  for (const auto& [name, board, solutions] : blocked_instances()) {
    EXPECT_EQ(total(*make_tightest_engine(board)), solutions) << name;
  }
}

TEST(Tightest, CountsHopelessBoardsWithoutASearch) {
  for (const Board& board : subtly_hopeless_boards()) {
    const auto engine = make_tightest_engine(board);
    const auto worker = engine->worker({.count_nodes = true});
    EXPECT_EQ(total(*engine, *worker), 0);
    EXPECT_EQ(worker->work().nodes, 0);
  }
}

TEST(Tightest, LeavesABranchThatThePresolveFindsHopeless) {
  // The search is given these as they are. Without its own presolves it would take years.
  for (const Board& board : subtly_hopeless_boards()) {
    int polls = 0;
    const Poll at_most_a_million_nodes = [&](double) {
      if (++polls > 64) throw std::runtime_error("still searching");
    };
    Pacer pacer(at_most_a_million_nodes);
    EXPECT_EQ(search_tightest_first(best_simd(), Position(board), 1, pacer).solutions, 0);
  }
}

TEST(Tightest, LosesNothingByPresolvingLongBranches) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    const Board board = blocked_board(18, 45, seed);
    const Poll none;
    Pacer pacer(none);
    EXPECT_EQ(search_tightest_first(best_simd(), Position(board), kAll, pacer).solutions,
              total(*make_bitboard_engine(board)));
    EXPECT_GT(pacer.nodes(), 50000);
  }
}

TEST(Tightest, ReportsRoughlyHowFarItIs) {
  std::vector<double> reports;
  const Poll poll = [&](double done) { reports.push_back(done); };
  Pacer pacer(poll);
  EXPECT_EQ(search_tightest_first(best_simd(), Position(Board(12)), kAll, pacer).solutions, 14200);
  ASSERT_GT(reports.size(), 10);
  for (std::size_t i = 0; i < reports.size(); ++i) {
    ASSERT_NEAR(reports[i], (i + 1.0) / reports.size(), 0.1);
  }
}

// Checkpoints depend on the list. These figures come from the Python in docs/units.md, and
// tests/docs/units_test.py compares smaller lists with it unit by unit.
TEST(Tightest, UnitsArePinned) {
  const auto units = [](int n, int share_open) {
    const auto is_open = [&](int r, int c) {
      return (31 * r * r + 17 * r * c + c * c * c) % 101 < share_open;
    };
    return make_tightest_engine(board_where(n, is_open))->unit_count();
  };
  EXPECT_EQ(units(18, 60), 836);
  EXPECT_EQ(units(32, 24), 5340);
  EXPECT_EQ(units(26, 50), 27324);
}

}  // namespace
}  // namespace nqueens::core
