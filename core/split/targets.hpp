// The targets of a join: placements on one lattice, each reduced to the diagonals that it uses.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/split/lattice.hpp"

namespace nqueens::core::split {

/// From the lowest bit: the rising diagonals, the falling diagonals, a bit that only padding has,
/// and as much of the column set's number as there is room for.
using Target = std::uint64_t;

/// Fills lists up to whole vectors. It clashes with every query, so it is never counted.
inline constexpr Target kPadding = ~Target{0};

/// Lists are padded to a multiple of this: the targets in one byte of a plane, and in the widest
/// vector.
inline constexpr int kTargetsPerByte = 8;

/// Where a Target's fields lie, for one size of board.
class TargetFormat {
 public:
  constexpr explicit TargetFormat(int n) : lines_(std::max(half_width(n, 0), 1)) {}

  constexpr int lines() const { return lines_; }
  constexpr int diagonals() const { return 2 * lines_ - 1; }  ///< In each direction.
  constexpr int padding_bit() const { return 2 * diagonals(); }
  constexpr int number_shift() const { return padding_bit() + 1; }

  /// How many column sets the number can tell apart, or more than any list has.
  int distinct_numbers() const { return 1 << std::min(64 - number_shift(), kMaxHalfWidth); }

  Target pack(const Placement& placement, int set_number) const {
    return placement.rising | Target{placement.falling >> (kMaxHalfWidth - lines_)} << diagonals() |
           static_cast<Target>(set_number) << number_shift();
  }

 private:
  int lines_;
};

/// Targets grouped by column set, each group padded.
struct TargetList {
  std::vector<Target> targets;
  std::vector<std::uint32_t> starts;  ///< One for each set, and one for the end.

  std::size_t bytes() const { return targets.capacity() * sizeof(Target); }
};

TargetList list_targets(const Lattice& lattice, const SetIndex& sets, TargetFormat format,
                        const Pulse& pulse);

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

  TargetFormat format() const { return format_; }

 private:
  TargetFormat format_;
  std::array<std::array<Clash, kMaxHalfWidth>, kMaxHalfWidth + 4> squares_;
};

}  // namespace nqueens::core::split
