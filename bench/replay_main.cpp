// nqueens-replay N [RUNS]: times every unit of a split count on one thread, and then hands those
// times out through the real queue to simulated workers. It shows how busy the cores of a larger
// machine would be, as far as that depends on the units' lengths and order.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <numeric>
#include <queue>
#include <vector>

#include "core/split/engine.hpp"
#include "parallel/runner.hpp"

namespace nqueens::bench {
namespace {

/// When the last worker finishes.
double replay(const core::Engine& engine, const std::vector<double>& seconds, int workers) {
  parallel::UnitQueue queue(engine, workers);
  std::priority_queue<double, std::vector<double>, std::greater<>> free_at(
      {}, std::vector<double>(workers));
  double end = 0;
  for (auto batch = queue.take(); !batch.empty(); batch = queue.take()) {
    double time = free_at.top();
    free_at.pop();
    for (const core::UnitId unit : batch) time += seconds[unit];
    free_at.push(time);
    end = std::max(end, time);
  }
  return end;
}

/// Each unit's median time in `runs` counts: one interruption would pass for a long unit.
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
  for (std::vector<double>& times : samples) {
    std::ranges::sort(times);
    medians.push_back(times[runs / 2]);
  }
  return medians;
}

void report(int n, std::size_t runs) {
  const core::split::SplitEngine engine{core::Board(n)};
  const std::vector<double> seconds = unit_seconds(engine, runs);
  const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
  std::printf("%zu units, %.2f s, the longest unit %.3f s\n", seconds.size(), total,
              *std::max_element(seconds.begin(), seconds.end()));
  for (const int workers : {16, 64, 128}) {
    std::printf("%3d workers: %.1f%% busy\n", workers,
                100 * total / workers / replay(engine, seconds, workers));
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
