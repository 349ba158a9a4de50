// What is said of a checkpoint's total, and of its board.
#include "parallel/checkpoint/total.hpp"

#include <gtest/gtest.h>

#include "core/published.hpp"
#include "parallel/count.hpp"
#include "tests/parallel/checkpoint/checkpoints.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::Board;
using core::Count;
using test::contains;
using test::true_checkpoint;

Identity job_of(const Board& board) { return {board, core::EngineKind::kSplit, "split-1", 9}; }

std::string complaint(const Board& board, Count total) {
  return test::message_of<std::runtime_error>(
      [&] { require_credible_total(job_of(board), total); });
}

TEST(Total, MustBeThePublishedOne) {
  for (int n = 0; core::published_count(n); ++n) {
    const Count total = *core::published_count(n);
    EXPECT_EQ(complaint(Board(n), total), "nothing was thrown");
    EXPECT_TRUE(contains(complaint(Board(n), total + 8), "nqueens verify")) << n;
    EXPECT_TRUE(n < 8 || total % 4 == 0) << "the rule for larger boards fails at " << n;
  }
  EXPECT_EQ(complaint(core::random_board(8, 3), 7), "nothing was thrown");
}

TEST(Total, OfSymmetricSolutionsIsComparedWithItsOwnSequence) {
  const auto job = [](int n, core::EngineKind kind) { return Identity{Board(n), kind, "", 9}; };
  EXPECT_EQ(published_total(job(12, core::EngineKind::kTightest)), 14200);
  EXPECT_EQ(published_total(job(12, core::EngineKind::kHalfTurn)), 80);
  EXPECT_EQ(published_total(job(12, core::EngineKind::kQuarterTurn)), 8);
  EXPECT_THROW(require_credible_total(job(12, core::EngineKind::kHalfTurn), 14200),
               std::runtime_error);
  EXPECT_NO_THROW(require_credible_total(job(30, core::EngineKind::kQuarterTurn), 0));
}

TEST(Total, PastThePublishedOnesMustFitTheSymmetries) {
  const Count plausible = Count{1} << 70;
  EXPECT_EQ(complaint(Board(32), plausible + 4), "nothing was thrown");
  EXPECT_TRUE(contains(complaint(Board(32), plausible + 2), "multiple of 4"));
  EXPECT_TRUE(contains(complaint(Board(32), 0), "between"));
  EXPECT_TRUE(contains(complaint(Board(32), Count{1} << 118), "between"));
  EXPECT_TRUE(contains(test::message_of<std::logic_error>([] { count_symmetries({Board(8)}, 96); }),
                       "nqueens verify"));
}

TEST(Total, IsCheckedForEveryShardThatIsTheWholeJob) {
  const test::ScratchFolder folder;
  Checkpoint wrong = true_checkpoint(Board(8));
  wrong.claims[0].count += 8;
  const std::string file = test::write_file(folder / "q8.txt", checkpoint_text(wrong));
  const auto sum = [&](Shard shard) {
    return count({.board = Board(8), .shard = shard, .checkpoint = file}).sum;
  };
  EXPECT_THROW(sum({}), std::runtime_error);
  EXPECT_THROW(sum({0, 3, 4}), std::runtime_error);
  EXPECT_THROW(sum({0, 998, 1000}), std::runtime_error);
  EXPECT_EQ(sum({0, 2, 4}) + sum({3, 3, 4}), 100);
}

TEST(BoardText, TheGridGivesTheSameBoardBack) {
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    const int n = static_cast<int>(seed % 33);
    const Board board = n == 0 ? Board(0) : core::random_board(n, seed);
    Board drawn(n);
    const std::vector<std::string> grid = draw_grid(board);
    for (int square = 0; square < n * n; ++square) {
      if (grid[square / n][square % n] == 'Q') drawn.fix_queen(square / n, square % n);
      if (grid[square / n][square % n] == 'x') drawn.block(square / n, square % n);
    }
    ASSERT_EQ(drawn, board) << seed;
  }
}

TEST(BoardText, SaysHowTwoJobsDiffer) {
  const auto says = [](const Board& one, const Board& other) {
    return contrast(job_of(one), "A", job_of(other), "B");
  };
  Board queen(8), queens(8), blocked(8), blocked_elsewhere(8), rows(8);
  queen.fix_queen(0, 1);
  queens.fix_queen(0, 2);
  queens.fix_queen(3, 0);
  queens.block(7, 7);
  blocked.block(2, 3);
  blocked_elsewhere.block(5, 5);
  rows.keep_row_set(0x3c);
  EXPECT_EQ(says(Board(8), Board(9)), "A has n = 8, but B has n = 9");
  EXPECT_EQ(says(queen, queens),
            "A has a queen on 1,2, but B has queens on 1,3 4,1 and 1 blocked square");
  EXPECT_EQ(says(blocked, blocked_elsewhere), "A has 3,4 blocked, but B has 3,4 open");
  EXPECT_EQ(says(rows, Board(8)), "A has the row set 3c, but B has an empty board");
  Identity bitboard = job_of(queen);
  bitboard.engine = core::EngineKind::kBitboard;
  EXPECT_EQ(contrast(job_of(queen), "A", bitboard, "B"),
            "A uses the split engine, but B uses the bitboard engine");
}

}  // namespace
}  // namespace nqueens::parallel
