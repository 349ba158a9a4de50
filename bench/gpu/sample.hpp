// Samples of the open board's units that have one number of odd queens, k, as a device is dealt
// them. They are drawn by cost, so a sample's time over its share of that cost estimates all of k.
#pragma once

#include <algorithm>
#include <vector>

#include "core/split/engine.hpp"
#include "core/split/tables/moment.hpp"
#include "parallel/gpu/devices.hpp"
#include "parallel/gpu/plan/settings.hpp"

namespace nqueens::bench {

/// Whether the moment bound leaves k any work.
inline bool has_work(int n, int k) {
  if (k < 0 || k > n / 2 || (n % 2 == 0 && 4 * k < n)) return false;
  const auto queens = parallel::gpu::queens_of_colours(n, k);
  return core::split::has_any_room(n, queens[0]) && core::split::has_any_room(n, queens[1]);
}

/// The colour with more queens.
inline int leader_of(int n, int k) { return 2 * (2 * k + n % 2) >= n ? 0 : 1; }

struct Batch {
  std::vector<core::split::Tile> tiles;  ///< Neighbours in one family.
  double tile_share;                     ///< Of the cost of k, for each.
  double drawn;                          ///< The point that was drawn, in tiles from the first.
};

class Sampler {
 public:
  Sampler(const core::split::SplitEngine& engine, int k) : engine_(engine), lookup_(engine) {
    core::UnitId first = 0;
    for (const core::split::Family& family : engine.families()) {
      if (family.odd_queens == k && family.units != 0) {
        families_.push_back({first, family.units, cost_});
        cost_ += static_cast<double>(family.units) * engine.cost(first);
      }
      first += family.units;
    }
  }

  std::size_t families() const { return families_.size(); }

  /// The batch that lies this far through the cost, from 0 to below 1.
  Batch at(double share) {
    const Span family = *--std::ranges::upper_bound(families_, share * cost_, {}, &Span::before);
    const double unit_cost = engine_.cost(family.first);
    const double place = (share * cost_ - family.before) / unit_cost;
    constexpr core::UnitId kMost = parallel::gpu::kUnitsInBatch;
    const core::UnitId first = std::min<core::UnitId>(place, family.units - 1) / kMost * kMost;
    Batch batch{{}, unit_cost / cost_, place - static_cast<double>(first)};
    for (core::UnitId unit = first; unit < std::min(first + kMost, family.units); ++unit) {
      batch.tiles.push_back(lookup_.at(family.first + unit));
    }
    return batch;
  }

 private:
  struct Span {
    core::UnitId first;
    core::UnitId units;
    double before;  // the cost of the earlier families
  };

  const core::split::SplitEngine& engine_;
  core::split::SplitEngine::Tiles lookup_;
  std::vector<Span> families_;
  double cost_ = 0;
};

}  // namespace nqueens::bench
