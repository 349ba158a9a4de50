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
        filters_.by_bits(shorter.of_set(numbers_[set ^ line_bit(first_line(rest))]), square,
                         square, longer.targets);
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

Clashes::Clashes(const Lattice& queries, const Lattice& targets, TargetFormat format)
    : format_(format) {
  const auto padding = static_cast<std::uint8_t>(format.padding_bit());
  for (auto& row : squares_) row.fill({padding, padding});
  if (targets.rows.empty()) return;

  const auto bit = [&](int diagonal, int first_bit) {
    const bool reaches_targets = 0 <= diagonal && diagonal < format.diagonals();
    return reaches_targets ? static_cast<std::uint8_t>(first_bit + diagonal) : padding;
  };
  for (int queen = 0; queen < queries.queens(); ++queen) {
    for (int column = 0; column < queries.width; ++column) {
      // From the targets' square (0, 0). Both are odd, since the lattices interleave.
      const int down = queries.board_row(queen) - targets.top;
      const int across = queries.column_parity + 2 * column - targets.column_parity;
      squares_[queen][column] = {bit((across + down) / 2, 0),
                                 bit((across - down) / 2 + format.lines() - 1, format.diagonals())};
    }
  }
}

void AllowedTargets::start(std::span<const Target> targets, std::span<const std::uint32_t> starts,
                           const Clashes& clashes) {
  all_ = {targets, starts};
  clashes_ = &clashes;
  previous_.reset();
}

AllowedTargets::View AllowedTargets::under(const Placement& placement, int queens) {
  for (int depth = placement.queens_shared_with(previous_, queens); depth < queens; ++depth) {
    const Target attacked = clashes_->at(depth, placement.column_of(queens - 1 - depth)).bits();
    const auto [targets, starts] = at(depth);
    TargetList& kept = lists_[depth];
    kept.clear();
    for (std::size_t set = 0; set + 1 < starts.size(); ++set) {
      filters_.by_bits(targets.subspan(starts[set], starts[set + 1] - starts[set]), attacked, 0,
                       kept.targets);
      kept.end_set();
    }
  }
  previous_ = placement;
  return at(queens);
}

AllowedTargets::View AllowedTargets::at(int depth) const {
  return depth == 0 ? all_ : View{lists_[depth - 1].targets.words(), lists_[depth - 1].starts};
}

}  // namespace nqueens::core::split
