// Targets in the form that the dense join reads. Those that a query's head attacks are struck out,
// and the rest are dealt into bundles here, and sliced in layers-inl.hpp.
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
#include <optional>
#include <span>
#include <vector>

#include "core/simd.hpp"
#include "core/split/lists/targets.hpp"

namespace nqueens::core::split {

/// The two bits of a Target that a query's queen clashes with.
struct Clash {
  std::uint8_t rising;
  std::uint8_t falling;

  Target bits() const { return Target{1} << rising | Target{1} << falling; }
};

/// The Clash of every square of the queries' lattice.
class Clashes {
 public:
  Clashes(const Lattice& queries, const Lattice& targets, TargetFormat format);

  /// A queen past the last row clashes with padding alone, so a kernel may treat every tail as
  /// having five queens.
  Clash at(int queen, int column) const { return squares_[queen][column]; }

 private:
  std::array<std::array<Clash, kMaxHalfWidth>, kMaxHalfWidth + 4> squares_;
};

/// The targets that the first queens of a query do not attack. Queries come in depth-first order,
/// so the list after each queen is kept, and the next query filters only from where it differs.
class AllowedTargets {
 public:
  explicit AllowedTargets(Filters filters) : filters_(filters) {}

  /// Begins with a new list, whose sets lie between the `starts`. All three arguments must outlast
  /// the calls to `under`.
  void start(std::span<const Target> targets, std::span<const std::uint32_t> starts,
             const Clashes& clashes);

  struct View {
    std::span<const Target> targets;
    std::span<const std::uint32_t> starts;
  };

  /// The targets that the placement's queens allow. Their number, `queens`, must be the same in
  /// every call since `start`.
  View under(const Placement& placement, int queens);

 private:
  View at(int depth) const;

  Filters filters_;
  View all_;
  const Clashes* clashes_ = nullptr;
  std::optional<Placement> previous_;
  std::array<TargetList, kMaxHalfWidth> lists_;  // what the first one, two... queens leave
};

struct PackedTargets {
  std::vector<int> depths;          ///< Each bundle's number of layers.
  std::vector<std::uint16_t> sets;  ///< By bundle and track.
  std::vector<CacheLine> planes;    ///< By bundle, layer and diagonal.

  std::size_t bytes() const { return planes.capacity() * sizeof(CacheLine) + sets.capacity() * 2; }
};

/// One list of targets, packed for each head, by Placement::sequence. It serves every list of
/// queries whose head has the same rows.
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
  int layers;  ///< Its length, with kTargetsPerByte targets in each layer.
};

struct Bundles {
  std::vector<int> depths;
  std::vector<Strip> strips;  ///< By bundle and track. An idle track has no layers.
};

/// Cuts the sets into strips and deals them into bundles, wasting few bytes on few bundles.
Bundles make_bundles(AllowedTargets::View list, int tracks, int max_depth);

}  // namespace nqueens::core::split
