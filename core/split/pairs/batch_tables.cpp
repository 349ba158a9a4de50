#include "core/split/pairs/batch_tables.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "core/split/pairs/prefetch.hpp"
#include "core/split/pairs/row_products.hpp"

namespace nqueens::core::split {
namespace {

/// Zeros, in huge pages where the system has them. Products jump all over gigabytes of tables, and
/// Ctrl-C waits while they are freed.
Cell* map_cells(std::size_t bytes) {
  void* const cells =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (cells == MAP_FAILED) throw std::bad_alloc();
  madvise(cells, bytes, MADV_HUGEPAGE);
  return static_cast<Cell*>(cells);
}

/// One of an anchor's cells, and its query set as it lies beside the anchor.
struct AnchorCell {
  Mask query_set;
  std::uint32_t cell;
};

/// By their query sets.
std::vector<AnchorCell> cells_of(const Anchor& anchor) {
  std::vector<AnchorCell> cells;
  for (const ImageRow& row : anchor.rows) {
    auto cell = static_cast<std::uint32_t>(row.first_cell);
    for (const Mask set : row.query_sets->sets()) cells.push_back({set << row.shift, cell++});
  }
  std::ranges::stable_sort(cells, {}, &AnchorCell::query_set);
  return cells;
}

SetIndex query_sets_of(std::span<const AnchorCell> cells, const Anchor& anchor) {
  std::vector<Mask> sets;
  for (const AnchorCell& cell : cells) {
    if (sets.empty() || sets.back() != cell.query_set) sets.push_back(cell.query_set);
  }
  return {sets, last_line(anchor.query_columns) + 1};
}

/// A bit for each two places that some chain gives a weight. Many stages use only half of them.
Mask places_in_use(const Stage& stage) {
  Mask used = 0;
  for (const auto& weights : stage.weights) {
    for (int places = 0; places < std::ssize(weights); ++places)
      used |= weights[places] != 0 ? line_bit(places) : 0;
  }
  return used;
}

}  // namespace

void BatchTables::Unmap::operator()(Cell* cells) const { munmap(cells, bytes); }

BatchTables::BatchTables(const ColourView& view, std::size_t chains, Simd simd, int cell_bits)
    : simd_(simd),
      cell_bits_(cell_bits),
      row_length_(kPlaces * chains),
      anchors_(view),
      cells_(nullptr, Unmap{view.cell_count() * row_length_ * sizeof(Cell)}),
      is_carried_(view.cell_count()) {
  cells_.reset(map_cells(cells_.get_deleter().bytes));
}

void BatchTables::start_filling(const Filling& filling) {
  std::erase_if(carries_, [&](const Carry& carry) {
    return std::ranges::binary_search(filling.tables, carry.table, {}, &Filling::Table::number);
  });
}

void BatchTables::fill(const Filling& filling, const Anchor& anchor, PairWorkspace& workspace,
                       const Pulse& pulse) {
  const std::vector<AnchorCell> cells = cells_of(anchor);
  const SetIndex query_sets = query_sets_of(cells, anchor);
  const std::size_t sheet_length = query_sets.size() * kSheetLanes;
  std::vector<Cell>& counts = workspace.counts;
  counts.assign(filling.cover.sheets.size() * sheet_length, 0);
  std::vector<const Cell*> carried;
  pair_join(simd_, {.filling = filling,
                    .target_set = anchor.set,
                    .greatest_moment = anchor.greatest_moment,
                    .query_sets = query_sets,
                    .counts = counts.data(),
                    .counters = {cell_bits_, 8, carried},
                    .scratch = workspace.scratch,
                    .work = workspace.work,
                    .pulse = pulse});

  struct Move {
    std::uint32_t from;  ///< The count of the first query set.
    std::uint32_t table;
  };
  std::vector<Move> moves;
  moves.reserve(filling.tables.size());
  for (const Filling::Table& table : filling.tables) {
    const std::size_t lane = filling.cover.lanes[table.set];
    const std::size_t from = lane / kSheetLanes * sheet_length + lane % kSheetLanes;
    moves.push_back({static_cast<std::uint32_t>(from), table.number});
  }
  // Some cells at a time, which read each move once, and mostly the same lines of the counts.
  constexpr std::size_t kTogether = 4;
  for (std::size_t first = 0; first < cells.size(); first += kTogether) {
    const auto cell = [&](std::size_t i) { return cells[std::min(first + i, cells.size() - 1)]; };
    std::array<const Cell*, kTogether> from{};
    std::array<Cell*, kTogether> to{};
    for (std::size_t i = 0; i < kTogether; ++i) {
      prefetch(row(cell(kTogether + i).cell), row_length_);
      from[i] = &counts[query_sets.number_of(cell(i).query_set) * kSheetLanes];
      to[i] = row(cell(i).cell);
    }
    // Each sheet's counts are a stream of their own: too many for the CPU to follow.
    const std::size_t coming = query_sets.number_of(cell(3 * kTogether).query_set) * kSheetLanes;
    for (std::size_t i = coming; i < counts.size(); i += sheet_length)
      __builtin_prefetch(&counts[i]);
    for (const Move move : moves) {
      for (std::size_t i = 0; i < kTogether; ++i) to[i][move.table] = from[i][move.from];
    }
  }

  Cell seen = 0;
  for (const Cell count : counts) seen |= count;
  const std::lock_guard lock(mutex_);
  greatest_ |= seen;
  if (carried.empty()) return;
  std::vector<std::uint64_t> lost(counts.size());
  for (const Cell* count : carried) lost[count - counts.data()] += std::uint64_t{1} << cell_bits_;
  for (const AnchorCell& cell : cells) {
    const std::uint64_t* const from = &lost[query_sets.number_of(cell.query_set) * kSheetLanes];
    for (const Move move : moves) {
      if (from[move.from] != 0) carries_.push_back({cell.cell, move.table, from[move.from]});
    }
  }
}

void BatchTables::finish_filling() {
  std::ranges::sort(carries_, {}, &Carry::cell);
  for (const Carry& carry : carries_) is_carried_[carry.cell] = true;
}

std::vector<std::uint64_t> BatchTables::whole_counts(std::size_t cell) const {
  std::vector<std::uint64_t> counts(row(cell), row(cell) + row_length_);
  auto carry = std::ranges::lower_bound(carries_, cell, {}, &Carry::cell);
  for (; carry != carries_.end() && carry->cell == cell; ++carry)
    counts[carry->table] += carry->amount;
  return counts;
}

std::vector<Count> BatchTables::multiply(const BatchTables& first, const BatchTables& second,
                                         std::span<const Products::Pair> pairs,
                                         const Stage& stage) {
  const std::size_t chains = stage.weights.size();
  std::vector<Count> sums(kPlaces * kPlaces * chains);
  std::vector<Rows> narrow;
  for (const Products::Pair pair : pairs) {
    if (!first.has_carries(pair.first) && !second.has_carries(pair.second)) {
      narrow.push_back({first.row(pair.first), second.row(pair.second)});
      continue;
    }
    const std::vector<std::uint64_t> a = first.whole_counts(pair.first);
    const std::vector<std::uint64_t> b = second.whole_counts(pair.second);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const std::size_t places = i / chains;
      sums[i] += Count{a[places / kPlaces * chains + i % chains]} *
                 b[places % kPlaces * chains + i % chains];
    }
  }
  const std::vector<std::uint64_t> narrow_sums =
      multiply_rows(first.simd_, narrow, chains, places_in_use(stage),
                    std::uint32_t{first.greatest_} * second.greatest_);

  std::vector<Count> counts(chains);
  for (std::size_t i = 0; i < sums.size(); ++i)
    counts[i % chains] += (sums[i] + narrow_sums[i]) * stage.weights[i % chains][i / chains];
  return counts;
}

}  // namespace nqueens::core::split
