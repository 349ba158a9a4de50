// Split workers that share their plans and lists, on real threads, against the plain split.
#include <gtest/gtest.h>

#include <random>
#include <thread>

#include "tests/core/split/support.hpp"

namespace nqueens::core::split {
namespace {

struct Abandoned {};

/// Each thread counts every tile, so they all want the same lists at about the same time. They also
/// abandon tiles at random, so some of what the others want is never finished.
void expect_agreement(const Board& board, const Overrides& overrides) {
  constexpr int kThreads = 4;
  const std::vector<Tile> tiles = all_tiles(board);
  std::vector<Count> expected;
  expected.reserve(tiles.size());
  for (const Tile& tile : tiles) expected.push_back(count_plainly(board, tile, never_stop));

  const auto commons = std::make_shared<Commons>(board, best_simd(), kThreads, overrides);
  const auto count_all = [&](int seed) {
    std::mt19937 random(seed);
    const auto stumble = [&](double) {
      if (random() % 16 == 0) std::this_thread::yield();
      if (random() % 64 == 0) throw Abandoned();
    };
    TileCounter counter(commons);
    for (std::size_t unit = 0; unit < tiles.size(); ++unit) {
      Count count = 0;
      try {
        count = counter.count(tiles[unit], stumble);
      } catch (const Abandoned&) {
        count = counter.count(tiles[unit], never_stop);
      }
      EXPECT_EQ(count, expected[unit]) << "n = " << board.size() << ", unit " << unit;
    }
  };
  std::vector<std::jthread> threads(kThreads);
  for (int thread = 0; thread < kThreads; ++thread)
    threads[thread] = std::jthread(count_all, thread);
}

TEST(SplitTeam, AgreesWithThePlainSplitWhateverFitsInItsStore) {
  for (const Board& board : {Board(11), Board(12), random_board(10, 1)}) {
    for (const std::size_t bytes : {0, 20'000, 10'000'000}) {
      SCOPED_TRACE(bytes);
      expect_agreement(board, {.join = JoinKind::kSparse, .cache_bytes = bytes});
      for (const int head : {0, 1, 2}) {
        expect_agreement(board,
                         {.join = JoinKind::kDense, .head_queens = head, .cache_bytes = bytes});
      }
    }
  }
}

TEST(SplitTeam, MakesAFamilysPlanOnceWhileAnyWorkerHasIt) {
  const Board board(12);
  const std::vector<Tile> tiles = all_tiles(board);
  Commons commons(board, best_simd(), 2);
  int pulses = 0;
  const Pulse pulse = [&] { ++pulses; };
  auto plan = commons.plan_for(*tiles.front().columns, pulse);
  const int to_make_one = std::exchange(pulses, 0);
  EXPECT_EQ(commons.plan_for(ColumnSets(*tiles.front().columns), pulse), plan);
  EXPECT_EQ(pulses, 0);
  plan.reset();
  plan = commons.plan_for(*tiles.front().columns, pulse);
  EXPECT_EQ(pulses, to_make_one);
  EXPECT_NE(commons.plan_for(*tiles.back().columns, pulse), plan);
}

}  // namespace
}  // namespace nqueens::core::split
