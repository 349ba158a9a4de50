// nqueens-replay N: times every unit of a split count on one thread, and then hands those times out
// through the real queue to simulated workers. It shows how busy the cores of a larger machine
// would be, as far as that depends on the units' lengths and order.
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

void report(int n) {
  const core::split::SplitEngine engine{core::Board(n)};
  std::vector<double> seconds(engine.unit_count());
  const auto record = [&](std::span<const parallel::FinishedUnit> finished, double) {
    for (const parallel::FinishedUnit& unit : finished) seconds[unit.unit] = unit.seconds;
  };
  const core::Count solutions = parallel::run(engine, {.report = record}).sum;
  const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
  std::printf("%s solutions, %zu units, %.2f s, the longest unit %.3f s\n",
              core::to_string(solutions).c_str(), seconds.size(), total,
              *std::max_element(seconds.begin(), seconds.end()));
  for (const int workers : {16, 64, 128}) {
    std::printf("%3d workers: %.1f%% busy\n", workers,
                100 * total / workers / replay(engine, seconds, workers));
  }
}

}  // namespace
}  // namespace nqueens::bench

int main(int argc, char** argv) {
  const auto n = nqueens::core::parse_count(argc == 2 ? argv[1] : "");
  if (!n || *n > 26) {
    std::fputs("usage: nqueens-replay N, with N from 0 to 26\n", stderr);
    return 2;
  }
  nqueens::bench::report(static_cast<int>(*n));
}
