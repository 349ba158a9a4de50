#include "parallel/estimate.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <optional>
#include <random>
#include <stdexcept>
#include <vector>

#include "parallel/cancel.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

constexpr std::size_t kProbes = 987;
constexpr std::size_t kProbeStride = 610;  // Fibonacci numbers: any first few probes spread evenly.
constexpr double kProbesPerThread = 40;    // At least about this many fit in the budget.
constexpr double kOvertime = 2.5;

// The same count on a shared machine varies by about this much from one minute to the next.
constexpr double kMachineNoise = 0.15;

struct Sample {
  double total_cost = 0;
  std::vector<UnitId> positions;
};

/// One position from each of kProbes stretches of equal cost.
Sample draw_sample(const core::Engine& engine, const std::stop_token& stop) {
  Sample sample;
  for (UnitId unit = 0; unit < engine.unit_count(); ++unit) {
    throw_if_stopped(stop);
    sample.total_cost += engine.cost(unit);
  }
  std::mt19937_64 random;  // Always the same seed: only the machine should move an estimate.
  std::uniform_real_distribution<double> jitter;
  UnitId passed = 0;
  double cost_passed = 0;
  sample.positions.resize(kProbes);
  for (std::size_t stretch = 0; stretch < kProbes; ++stretch) {
    const double target = (stretch + jitter(random)) / kProbes * sample.total_cost;
    while (passed < engine.unit_count() && cost_passed <= target) {
      throw_if_stopped(stop);
      cost_passed += engine.cost(engine.unit_at(passed++));
    }
    sample.positions[stretch * kProbeStride % kProbes] = passed - 1;
  }
  return sample;
}

/// An engine whose units are the probes, so that the runner can spread them over the threads.
class Probes : public core::Engine {
 public:
  Probes(const core::Engine& engine, const Sample& sample, double budget)
      : engine_(engine), sample_(sample), budget_(budget), paces_(kProbes) {}

  std::string unit_list() const override { return "probes"; }
  UnitId unit_count() const override { return kProbes; }
  std::size_t worker_bytes() const override { return engine_.worker_bytes(); }
  std::unique_ptr<core::Worker> checker() const override { return worker({}); }
  std::unique_ptr<core::Worker> worker(const core::WorkerOptions& options) const override {
    return std::make_unique<Prober>(*this, engine_.worker(options));
  }

  /// Seconds for one unit of cost, from each probe that ran.
  std::vector<double> paces() const {
    std::vector<double> measured;
    for (const auto& pace : paces_) {
      if (pace) measured.push_back(*pace);
    }
    return measured;
  }

 private:
  struct Prober : core::Worker {
    Prober(const Probes& owner, std::unique_ptr<core::Worker> real)
        : probes(owner), worker(std::move(real)) {}
    core::Count count(UnitId probe, const core::Poll& poll) override {
      probes.measure(probe, *worker, poll);
      return 0;
    }
    const Probes& probes;
    std::unique_ptr<core::Worker> worker;
  };

  struct CutShort {
    double done;
  };

  void measure(UnitId probe, core::Worker& worker, const core::Poll& poll) const {
    if (stopwatch_.seconds() > budget_ || cost_probed_ >= sample_.total_cost) return;
    const UnitId unit = engine_.unit_at(sample_.positions[probe]);
    const Stopwatch stopwatch;
    double done = 1;
    try {
      worker.count(unit, [&](double share) {
        poll(share);
        const bool has_pace = share > 0 && stopwatch.seconds() > budget_ / kProbesPerThread;
        if (has_pace || stopwatch_.seconds() > budget_ * kOvertime) throw CutShort{share};
      });
    } catch (const CutShort& cut) {
      done = cut.done;
    }
    const double cost = done * engine_.cost(unit);
    cost_probed_ += cost;
    if (cost > 0) paces_[probe] = stopwatch.seconds() / cost;
  }

  const core::Engine& engine_;
  const Sample& sample_;
  const double budget_;
  const Stopwatch stopwatch_;
  mutable std::vector<std::optional<double>> paces_;
  mutable std::atomic<double> cost_probed_ = 0;
};

}  // namespace

Estimate estimate(const core::Engine& engine, const RunOptions& options, double budget) {
  if (engine.unit_count() == 0) return {};
  const Sample sample = draw_sample(engine, options.stop);
  const Probes probes(engine, sample, budget);
  UnitQueue one_at_a_time(probes, /*threads=*/kProbes);
  run(probes, one_at_a_time, options);

  const std::vector<double> paces = probes.paces();
  if (paces.empty()) throw std::runtime_error("the units are too long to time in a short sample");
  const auto size = static_cast<double>(paces.size());
  const double mean = std::accumulate(paces.begin(), paces.end(), 0.0) / size;
  double squares = 0;
  for (const double pace : paces) squares += (pace / mean - 1) * (pace / mean - 1);
  const double standard_error = size > 1 ? std::sqrt(squares / (size - 1) / size) : 0.5;
  const double spread = 1 + std::hypot(2 * standard_error, kMachineNoise);
  const double seconds = mean * sample.total_cost / options.threads;
  return {seconds, seconds / spread, seconds * spread, paces.size()};
}

}  // namespace nqueens::parallel
