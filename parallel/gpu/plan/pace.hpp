// How much work goes into one launch.
//
// A launch must be short, or a desktop freezes and a watchdog resets the card. But cards differ a
// hundredfold in speed, and tickets a thousandfold in length, so no number of tickets would do.
// Instead each ticket has a guess at its work, and each launch's time says how much work the next
// may have.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/bits.hpp"

namespace nqueens::parallel::gpu {

/// Bounds what a launch sends to the device, and keeps its number of threads below 2^32.
inline constexpr std::size_t kMostTickets = 1 << 20;

/// What earlier launches of one join have shown of one colour with one number of queens.
struct Pace {
  static constexpr double kLaunchSeconds = 0.1;

  /// What each work-group is given in a launch, in the dense join's pairs of a target and a tail.
  /// The first figure takes a laptop's graphics a small part of a launch.
  double work_per_group = 2e8;

  /// Words for a ticket's tails, in the dense join. The worst case would take gigabytes for all the
  /// work-groups and is never met, so this starts small and grows when the kernel asks.
  std::uint32_t tail_room = 1 << 15;

  /// In a ticket of the sparse join. It falls when a ticket overflows a slot.
  std::uint32_t most_targets = std::numeric_limits<std::uint32_t>::max();

  /// One odd timing must not throw the pace far off, so it moves by at most four times.
  void learn(double work_of_a_group, double seconds) {
    const double fitting = work_of_a_group * std::min(kLaunchSeconds / seconds, 4.0);
    work_per_group =
        std::max(fitting, seconds > kLaunchSeconds ? work_per_group / 4 : work_per_group);
  }

  void make_room(std::uint32_t tails) {
    tail_room = static_cast<std::uint32_t>(core::round_up(tails + tails / 2, 32));
  }
};

}  // namespace nqueens::parallel::gpu
