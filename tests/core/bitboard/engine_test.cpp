#include "core/bitboard/engine.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "core/bitboard/tree.hpp"
#include "core/engines/engines.hpp"
#include "core/published.hpp"
#include "core/search/reference.hpp"
#include "tests/core/known_boards.hpp"
#include "tests/core/support.hpp"

namespace nqueens::core::bitboard {
namespace {

void search(Simd simd, const Tree& tree, const Node& root, Visited& visited) {
  if (simd.is_scalar()) return search_scalar(tree, root, never_stop, visited);
  search_in_lanes(simd, tree, root, never_stop, visited);
}

Count forward_checked(const Board& board) {
  const Poll poll;
  Pacer pacer(poll);
  return count_by_forward_checking(board, pacer);
}

std::uint64_t nodes(const Engine& engine, const WorkerOptions& options) {
  const auto worker = engine.worker(options);
  total(engine, *worker);
  return worker->work().nodes;
}

TEST(Bitboard, VisitsThePublishedNodesAtEachDepth) {
  // OEIS A319284.
  const std::vector<std::vector<std::uint64_t>> profiles{
      {1},
      {1, 1},
      {1, 2, 0},
      {1, 3, 2, 0},
      {1, 4, 6, 4, 2},
      {1, 5, 12, 14, 12, 10},
      {1, 6, 20, 36, 46, 40, 4},
      {1, 7, 30, 76, 140, 164, 94, 40},
      {1, 8, 42, 140, 344, 568, 550, 312, 92},
      {1, 9, 56, 234, 732, 1614, 2292, 2038, 1066, 352},
      {1, 10, 72, 364, 1400, 3916, 7552, 9632, 7828, 4040, 724},
      {1, 11, 90, 536, 2468, 8492, 21362, 37248, 44148, 34774, 15116, 2680},
      {1, 12, 110, 756, 4080, 16852, 52856, 120104, 195270, 222720, 160964, 68264, 14200},
  };
  for (const auto& profile : profiles) {
    const Board board(static_cast<int>(profile.size()) - 1);
    for (int depth = 0; depth <= board.size(); ++depth) {
      SCOPED_TRACE(testing::Message() << "n = " << board.size() << ", depth " << depth);
      const auto engine = make_bitboard_engine(board, {.mirror = false, .split_depth = depth});
      EXPECT_EQ(engine->unit_count(), profile[depth]);
      if (depth > 3) continue;
      for (const Simd& simd : available_simd()) {
        EXPECT_EQ(nodes(*engine, {simd, true}), std::reduce(profile.begin() + depth, profile.end()))
            << simd.name;
      }
    }
    if (board.size() > 10) continue;
    EXPECT_EQ(nodes(*make_engine(EngineKind::kReference, board), {.count_nodes = true}),
              std::reduce(profile.begin(), profile.end()));
  }
}

TEST(Bitboard, MirrorHalvesTheNodes) {
  for (const int n : {9, 10}) {
    EXPECT_EQ(2 * nodes(*make_bitboard_engine(Board(n)), {.count_nodes = true}),
              nodes(*make_bitboard_engine(Board(n), {.mirror = false}), {.count_nodes = true}));
  }
}

TEST(Bitboard, CountsNodesOnlyOnRequest) {
  EXPECT_EQ(nodes(*make_bitboard_engine(Board(8)), {}), 0);
}

TEST(Bitboard, IsRightAtEverySplitDepthEvenPastTheLastRow) {
  for (int n = 0; n <= 9; ++n) {
    const Board constrained = random_board(n, n);
    for (int depth = 0; depth <= n + 2; ++depth) {
      for (const bool mirror : {false, true}) {
        for (const Simd& simd : available_simd()) {
          SCOPED_TRACE(testing::Message() << "n = " << n << ", depth " << depth << ", mirror "
                                          << mirror << ", " << simd.name);
          EXPECT_EQ(total(*make_bitboard_engine(Board(n), {mirror, depth}), simd),
                    published_count(n));
          EXPECT_EQ(total(*make_bitboard_engine(constrained, {mirror, depth}), simd),
                    forward_checked(constrained));
        }
      }
    }
  }
}

TEST(Bitboard, SubtotalsPass32Bits) {
  constexpr std::uint64_t kAlmost = (std::uint64_t{1} << 32) - 1;
  for (const Simd& simd : available_simd()) {
    Visited visited{kAlmost, kAlmost};
    search(simd, Tree(Board(8)), {}, visited);
    EXPECT_EQ(visited.solutions, kAlmost + 92) << simd.name;
    EXPECT_EQ(visited.nodes, kAlmost + 2056) << simd.name;
  }
}

TEST(Bitboard, ShiftsDiagonalsRightOnTheWidestBoard) {
  // Each way up and round, so that queens come to stand in columns 0 and 31 too.
  const Tree tree{Board(32)};
  for (const int flip_rows : {0, 31}) {
    for (const int flip_columns : {0, 31}) {
      Board board(32);
      Node node;
      for (int row = 0; row < 14; ++row) {
        const int column = kFirstSolutionOf32[row ^ flip_rows] ^ flip_columns;
        board.fix_queen(row, column);
        node = tree.child(node, column);
      }
      const Count expected = forward_checked(board);
      EXPECT_GT(expected, 0);
      for (const Simd& simd : available_simd()) {
        Visited visited;
        search(simd, tree, node, visited);
        EXPECT_EQ(visited.solutions, expected) << simd.name;
      }
    }
  }
}

TEST(Bitboard, Completes20FixedQueensInAnyRowsOfTheWidestBoard) {
  for (const Mask rows : kTwentyRows) {
    const Board board = with_queens_in(rows);
    const Count expected = total(*make_engine(EngineKind::kReference, board));
    EXPECT_GT(expected, 0);
    for (const Simd& simd : available_simd()) {
      EXPECT_EQ(total(*make_bitboard_engine(board), simd), expected)
          << std::hex << rows << ", " << simd.name;
    }
  }
}

TEST(Bitboard, HasNoUnitsOnHopelessBoards) {
  for (const Board& board : hopeless_boards()) {
    EXPECT_EQ(make_bitboard_engine(board)->unit_count(), 0);
  }
}

TEST(Bitboard, CountsTheBlockedInstances) {
  const auto instances = blocked_instances();
  ASSERT_EQ(instances.size(), 40);
  for (const auto& [name, board, solutions] : instances) {
    EXPECT_EQ(total(*make_bitboard_engine(board)), solutions) << name;
  }
  for (const Simd& simd : available_simd()) {
    EXPECT_EQ(total(*make_bitboard_engine(instances[2].board), simd), 3) << simd.name;
  }
}

TEST(Bitboard, CountsRowSets) {
  // From a plain scalar colour split.
  const struct {
    int n;
    Mask rows;
    int solutions;
  } row_sets[]{{12, 0x69, 0},     {12, 0xd92, 35},     {12, 0xdb6, 2},      {13, 0x1360, 18},
               {13, 0x171a, 110}, {13, 0x1bb5, 4},     {16, 0x5b2, 540},    {16, 0xe14b, 3817},
               {16, 0x39bd, 236}, {17, 0x1b304, 1214}, {17, 0x3ce5, 10306}, {17, 0x1f276, 842}};
  for (const auto& [n, rows, solutions] : row_sets) {
    Board board(n);
    board.keep_row_set(rows);
    EXPECT_EQ(total(*make_bitboard_engine(board)), solutions) << "n = " << n;
  }
}

}  // namespace
}  // namespace nqueens::core::bitboard
