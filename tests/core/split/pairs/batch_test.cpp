// The pair join's counts, against the other joins and the plain split.
#include "core/split/pairs/batch.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/core/split/support.hpp"

namespace nqueens::core::split {
namespace {

std::vector<std::vector<Count>> count_by_pairs(int n, std::span<const ColumnSets> parts,
                                               std::span<const Chain> chains,
                                               const BatchCounter::Options& options) {
  Work work;
  return BatchCounter(n, parts, options, [] {}).count(chains, never_stop, work);
}

/// Checks every unit that the pair join can count, in batches of up to this many chains.
void expect_every_unit(int n, std::size_t most_chains, const BatchCounter::Options& options) {
  const SplitEngine engine{Board(n)};
  SplitEngine::Tiles tiles(engine);
  const auto others = engine.worker({});
  std::size_t checked = 0;
  for (std::size_t family = 0; family < engine.families().size(); ++family) {
    if (!can_join_by_pairs(n, engine.families()[family].odd_queens)) continue;
    const UnitId first = engine.first_unit_of(family);
    std::vector<Chain> all;
    for (UnitId place = 0; place < engine.families()[family].units; ++place)
      all.push_back(tiles.at(first + place).steps);
    const BatchCounter counter(n, std::array{*tiles.at(first).columns}, options, [] {});
    for (std::size_t done = 0; done < all.size(); done += most_chains) {
      const auto chains = std::span(all).subspan(done, std::min(most_chains, all.size() - done));
      Work work;
      const std::vector<Count> counts = counter.count(chains, never_stop, work).front();
      for (std::size_t i = 0; i < chains.size(); ++i, ++checked) {
        ASSERT_EQ(counts[i], others->count(first + done + i, never_stop))
            << options.simd.name << ", n = " << n << ", unit " << first + done + i;
      }
    }
  }
  EXPECT_GT(checked, 0U);
}

constexpr std::size_t kWholeFamily = 1000;

class BatchSizes : public testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(PairJoin, BatchSizes, testing::Values(1, 17, kWholeFamily));

TEST_P(BatchSizes, GiveEveryUnitOfSmallBoardsWithEveryInstructionSet) {
  for (const Simd simd : available_simd()) {
    for (int n = 8; n <= 15; ++n) expect_every_unit(n, GetParam(), {.simd = simd});
  }
}

TEST(PairJoin, CarriesOutOfNarrowedCells) {
  for (const Simd simd : available_simd()) {
    for (const int n : {13, 16}) expect_every_unit(n, 17, {.simd = simd, .cell_bits = 1});
  }
}

TEST(PairJoin, CarriesOutOfACellAtItsRealWidth) {
  const Chain chain{{{interleave(0xE427, 0xE427), 0}}};
  const ColumnSets columns{{{{{0xAAAA}}, {{0xAAAA}}}}};
  const Count expected =
      count_plainly(Board(32), {chain, std::make_shared<ColumnSets>(columns)}, never_stop);
  ASSERT_NE(expected, 0U);
  for (const Simd simd : available_simd()) {
    EXPECT_EQ(count_by_pairs(32, {&columns, 1}, {&chain, 1}, {.simd = simd})[0][0], expected)
        << simd.name;
  }
}

/// The first steps of neighbouring chains in the last class with this many odd queens. Its two
/// parts have some of the class's halves, among which are slid images of each other.
struct Piece {
  Piece(int size, int odd_queens, std::size_t chain_count, std::size_t steps, std::size_t evens)
      : n(size) {
    const auto units = open_board_units(n);
    const Family family = *std::ranges::find_if(
        units->families().rbegin(), units->families().rend(),
        [&](const Family& one) { return one.odd_queens == odd_queens && one.steps >= 12; });
    const std::vector<Group> groups = units->groups(family);
    const UnitList::StepsAt steps_at = units->steps(family);
    for (const std::uint16_t place : std::span(groups[groups.size() / 2]).first(chain_count)) {
      chains.push_back(steps_at(place));
      chains.back().resize(std::min(steps, chains.back().size()));
    }
    const auto [all_even, all_odd] = units->columns(family).halves;
    for (const std::ptrdiff_t end : {0, 30}) {
      const auto last_odd = all_odd.end() - end;
      parts.push_back({{{{all_even.end() - static_cast<std::ptrdiff_t>(evens), all_even.end()},
                         {last_odd - 2, last_odd}}}});
    }
  }

  void expect_agreement(std::span<const Simd> instruction_sets, const auto& count_tile) const {
    std::vector<std::vector<Count>> expected;
    Count sum = 0;
    for (const ColumnSets& part : parts) {
      const auto columns = std::make_shared<ColumnSets>(part);
      expected.emplace_back();
      for (const Chain& chain : chains)
        sum += expected.back().emplace_back(count_tile({chain, columns}));
    }
    ASSERT_NE(sum, 0U);
    for (const Simd simd : instruction_sets)
      EXPECT_EQ(count_by_pairs(n, parts, chains, {.simd = simd}), expected) << simd.name;
  }

