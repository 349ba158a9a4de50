// Both joins on whole boards and on pieces of large ones, and the limits of the dense join.
#include "core/published.hpp"
#include "parallel/count.hpp"
#include "parallel/gpu/opencl/trials.hpp"
#include "tests/gpu/kernel_fixture.hpp"

namespace nqueens::parallel::gpu {
namespace {

using core::split::SplitEngine;

constexpr std::array kJoins{Join::kDense, Join::kSparse};

class Kernel : public KernelTest {};
class ThoroughKernel : public KernelTest {};

TEST_F(Kernel, CountsEveryUnitOfTheSmallOpenBoards) {
  for (const Join join : kJoins) {
    for (int n = 0; n <= 14; ++n) {
      EXPECT_EQ(expect_cpu_counts(Board(n), with(join)), core::published_count(n)) << n;
    }
    EXPECT_EQ(work.sparse_tables != 0, join == Join::kSparse);
  }
}

TEST_F(Kernel, CountsEveryUnitOfConstrainedBoards) {
  for (const Join join : kJoins) {
    Count sum = 0;
    for (std::uint32_t seed = 0; seed < 26; ++seed) {
      sum += expect_cpu_counts(core::random_board(static_cast<int>(seed % 13), seed), with(join));
    }
    EXPECT_NE(sum, 0U);
    Board one_row_set(16);
    one_row_set.keep_row_set(0x3C5A);
    EXPECT_NE(expect_cpu_counts(one_row_set, with(join)), 0U);
    EXPECT_EQ(work.sparse_tables != 0, join == Join::kSparse);
  }
}

TEST_F(Kernel, CountsAPieceOfALargeBoard) {
  for (const Join join : kJoins) expect_right_piece(24, 6, 2, 3, with(join));
}

TEST_F(Kernel, StaysUsableAfterItsPollHasThrownAndWhenItsJoinChanges) {
  struct Stop {};
  const Board board(13);
  const std::vector<Tile> tiles{all_tiles(board).at(SplitEngine(board).unit_at(0))};
  const Count expected = core::split::count_plainly(board, tiles[0], never_stop);
  ASSERT_NE(expected, 0U);
  CardCounter counter(*card, board);
  for (const int polls : {1, 2, 3}) {
    for (const Join join : kJoins) {
      EXPECT_EQ(counter.count(tiles, with(join), never_stop), std::vector{expected});
      const auto stop = [left = polls](double) mutable {
        if (--left == 0) throw Stop();
      };
      EXPECT_THROW(counter.count(tiles, with(join), stop), Stop);
      EXPECT_EQ(counter.count(tiles, with(join), never_stop), std::vector{expected});
    }
  }
}

TEST_F(ThoroughKernel, CountsEveryUnitOfLargerBoards) {
  for (const Join join : kJoins) {
    for (const int n : {15, 16, 17}) {
      EXPECT_EQ(expect_cpu_counts(Board(n), with(join)), core::published_count(n));
    }
    Count sum = 0;
    for (std::uint32_t seed = 100; seed < 112; ++seed) {
      sum +=
          expect_cpu_counts(core::random_board(static_cast<int>(12 + seed % 4), seed), with(join));
    }
    EXPECT_NE(sum, 0U);
  }
}

TEST_F(ThoroughKernel, EachVariantAndEachSharingGivesTheSameCounts) {
  std::vector<Settings> all;
  const auto add = [&](Join join, int Settings::*setting, int value) {
    all.push_back(with(join));
    all.back().*setting = value;
  };
  for (const int tail : {4, 5, 6}) add(Join::kDense, &Settings::tail_queens, tail);
  for (const int tables : {1, 16}) add(Join::kDense, &Settings::shared_tables, tables);
  add(Join::kDense, &Settings::group_size, 32);
  add(Join::kDense, &Settings::most_unwatched_queens, 0);
  for (const int placings : {1, 3}) add(Join::kSparse, &Settings::placings, placings);
  for (const int threads : {128, 256}) add(Join::kSparse, &Settings::search_group_size, threads);
  for (const Settings& settings : all) {
    expect_right_piece(22, 7, 8, 6, settings);
    VariantCheck(*card).require(22, 7, settings, no_pulse);
  }
}

TEST_F(ThoroughKernel, CountsPiecesOfEveryLargeBoard) {
  for (const Join join : kJoins) {
    Settings settings = with(join);
    settings.local_bytes = 32 << 10;
    for (int n = 24; n <= core::kMaxSize; ++n) {
      expect_right_piece(n, (n + 1) / 4 + (n % 4 == 2 ? 1 : 0), 2, 2, settings);
    }
  }
}

TEST_F(ThoroughKernel, CountsPiecesWhereOneColourIsCrowded) {
  for (const Join join : kJoins) {
    for (const int n : {24, 26, 28}) expect_right_piece(n, n / 4 + 2, 6, 4, with(join));
  }
}

TEST_F(ThoroughKernel, TakesMoreTargetsThanOneTaskHoldsAndCellsOverSixteenBits) {
  Halves odd_columns = halves_from(0xAAAA, 16);
  odd_columns.resize(kernel::kMostSets + 50);
  const Tile tile = tile_of({0xE427}, 0xE427, {{{0xAAAA}, odd_columns}});
  EXPECT_NE(expect_cpu_counts(Board(32), {tile}, with(Join::kDense)), 0U);
}

TEST_F(ThoroughKernel, StartsAgainWithMoreRoomForTails) {
  // The tables have the same targets and middle rows, so one ticket has the tails of them all.
  const Tile tile = tile_of({0x24D5, 0x14D5, 0x0CD5, 0x24D6, 0x14D6, 0x28D5}, 0x3253,
                            {halves_from(0, 14), {0x2995}});
  EXPECT_NE(expect_cpu_counts(Board(28), {tile}, with(Join::kDense)), 0U);
  EXPECT_GT(work.restarts, 0U);
}

TEST(ThoroughDevice, CountsRightWhileItTriesOtherSettings) {
  const SplitEngine engine{Board(11)};
  // So many times the work that the count seems long, and has time for every trial.
  std::shared_ptr device = open_device(test::device(), engine, {.share = 1e12});
  EXPECT_EQ(count_units(engine, Crews{device}).sum, 2680U);
}

/// Small enough for Oclgrind, which alone sees a missing barrier.
class ThoroughSimulation : public KernelTest {};

TEST_F(ThoroughSimulation, CountsWithEachTailAndWithSharedTables) {
  Settings settings = with(Join::kDense);
  settings.group_size = 64;
  EXPECT_EQ(expect_cpu_counts(Board(8), settings), 92U);
  for (const int tail : {4, 5, 6}) {
    settings.tail_queens = tail;
    settings.most_unwatched_queens = tail == 5 ? 0 : 8;
    expect_right_piece(22, 6, 3, 3, settings);
  }
}

}  // namespace
}  // namespace nqueens::parallel::gpu
