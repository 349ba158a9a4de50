// Elapsed time in seconds, on a clock that never jumps.
#pragma once

#include <chrono>

namespace nqueens::parallel {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  /// Turns the watch back, as if it had stood still for this long.
  void leave_out(double seconds) {
    start_ += std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// How long the process was stopped, as by Ctrl-Z or a scheduler, during a nap that was meant to
/// take a fraction of a second. No signal tells a library of that, but oversleeping does.
inline double pause_within(const Stopwatch& nap) {
  constexpr double kLongestNap = 1;
  const double seconds = nap.seconds();
  return seconds > kLongestNap ? seconds : 0;
}

}  // namespace nqueens::parallel
