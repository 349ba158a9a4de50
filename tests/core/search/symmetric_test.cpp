#include "core/search/symmetric.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "core/published.hpp"
#include "core/search/listing.hpp"
#include "tests/core/known_boards.hpp"
#include "tests/core/support.hpp"

namespace nqueens::core {
namespace {

// OEIS A002562, A032522 and A033148.
constexpr struct {
  int n;
  std::uint64_t unique, half_turn, quarter_turn;
} kPublished[]{{0, 1, 1, 1},
               {1, 1, 1, 1},
               {2, 0, 0, 0},
               {3, 0, 0, 0},
               {4, 1, 2, 2},
               {5, 2, 2, 2},
               {6, 1, 4, 0},
               {7, 6, 8, 0},
               {8, 12, 4, 0},
               {9, 46, 16, 0},
               {10, 92, 12, 0},
               {11, 341, 48, 0},
               {12, 1787, 80, 8},
               {13, 9233, 136, 8},
               {14, 45752, 420, 0},
               {15, 285053, 1240, 0},
               {16, 1846955, 3000, 64},
               {17, 11977939, 8152, 128},
               {18, 83263591, 18104, 0},
               {19, 621012754, 44184, 0},
               {20, 4878666808, 144620, 480},
               {21, 39333324973, 375664, 704},
               {22, 336376244042, 1250692, 0},
               {23, 3029242658210, 3581240, 0},
               {24, 28439272956934, 11675080, 3328},
               {25, 275986683743434, 34132592, 3264},
               {26, 2789712466510289, 115718268, 0},
               {27, 29363495934315694, 320403024, 0}};

TEST(Symmetric, SearchesMatchThePublishedCounts) {
  for (const auto& [n, unique, half_turn, quarter_turn] : kPublished) {
    EXPECT_EQ(total(*make_turn_engine(Board(n), Turn::kQuarter)), quarter_turn) << "n = " << n;
    EXPECT_EQ(published_count(n, Turn::kHalf), half_turn) << "n = " << n;
    EXPECT_EQ(published_count(n, Turn::kQuarter), quarter_turn) << "n = " << n;
    if (n <= 23) {
      EXPECT_EQ(total(*make_turn_engine(Board(n), Turn::kHalf)), half_turn) << "n = " << n;
    }
  }
}

TEST(Symmetric, CheckerAgreesOnEachUnit) {
  for (const int n : {0, 1, 5, 12, 13}) {
    for (const auto& engine :
         {make_turn_engine(Board(n), Turn::kHalf), make_turn_engine(Board(n), Turn::kQuarter)}) {
      for (UnitId unit = 0; unit < engine->unit_count(); ++unit) {
        EXPECT_EQ(engine->worker({})->count(unit, never_stop),
                  engine->checker()->count(unit, never_stop))
            << engine->unit_list() << ", n = " << n << ", unit " << unit;
      }
    }
  }
}

using Solutions = std::vector<std::vector<int>>;

Visitor append_to(Solutions& list) {
  return [&list](Placement placement) {
    list.emplace_back(placement.begin(), placement.end());
    return true;
  };
}

/// By listing all the solutions, and turning each.
Solutions unchanged_solutions(const Board& board, Turn turn) {
  Solutions list;
  visit_solutions(board, append_to(list));
  const int last = board.size() - 1;
  std::erase_if(list, [&](const std::vector<int>& columns) {
    std::vector<int> turned(columns.size());
    for (int row = 0; row <= last; ++row) {
      if (turn == Turn::kHalf) turned[last - row] = last - columns[row];
      if (turn == Turn::kQuarter) turned[columns[row]] = last - row;
    }
    return turned != columns;
  });
  return list;
}

TEST(Symmetric, CountsAndListsWhatTurningEverySolutionFinds) {
  std::vector<Board> boards;
  for (int n = 0; n <= 12; ++n) boards.emplace_back(n);
  for (int seed = 0; seed < 30; ++seed) boards.push_back(random_board(7 + seed % 6, seed));
  for (int seed = 0; seed < 4; ++seed) boards.push_back(blocked_board(12, 3, seed));
  boards.push_back(board_where(11, [](int r, int c) { return r != 2 || std::abs(c - 5) > 2; }));
  int found = 0;
  for (const Board& board : boards) {
    for (const Turn turn : {Turn::kHalf, Turn::kQuarter}) {
      const Solutions expected = unchanged_solutions(board, turn);
      Solutions listed;
      visit_symmetric_solutions(board, turn, append_to(listed));
      EXPECT_EQ(listed, expected);
      const auto engine = make_turn_engine(board, turn);
      EXPECT_EQ(total(*engine), expected.size());
      EXPECT_EQ(total(*engine, *engine->checker()), expected.size());
      found += board.is_constrained() && !expected.empty() ? 1 : 0;
    }
  }
  EXPECT_GT(found, 12);
}

TEST(Symmetric, ListsLargeBoardsWholeAndInOrder) {
  const auto expect_listed = [](const Board& board, Turn turn) {
    Solutions list;
    visit_symmetric_solutions(board, turn, append_to(list));
    EXPECT_GT(list.size(), 0);
    EXPECT_EQ(list.size(), total(*make_turn_engine(board, turn)));
    EXPECT_EQ(std::ranges::adjacent_find(list, std::greater_equal{}), list.end());
  };
  expect_listed(Board(25), Turn::kQuarter);
  expect_listed(blocked_board(24, 30, 1), Turn::kHalf);
  for (const Board& board : subtly_hopeless_boards()) {
    EXPECT_TRUE(visit_symmetric_solutions(board, Turn::kHalf, [](Placement) { return false; }));
  }
}

// Checkpoints depend on the lists. The figures come from the Python in docs/units.md.
TEST(Symmetric, UnitsArePinned) {
  const auto units = [](int n, Turn turn) {
    return make_turn_engine(Board(n), turn)->unit_count();
  };
  EXPECT_EQ(units(20, Turn::kHalf), 1090);
  EXPECT_EQ(units(21, Turn::kHalf), 1169);
  EXPECT_EQ(units(25, Turn::kHalf), 2471);
  EXPECT_EQ(units(20, Turn::kQuarter), 240);
  EXPECT_EQ(units(21, Turn::kQuarter), 352);
  EXPECT_EQ(units(25, Turn::kQuarter), 2920);
}

TEST(Symmetric, BurnsideGivesThePublishedClasses) {
  for (const auto& [n, unique, half_turn, quarter_turn] : kPublished) {
    EXPECT_EQ(unique_count(n, published_count(n).value_or(0), half_turn, quarter_turn), unique)
        << "n = " << n;
  }
}

TEST(Symmetric, BurnsideFailsLoudlyOnAWrongCount) {
  EXPECT_THROW(unique_count(8, 90, 4, 0), std::logic_error);
  EXPECT_THROW(unique_count(8, 92, 4, 2), std::logic_error);
}

}  // namespace
}  // namespace nqueens::core
