// A deep bundle spreads its fixed cost over more layers, but pads the strips that are shorter than
// it. Bundles are made again for every head, so there is no time to search for the best deal. Each
// bundle is chosen greedily instead: it takes the longest strips that wait, at the depth that
// covers the most targets for its cost.
#include "core/split/dense/packed_targets.hpp"

#include <algorithm>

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

namespace {

constexpr int kDepthLimit = 8;

/// How many strips wait, by their number of layers.
using Census = std::array<int, kDepthLimit + 1>;

/// How many layers of strips a bundle of this depth would hold, if it took the longest strips.
int layers_covered(Census census, int tracks, int depth) {
  int covered = 0;
  for (int layers = kDepthLimit; layers > 0 && tracks > 0; --layers) {
    const int taken = std::min(census[layers], tracks);
    tracks -= taken;
    covered += taken * std::min(layers, depth);
    if (layers > depth) census[layers - depth] += taken;
  }
  return covered;
}

/// The depth at which the next bundle covers the most targets for its time, or 0 if no strip waits.
int best_depth(const Census& census, int tracks, int max_depth) {
  // Relative times: a layer costs 4, a pass over up to two layers 2 more, and moving the sums to
  // the cells 6.
  const auto cost = [](int depth) { return 4 * depth + 2 * ((depth + 1) / 2) + 6; };
  int best = 1;
  int best_covered = 0;
  for (int depth = 1; depth <= max_depth; ++depth) {
    const int covered = layers_covered(census, tracks, depth);
    if (covered * cost(best) <= best_covered * cost(depth)) continue;
    best = depth;
    best_covered = covered;
  }
  return best_covered == 0 ? 0 : best;
}

}  // namespace

Bundles make_bundles(AllowedTargets::View list, int tracks, int max_depth) {
  assert(max_depth <= kDepthLimit);
  std::array<std::vector<Strip>, kDepthLimit + 1> waiting;
  // Takes the first layers off a strip.
  const auto cut = [](Strip& strip, int most) {
    const Strip first{strip.targets, strip.set, std::min(strip.layers, most)};
    strip.targets += first.layers * kTargetsPerByte;
    strip.layers -= first.layers;
    return first;
  };
  for (std::size_t set = 0; set + 1 < list.starts.size(); ++set) {
    Strip rest{list.targets.data() + list.starts[set], static_cast<std::uint16_t>(set),
               static_cast<int>((list.starts[set + 1] - list.starts[set]) / kTargetsPerByte)};
    while (rest.layers != 0) {
      const Strip strip = cut(rest, max_depth);
      waiting[strip.layers].push_back(strip);
    }
  }

  Bundles bundles;
  while (true) {
    Census census{};
    for (int layers = 1; layers <= max_depth; ++layers)
      census[layers] = static_cast<int>(waiting[layers].size());
    const int depth = best_depth(census, tracks, max_depth);
    if (depth == 0) return bundles;
    bundles.depths.push_back(depth);
    const std::size_t end = bundles.strips.size() + tracks;
    for (int layers = max_depth; layers > 0; --layers) {
      while (!waiting[layers].empty() && bundles.strips.size() < end) {
        Strip rest = waiting[layers].back();
        waiting[layers].pop_back();
        bundles.strips.push_back(cut(rest, depth));
        if (rest.layers != 0) waiting[rest.layers].push_back(rest);
      }
    }
    bundles.strips.resize(end, {nullptr, 0, 0});
  }
}

}  // namespace nqueens::core::split
