// Which targets a query's queens attack, and which its head leaves for the dense join to pack.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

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

  /// A queen past the last row clashes with padding alone, which lets kernels assume a full count.
  Clash at(int queen, int column) const { return squares_[queen][column]; }

 private:
  std::array<std::array<Clash, kMaxHalfWidth>, kMaxHalfWidth + 4> squares_;
};

/// The targets that the first queens of a query do not attack. Queries come in depth-first order,
/// so the list after each queen is kept, and the next query filters only from where it differs.
class AllowedTargets {
 public:
  explicit AllowedTargets(Filters filters) : filters_(filters) {}

  /// The sets of `targets` lie between the `starts`. All three must outlast the calls to `under`.
  void start(std::span<const Target> targets, std::span<const std::uint32_t> starts,
             const Clashes& clashes);

  struct View {
    std::span<const Target> targets;
    std::span<const std::uint32_t> starts;
  };

  /// `queens` must be the same in every call since `start`.
  View under(const Placement& placement, int queens);

 private:
  View at(int depth) const;

  Filters filters_;
  View all_;
  const Clashes* clashes_ = nullptr;
  std::optional<Placement> previous_;
  std::array<TargetList, kMaxHalfWidth> lists_;  // what the first one, two... queens leave
};

}  // namespace nqueens::core::split
