// A join needs its targets grouped by column set, and backtracking would find them in another
// order. So a list is built a row at a time. A column set's placements are those of each set with
// one column less that leave that column's square free, so they come out grouped, by filtering
// alone. The price is a shorter list for every subset of the wanted sets.
#include "core/split/lists/targets.hpp"

namespace nqueens::core::split {
namespace {

constexpr std::size_t kSetsBetweenPulses = 64;

}  // namespace

TargetList TargetLister::list_targets(const Lattice& lattice, std::span<const Mask> sets,
                                      TargetFormat format, const Pulse& pulse) {
  find_subsets(lattice, sets);
  lists_[0].clear();
  lists_[0].targets.push_back(0);
  lists_[0].end_set();
  for (int placed = 0; placed < lattice.queens(); ++placed) {
    const Lattice::Row row = lattice.rows[placed];
    const TargetList& shorter = lists_[placed % 2];
    TargetList& longer = lists_[1 - placed % 2];
    longer.clear();
    for (const Mask set : sets_[placed + 1]) {
      if (longer.sets() % kSetsBetweenPulses == 0) pulse();
      for (Mask rest = set & row.open; rest != 0; rest = without_first(rest)) {
        const Target square = format.diagonals_of(row, first_line(rest));
        filters_.by_bits(shorter.of_set(numbers_[set ^ line_bit(first_line(rest))]), square, square,
                         longer.targets);
      }
      longer.end_set();
    }
  }
  const TargetList& list = lists_[lattice.queens() % 2];
  return {WordList(list.targets.words()), list.starts};
}

/// Finds the smaller column sets that the wanted ones are built from, and numbers those of each
/// size.
void TargetLister::find_subsets(const Lattice& lattice, std::span<const Mask> sets) {
  numbers_.assign(line_bit(lattice.width), SetIndex::kAbsent);
  sets_[lattice.queens()].assign(sets.begin(), sets.end());
  for (int size = lattice.queens() - 1; size >= 0; --size) {
    sets_[size].clear();
    for (const Mask set : sets_[size + 1]) {
      for (Mask rest = set & lattice.rows[size].open; rest != 0; rest = without_first(rest)) {
        const Mask subset = set ^ line_bit(first_line(rest));
        if (numbers_[subset] != SetIndex::kAbsent) continue;
        numbers_[subset] = static_cast<std::int16_t>(sets_[size].size());
        sets_[size].push_back(subset);
      }
    }
  }
}

}  // namespace nqueens::core::split
