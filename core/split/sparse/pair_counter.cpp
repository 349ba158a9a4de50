#include "core/split/sparse/pair_counter.hpp"

#include <algorithm>

namespace nqueens::core::split {
namespace {

/// More would save little of the time that the search takes to run dry, and need more cache.
constexpr std::size_t kMostSetsAtOnce = 16;

}  // namespace

PairCounter::PairCounter(const SparseJoin& join, std::size_t table)
    : join_(join),
      cells_(join.tables[table].cells),
      bytes_(join.scratch.pair_counts[table]),
      width_(join.tables[table].queries->width),
      sets_at_once_(std::min(kMostSetsAtOnce, std::size_t{1} << (16 - width_))),
      start_(static_cast<std::uint8_t>(256 - (1 << join.counters.byte_bits))) {}

void PairCounter::start(std::size_t first_set) {
  first_set_ = first_set;
  bytes_.assign(sets_at_once_ << width_, start_);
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
  const int query_set = join_.query_sets.number_of(~key & all_lines(width_));
  if (query_set == SetIndex::kAbsent) return;
  Cell& cell = cells_[(first_set_ + (key >> width_)) * join_.row_length + query_set];
  cell += 256 - start_;
  join_.counters.carry_from(cell);
}

void PairCounter::finish(std::size_t end_set) {
  const std::span<const Mask> query_sets = join_.query_sets.sets();
  const std::uint8_t start = start_;
  for (std::size_t target_set = first_set_; target_set < end_set; ++target_set) {
    const std::span row(cells_ + target_set * join_.row_length, query_sets.size());
    // Each of a query's columns is a bit less in its key.
    const std::uint8_t* const last = &bytes_[first_key(target_set)];
    Cell seen = 0;
    for (std::size_t i = 0; i < row.size(); ++i) seen |= row[i] += *(last - query_sets[i]) - start;
    if (seen >> join_.counters.cell_bits == 0) continue;
    for (Cell& cell : row) join_.counters.carry_from(cell);
  }
}

}  // namespace nqueens::core::split
