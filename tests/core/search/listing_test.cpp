#include "core/search/listing.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "core/bitboard/engine.hpp"
#include "tests/core/known_boards.hpp"
#include "tests/core/support.hpp"

namespace nqueens::core {
namespace {

using Columns = std::vector<int>;

Visitor append_to(std::vector<Columns>& list) {
  return [&list](Placement placement) {
    list.emplace_back(placement.begin(), placement.end());
    return true;
  };
}

std::vector<Columns> solutions(const Board& board) {
  std::vector<Columns> list;
  EXPECT_TRUE(visit_solutions(board, append_to(list)));
  return list;
}

bool solves(const Board& board, const Columns& columns) {
  for (int row = 0; row < board.size(); ++row) {
    if (!board.is_open(row, columns.at(row))) return false;
    for (int above = 0; above < row; ++above) {
      const int apart = std::abs(columns[row] - columns[above]);
      if (apart == 0 || apart == row - above) return false;
    }
  }
  return true;
}

void expect_every_solution_in_order(const Board& board, Count count) {
  const std::vector<Columns> list = solutions(board);
  EXPECT_EQ(list.size(), count);
  EXPECT_EQ(std::ranges::adjacent_find(list, std::greater_equal{}), list.end());
  for (const Columns& columns : list) EXPECT_TRUE(solves(board, columns));
}

TEST(Listing, StartsAsTheTextbooksDo) {
  EXPECT_EQ(solutions(Board(0)), std::vector<Columns>(1));
  EXPECT_TRUE(solutions(Board(2)).empty());
  EXPECT_EQ(solutions(Board(4)), (std::vector<Columns>{{1, 3, 0, 2}, {2, 0, 3, 1}}));
  EXPECT_EQ(solutions(Board(8)).at(0), (Columns{0, 4, 7, 5, 2, 6, 1, 3}));
}

TEST(Listing, GivesEverySolutionOfRandomBoardsInOrder) {
  for (int seed = 0; seed < 45; ++seed) {
    SCOPED_TRACE(seed);
    const Board board = random_board(seed % 15, seed);
    expect_every_solution_in_order(board, total(*make_bitboard_engine(board)));
  }
}

TEST(Listing, IsNotHeldUpByConstraintsInLaterRows) {
  for (const Board& board : hopeless_boards()) EXPECT_TRUE(solutions(board).empty());
  for (const Board& board : subtly_hopeless_boards()) EXPECT_TRUE(solutions(board).empty());
  for (const Mask rows : kTwentyRows) {
    const Board board = with_queens_in(rows);
    expect_every_solution_in_order(board, total(*make_bitboard_engine(board)));
  }
  for (const auto& [name, board, count] : blocked_instances()) {
    SCOPED_TRACE(name);
    expect_every_solution_in_order(board, count);
  }
}

TEST(Listing, GivesEverySolutionOfCrowdedBoardsInOrder) {
  for (int n = 14; n <= 24; ++n) {
    const Board board = blocked_board(n, 100 - 700 / n, n);
    expect_every_solution_in_order(board, total(*make_bitboard_engine(board)));
  }
}

TEST(Listing, FindsTheFirstSolutionOfTheWidestBoard) {
  EXPECT_FALSE(visit_solutions(Board(32), [&](Placement first) {
    EXPECT_TRUE(std::ranges::equal(first, kFirstSolutionOf32));
    return false;
  }));
}

TEST(Listing, StopsWhenTheVisitorSaysSo) {
  int visits = 0;
  const Visitor three = [&](Placement) { return ++visits % 3 != 0; };
  EXPECT_FALSE(visit_solutions(Board(14), three));
  EXPECT_FALSE(visit_unique_solutions(Board(14), three));
  EXPECT_FALSE(visit_all_placements(Board(32), three));
  EXPECT_EQ(visits, 9);
}

TEST(Listing, CanBeAbandonedBeforeItsFirstSolution) {
  struct Stop {};
  std::vector<Columns> list;
  EXPECT_THROW(visit_solutions(Board(32), append_to(list), [](double) { throw Stop{}; }), Stop);
  EXPECT_TRUE(list.empty());
}

TEST(Listing, UniqueGivesTheFirstOfEachClass) {
  for (int n = 0; n <= 10; ++n) {
    std::vector<Columns> firsts;
    std::set<Columns> seen;
    for (Columns columns : solutions(Board(n))) {
      if (!seen.contains(columns)) firsts.push_back(columns);
      for (int turns = 0; turns < 4; ++turns) {
        seen.insert(columns);
        seen.emplace(columns.rbegin(), columns.rend());
        Columns turned(n);
        for (int row = 0; row < n; ++row) turned[columns[row]] = n - 1 - row;
        columns = turned;
      }
    }
    std::vector<Columns> list;
    visit_unique_solutions(Board(n), append_to(list));
    EXPECT_EQ(list, firsts) << "n = " << n;
  }
}

TEST(Listing, AllPlacementsCountUpInBaseN) {
  std::vector<Columns> list;
  visit_all_placements(Board(3), append_to(list));
  ASSERT_EQ(list.size(), 27);
  for (int i = 0; i < 27; ++i) EXPECT_EQ(list[i], (Columns{i / 9, i / 3 % 3, i % 3}));
}

TEST(Listing, NoPlacementFillsABlockedLastRow) {
  Board board(32);
  for (int column = 0; column < 32; ++column) board.block(31, column);
  std::vector<Columns> list;
  EXPECT_TRUE(visit_all_placements(board, append_to(list)));
  EXPECT_TRUE(list.empty());
}

}  // namespace
}  // namespace nqueens::core
