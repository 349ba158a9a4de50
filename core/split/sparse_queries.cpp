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
    SparseQueries::Head head{queens, list.entries.size(), static_cast<std::uint32_t>(tails.size()),
                             0};
    list.entries.resize(head.first_entry + tails.size() * (list.lookups + 1));
    std::uint16_t* entry = &list.entries[head.first_entry];
    for (const Placement& tail : tails) {
      for (int queen = 0; queen < list.lookups; ++queen) {
        const int column = queen < tail_queens ? tail.column_of(tail_queens - 1 - queen) : 0;
        *entry++ = static_cast<std::uint16_t>((queen * kMaxHalfWidth + column) * kEntryScale);
      }
      const int set = sets.number_of(tail.columns);
      *entry++ = static_cast<std::uint16_t>(set);
      head.greatest_moment = std::max(head.greatest_moment, moments[set]);
    }
    list.greatest_moment = std::max(list.greatest_moment, head.greatest_moment);
    list.heads.push_back(head);
  });
  list.entries.shrink_to_fit();
  return list;
}

}  // namespace nqueens::core::split
