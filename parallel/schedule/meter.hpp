// Turns the loop's reports into a share of the work that is done, and a time left.
//
// Counting units would mislead, since the long ones come first, so it goes by their costs. The time
// left follows the recent pace: a checkpoint may have come from another machine, and this one may
// have been busy with something else an hour ago.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "core/engine.hpp"
#include "nqueens/nqueens.hpp"

namespace nqueens::parallel {

using ProgressCallback = std::function<void(const Progress&)>;

struct FinishedUnit {
  core::UnitId unit;
  core::Count count;
  int crew = 0;  ///< Which of the loop's crews counted it.
};

/// What has happened since the last report.
struct Report {
  std::vector<FinishedUnit> finished{};
  double cost_in_flight = 0;  ///< What has been done of the units that are not finished.
  double seconds_paused = 0;  ///< For which the process was stopped, as by Ctrl-Z.
};

/// How things stood when a run started.
struct Backlog {
  double cost_done = 0;
  double cost_left = 0;
  core::UnitId units_left = 0;
  double seconds_spent = 0;
};

class Meter {
 public:
  Meter(const core::Engine& engine, const Backlog& backlog) : engine_(engine), backlog_(backlog) {}

  void add(std::span<const FinishedUnit> finished);

  core::UnitId units_left() const { return backlog_.units_left - units_; }
  double cost_left() const { return backlog_.cost_left - cost_; }

  /// `seconds` is this run's time so far, without its pauses.
  Progress read(double seconds, double cost_in_flight);

 private:
  struct Mark {
    double seconds = 0;
    double cost = 0;
  };

  const Mark& start_of_recent_past(const Mark& now);

  const core::Engine& engine_;
  Backlog backlog_;
  core::UnitId units_ = 0;
  double cost_ = 0;
  double solutions_ = 0;
  std::deque<Mark> marks_{Mark{}};
};

}  // namespace nqueens::parallel
