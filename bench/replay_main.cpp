// nqueens-replay N [RUNS [WORKERS]]: how a split count would keep the cores of a larger machine at
// work. One core stands in for them all, and they are dealt their units as in a real count.
//
// "Busy" replays the units' times from a one-thread count. It shows only the time that cores stand
// idle at the end. "Efficient" gives each core a worker of its own and counts again, so it also
// shows the cost of what the workers cannot share. They take turns, and each is charged its
// thread's CPU time, page faults included. Two that need a thing at the same moment both make it,
// as on real cores, unless that takes less than a turn. Also left out are the time before the first
// unit is dealt, waiting for a lock, competing for memory, and the slower clock of a busy chip.
#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <ctime>
#include <deque>
#include <iomanip>
#include <mutex>
#include <numeric>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "bench/simulation.hpp"
#include "core/split/engine.hpp"
#include "parallel/machine/machine.hpp"
#include "parallel/machine/stopwatch.hpp"
#include "parallel/schedule/runner.hpp"

namespace nqueens::bench {
namespace {

using core::UnitId;

// Every turn starts by refilling caches that a real core keeps to itself, so turns should be long.
// But cores that draw neighbouring batches may start on the same plan, and then neither may be let
// finish early. So a batch's first turn is short, and each is twice as long as the one before.
constexpr double kFirstTurnSeconds = 0.0005;
constexpr double kLongestTurnSeconds = 0.008;

double median(std::vector<double> figures) {
  std::ranges::sort(figures);
  return figures[figures.size() / 2];
}

/// Each unit's median time in `runs` counts. In one count, an interruption looks like a long unit.
std::vector<double> unit_seconds(const core::Engine& engine, std::size_t runs) {
  std::vector<std::vector<double>> samples(engine.unit_count());
  const auto record = [&](std::span<const parallel::FinishedUnit> finished, double) {
    for (const parallel::FinishedUnit& unit : finished) samples[unit.unit].push_back(unit.seconds);
  };
  for (std::size_t run = 0; run < runs; ++run) {
    const core::Count solutions = parallel::run(engine, {.report = record}).sum;
    std::printf("%s solutions\n", core::to_string(solutions).c_str());
  }
  std::vector<double> medians;
  medians.reserve(samples.size());
  for (const std::vector<double>& times : samples) medians.push_back(median(times));
  return medians;
}

double cpu_seconds_of_this_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Two real cores may differ in speed, and in what else they have to do. Later threads inherit
/// this.
void stay_on_this_cpu() {
  cpu_set_t cpus{};
  CPU_SET(sched_getcpu(), &cpus);
  sched_setaffinity(0, sizeof cpus, &cpus);
}

/// An imaginary core: a worker on a thread of its own, which runs only while it is given a turn.
class Core {
 public:
  Core(core::Team team, parallel::Dealer& dealer, int seat)
      : thread_([this, own = std::move(team), &dealer, seat] { work(own, dealer, seat); }) {}

  /// It must be given turns until it is done.
  void take_turn() {
    set_turn(true);
    wait_until_turn_is(false);
  }

  bool is_done() const { return is_done_; }
  double seconds() const { return seconds_; }

 private:
  void work(const core::Team& team, parallel::Dealer& dealer, int seat) {
    start_turn(kFirstTurnSeconds);
    const auto poll = [this](double) {
      if (turn_.seconds() < turn_seconds_) return;
      end_turn();
      start_turn(std::min(2 * turn_seconds_, kLongestTurnSeconds));
    };
    const auto next_unit = [&] {
      if (const std::optional<UnitId> unit = dealer.next_in_hand(seat)) return unit;
      end_turn();  // so that the cores draw in the order of their clocks
      start_turn(kFirstTurnSeconds);
      return dealer.next(seat);
    };
    std::unique_ptr<core::Worker> worker = team();
    while (const std::optional<UnitId> unit = next_unit()) worker->count(*unit, poll);
    worker.reset();
    is_done_ = true;
    end_turn();
  }

  void start_turn(double seconds) {
    wait_until_turn_is(true);
    seconds_ -= cpu_seconds_of_this_thread();
    turn_ = {};
    turn_seconds_ = seconds;
  }

  void end_turn() {
    seconds_ += cpu_seconds_of_this_thread();
    set_turn(false);
  }

