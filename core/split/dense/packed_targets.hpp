// Targets in the form that the dense join reads.
//
// One byte position of a plane is a track. In each layer it holds eight targets of one column set.
// A bundle is a few layers in which every track keeps its set, so their counts can be summed before
// they go to the cells.
//
// A head leaves some sets many targets and others few, so one track for each set would be mostly
// padding. Instead the sets are cut into strips, and strips of about the same length share a
// bundle. The price is that each strip of a set is added to the cells on its own.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/simd.hpp"
#include "core/split/dense/allowed_targets.hpp"

namespace nqueens::core::split {

struct PackedTargets {
  std::vector<int> depths;          ///< Each bundle's number of layers.
  std::vector<std::uint16_t> sets;  ///< By bundle and track.
  std::vector<CacheLine> planes;    ///< By bundle, layer and diagonal.

  std::size_t bytes() const { return planes.capacity() * sizeof(CacheLine) + sets.capacity() * 2; }
};

/// What each head leaves of one target list, by Placement::sequence. It holds for every query list
/// whose head has the same rows.
struct PackedByHead {
  std::vector<PackedTargets> heads;

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const PackedTargets& packed : heads) total += packed.bytes();
    return total;
  }
};

/// Part of one set's targets, to go in one track.
struct Strip {
  const Target* targets;
  std::uint16_t set;
  int layers;  ///< How many times kTargetsPerByte targets it has.
};

struct Bundles {
  std::vector<int> depths;
  std::vector<Strip> strips;  ///< By bundle and track. An idle track has no layers.
};

/// Cuts the sets into strips and deals them into bundles, wasting few bytes on few bundles.
Bundles make_bundles(AllowedTargets::View list, int tracks, int max_depth);

}  // namespace nqueens::core::split
