// Whole counts cannot reach the large boards, so their production path is tested in pieces.
#include <gtest/gtest.h>

#include <map>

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

using WaysByColumns = std::map<Mask, int>;

/// Counts the ways to fill these rows with queens on open even squares, within the allowed columns.
void place_on_even_squares(const Board& board, Mask rows, Mask allowed, WaysByColumns& ways,
                           Mask taken = 0, std::uint64_t rising = 0, std::uint64_t falling = 0) {
  if (rows == 0) return void(++ways[taken]);
  const int row = first_line(rows);
  const Mask free = board.open_columns(row) & allowed & ~taken;
  for (int column = row % 2; column < 32; column += 2) {
    const std::uint64_t up = std::uint64_t{1} << (row + column);
    const std::uint64_t down = std::uint64_t{1} << (row - column + 31);
    if (!has_line(free, column) || (rising & up) != 0 || (falling & down) != 0) continue;
    place_on_even_squares(board, without_first(rows), allowed, ways, taken | line_bit(column),
                          rising | up, falling | down);
  }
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
    WaysByColumns ways;
    place_on_even_squares(Board(32), rows, interleave(even, odd), ways);
    expected.push_back(ways[interleave(even, odd)]);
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

/// Two row sets of one colour, and what backtracking makes of each within some columns.
class TwoTables {
 public:
  TwoTables(const Board& board, std::array<Mask, 2> rows, ColumnSets columns, Mask all_columns)
      : board_(board), row_sets_{{{rows[0], 0}, {rows[1], 0}}}, columns_(std::move(columns)) {
    for (const int i : {0, 1}) {
      place_on_even_squares(board, rows[i], all_columns, expected_[i]);
      EXPECT_FALSE(expected_[i].empty());
    }
  }

  /// Checks every cell of both, and returns whether one search filled them.
  bool expect_agreement(Simd simd, Overrides overrides) const {
    const Pulse pulse = [] {};
    overrides.join = JoinKind::kSparse;
    Workspace workspace(simd, overrides);
    ListStore store(0);
    const ColourPlan plan(board_, columns_, 0, overrides, store, pulse);
    Colour colour(plan, workspace);
    for (const int i : {0, 1}) {
      workspace.work = {};
      colour.fill(std::span(row_sets_).subspan(i), pulse);
      EXPECT_TRUE(ways_in(colour) == expected_[i]) << simd.name << ", table " << i;
    }
    return workspace.work.pairs == 0;
  }

 private:
  WaysByColumns ways_in(const Colour& colour) const {
    WaysByColumns found;
    for (const HalfSet even : columns_.halves[0]) {
      for (const HalfSet odd : columns_.halves[1]) {
        const int ways = colour.cells()[colour.view().cell_of(even.columns, odd.columns)];
        if (ways != 0) found[interleave(even.columns, odd.columns)] = ways;
      }
    }
    return found;
  }

  Board board_;
  std::array<RowSet, 2> row_sets_;
  ColumnSets columns_;
  std::array<WaysByColumns, 2> expected_;
};

/// Every column set with this many even and odd columns.
ColumnSets every_column_set(int n, std::array<int, 2> queens) {
  ColumnSets columns;
  for (const int parity : {0, 1}) {
    for (Mask half = 0; half <= all_lines(half_width(n, parity)); ++half) {
      if (std::popcount(half) == queens[parity]) columns.halves[parity].push_back({half});
    }
  }
  return columns;
}

/// From n = 21 on, some images would need more columns than a node has, and get anchors of their
/// own.
class Images : public testing::TestWithParam<int> {};

TEST_P(Images, AreFilledByTheirAnchorsSearch) {
  const int n = GetParam();
  // Siblings where the even lattice has the queries: the top row moves to the bottom.
  const TwoTables tables(Board(n), {interleave(0x0025, 0x0012), interleave(0x00A4, 0x0012)},
                         every_column_set(n, {3, 2}), all_lines(n));
  for (const Simd simd : available_simd()) {
    for (const int parity : {0, 1}) {
      SCOPED_TRACE(parity);
      // The narrow bytes wrap round, and each wrap must find its cell too.
      EXPECT_EQ(tables.expect_agreement(simd, {.target_parity = parity, .byte_bits = 2}),
                parity == 1);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Split, Images, testing::Values(16, 21, 22, 26, 30, 31, 32));

TEST(LargeBoards, SearchFromOneTargetSetOfEachShape) {
  const ColourView view(Board(22), every_column_set(22, {7, 7}), 0, 1,
                        TableLayout::Rows::kTargetSets, [] {});
  // 210 sets of 7 in 11 columns have the last one. Ten of those are their own mirror images.
  EXPECT_EQ(Anchors(view).all().size(), (210 + 10) / 2);
}

/// The sparse join has a kernel for each number of rows, with one table and with two.
class SearchedRows : public testing::TestWithParam<int> {};

TEST_P(SearchedRows, GiveWhatBacktrackingDoes) {
  const int height = GetParam();
  // Blocking over half of the even rows keeps the backtracking short.
  Board board(32);
  std::mt19937 random(height);
  for (int row = 0; row < 32; row += 2) {
    for (int column = 0; column < 32; column += 2) {
      if (random() % 100 < 55) board.block(row, column);
    }
  }
  const Mask odd_columns = 0x0402;
  ColumnSets columns = every_column_set(32, {height, 2});
  columns.halves[1] = {{odd_columns}};
  // Siblings: the top row moves to the bottom.
  const TwoTables tables(
      board, {interleave(all_lines(height), 0x4010), interleave(all_lines(height) << 1, 0x4010)},
      columns, interleave(all_lines(16), odd_columns));
  for (const Simd simd : available_simd()) {
    for (const std::size_t most : {1, 2}) {
      SCOPED_TRACE(most);
      EXPECT_EQ(tables.expect_agreement(simd, {.tables_per_join = most}), most == 2);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Split, SearchedRows, testing::Range(2, kMostSearchedRows + 1));

}  // namespace
}  // namespace nqueens::core::split
