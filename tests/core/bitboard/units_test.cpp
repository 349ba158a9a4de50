#include "core/bitboard/units.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <utility>

#include "core/bitboard/engine.hpp"
#include "tests/core/known_boards.hpp"

namespace nqueens::core::bitboard {
namespace {

using Fingerprint = std::pair<UnitId, std::uint64_t>;

/// The number of units, and a hash of every unit's queens and weight, in order.
Fingerprint fingerprint(const Board& board) {
  const Tree tree(board);
  const Units units(tree, true, std::nullopt);
  std::uint64_t hash = 0;
  const auto add = [&](int value) { hash = hash * 1000003 + value; };
  for (UnitId id = 0; id < units.size(); ++id) {
    const Unit unit = units.at(id);
    for (int depth = 0; depth < unit.node.depth; ++depth)
      add(tree.row(depth) * 32 + unit.path[depth]);
    add(unit.weight);
  }
  return {units.size(), hash};
}

// Checkpoints depend on these lists. The figures come from the Python in docs/units.md.

TEST(BitboardUnits, ArePinnedOnEmptyBoards) {
  EXPECT_EQ(make_bitboard_engine(Board(8))->unit_list(), "bitboard-1");
  EXPECT_EQ(fingerprint(Board(0)), Fingerprint(1, 1));
  EXPECT_EQ(fingerprint(Board(1)), Fingerprint(1, 1));
  EXPECT_EQ(fingerprint(Board(8)), Fingerprint(21, 0x43f79a1b8d0610cb));
  EXPECT_EQ(fingerprint(Board(9)), Fingerprint(28, 0xc547cf7cc303c6dc));
  EXPECT_EQ(fingerprint(Board(15)), Fingerprint(882, 0x1d0f5f748de9e7e0));
  EXPECT_EQ(fingerprint(Board(16)), Fingerprint(1118, 0x1cf3a55ed6ebaf65));
  EXPECT_EQ(fingerprint(Board(20)), Fingerprint(30880, 0x7023800ccbb8f3c2));
  EXPECT_EQ(make_bitboard_engine(Board(23))->unit_count(), 815650);
  EXPECT_EQ(make_bitboard_engine(Board(24))->unit_count(), 75516);
  EXPECT_EQ(make_bitboard_engine(Board(32))->unit_count(), 292420);
}

TEST(BitboardUnits, ArePinnedOnConstrainedBoards) {
  Board queen(18);
  queen.fix_queen(11, 4);
  EXPECT_EQ(fingerprint(queen), Fingerprint(1918, 0x959c0744a55fa38a));

  Board centre_queen(17);
  centre_queen.fix_queen(5, 8);
  EXPECT_EQ(fingerprint(centre_queen), Fingerprint(767, 0xd8ba98aa3a2a47da));

  Board row_set(21);
  row_set.keep_row_set(0xb3314);
  EXPECT_EQ(fingerprint(row_set), Fingerprint(304, 0x70fe831aaca0d580));

  Board forced_column(16);
  for (int row = 0; row < 16; ++row) {
    if (row != 9) forced_column.block(row, 3);
  }
  EXPECT_EQ(fingerprint(forced_column), Fingerprint(137, 0x2ee45ef419bdf9a9));

  EXPECT_EQ(fingerprint(blocked_instances().at(1).board), Fingerprint(62, 0x14709164d07a104c));
}

TEST(BitboardUnits, WeightsAddUpToEveryPlacementOfTwoRows) {
  for (int n = 3; n <= kMaxSize; ++n) {
    const Tree tree{Board(n)};
    const Units units(tree, true, 2);
    int placements = 0;
    for (UnitId id = 0; id < units.size(); ++id) placements += units.at(id).weight;
    EXPECT_EQ(placements, (n - 1) * (n - 2)) << "n = " << n;
  }
}

TEST(BitboardUnits, OtherOptionsGiveAnotherName) {
  EXPECT_EQ(make_bitboard_engine(Board(8), {.mirror = false, .split_depth = 3})->unit_list(),
            "bitboard-1-unmirrored-depth-3");
}

TEST(BitboardUnits, RefuseWhatIsOutOfRange) {
  EXPECT_THROW(make_bitboard_engine(Board(8), {.split_depth = -1}), std::invalid_argument);
  EXPECT_THROW(make_bitboard_engine(Board(32), {.split_depth = 6}), std::invalid_argument);
  const Tree tree{Board(8)};
  EXPECT_THROW(Units(tree, true, std::nullopt).at(21), std::out_of_range);
}

}  // namespace
}  // namespace nqueens::core::bitboard
