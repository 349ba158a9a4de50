// Elapsed time in seconds, on a clock that never jumps; and the date.
#pragma once

#include <array>
#include <chrono>
#include <ctime>
#include <string>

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

/// As in "2026-03-01T12:00:00Z".
inline std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

}  // namespace nqueens::parallel
