// Compares the kernels' count of each tile with the CPU's.
#pragma once

#include <gtest/gtest.h>

#include "parallel/gpu/opencl/card_counter.hpp"
#include "tests/core/split/support.hpp"
#include "tests/gpu/support.hpp"

namespace nqueens::parallel::gpu {

using core::Board;
using core::Count;
using core::never_stop;
using core::split::all_tiles;
using core::split::piece_of_a_unit;
using core::split::Tile;

inline void no_pulse() {}

/// One card serves all of a suite's tests, since it keeps the programs that it has built.
class KernelTest : public testing::Test {
 protected:
  static void SetUpTestSuite() { card.emplace(test::device(), 24, no_pulse); }
  static void TearDownTestSuite() { card.reset(); }

  /// For both colours, wherever it can take them.
  static Settings with(Join join) {
    Settings settings = card->default_settings();
    settings.joins = {join, join};
    return settings;
  }

  /// Returns the tiles' sum, and leaves what the joins did in `work`.
  Count expect_cpu_counts(const Board& board, const std::vector<Tile>& tiles,
                          const Settings& settings) {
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
    work = counter.work();
    return sum;
  }

  Count expect_cpu_counts(const Board& board, const Settings& settings) {
    return expect_cpu_counts(board, all_tiles(board), settings);
  }

  void expect_right_piece(int n, int odd_queens, std::size_t steps, std::size_t halves,
                          const Settings& settings) {
    const Tile piece = piece_of_a_unit(n, odd_queens, steps, halves);
    EXPECT_NE(expect_cpu_counts(Board(n), {piece}, settings), 0U) << n << ", k = " << odd_queens;
  }

  static inline std::optional<Card> card;
  DeviceWork work;
};

using Halves = std::vector<core::Mask>;

/// A tile with a step for each of the even halves of rows.
inline Tile tile_of(const Halves& even_rows, core::Mask odd_rows,
                    const std::array<Halves, 2>& columns) {
  core::split::ColumnSets sets;
  for (const int parity : {0, 1}) {
    for (const core::Mask half : columns[parity]) sets.halves[parity].push_back({half});
  }
  Tile tile{{}, std::make_shared<core::split::ColumnSets>(sets)};
  for (const core::Mask half : even_rows) {
    tile.steps.push_back({{core::split::interleave(half, odd_rows), 0}});
  }
  return tile;
}

/// Those that take half of the lines, from this set to the last.
inline Halves halves_from(core::Mask first, int width) {
  Halves sets;
  for (core::Mask set = first; set <= core::all_lines(width); ++set) {
    if (std::popcount(set) == width / 2) sets.push_back(set);
  }
  return sets;
}

}  // namespace nqueens::parallel::gpu
