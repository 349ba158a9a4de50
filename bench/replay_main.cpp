// nqueens-replay N [RUNS]: how a split count would keep the cores of a larger machine at work. One
// thread stands in for them all, and deals them their units as a real count does.
//
// "Busy" replays the units' times from a one-thread count. It shows only the time that cores stand
// idle at the end. "Efficient" gives each core a worker of its own and counts again, so it also
// shows the cost of what the workers cannot share.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

#include "bench/simulation.hpp"
#include "core/split/engine.hpp"
#include "parallel/machine/machine.hpp"
#include "parallel/machine/stopwatch.hpp"
#include "parallel/schedule/runner.hpp"

namespace nqueens::bench {
namespace {

using core::UnitId;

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

/// The speed of each core, as a share of a lone thread's. The two counts take a unit each in turn,
/// so that a change in the machine's speed affects both alike.
double efficiency(const core::Engine& engine, int cores) {
  std::vector<std::unique_ptr<core::Worker>> workers(cores);
  std::ranges::generate(workers, engine.team({}, cores));
  workers.push_back(engine.worker({}));  // The lone one, which shares nothing with them.
  const auto time = [&](int core, UnitId unit) {
    const parallel::Stopwatch stopwatch;
    workers[core]->count(unit, [](double) {});
    return stopwatch.seconds();
  };
  double alone = 0;
  UnitId position = 0;
  const double end = simulate(engine, cores, [&](int core, UnitId unit) {
    alone += time(cores, engine.unit_at(position++));
    return time(core, unit);
  });
  return alone / cores / end;
}

void report(int n, std::size_t runs) {
  const core::split::SplitEngine engine{core::Board(n)};
  const std::vector<double> seconds = unit_seconds(engine, runs);
  const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
  std::printf("%zu units, %.2f s, the longest unit %.3f s\n", seconds.size(), total,
              std::ranges::max(seconds));
  for (const int cores : {16, 64, 128}) {
    const double end = simulate(engine, cores, [&](int, UnitId unit) { return seconds[unit]; });
    std::printf("%3d workers: %.1f%% busy, ", cores, 100 * total / cores / end);
    const std::uint64_t bytes = parallel::memory_needed(cores + 1, engine.worker_bytes());
    if (bytes > parallel::memory_allowance().bytes) {
      std::printf("and their efficiency would take %s\n", parallel::format_bytes(bytes).c_str());
      continue;
    }
    std::vector<double> shares(runs);
    for (double& share : shares) share = efficiency(engine, cores);
    std::printf("%.1f%% efficient\n", 100 * median(shares));
  }
}

}  // namespace
}  // namespace nqueens::bench

int main(int argc, char** argv) {
  const auto n = nqueens::core::parse_count(argc == 2 || argc == 3 ? argv[1] : "");
  const auto runs = nqueens::core::parse_count(argc == 3 ? argv[2] : "1");
  if (!n || *n > 26 || !runs || *runs < 1 || *runs > 99) {
    std::fputs("usage: nqueens-replay N [RUNS], with N from 0 to 26 and RUNS from 1 to 99\n",
               stderr);
    return 2;
  }
  nqueens::bench::report(static_cast<int>(*n), static_cast<std::size_t>(*runs));
}
