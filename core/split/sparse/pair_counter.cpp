#include "core/split/sparse/pair_counter.hpp"

#include <algorithm>

namespace nqueens::core::split {
namespace {

/// More would save little of the time that the search takes to run dry, and need more cache.
constexpr std::size_t kMostAtOnce = 8;

int width_of(const Anchor& anchor) { return last_line(anchor.query_columns) + 1; }

}  // namespace

PairCounter::PairCounter(const SparseJoin& join, std::size_t table)
    : join_(join),
      cells_(join.tables[table].cells),
      bytes_(join.scratch.pair_counts[table]),
      lattice_width_(join.tables[table].queries->width),
      start_(static_cast<std::uint8_t>(256 - (1 << join.counters.byte_bits))) {}

std::span<const Anchor> PairCounter::first_few(std::span<const Anchor> anchors) {
  std::size_t count = std::min(anchors.size(), kMostAtOnce);
  while (count << width_of(anchors[count - 1]) > 1 << 16) --count;
  return anchors.first(count);
}

void PairCounter::start(std::span<const Anchor> anchors) {
  assert(std::ranges::is_sorted(anchors, {}, width_of));
  anchors_ = anchors;
  width_ = width_of(anchors.back());
  bytes_.assign(anchors.size() << width_, start_);
}

void PairCounter::add(std::span<const std::uint32_t> keys) {
  std::uint8_t* const bytes = bytes_.data();
#pragma GCC unroll 4
  for (const std::uint32_t key : keys) {
    if (++bytes[key] == 0) [[unlikely]]
      add_wrapped_byte(key);
  }
}

void PairCounter::add_wrapped_byte(std::uint32_t key) {
  bytes_[key] = start_;
  const Anchor& anchor = anchors_[key >> width_];
  const Mask columns = anchor.query_columns & ~key;
  for (const ImageRow& row : anchor.rows) {
    // A query that is not wholly on this image's board loses a column, and so matches no set.
    const int query_set =
        row.query_sets->number_of(columns >> row.shift & all_lines(lattice_width_));
    if (query_set == SetIndex::kAbsent) continue;
    Cell& cell = cells_[row.first_cell + query_set];
    cell += 256 - start_;
    join_.counters.carry_from(cell);
  }
}

void PairCounter::finish() {
  for (std::size_t i = 0; i < anchors_.size(); ++i) {
    if (!join_.has_room(anchors_[i])) continue;
    for (const ImageRow& row : anchors_[i].rows) add_to_cells(first_key(i), row);
  }
}

void PairCounter::add_to_cells(std::uint32_t first_key, const ImageRow& row) {
  const std::span<const Mask> query_sets = row.query_sets->sets();
  const std::span cells(cells_ + row.first_cell, query_sets.size());
  // Each of a query's columns is a bit less in its key.
  const std::uint8_t* const last = &bytes_[first_key];
  const std::size_t scale = line_bit(row.shift);
  const std::uint8_t start = start_;
  Cell seen = 0;
  for (std::size_t i = 0; i < cells.size(); ++i)
    seen |= cells[i] += *(last - query_sets[i] * scale) - start;
  if (seen >> join_.counters.cell_bits == 0) return;
  for (Cell& cell : cells) join_.counters.carry_from(cell);
}

}  // namespace nqueens::core::split