  int n;
  std::vector<Chain> chains;
  std::vector<ColumnSets> parts;
};

class LargeBoardPiece : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(PairJoin, LargeBoardPiece, testing::Range(24, 33));

TEST_P(LargeBoardPiece, AgreesWithThePlainSplit) {
  const int n = GetParam();
  Piece(n, (n + 2) / 4, n < 30 ? 5 : 2, 3, 2)
      .expect_agreement(available_simd(), [&](const Tile& tile) {
        return count_plainly(Board(n), tile, never_stop);
      });
}

// These have wide anchors and long buckets, and the larger has levels that are made in pieces.
TEST(PairJoin, AgreesWithTheOtherJoinsOnManyQuerySets) {
  for (const int n : {25, 30}) {
    TileCounter others(Board(n), best_simd(), {.join = JoinKind::kSparse});
    Piece(n, (n + 2) / 4, 3, 1, 200)
        .expect_agreement(std::array{best_simd()},
                          [&](const Tile& tile) { return others.count(tile, never_stop); });
  }
}

TEST(Products, AreJoinedUpSoThatMostShareACellWithTheOneBefore) {
  const Board board(20);
  const SplitEngine engine(board);
  const auto family = std::ranges::find(engine.families(), 5, &Family::odd_queens);
  const UnitId unit = engine.first_unit_of(family - engine.families().begin());
  const ColumnSets columns = *SplitEngine::Tiles(engine).at(unit).columns;
  const BatchCounter counter(board.size(), std::array{columns}, {}, [] {});
  Products plain;
  plain.assign(board, columns, counter.view(0), counter.view(1), [] {});

  const auto sorted = [](const std::vector<Products::Pair>& pairs) {
    std::multiset<std::pair<std::uint32_t, std::uint32_t>> cells;
    for (const Products::Pair pair : pairs) cells.emplace(pair.first, pair.second);
    return cells;
  };
  std::size_t all = 0;
  std::size_t sharing = 0;
  for (std::size_t weight = 0; weight < plain.by_weight().size(); ++weight) {
    const std::vector<Products::Pair>& pairs = counter.products().front().by_weight()[weight];
    EXPECT_EQ(sorted(pairs), sorted(plain.by_weight()[weight]));
    all += pairs.size();
    for (std::size_t i = 1; i < pairs.size(); ++i)
      sharing += pairs[i].first == pairs[i - 1].first || pairs[i].second == pairs[i - 1].second;
  }
  EXPECT_GT(2 * sharing, all);
}

TEST(Cover, GivesEachRowSetALaneUnderItsOwnRows) {
  std::vector<Mask> sets;
  for (Mask half = 0; half < 1 << 10; ++half) {
    if (std::popcount(half) == 6) sets.push_back(half);
  }
  const Mask targets = spread_out(0x35B) << 1;
  const Cover cover = find_cover(24, targets, sets, 200);
  std::vector<Mask> base_of_sheet(cover.sheets.size());
  const std::function<void(const Cover::Branch&, Mask)> visit = [&](auto& branch, Mask rows) {
    std::fill_n(&base_of_sheet[branch.first_sheet], branch.sheets, rows);
    for (const Cover::Branch& next : branch.branches) visit(next, rows | line_bit(next.row));
  };
  visit(cover.trie, 0);
  for (std::size_t set = 0; set < sets.size(); ++set) {
    const std::size_t sheet = cover.lanes[set] / kSheetLanes;
    const std::uint8_t* const two = &cover.sheets[sheet].rows[cover.lanes[set] % kSheetLanes * 2];
    EXPECT_EQ(base_of_sheet[sheet] | line_bit(two[0]) | line_bit(two[1]), sets[set]);
  }
  EXPECT_GT(sets.size(), 6.5 * cover.sheets.size());
  EXPECT_LT(cover.cost, find_cover(24, targets, sets, 0).cost);
}

TEST(Groups, HoldEachChainOnceInTheOrderOfItsEvenRows) {
  const SplitEngine engine{Board(26)};
  SplitEngine::Tiles tiles(engine);
  for (std::size_t family = 0; family < engine.families().size(); family += 7) {
    const UnitId chains = engine.families()[family].units;
    const std::vector<Group> groups = engine.groups_of(family);
    ASSERT_EQ(groups.size(), divide_up(chains, 128));
    std::vector<Mask> even_rows;
    for (const Group& group : groups) {
      EXPECT_LE(group.size() - chains / groups.size(), 1U);
      for (const std::uint16_t place : group) {
        const Tile tile = tiles.at(engine.first_unit_of(family) + place);
        even_rows.push_back(half_of(tile.steps.front().row_set.rows, 0));
      }
    }
    EXPECT_EQ(even_rows.size(), chains);
    EXPECT_EQ(std::ranges::adjacent_find(even_rows, std::greater_equal()), even_rows.end());
  }
}

}  // namespace
}  // namespace nqueens::core::split
