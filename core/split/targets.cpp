#include "core/split/targets.hpp"

namespace nqueens::core::split {

TargetList list_targets(const Lattice& lattice, const SetIndex& sets, TargetFormat format,
                        const Pulse& pulse) {
  std::vector<Target> unsorted;
  std::vector<std::uint16_t> numbers;
  std::vector<std::uint32_t> next(sets.size());
  for_each_placement(lattice.rows, sets, {}, pulse, [&](const Placement& placement) {
    const int number = sets.number_of(placement.columns);
    unsorted.push_back(format.pack(placement, number));
    numbers.push_back(static_cast<std::uint16_t>(number));
    ++next[number];
  });

  TargetList list;
  list.starts.push_back(0);
  for (std::uint32_t& size_then_start : next) {
    list.starts.push_back(list.starts.back() + round_up(size_then_start, kTargetsPerByte));
    size_then_start = list.starts.end()[-2];
  }
  list.targets.assign(list.starts.back(), kPadding);
  for (std::size_t i = 0; i < unsorted.size(); ++i) list.targets[next[numbers[i]]++] = unsorted[i];
  return list;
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

}  // namespace nqueens::core::split
