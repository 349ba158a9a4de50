#include "score/timing.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <stdexcept>

#include "parallel/machine/machine.hpp"
#include "parallel/machine/stopwatch.hpp"
#include "parallel/machine/threads.hpp"
#include "parallel/schedule/cancel.hpp"

namespace nqueens::score {
namespace {

using parallel::Alarm;
using parallel::Stopwatch;

constexpr double kLaps = 20;
constexpr double kLongestLap = 60;

/// Does task(0) to task(count - 1), each on a thread of its own. oneTBB would be free to run one
/// after another, and these wait for each other.
void on_own_threads(std::size_t count, Alarm& alarm, const std::function<void(std::size_t)>& task) {
  std::vector<std::future<void>> threads;
  alarm.guard([&] {
    for (std::size_t i = 0; i < count; ++i) {
      threads.push_back(parallel::start_thread([&, i] { alarm.guard([&] { task(i); }); }));
    }
  });
  threads.clear();
  alarm.rethrow();
}

void check(const Subject& subject, const Piece& piece, std::size_t worker, core::Count answer) {
  if (answer == piece.solutions) return;
  const std::string who = subject.is_device
                              ? subject.label
                              : fmt::format("thread {} (on CPU {})", worker, sched_getcpu());
  throw std::runtime_error(fmt::format("wrong answer: {} counted {} for {}, not {}", who,
                                       core::to_string(answer), piece.name,
                                       core::to_string(piece.solutions)));
}

struct Slice {
  double rate = 0;  ///< Solutions a second, of all the workers together.
  double other_load = 0;
  std::uint64_t passes = 0;
};

/// Each worker counts the piece at least once, and again until the time is up. One that has ended
/// goes on, untimed, until all have: the last would otherwise have the machine to itself.
Slice time_slice(const Subject& subject, const Piece& piece, std::span<const Pass> passes,
                 double seconds, Alarm& alarm) {
  struct EndOfSlice {};
  Slice slice;
  std::mutex mutex;  // Guards the slice.
  std::atomic<std::size_t> timed = passes.size();
  const core::Poll poll = [&](double /*done*/) {
    alarm.check();
    if (timed == 0) throw EndOfSlice();
  };
  const std::optional<double> others_before = parallel::others_cpu_seconds();
  const Stopwatch stopwatch;
  on_own_threads(passes.size(), alarm, [&](std::size_t worker) {
    const auto count_once = [&] {
      poll(0);
      check(subject, piece, worker, passes[worker](poll));
    };
    std::uint64_t own = 0;
    for (; own == 0 || stopwatch.seconds() < seconds; ++own) count_once();
    const double rate = static_cast<double>(own * piece.solutions) / stopwatch.seconds();
    {
      const std::lock_guard lock(mutex);
      slice.rate += rate;
      slice.passes += own;
    }
    try {
      for (--timed;;) count_once();
    } catch (const EndOfSlice&) {
      // Every worker has been timed.
    }
  });
  if (const auto others = parallel::others_cpu_seconds(); others && others_before) {
    slice.other_load = (*others - *others_before) / stopwatch.seconds();
  }
  return slice;
}

/// The first pass makes the lists that later ones find, and a device learns how long to make its
/// launches.
std::vector<Pass> warmed_up(const Subject& subject, const Piece& piece, Alarm& alarm) {
  alarm.check();
  std::vector<Pass> passes = piece.prepare();
  time_slice(subject, piece, std::span(passes).first(subject.is_device ? passes.size() : 1), 0,
             alarm);
  return passes;
}

void add(Series& series, const Slice& slice) {
  series.rates.push_back(slice.rate);
  series.other_loads.push_back(slice.other_load);
}

/// The pieces that a burn-in keeps going. Opening a device for another would leave it idle.
std::vector<Piece> pieces_to_burn(const Subject& subject) {
  if (subject.is_device) return {subject.pieces.at(subject.pieces.size() / 2)};
  std::vector<Piece> pieces = subject.pieces;
  std::erase_if(pieces, [](const Piece& piece) { return !is_scored(piece.name); });
  return pieces;
}

}  // namespace

std::vector<Series> time_cpu(const Subject& cpu, const Schedule& schedule,
                             const std::stop_token& stop) {
  Alarm alarm(stop);
  std::vector<std::vector<Pass>> passes;
  std::vector<Series> series;
  for (const Piece& piece : cpu.pieces) {
    passes.push_back(warmed_up(cpu, piece, alarm));
    series.push_back({piece.name, std::string(kOneThread), piece.solutions});
    series.push_back({piece.name, std::string(kAllThreads), piece.solutions});
  }
  for (int round = 0; round < schedule.rounds; ++round) {
    for (std::size_t i = 0; i < series.size(); ++i) {
      std::span<const Pass> own = passes[i / 2];
      if (series[i].workers == kOneThread) own = own.first(1);
      add(series[i], time_slice(cpu, cpu.pieces[i / 2], own, schedule.slice_seconds, alarm));
    }
  }
  return series;
}

// One piece after another, since each may take most of the device's memory.
std::vector<Series> time_device(const Subject& device, const std::string& workers,
                                const Schedule& schedule, const std::stop_token& stop) {
  Alarm alarm(stop);
  std::vector<Series> series;
  for (const Piece& piece : device.pieces) {
    const std::vector<Pass> passes = warmed_up(device, piece, alarm);
    series.push_back({piece.name, workers, piece.solutions});
    const Stopwatch stopwatch;
    for (int round = 0; round < schedule.rounds; ++round) {
      add(series.back(), time_slice(device, piece, passes, schedule.slice_seconds, alarm));
      if (stopwatch.seconds() > schedule.most_seconds_for_piece) break;
    }
  }
  return series;
}

std::uint64_t burn_in(const std::vector<Subject>& subjects, double seconds,
                      const std::function<void(const Lap&)>& on_lap, const std::stop_token& stop) {
  Alarm alarm(stop);
  std::mutex mutex;  // Guards on_lap.
  std::atomic<std::uint64_t> checked = 0;
  const double lap_seconds = std::min(seconds / kLaps, kLongestLap);
  const Stopwatch stopwatch;
  on_own_threads(subjects.size(), alarm, [&](std::size_t number) {
    const Subject& subject = subjects[number];
    const std::vector<Piece> pieces = pieces_to_burn(subject);
    const auto share = 1 / static_cast<double>(pieces.size());
    std::vector<std::vector<Pass>> passes;
    passes.reserve(pieces.size());
    for (const Piece& piece : pieces) passes.push_back(warmed_up(subject, piece, alarm));
    for (double first_pace = 0; first_pace == 0 || stopwatch.seconds() < seconds;) {
      const double length = std::min(lap_seconds, seconds - stopwatch.seconds());
      std::vector<double> rates;
      double other_load = 0;
      for (std::size_t i = 0; i < pieces.size(); ++i) {
        const Slice slice = time_slice(subject, pieces[i], passes[i], length * share, alarm);
        rates.push_back(slice.rate);
        other_load += slice.other_load * share;
        checked += slice.passes;
      }
      if (first_pace == 0) first_pace = geometric_mean(rates);
      const std::lock_guard lock(mutex);
      on_lap({subject, stopwatch.seconds(), geometric_mean(rates), first_pace, other_load});
    }
  });
  return checked;
}

}  // namespace nqueens::score
