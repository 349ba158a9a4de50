// Finds the faster join for each colour, and the fastest settings, for each number of odd queens,
// on the card at hand.
//
// They differ by card and by crowding, by a quarter and more, and cannot be looked up for cards
// that nobody has tried. Timing every combination would take longer than most counts. So one
// setting is changed at a time, on the first units that the card meets, and only while a small part
// of the time that those queens are expected to take has been spent.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "core/count.hpp"
#include "parallel/gpu/plan/settings.hpp"

namespace nqueens::parallel::gpu {

/// Any number of a card's workers may use it at once.
class Tuner {
 public:
  /// A shorter count would gain less than the builds of the kernel take.
  static constexpr double kShortestTunedCount = 60;

  /// Of the time that those queens are expected to take.
  static constexpr double kShareOfTime = 0.02;

  struct Timing {
    double seconds;  ///< Infinite if it was dropped for being slow.
    std::vector<core::Count> counts;
  };

  /// Counts the same piece on every call. Gives nothing if the card cannot run these settings, if
  /// they change nothing, or if the time is up.
  using Trial = std::function<std::optional<Timing>(const Settings&)>;

  /// `costs` is the cost that the card is expected to count, by odd queens.
  Tuner(const Settings& defaults, std::map<int, double> costs);

  Settings settings_for(int odd_queens);

  /// The seconds that may be spent on tuning these queens, given a first measure of their pace. It
  /// is 0 in a short count, and on every later call.
  double claim_time(int odd_queens, double seconds_per_cost);

  /// Keeps the fastest settings. Returns false, and keeps none, if two gave different counts.
  bool tune(int odd_queens, const Trial& trial);

 private:
  const Settings defaults_;
  double total_cost_ = 0;

  std::mutex mutex_;  // Guards both below.
  std::map<int, double> untuned_costs_;
  std::map<int, Settings> tuned_;
};

}  // namespace nqueens::parallel::gpu
