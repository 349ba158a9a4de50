// What must hold for every engine, on every instruction set.
#include "core/engines/engines.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/published.hpp"
#include "tests/core/support.hpp"

namespace nqueens::core {
namespace {

class EveryEngine : public testing::TestWithParam<EngineKind> {
 protected:
  static bool is_reference() { return GetParam() == EngineKind::kReference; }

  static void expect_count(const Board& board, Count expected) {
    const auto engine = make_engine(GetParam(), board);
    for (const Simd& simd : is_reference() ? std::vector{scalar_simd()} : available_simd()) {
      EXPECT_EQ(total(*engine, simd), expected) << "n = " << board.size() << ", " << simd.name;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, EveryEngine, testing::ValuesIn(kEngineKinds),
                         [](const auto& kind) { return std::string(engine_name(kind.param)); });

TEST_P(EveryEngine, MatchesThePublishedCounts) {
  for (int n = 0; n <= (is_reference() ? 11 : 14); ++n) {
    expect_count(Board(n), published_count(n).value_or(0));
  }
}

TEST_P(EveryEngine, MatchesTheCountForEachColumnOfTheFirstRow) {
  // OEIS A059963. The centre column of an odd board is where mirror halving goes wrong.
  const std::vector<std::vector<int>> counts{
      {1},
      {0, 0},
      {0, 0, 0},
      {0, 1, 1, 0},
      {2, 2, 2, 2, 2},
      {0, 1, 1, 1, 1, 0},
      {4, 7, 6, 6, 6, 7, 4},
      {4, 8, 16, 18, 18, 16, 8, 4},
      {28, 30, 47, 44, 54, 44, 47, 30, 28},
      {64, 48, 65, 93, 92, 92, 93, 65, 48, 64},
      {96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96},
      {500, 806, 1165, 1359, 1631, 1639, 1639, 1631, 1359, 1165, 806, 500},
  };
  for (const std::vector<int>& by_column : counts) {
    const int n = static_cast<int>(by_column.size());
    if (is_reference() && n > 11) continue;
    for (int column = 0; column < n; ++column) {
      SCOPED_TRACE("column " + std::to_string(column));
      Board board(n);
      board.fix_queen(0, column);
      expect_count(board, by_column[column]);
    }
  }
}

TEST_P(EveryEngine, SolvesNaucksPuzzleOf1850) {
  Board board(8);
  board.fix_queen(3, 3);
  board.fix_queen(4, 1);
  expect_count(board, 2);
}

TEST_P(EveryEngine, FindsNothingWhenFixedQueensAttackEachOther) {
  for (const auto& [row, column] : {std::pair{2, 6}, {6, 3}, {5, 6}, {4, 1}}) {
    Board board(8);
    board.fix_queen(2, 3);
    board.fix_queen(row, column);
    expect_count(board, 0);
  }
}

TEST_P(EveryEngine, AgreesWithTheReferenceOnRandomBoards) {
  int solvable = 0;
  for (int seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Board board = random_board(seed % 12, seed);
    const Count expected = total(*make_engine(EngineKind::kReference, board));
    expect_count(board, expected);
    if (expected > 0) ++solvable;
  }
  EXPECT_GT(solvable, 100);
}

TEST_P(EveryEngine, AgreesWithTheReferenceOnMirrorSymmetricBoards) {
  for (int seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const int n = 6 + seed % 5;
    std::mt19937 random(seed);
    Board board(n);
    if (n % 2 == 1 && seed % 3 == 0) board.fix_queen(static_cast<int>(random() % n), n / 2);
    for (int pairs = seed % 7; pairs > 0; --pairs) {
      const int row = static_cast<int>(random() % n);
      const int column = static_cast<int>(random() % n);
      board.block(row, column);
      board.block(row, n - 1 - column);
    }
    expect_count(board, total(*make_engine(EngineKind::kReference, board)));
  }
}

TEST_P(EveryEngine, RowSetsAddUpToTheTotal) {
  for (const int n : {7, 8}) {
    Count sum = 0;
    for (Mask rows = 0; rows <= all_lines(n); ++rows) {
      Board board(n);
      board.keep_row_set(rows);
      sum += total(*make_engine(GetParam(), board));
    }
    EXPECT_EQ(sum, published_count(n));
  }
}

TEST_P(EveryEngine, CheckerAgreesOnEachUnit) {
  for (const Board& board :
       {Board(0), Board(1), Board(9), Board(10), random_board(11, 1), random_board(10, 2)}) {
    const auto engine = make_engine(GetParam(), board);
    const auto worker = engine->worker({});
    const auto checker = engine->checker();
    for (UnitId unit = 0; unit < engine->unit_count(); ++unit) {
      EXPECT_EQ(worker->count(unit, never_stop), checker->count(unit, never_stop))
          << "n = " << board.size() << ", unit " << unit;
    }
  }
}

TEST_P(EveryEngine, RunsEachUnitOnceAndGivesItACost) {
  for (const Board& board : {Board(1), Board(4), Board(15), Board(16), random_board(14, 3)}) {
    const auto engine = make_engine(GetParam(), board);
    std::vector<UnitId> units(engine->unit_count());
    std::iota(units.begin(), units.end(), 0);
    std::vector<UnitId> ordered;
    for (const UnitId unit : units) {
      ordered.push_back(engine->unit_at(unit));
      EXPECT_TRUE(engine->cost(unit) > 0 && std::isfinite(engine->cost(unit)));
    }
    std::ranges::sort(ordered);
    EXPECT_EQ(ordered, units);
  }
}

TEST(Engines, AreFoundByName) {
  for (const EngineKind kind : kEngineKinds) EXPECT_EQ(engine_named(engine_name(kind)), kind);
  try {
    engine_named("Bitboard");
    FAIL();
  } catch (const std::invalid_argument& error) {
    EXPECT_TRUE(std::string(error.what())
                    .starts_with("there is no engine 'Bitboard'; choose from reference, bitboard"));
  }
}

TEST(Engines, ThoseOfTheTurnsAreNamedOnlyInCheckpoints) {
  for (const Turn turn : {Turn::kHalf, Turn::kQuarter}) {
    const std::string_view name = engine_name(turn_engine(turn));
    EXPECT_EQ(turn_of(recorded_engine_named(name)), turn);
    EXPECT_THROW(engine_named(name), std::invalid_argument);
  }
}

#ifdef __aarch64__
TEST(Engines, RunOnNeon) { EXPECT_EQ(best_simd().name, "neon"); }
#endif

TEST(Published, EndsAt29WithACountOver64Bits) {
  EXPECT_EQ(published_count(-1), std::nullopt);
  EXPECT_EQ(published_count(19), 4968057848U);
  EXPECT_GT(published_count(29), Count{1} << 64);
  EXPECT_EQ(published_count(30), std::nullopt);
}

}  // namespace
}  // namespace nqueens::core
