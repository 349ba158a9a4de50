#include "core/split/dense_queries.hpp"

#include <algorithm>

namespace nqueens::core::split {
namespace {

/// Sorts one head's tails into runs.
void add_runs(const DenseQueries& list, const std::vector<Placement>& tails, const SetIndex& sets,
              DenseQueries::Head& head) {
  std::vector<DenseQueries::Run> by_set(sets.size());
  for (const Placement& tail : tails) {
    DenseQueries::Run& run = by_set[sets.number_of(tail.columns)];
    run.columns = static_cast<std::uint16_t>(tail.columns);
    ++run.tails;
  }
  for (DenseQueries::Run run : by_set) {
    run.tails = static_cast<std::uint16_t>(round_up(run.tails, 2));
    if (run.tails != 0) head.runs.push_back(run);
  }
  std::stable_sort(head.runs.begin(), head.runs.end(),
                   [](DenseQueries::Run a, DenseQueries::Run b) { return a.tails < b.tails; });

  const int lookups = list.lookups();
  std::uint32_t entries = 0;
  for (DenseQueries::Run& run : head.runs) {
    run.first_entry = by_set[sets.number_of(run.columns)].first_entry = entries;
    entries += run.tails * lookups;
  }
  head.entries.resize(entries);
  for (const Placement& tail : tails) {
    const auto column = [&](int queen) {
      return queen < list.tail_queens ? tail.column_of(list.tail_queens - 1 - queen) : 0;
    };
    std::uint32_t& next = by_set[sets.number_of(tail.columns)].first_entry;
    for (int lookup = 0; lookup < lookups; ++lookup) {
      const int entry = table_entry(lookup, column(2 * lookup), column(2 * lookup + 1), list.width);
      head.entries[next++] = static_cast<std::uint16_t>(entry * kEntryScale);
    }
  }
}

}  // namespace

std::size_t DenseQueries::bytes() const {
  std::size_t total = 0;
  for (const Head& head : heads) {
    total += sizeof(Head) + head.runs.capacity() * sizeof(Run) +
             head.entries.capacity() * sizeof(head.entries[0]);
  }
  return total;
}

DenseQueries list_dense_queries(const Lattice& lattice, const SetIndex& sets, int head_queens,
                                const Pulse& pulse) {
  DenseQueries list{head_queens, lattice.queens() - head_queens, lattice.width, {}};
  assert(list.tail_queens >= 0 && list.tail_queens <= 2 * kMostDenseLookups);
  const std::span rows(lattice.rows);
  std::vector<Placement> tails;
  for_each_placement(rows.first(head_queens), sets, {}, pulse, [&](const Placement& head) {
    pulse();
    tails.clear();
    for_each_placement(rows.subspan(head_queens), sets, head, pulse,
                       [&](const Placement& tail) { tails.push_back(tail); });
    if (tails.empty()) return;
    list.heads.push_back({head, {}, {}});
    add_runs(list, tails, sets, list.heads.back());
  });
  return list;
}

}  // namespace nqueens::core::split
