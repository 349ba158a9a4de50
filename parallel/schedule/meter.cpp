#include "parallel/schedule/meter.hpp"

#include <algorithm>

namespace nqueens::parallel {
namespace {

// The recent past is this share of the run, within these bounds. A shorter one would follow the
// errors in the costs of single families.
constexpr double kRecentShare = 0.25;
constexpr double kLeastRecentSeconds = 5;
constexpr double kMostRecentSeconds = 3600;
constexpr int kMarksInRecentPast = 16;

}  // namespace

void Meter::add(std::span<const FinishedUnit> finished) {
  units_ += finished.size();
  for (const FinishedUnit& unit : finished) {
    cost_ += engine_.cost(unit.unit);
    solutions_ += static_cast<double>(unit.count);
  }
}

Progress Meter::read(double seconds, double cost_in_flight) {
  // The costs were added up in another order, so rounding would keep the end from being exact.
  const double done =
      units_left() == 0 ? backlog_.cost_left : std::min(cost_ + cost_in_flight, backlog_.cost_left);
  const double whole = backlog_.cost_done + backlog_.cost_left;
  Progress progress{.fraction = whole > 0 ? (backlog_.cost_done + done) / whole : 1,
                    .seconds = backlog_.seconds_spent + seconds,
                    .solutions_per_second = seconds > 0 ? solutions_ / seconds : 0};
  Mark since = start_of_recent_past({seconds, done});
  if (done <= since.cost) since = {};  // A long unit may show no progress for a while.
  if (done > 0) {
    const double pace = (seconds - since.seconds) / (done - since.cost);
    progress.seconds_left = pace * (backlog_.cost_left - done);
  }
  return progress;
}

const Meter::Mark& Meter::start_of_recent_past(const Mark& now) {
  const double length =
      std::clamp(kRecentShare * now.seconds, kLeastRecentSeconds, kMostRecentSeconds);
  if (now.seconds >= marks_.back().seconds + length / kMarksInRecentPast) marks_.push_back(now);
  while (marks_.size() > 1 && marks_[1].seconds <= now.seconds - length) marks_.pop_front();
  return marks_.front();
}

}  // namespace nqueens::parallel
