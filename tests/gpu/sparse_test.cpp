// What only the sparse join does, and its limits.
#include "core/published.hpp"
#include "tests/gpu/kernel_fixture.hpp"

namespace nqueens::parallel::gpu {
namespace {

using core::Mask;

/// The placements of these rows, in their order, on the even squares of these columns.
std::uint32_t count_plainly(std::span<const int> rows, std::uint64_t columns,
                            std::uint64_t rising = 0, std::uint64_t falling = 0) {
  if (rows.empty()) return 1;
  const int row = rows.front();
  std::uint32_t count = 0;
  for (std::uint64_t free =
           columns & 0x55555555U << row % 2 & ~(rising >> row | falling >> (31 - row));
       free != 0; free &= free - 1) {
    const std::uint64_t queen = free & -free;
    count += count_plainly(rows.subspan(1), columns ^ queen, rising | queen << row,
                           falling | queen << (31 - row));
  }
  return count;
}

class Sparse : public KernelTest {
 protected:
  /// With local memory for only this many slots, beside the stacks of the first colour.
  static Settings with_slots(std::size_t slots, int n, int odd_queens) {
    Settings settings = with(Join::kSparse);
    settings.search_group_size = 64;
    const SparseShape roomy(n, queens_of_colours(n, odd_queens)[0], settings);
    settings.local_bytes = roomy.local_bytes() - (roomy.rules.slots - slots) * sizeof(cl_uint);
    return settings;
  }

  /// Fills one cell of each of two siblings of n = 32, whose lattices may have any numbers of
  /// queens. Returns the lesser count.
  std::uint32_t expect_right_cells(const Halves& even_rows, Mask odd_rows, Mask even_columns,
                                   Mask odd_columns) {
    const Tile tile = tile_of(even_rows, odd_rows, {{{even_columns}, {odd_columns}}});
    const core::split::ColourView view(Board(32), *tile.columns, 0, 1,
                                       core::split::TableLayout::Rows::kTargetSets, no_pulse);
    const std::vector tables{tile.steps[0].row_set, tile.steps[1].row_set};
    const SparseShape shape(32, queens_of(32, *tile.columns, 0), {.local_bytes = 32 << 10});
    Queue queue(*card);
    TargetLists lists(queue);
    SparseFiller filler(queue, lists, work);
    Buffer<cl_uint> cells(queue);
    while (work.searches == 0) {
      try {
        const cl::Buffer& zeros = cells.assign(std::vector<cl_uint>(2 * view.cell_count()));
        filler.fill({0, view, tables, zeros, 0}, AnchorRecords(view), shape, never_stop);
      } catch (const StartAgain&) {
        ++work.restarts;
      }
    }
    EXPECT_EQ(work.searches, 1U);

    std::array<std::uint32_t, 2> counts{};
    for (const int table : {0, 1}) {
      std::vector<int> rows;
      for (int row = 1; row < 64; row += row == 31 ? 1 : 2) {  // The odd ones first.
        if (core::has_line(tables[table].rows, row % 32)) rows.push_back(row % 32);
      }
      const std::size_t cell = table * view.cell_count() + view.cell_of(even_columns, odd_columns);
      counts[table] = cells.read(cell + 1).back();
      EXPECT_EQ(counts[table],
                count_plainly(rows, core::split::interleave(even_columns, odd_columns)));
    }
    return std::ranges::min(counts);
  }
};

class ThoroughSparse : public Sparse {};
class ThoroughSimulationOfSparse : public Sparse {};

TEST_F(Sparse, TakesTheCrowdedColoursOfAShortCountAndSkipsThePartnersOfEmptyTables) {
  EXPECT_EQ(expect_cpu_counts(Board(15), card->default_settings()), core::published_count(15));
  EXPECT_GT(work.dense_tables, 0U);
  EXPECT_GT(work.sparse_tables, work.searches);  // Some were siblings.
  EXPECT_GT(work.skipped_tables, 0U);
}

TEST_F(Sparse, SearchesOnceForEachRangeOfSlotsThatFits) {
  expect_right_piece(20, 6, 6, 20, with_slots(100, 20, 6));
}

TEST_F(Sparse, StartsAgainWithSmallerTicketsWhenASlotOverflows) {
  Settings settings = with(Join::kSparse);
  settings.slot_bits = 5;
  expect_right_piece(22, 6, 4, 6, settings);
  EXPECT_GT(work.restarts, 0U);
}

TEST_F(Sparse, FailsIfOneTargetAloneOverflowsASlot) {
  Settings settings = with(Join::kSparse);
  settings.slot_bits = 2;
  const std::vector tiles{piece_of_a_unit(24, 6, 4, 6)};
  EXPECT_THROW(CardCounter(*card, Board(24)).count(tiles, settings, never_stop), DeviceFailure);
}

TEST_F(ThoroughSparse, CountsCrowdedPiecesOfTheLargestBoards) {
  Settings settings = card->default_settings();
  settings.local_bytes = 32 << 10;
  // On an odd board either colour may be the crowded one.
  for (const auto& [n, odd_queens] :
       {std::pair{25, 4}, {27, 8}, {29, 5}, {30, 9}, {31, 6}, {32, 9}}) {
    expect_right_piece(n, odd_queens, 3, 2, settings);
    EXPECT_GT(work.sparse_tables, 0U);
  }
}

TEST_F(ThoroughSparse, CountsPiecesOfLargeBoardsWithClosedSquares) {
  for (const int n : {24, 32}) {
    Board board(n);
    for (int row = 0; row < n; ++row) board.block(row, (row * row + 3) % n);
    Tile tile = piece_of_a_unit(n, n / 4 + 1, 4, 2);
    // With closed squares, the first colour is always the even one.
    std::erase_if(tile.steps, [](const Tile::Step& step) { return step.row_set.parity == 1; });
    EXPECT_NE(expect_cpu_counts(board, {tile}, card->default_settings()), 0U);
    EXPECT_GT(work.sparse_tables, 0U);
  }
}

// A real colour with so many rows on both lattices has next to no pairs, so this has fewer targets.
TEST_F(ThoroughSparse, FillsTablesWhoseQueriesHaveThirteenRows) {
  EXPECT_NE(expect_right_cells({0xF6BF, 0xFABF}, 0xC183, 0xFD6F, 0xC243), 0U);
}

TEST_F(ThoroughSparse, StartsAgainWhenASlotPassesItsSixteenBits) {
  EXPECT_GT(expect_right_cells({0xF6B7, 0xFAB7}, 0x4202, 0xED6F, 0x4022), 1U << 16);
  EXPECT_GT(work.restarts, 0U);
}

TEST_F(ThoroughSimulationOfSparse, CountsWithEachLapAndWithFewNarrowSlots) {
  Settings settings = with(Join::kSparse);
  settings.group_size = 64;
  EXPECT_EQ(expect_cpu_counts(Board(9), settings), 352U);
  for (const int placings : {1, 2, 3}) {
    settings = with_slots(placings == 2 ? 600 : 1000, 22, 6);
    settings.placings = placings;
    settings.slot_bits = placings == 1 ? 5 : 16;
    settings.counts_work = placings == 3;
    expect_right_piece(22, 6, 3, 3, settings);
    EXPECT_EQ(work.restarts != 0, placings == 1);
  }
}

}  // namespace
}  // namespace nqueens::parallel::gpu
