#include "parallel/verify/timed_checker.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "parallel/machine/stopwatch.hpp"
#include "parallel/schedule/crew.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

constexpr std::size_t kMostTimedUnits = 32;
constexpr double kSecondsForAll = 2;
constexpr double kLongestTiming = 0.25;  // Of one unit.
constexpr double kLongestSilence = 4;    // In timings: how long a unit may show no progress.

/// The whole unit's time, from its first `enough` seconds. Zero if it shows no progress.
double time_unit(core::Worker& checker, UnitId unit, double enough, const Alarm& alarm) {
  struct Foreseen {
    double seconds;
  };
  const Stopwatch whole;
  std::optional<Stopwatch> search;  // From the first poll: what comes before it is done only once.
  try {
    checker.count(unit, [&](double done) {
      alarm.check();
      if (!search) search.emplace();
      const double seconds = search->seconds();
      if (seconds >= enough && done > 0) {
        throw Foreseen{whole.seconds() + seconds * (1 - done) / done};
      }
      if (seconds >= enough * kLongestSilence) throw Foreseen{0};
    });
  } catch (const Foreseen& foreseen) {
    return foreseen.seconds;
  }
  return whole.seconds();
}

}  // namespace

std::optional<double> TimedChecker::time(const std::vector<UnitId>& units, int threads,
                                         const std::stop_token& stop) const {
  if (units.empty()) return 0;
  const std::size_t count = std::min(units.size(), std::max<std::size_t>(kMostTimedUnits, threads));
  const auto chosen = [&](std::size_t i) {
    return units[(2 * i + 1) * units.size() / (2 * count)];
  };
  const double enough =
      std::min(kSecondsForAll * threads / static_cast<double>(count), kLongestTiming);

  std::vector<double> timings(count);
  std::atomic<std::size_t> next = 0;
  Alarm alarm(stop);
  const auto time_some = [&](Seat /*seat*/) {
    for (std::size_t i = next++; i < count; i = next++) {
      timings[i] = time_unit(*checker(), chosen(i), enough, alarm);
    }
  };
  const int threads_had = for_each_seat({cpu_crew(*this, {}, threads)}, alarm, time_some).front();
  alarm.rethrow();

  std::erase(timings, 0);
  if (timings.empty()) return std::nullopt;
  const double mean =
      std::reduce(timings.begin(), timings.end()) / static_cast<double>(timings.size());
  return std::max(mean * static_cast<double>(units.size()) / threads_had,
                  std::ranges::max(timings));
}

}  // namespace nqueens::parallel