  void set_turn(bool has_turn) {
    {
      const std::lock_guard lock(mutex_);
      has_turn_ = has_turn;
    }
    changed_.notify_all();
  }

  void wait_until_turn_is(bool has_turn) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return has_turn_ == has_turn; });
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  bool has_turn_ = false;
  parallel::Stopwatch turn_;
  double turn_seconds_ = 0;
  double seconds_ = 0;
  bool is_done_ = false;
  std::jthread thread_;
};

/// A count on imaginary cores. The next turn always goes to the one that has had the least time.
class Machine {
 public:
  Machine(const core::Engine& engine, int cores) : queue_(engine, {cores}), dealer_(queue_, cores) {
    const core::Team team = engine.team({}, cores);
    for (int seat = 0; seat < cores; ++seat) cores_.emplace_back(team, dealer_, seat);
  }

  /// Returns false if the count is finished.
  bool take_turn() {
    Core& next = *std::ranges::min_element(
        cores_, {}, [](const Core& one) { return std::pair(one.is_done(), one.seconds()); });
    if (next.is_done()) return false;
    work_seconds_ -= next.seconds();
    next.take_turn();
    work_seconds_ += next.seconds();
    return true;
  }

  double seconds() const { return std::ranges::max_element(cores_, {}, &Core::seconds)->seconds(); }
  double work_seconds() const { return work_seconds_; }  ///< Of all the cores together.

 private:
  parallel::UnitQueue queue_;
  parallel::Dealer dealer_;
  std::deque<Core> cores_;
  double work_seconds_ = 0;
};

/// The speed of each core, as a share of a lone thread's. The two counts take turns, so that a
/// change in the machine's speed affects both alike.
double efficiency(const core::Engine& engine, int cores) {
  Machine lone(engine, 1);
  Machine large(engine, cores);
  while (large.take_turn()) {
    if (lone.work_seconds() < large.work_seconds()) lone.take_turn();
  }
  while (lone.take_turn()) continue;
  return lone.seconds() / cores / large.seconds();
}

std::string efficiency_text(const core::Engine& engine, int cores, std::size_t runs) {
  const std::uint64_t bytes =
      parallel::memory_needed(cores + 1, engine.team_bytes(cores) + engine.worker_bytes());
  if (bytes > parallel::memory_allowance().bytes) {
    return "their efficiency would take " + parallel::format_bytes(bytes);
  }
  std::vector<double> shares(runs);
  for (double& share : shares) share = efficiency(engine, cores);
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << 100 * median(shares) << "% efficient";
  return text.str();
}

void report(const core::Engine& engine, std::size_t runs) {
  const std::vector<double> seconds = unit_seconds(engine, runs);
  const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
  std::printf("%zu units, %.2f s, the longest unit %.3f s\n", seconds.size(), total,
              std::ranges::max(seconds));
  for (const int cores : {16, 64, 128}) {
    const double end = simulate(engine, cores, [&](int, UnitId unit) { return seconds[unit]; });
    std::printf("%3d workers: %.1f%% busy, %s\n", cores, 100 * total / cores / end,
                efficiency_text(engine, cores, runs).c_str());
  }
}

}  // namespace
}  // namespace nqueens::bench

int main(int argc, char** argv) {
  using namespace nqueens;
  const auto n = core::parse_count(2 <= argc && argc <= 4 ? argv[1] : "");
  const auto runs = core::parse_count(argc >= 3 ? argv[2] : "1");
  const auto workers = core::parse_count(argc == 4 ? argv[3] : "1");
  if (!n || *n > 26 || !runs || *runs < 1 || *runs > 99 || !workers || *workers < 1 ||
      *workers > 999) {
    std::fputs(
        "usage: nqueens-replay N [RUNS [WORKERS]], with N from 0 to 26, RUNS from 1 to 99 and "
        "WORKERS from 1 to 999\n",
        stderr);
    return 2;
  }
  bench::stay_on_this_cpu();
  const core::split::SplitEngine engine{core::Board(static_cast<int>(*n))};
  const auto run_count = static_cast<std::size_t>(*runs);
  if (argc == 4) {
    const auto cores = static_cast<int>(*workers);
    std::printf("%3d workers: %s\n", cores,
                bench::efficiency_text(engine, cores, run_count).c_str());
  } else {
    bench::report(engine, run_count);
  }
}
