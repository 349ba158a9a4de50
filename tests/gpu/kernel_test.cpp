// The kernels' count of each unit, against the CPU's.
#include <gtest/gtest.h>

#include "core/published.hpp"
#include "parallel/count.hpp"
#include "parallel/gpu/opencl/card_counter.hpp"
#include "parallel/gpu/opencl/variant_check.hpp"
#include "tests/core/split/support.hpp"
#include "tests/gpu/support.hpp"

namespace nqueens::parallel::gpu {
namespace {

using core::Board;
using core::Count;
using core::never_stop;
using core::split::all_tiles;
using core::split::piece_of_a_unit;
using core::split::SplitEngine;
using core::split::Tile;

void no_pulse() {}

/// One card serves all of a suite's tests, since it keeps the programs that it has built.
class Kernel : public testing::Test {
 protected:
  static void SetUpTestSuite() { card.emplace(test::device(), 24, no_pulse); }
  static void TearDownTestSuite() { card.reset(); }

  /// Returns the tiles' sum.
  static Count expect_cpu_counts(const Board& board, const std::vector<Tile>& tiles,
                                 const Settings& settings = card->default_settings()) {
    CardCounter counter(*card, board);
    core::split::TileCounter cpu(board, core::best_simd());
    Count sum = 0;
    for (auto first = tiles.begin(), end = first; first != tiles.end(); first = end) {
      end = std::find_if(first, tiles.end(),
                         [&](const Tile& tile) { return tile.columns != first->columns; });
      auto tile = first;
      for (const Count count : counter.count({first, end}, settings, never_stop)) {
        EXPECT_EQ(count, cpu.count(*tile, never_stop))
            << "n = " << board.size() << ", tile " << tile - tiles.begin();
        sum += count;
        ++tile;
      }
      EXPECT_TRUE(tile == end);
    }
    return sum;
  }

  static Count expect_cpu_counts(const Board& board) {
    return expect_cpu_counts(board, all_tiles(board));
  }

  static void expect_right_piece(int n, int odd_queens, std::size_t steps, std::size_t halves,
                                 const Settings& settings = card->default_settings()) {
    EXPECT_NE(
        expect_cpu_counts(Board(n), {piece_of_a_unit(n, odd_queens, steps, halves)}, settings), 0U)
        << n;
  }

