#include "core/split/sparse_queries.hpp"

#include <algorithm>

namespace nqueens::core::split {

SparseQueries list_sparse_queries(const Lattice& lattice, const SetIndex& sets,
                                  std::span<const int> moments, int head_queens,
                                  const Pulse& pulse) {
  const int tail_queens = lattice.queens() - head_queens;
  assert(tail_queens >= 0 && tail_queens <= kMostSparseLookups);
  SparseQueries list{head_queens, std::max(tail_queens, kLeastSparseLookups), lattice.width, 0, {},
                     {}};
  const std::span rows(lattice.rows);
  std::vector<Placement> tails;
  for_each_placement(rows.first(head_queens), sets, {}, pulse, [&](const Placement& queens) {
    pulse();
    tails.clear();
    for_each_placement(rows.subspan(head_queens), sets, queens, pulse,
                       [&](const Placement& tail) { tails.push_back(tail); });
    if (tails.empty()) return;
    SparseQueries::Head head{
        queens, {}, list.entries.size(), static_cast<std::uint32_t>(tails.size()), 0};
    std::array<Mask, kMostSparseLookups> used_columns{1, 1, 1, 1, 1};
    std::fill_n(used_columns.begin(), tail_queens, 0);
    list.entries.resize(head.first_entry + tails.size() * (list.lookups + 1));
    std::uint16_t* entry = &list.entries[head.first_entry];
    for (const Placement& tail : tails) {
      for (int queen = 0; queen < list.lookups; ++queen) {
        const int column = queen < tail_queens ? tail.column_of(tail_queens - 1 - queen) : 0;
        *entry++ = static_cast<std::uint16_t>(square_entry(queen, column) * kEntryScale);
        used_columns[queen] |= line_bit(column);
      }
      const int set = sets.number_of(tail.columns);
      *entry++ = static_cast<std::uint16_t>(set);
      head.greatest_moment = std::max(head.greatest_moment, moments[set]);
    }
    list.greatest_moment = std::max(list.greatest_moment, head.greatest_moment);
    const SieveLayout layout(lattice.width);
    std::uint16_t* sieve = head.sieve.data();
    *sieve++ = square_entry(0, queens.column_of(0)) * kEntryScale;
    *sieve++ = square_entry(1, queens.column_of(head_queens > 1 ? 1 : 0)) * kEntryScale;
    for (int row = 0; row < SieveLayout::kRows; ++row) {
      for (int part = 0; part < SieveLayout::kParts; ++part)
        *sieve++ = layout.subset_entry(row, part, used_columns[row]) * kEntryScale;
    }
    list.heads.push_back(head);
  });
  list.entries.shrink_to_fit();
  return list;
}

}  // namespace nqueens::core::split
