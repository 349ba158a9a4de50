#include "core/search/presolve.hpp"

#include <gtest/gtest.h>

#include <array>

#include "core/search/reference.hpp"
#include "tests/core/known_boards.hpp"
#include "tests/core/support.hpp"

namespace nqueens::core {
namespace {

Count solutions(const Board& board) {
  const Poll none;
  Pacer pacer(none);
  return count_by_forward_checking(board, pacer);
}

/// Closes more of one colour than of the other, or of one corner, so that every rule has work.
Board lopsided_board(int n, std::uint32_t seed) {
  std::mt19937 random(seed);
  const std::array<std::uint_fast32_t, 2> percent{random() % 40, random() % 100};
  const int corner = static_cast<int>(random() % (n + 1));
  return board_where(n, [&](int row, int column) {
    const bool is_crowded =
        seed % 2 == 0 ? (row + column) % 2 == 1 : row < corner && column < corner;
    return random() % 100 >= percent[is_crowded ? 1 : 0];
  });
}

TEST(Presolve, OnlyClosesSquaresAndLosesNoSolution) {
  int hopeless = 0;
  int reduced_and_solvable = 0;
  for (std::uint32_t seed = 0; seed < 6000; ++seed) {
    const int n = static_cast<int>(seed / 2 % 11);
    const Board board =
        seed % 5 == 0 ? blocked_board(2 * n + 12, 72 + n, seed) : lopsided_board(n, seed);
    const std::optional<Board> reduced = presolve(board);
    const Count expected = solutions(board);
    ASSERT_EQ(reduced ? solutions(*reduced) : 0, expected) << "seed " << seed;
    for (int row = 0; reduced && row < board.size(); ++row) {
      ASSERT_EQ(reduced->open_columns(row) & ~board.open_columns(row), 0) << "seed " << seed;
    }
    hopeless += reduced ? 0 : 1;
    reduced_and_solvable += expected > 0 && reduced != board ? 1 : 0;
  }
  EXPECT_GT(hopeless, 500);
  EXPECT_GT(reduced_and_solvable, 500);
}

TEST(Presolve, KeepsEveryRowSetThatHasASolution) {
  for (const int n : {9, 10}) {
    for (Mask rows = 0; rows <= all_lines(n); ++rows) {
      Board board(n);
      board.keep_row_set(rows);
      const std::optional<Board> reduced = presolve(board);
      ASSERT_EQ(reduced ? solutions(*reduced) : 0, solutions(board)) << n << ' ' << rows;
    }
  }
}

TEST(Presolve, LeavesEmptyBoardsAlone) {
  for (int n = 4; n <= kMaxSize; ++n) EXPECT_EQ(presolve(Board(n)), Board(n)) << n;
}

TEST(Presolve, SeesThatBoardsAreHopeless) {
  for (const auto& boards : {hopeless_boards(), subtly_hopeless_boards()}) {
    for (std::size_t i = 0; i < boards.size(); ++i) EXPECT_FALSE(presolve(boards[i])) << i;
  }
}

TEST(Presolve, PlacesAForcedQueen) {
  Board expected(32);
  expected.fix_queen(30, 31);
  EXPECT_EQ(presolve(board_where(32, [](int r, int c) { return c != 31 || r == 30; })), expected);
  EXPECT_EQ(presolve(board_where(32, [](int r, int c) { return r != 30 || c == 31; })), expected);
}

TEST(Presolve, ClosesSquaresThatWouldEmptyALine) {
  // Row 5 has columns 3, 5 and 7, which a queen two rows above or below the middle one attacks.
  const auto is_open = [](int r, int c) { return r != 5 || c == 3 || c == 5 || c == 7; };
  const auto stays = [&](int r, int c) { return is_open(r, c) && (c != 5 || (r != 3 && r != 7)); };
  EXPECT_EQ(presolve(board_where(12, is_open)), board_where(12, stays));
  EXPECT_EQ(presolve(board_where(12, [&](int r, int c) { return is_open(c, r); })),
            board_where(12, [&](int r, int c) { return stays(c, r); }));
}

TEST(Presolve, LeavesFiveColumnsToTheFiveRowsThatNeedThem) {
  const auto is_theirs = [](int r, int c) { return (r % 4 == 0) == (c % 4 == 1); };
  EXPECT_EQ(presolve(board_where(20, [&](int r, int c) { return r % 4 != 0 || is_theirs(r, c); })),
            board_where(20, is_theirs));
}

}  // namespace
}  // namespace nqueens::core