  static inline std::optional<Card> card;
};

class ThoroughKernel : public Kernel {};

TEST_F(Kernel, CountsEveryUnitOfTheSmallOpenBoards) {
  for (int n = 0; n <= 14; ++n) {
    EXPECT_EQ(expect_cpu_counts(Board(n)), core::published_count(n)) << n;
  }
}

TEST_F(Kernel, CountsEveryUnitOfConstrainedBoards) {
  Count sum = 0;
  for (std::uint32_t seed = 0; seed < 26; ++seed) {
    sum += expect_cpu_counts(core::random_board(static_cast<int>(seed % 13), seed));
  }
  EXPECT_NE(sum, 0U);
  Board one_row_set(16);
  one_row_set.keep_row_set(0x3C5A);
  EXPECT_NE(expect_cpu_counts(one_row_set), 0U);
}

TEST_F(Kernel, CountsAPieceOfALargeBoard) { expect_right_piece(24, 6, 2, 3); }

TEST_F(Kernel, StaysUsableAfterItsPollHasThrown) {
  struct Stop {};
  const Board board(13);
  const std::vector<Tile> tiles{all_tiles(board).at(SplitEngine(board).unit_at(0))};
  const Count expected = core::split::count_plainly(board, tiles[0], never_stop);
  ASSERT_NE(expected, 0U);
  CardCounter counter(*card, board);
  for (const int polls : {1, 2, 3}) {
    const auto stop = [left = polls](double) mutable {
      if (--left == 0) throw Stop();
    };
    EXPECT_THROW(counter.count(tiles, card->default_settings(), stop), Stop);
    EXPECT_EQ(counter.count(tiles, card->default_settings(), never_stop), std::vector{expected});
  }
}

TEST_F(ThoroughKernel, CountsEveryUnitOfLargerBoards) {
  for (const int n : {15, 16, 17}) EXPECT_EQ(expect_cpu_counts(Board(n)), core::published_count(n));
  Count sum = 0;
  for (std::uint32_t seed = 100; seed < 112; ++seed) {
    sum += expect_cpu_counts(core::random_board(static_cast<int>(12 + seed % 4), seed));
  }
  EXPECT_NE(sum, 0U);
}

TEST_F(ThoroughKernel, EachVariantAndEachSharingGivesTheSameCounts) {
  std::vector<Settings> all;
  const auto add = [&](int Settings::*setting, int value) {
    all.push_back(card->default_settings());
    all.back().*setting = value;
  };
  for (const int tail : {4, 5, 6}) add(&Settings::tail_queens, tail);
  for (const int tables : {1, 16}) add(&Settings::shared_tables, tables);
  add(&Settings::group_size, 32);
  add(&Settings::most_unwatched_queens, 0);
  std::vector<Tile> tiles{piece_of_a_unit(22, 7, 8, 6)};
  for (const Settings& settings : all) {
    EXPECT_NE(expect_cpu_counts(Board(22), tiles, settings), 0U);
    VariantCheck(*card).require(22, 7, settings, no_pulse);
  }
}

TEST_F(ThoroughKernel, CountsPiecesOfEveryLargeBoard) {
  for (int n = 24; n <= core::kMaxSize; ++n) {
    expect_right_piece(n, (n + 1) / 4 + (n % 4 == 2 ? 1 : 0), 2, 2);
  }
}

TEST_F(ThoroughKernel, CountsPiecesWhereOneColourIsCrowded) {
  for (const int n : {24, 26, 28}) expect_right_piece(n, n / 4 + 2, 6, 4);
}

using Halves = std::vector<core::Mask>;

/// A tile with a step for each of the even halves of rows.
Tile tile_of(const Halves& even_rows, core::Mask odd_rows, const std::array<Halves, 2>& columns) {
  core::split::ColumnSets sets;
  for (const int parity : {0, 1}) {
    for (const core::Mask half : columns[parity]) sets.halves[parity].push_back({half});
  }
  Tile tile{{}, std::make_shared<core::split::ColumnSets>(sets)};
  for (const core::Mask half : even_rows)
    tile.steps.push_back({{core::split::interleave(half, odd_rows), 0}});
  return tile;
}

/// Those that take half of the lines, from this set to the last.
Halves halves_from(core::Mask first, int width) {
  Halves sets;
  for (core::Mask set = first; set <= core::all_lines(width); ++set) {
    if (std::popcount(set) == width / 2) sets.push_back(set);
  }
  return sets;
}

TEST_F(ThoroughKernel, TakesMoreTargetsThanOneTaskHoldsAndCellsOverSixteenBits) {
  Halves odd_columns = halves_from(0xAAAA, 16);
  odd_columns.resize(kernel::kMostSets + 50);
  EXPECT_NE(expect_cpu_counts(Board(32), {tile_of({0xE427}, 0xE427, {{{0xAAAA}, odd_columns}})}),
            0U);
}

TEST_F(ThoroughKernel, StartsAgainWithMoreRoomForTails) {
  // The tables have the same targets and middle rows, so one ticket has the tails of them all.
  const Board board(28);
  const std::vector tiles{tile_of({0x24D5, 0x14D5, 0x0CD5, 0x24D6, 0x14D6, 0x28D5}, 0x3253,
                                  {halves_from(0, 14), {0x2995}})};
  CardCounter counter(*card, board);
  const Count expected =
      core::split::TileCounter(board, core::best_simd()).count(tiles[0], never_stop);
  ASSERT_NE(expected, 0U);
  EXPECT_EQ(counter.count(tiles, card->default_settings(), never_stop), std::vector{expected});
  EXPECT_GT(counter.work().restarts, 0U);
}

TEST(ThoroughDevice, CountsRightWhileItTriesOtherSettings) {
  const SplitEngine engine{Board(11)};
  // So many times the work that the count seems long, and has time for every trial.
  std::shared_ptr device = open_device(test::device(), engine, {.share = 1e12});
  EXPECT_EQ(count_units(engine, Crews{device}).sum, 2680U);
}

/// Small enough for Oclgrind, which alone sees a missing barrier.
class ThoroughSimulation : public Kernel {};

TEST_F(ThoroughSimulation, CountsWithEachTailAndWithSharedTables) {
  Settings settings = card->default_settings();
  settings.group_size = 64;
  EXPECT_EQ(expect_cpu_counts(Board(8), all_tiles(Board(8)), settings), 92U);
  for (const int tail : {4, 5, 6}) {
    settings.tail_queens = tail;
    settings.most_unwatched_queens = tail == 5 ? 0 : 8;
    expect_right_piece(22, 6, 3, 3, settings);
  }
}

}  // namespace
}  // namespace nqueens::parallel::gpu
