// nqueens-bench: runs the suite's cases under Google Benchmark, and adds the counters that
// docs/benchmarks.md lists. bench/tools/results.py reads the output.
//
// Google Benchmark exits with 0 even when a case has failed. So the failures are collected here,
// and a wrong answer makes the status 1.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/suite.hpp"
#include "parallel/gpu/choice.hpp"
#include "parallel/machine/machine.hpp"
#include "parallel/machine/stopwatch.hpp"

namespace nqueens::bench {
namespace {

class Suite {
 public:
  void measure(benchmark::State& state, const SuiteCase& measured) {
    try {
      const Task task = measured.prepare();
      Outcome outcome;
      const std::optional<double> others_before = parallel::others_cpu_seconds();
      const parallel::Stopwatch stopwatch;
      for ([[maybe_unused]] auto iteration : state) {
        outcome = task(false);
        check(measured, outcome);
      }
      const double elapsed = stopwatch.seconds();
      if (const auto others = parallel::others_cpu_seconds(); others && others_before) {
        // The kernel counts in hundredths of a second, so the difference can fall below zero.
        state.counters["other_load"] = std::max(0.0, *others - *others_before) / elapsed;
      }
      const double seconds = elapsed / static_cast<double>(state.iterations());
      seconds_[measured.name] = seconds;
      if (measured.has_nodes) outcome.work.nodes = nodes(measured, task);
      report(state, measured, outcome, seconds);
    } catch (const std::exception& error) {
      failures_[measured.name] = error.what();
      state.SkipWithError(error.what());
    }
  }

  /// The cause, by case.
  const std::map<std::string, std::string>& failures() const { return failures_; }

 private:
  void report(benchmark::State& state, const SuiteCase& measured, const Outcome& outcome,
              double seconds) {
    const auto set = [&](const char* counter, double value) {
      if (value > 0) state.counters[counter] = value;
    };
    state.SetLabel("answer=" + core::to_string(outcome.answer));  // A counter would round it.
    if (measured.threads == 1) {  // On more, the work depends on which thread got which unit.
      set("nodes", outcome.work.nodes);
      set("vectors", outcome.work.vectors);
      set("pairs", outcome.work.pairs);
    }
    set("nodes_per_second", outcome.work.nodes / seconds);
    if (measured.finds_solutions) set("solutions_per_second", outcome.answer / seconds);
    if (measured.reference_size)
      set("speedup", reference_seconds(*measured.reference_size) / seconds);
  }

  /// Counting nodes slows a search, so they come from one untimed call, which all repetitions
  /// share.
  std::uint64_t nodes(const Case& measured, const Task& task) {
    if (!nodes_.contains(measured.name)) nodes_[measured.name] = task(true).work.nodes;
    return nodes_[measured.name];
  }

  /// The reference's latest time. A filter or a random order may have kept its case from running,
  /// and then it is timed here.
  double reference_seconds(int n) {
    const Case reference = reference_case(n);
    if (!seconds_.contains(reference.name)) {
      const Task task = reference.prepare();
      const parallel::Stopwatch stopwatch;
      int calls = 0;
      for (; stopwatch.seconds() < kShortestTiming; ++calls) check(reference, task(false));
      seconds_[reference.name] = stopwatch.seconds() / calls;
    }
    return seconds_[reference.name];
  }

  static constexpr double kShortestTiming = 0.1;

  std::map<std::string, double> seconds_;
  std::map<std::string, std::uint64_t> nodes_;
  std::map<std::string, std::string> failures_;
};

void add_context() {
  benchmark::AddCustomContext("cpu", parallel::cpu_name());
  benchmark::AddCustomContext("simd", std::string(core::best_simd().name));
  benchmark::AddCustomContext("compiler", parallel::build_compiler());
  benchmark::AddCustomContext("commit", parallel::build_commit());
}

/// The suite, with the cases of each device that --gpu or --gpu=0,2 picks. Takes the flag out.
std::vector<SuiteCase> chosen_cases(std::vector<char*>& arguments) {
  std::vector<SuiteCase> cases = suite_cases();
  const auto flag = std::ranges::find_if(arguments, [](std::string_view word) {
    return word == "--gpu" || word.starts_with("--gpu=");
  });
  if (flag == arguments.end()) return cases;
  const std::string_view word = *flag;
  arguments.erase(flag);
  const auto numbers =
      parallel::gpu::parse_device_numbers(word == "--gpu" ? "" : word.substr(word.find('=') + 1));
  if (!numbers) throw std::invalid_argument("--gpu takes the numbers of devices, as in --gpu=0,2");
  for (const DeviceInfo& device : parallel::gpu::choose_devices(*numbers)) {
    std::ranges::move(device_cases(device), std::back_inserter(cases));
    benchmark::AddCustomContext("device:" + std::to_string(device.number), device.name);
  }
  return cases;
}

int measure_suite(std::vector<char*> arguments) {
  const std::vector<SuiteCase> cases = chosen_cases(arguments);
  // Ahead of the user's flags, so that theirs wins.
  std::string default_time = "--benchmark_min_time=0.1" NQUEENS_SECONDS_SUFFIX;
  arguments.insert(arguments.begin() + 1, default_time.data());
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  add_context();
  Suite suite;
  for (const SuiteCase& measured : cases) {
    benchmark::RegisterBenchmark(
        measured.name.c_str(),
        [&suite, measured](benchmark::State& state) { suite.measure(state, measured); })
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  }
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  for (const auto& [name, cause] : suite.failures()) {
    std::fprintf(stderr, "nqueens-bench: %s: %s\n", name.c_str(), cause.c_str());
  }
  if (!suite.failures().empty()) return 1;
  return matched == 0 ? 2 : 0;
}

}  // namespace
}  // namespace nqueens::bench

int main(int argc, char** argv) {
  try {
    return nqueens::bench::measure_suite({argv, argv + argc});
  } catch (const std::invalid_argument& error) {
    std::fprintf(stderr, "nqueens-bench: %s\n", error.what());
    return 2;
  }
}
