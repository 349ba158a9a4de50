#include "core/split/dense/allowed_targets.hpp"

namespace nqueens::core::split {

Clashes::Clashes(const Lattice& queries, const Lattice& targets, TargetFormat format) {
  const auto padding = static_cast<std::uint8_t>(format.padding_bit());
  for (auto& row : squares_) row.fill({padding, padding});
  if (targets.rows.empty()) return;

  const auto bit = [&](int diagonal, int first_bit) {
    const bool reaches_targets = 0 <= diagonal && diagonal < format.diagonals();
    return reaches_targets ? static_cast<std::uint8_t>(first_bit + diagonal) : padding;
  };
  for (int queen = 0; queen < queries.queens(); ++queen) {
    const auto [rising, falling] = format.first_diagonals_of(queries.board_row(queen), targets);
    for (int column = 0; column < queries.width; ++column) {
      squares_[queen][column] = {bit(rising + column, 0),
                                 bit(falling + column, format.diagonals())};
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
