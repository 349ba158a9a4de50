// Every way to count a tile, against the plain split.
#include <gtest/gtest.h>

#include <random>

#include "core/published.hpp"
#include "tests/core/split/support.hpp"

namespace nqueens::core::split {
namespace {

/// A board's tiles, and what the plain split makes of each.
class Oracle {
 public:
  explicit Oracle(const Board& board) : board_(board), tiles_(all_tiles(board)) {
    for (const Tile& tile : tiles_) counts_.push_back(count_plainly(board, tile, never_stop));
  }

  Work expect_agreement(Simd simd, const Overrides& overrides) const {
    TileCounter counter(board_, simd, overrides);
    for (std::size_t unit = 0; unit < tiles_.size(); ++unit) {
      EXPECT_EQ(to_string(counter.count(tiles_[unit], never_stop)), to_string(counts_[unit]))
          << "n = " << board_.size() << ", " << simd.name << ", unit " << unit;
    }
    return counter.work();
  }

 private:
  Board board_;
  std::vector<Tile> tiles_;
  std::vector<Count> counts_;
};

constexpr std::array kJoins{JoinKind::kDense, JoinKind::kSparse};

TEST(PlainSplit, GivesThePublishedTotals) {
  for (int n = 0; n <= 14; ++n) {
    const SplitEngine engine{Board(n)};
    EXPECT_EQ(total(engine, *engine.checker()), published_count(n)) << n;
  }
}

TEST(SplitJoins, AgreeWithThePlainSplitAtEveryHeadDepth) {
  for (int n = 0; n <= 13; ++n) {
    const Oracle oracle{Board(n)};
    for (const Simd simd : available_simd()) {
      for (int head = 0; head <= 5; ++head) {
        SCOPED_TRACE(head);
        oracle.expect_agreement(
            simd,
            {.join = JoinKind::kDense, .target_parity = (n / 2 + head) % 2, .head_queens = head});
      }
    }
  }
}

TEST(SplitJoins, AgreeWithThePlainSplitWhicheverLatticeIsSearched) {
  for (int n = 0; n <= 14; ++n) {
    const Oracle oracle{Board(n)};
    for (const Simd simd : available_simd()) {
      for (const int parity : {0, 1})
        oracle.expect_agreement(simd, {.join = JoinKind::kSparse, .target_parity = parity});
    }
  }
}

TEST(SplitJoins, AgreeWithThePlainSplitWhenListsFillManyVectors) {
  const Oracle oracle{Board(16)};
  for (const Simd simd : available_simd()) {
    const Work dense = oracle.expect_agreement(simd, {.join = JoinKind::kDense});
    const Work sparse = oracle.expect_agreement(simd, {.join = JoinKind::kSparse});
    EXPECT_EQ(dense.pairs, 0U);
    EXPECT_GT(sparse.pairs, 0U);
  }
}

TEST(SplitJoins, AgreeWithThePlainSplitWhenEachTableChoosesItsJoin) {
  for (const int n : {14, 15}) {
    const Oracle oracle{Board(n)};
    const auto work = [&](JoinKind join) {
      return oracle.expect_agreement(best_simd(),
                                     {.join = join, .target_parity = 1, .head_queens = 2});
    };
    const Work either = work(JoinKind::kEither);
    EXPECT_LT(either.vectors, work(JoinKind::kDense).vectors) << n;
    EXPECT_LT(either.pairs, work(JoinKind::kSparse).pairs) << n;
  }
}

TEST(SplitJoins, ARecountGivesEachTableTheJoinThatItDidNotHave) {
  for (const int n : {14, 15}) {
    const Oracle oracle{Board(n)};
    const auto tables = [&](bool takes_other_join) {
      const Overrides either{.join = JoinKind::kEither,
                             .target_parity = 1,
                             .tables_per_join = 1,
                             .takes_other_join = takes_other_join};
      return oracle.expect_agreement(best_simd(), either).tables;
    };
    const auto usual = tables(false), other = tables(true);
    EXPECT_EQ(usual.dense + usual.sparse, other.dense + other.sparse) << n;
    // A lattice of under two queens cannot be searched, so those few tables are dense in both.
    const auto searchable =
        oracle.expect_agreement(best_simd(), {.join = JoinKind::kSparse, .tables_per_join = 1})
            .tables.sparse;
    EXPECT_EQ(usual.sparse + other.sparse, searchable) << n;
    EXPECT_GT(std::min(usual.sparse, other.sparse), 0U) << n;
    oracle.expect_agreement(best_simd(), {.takes_other_join = true});
  }
}

TEST(SplitJoins, ShareTheSearchBetweenTwoTables) {
  for (const int n : {14, 15}) {
    const Oracle oracle{Board(n)};
    const auto work = [&](std::size_t tables) {
      return oracle.expect_agreement(best_simd(),
                                     {.join = JoinKind::kSparse, .tables_per_join = tables});
    };
    EXPECT_LT(work(2).nodes, work(1).nodes) << n;
  }
}

TEST(SplitJoins, AgreeWithThePlainSplitUnderRandomChoicesOnRandomBoards) {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const int n = 6 + below(7);
    const Oracle oracle(seed % 4 == 0 ? Board(n) : random_board(n, seed));
    for (const Simd simd : available_simd()) {
      for (const JoinKind join : {JoinKind::kDense, JoinKind::kSparse, JoinKind::kEither}) {
        oracle.expect_agreement(simd, {.join = join,
                                       .target_parity = below(2),
                                       .head_queens = below(4),
                                       .tables_per_join = 1 + below(2),
                                       .pinned_queens = below(3),
                                       .sets_per_join = 1 + below(12),
                                       .cache_bytes = below(20000)});
      }
    }
  }
}

TEST(SplitJoins, CarryOutOfCellsThatAreTooNarrow) {
  for (const int n : {13, 14}) {
    const Oracle oracle{Board(n)};
    for (const Simd simd : available_simd()) {
      for (const JoinKind join : kJoins) {
        for (const int bits : {1, 3})
          oracle.expect_agreement(simd, {.join = join, .cell_bits = bits});
      }
    }
  }
}

TEST(SplitJoins, WidenBytesThatAreTooNarrow) {
  const Oracle oracle{Board(16)};
  for (const Simd simd : available_simd()) {
    for (const JoinKind join : kJoins) {
      oracle.expect_agreement(simd, {.join = join, .byte_bits = 2});
      oracle.expect_agreement(simd, {.join = join, .cell_bits = 3, .byte_bits = 3});
    }
  }
}

TEST(SplitJoins, StayRightAfterATileIsAbandonedAtAnyPoint) {
  const Board board(14);
  const std::vector<Tile> tiles = all_tiles(board);
  const Tile& tile = tiles[20];
  const Count expected = count_plainly(board, tile, never_stop);
  ASSERT_NE(expected, 0U);
  for (const JoinKind join : kJoins) {
    const Overrides overrides{.join = join, .head_queens = 1};
    int all_polls = 0;
    TileCounter(board, best_simd(), overrides).count(tile, [&](double) { ++all_polls; });
    ASSERT_GT(all_polls, 50);
    for (int polls = 1; polls <= all_polls; polls += 1 + all_polls / 64) {
      TileCounter counter(board, best_simd(), overrides);
      int left = polls;
      const auto give_up = [&](double) {
        if (--left == 0) throw std::runtime_error("abandoned");
      };
      EXPECT_THROW(counter.count(tile, give_up), std::runtime_error);
      EXPECT_EQ(counter.count(tile, never_stop), expected) << polls;
    }
  }
}

}  // namespace
}  // namespace nqueens::core::split
