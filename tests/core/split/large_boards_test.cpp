// Whole runs cannot reach the large boards, so their production path is tested in pieces.
#include <gtest/gtest.h>

#include "tests/core/split/support.hpp"

namespace nqueens::core::split {
namespace {

class LargeBoard : public testing::TestWithParam<int> {};

TEST_P(LargeBoard, AgreesWithThePlainSplitOnAPieceOfAUnit) {
  const int n = GetParam();
  const Board board(n);
  const Tile tile = piece_of_a_unit(n, (n + 1) / 4 + (n % 4 == 2 ? 1 : 0), 3, 2);
  const Count expected = count_plainly(board, tile, never_stop);
  ASSERT_NE(expected, 0U);
  for (const Simd simd : available_simd()) {
    EXPECT_EQ(TileCounter(board, simd).count(tile, never_stop), expected) << simd.name;
  }
  const Overrides sparse{.join = JoinKind::kSparse};
  EXPECT_EQ(TileCounter(board, best_simd(), sparse).count(tile, never_stop), expected);
}

INSTANTIATE_TEST_SUITE_P(Split, LargeBoard, testing::Range(23, 33));

TEST(LargeBoards, AgreeWithThePlainSplitWhereOneColourIsCrowded) {
  for (const int n : {23, 24, 25, 26}) {
    const Board board(n);
    const Tile tile = piece_of_a_unit(n, n == 23 ? 7 : n == 25 ? 7 : 8, 6, 4);
    const Count expected = count_plainly(board, tile, never_stop);
    ASSERT_NE(expected, 0U) << n;
    EXPECT_EQ(TileCounter(board, best_simd()).count(tile, never_stop), expected) << n;
  }
}

TEST(LargeBoards, CarryOutOfACellAtItsRealWidth) {
  const Board board(32);
  const RowSet rows{interleave(0xE427, 0xE427), 0};
  const Tile tile{{{rows}}, std::make_shared<ColumnSets>(ColumnSets{{{{{0xAAAA}}, {{0xAAAA}}}}})};
  const Count expected = count_plainly(board, tile, never_stop);
  ASSERT_NE(expected, 0U);
  const Pulse pulse = [] {};
  for (const JoinKind join : {JoinKind::kDense, JoinKind::kSparse}) {
    Workspace workspace(best_simd(), {.join = join});
    ListStore store(0);
    const ColourPlan plan(board, *tile.columns, 0, workspace.overrides, store, pulse);
    Colour colour(plan, workspace);
    colour.fill(std::array{rows}, pulse);
    EXPECT_TRUE(colour.has_carries());
    for (const Simd simd : available_simd()) {
      EXPECT_EQ(TileCounter(board, simd, {.join = join}).count(tile, never_stop), expected)
          << simd.name;
    }
  }
}

/// The ways to fill these rows and columns with queens on even squares.
int even_placements(Mask rows, Mask columns, std::uint64_t rising = 0, std::uint64_t falling = 0) {
  if (rows == 0) return 1;
  const int row = first_line(rows);
  int ways = 0;
  for (int column = row % 2; column < 32; column += 2) {
    const std::uint64_t up = std::uint64_t{1} << (row + column);
    const std::uint64_t down = std::uint64_t{1} << (row - column + 31);
    if (!has_line(columns, column) || (rising & up) != 0 || (falling & down) != 0) continue;
    ways += even_placements(without_first(rows), columns ^ line_bit(column), rising | up,
                            falling | down);
  }
  return ways;
}

TEST(LargeBoards, CountMorePairsInATrackThanAByteHolds) {
  // One lattice is at the top and the other at the bottom, so that most pairs are compatible.
  const Mask rows = interleave(0x002F, 0xF800);
  const Mask even = 0x9441;
  // With fewer sets, each would be spread over several tracks.
  ColumnSets columns{{{{{even}}, {}}}};
  std::vector<int> expected;
  for (Mask odd = 0; odd <= all_lines(16); ++odd) {
    if (std::popcount(odd) != 5 || (odd & ~0xF5C8U) != 0) continue;
    columns.halves[1].push_back({odd});
    expected.push_back(even_placements(rows, interleave(even, odd)));
  }
  ASSERT_GT(std::ranges::max(expected), 512);
  const Pulse pulse = [] {};
  for (const Simd simd : available_simd()) {
    for (const JoinKind join : {JoinKind::kDense, JoinKind::kSparse}) {
      Workspace workspace(simd, {.join = join});
      ListStore store(0);
      const ColourPlan plan(Board(32), columns, 0, workspace.overrides, store, pulse);
      Colour colour(plan, workspace);
      colour.fill(std::array{RowSet{rows, 0}}, pulse);
      for (std::size_t i = 0; i < expected.size(); ++i) {
        ASSERT_EQ(colour.cells()[colour.view().cell_of(even, columns.halves[1][i].columns)],
                  expected[i])
            << simd.name;
      }
    }
  }
}

}  // namespace
}  // namespace nqueens::core::split
