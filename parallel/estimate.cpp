#include "parallel/estimate.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <random>
#include <stdexcept>
#include <thread>
#include <vector>

#include "parallel/machine/stopwatch.hpp"
#include "parallel/method.hpp"
#include "parallel/probe.hpp"
#include "parallel/schedule/cancel.hpp"
#include "parallel/workforce.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

constexpr std::size_t kProbes = 987;
constexpr std::size_t kProbeStride = 610;  // Fibonacci numbers: any first few probes spread evenly.
constexpr double kProbesPerThread = 25;    // About this many fit in the budget, if units are short.
constexpr double kLongestProbe = 0.005;    // Of the total cost.
constexpr double kOvertime = 1.15;  // A probe that is under way may run on to this many budgets.

constexpr double kStandInShare = 0.2;  // Of the budget, and spent after it.
constexpr int kStandInSize = 24;

// An estimate is rough if it has fewer probes than this, or they saw less than this of their units.
constexpr std::size_t kFewestProbes = 3;
constexpr double kLeastShareSeen = 0.01;
constexpr double kRoughSpread = 3;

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
    const double wanted_cost = (stretch + jitter(random)) / kProbes * sample.total_cost;
    while (passed < engine.unit_count() && cost_passed <= wanted_cost) {
      throw_if_stopped(stop);
      cost_passed += engine.cost(engine.unit_at(passed++));
    }
    sample.positions[stretch * kProbeStride % kProbes] = passed - 1;
  }
  return sample;
}

struct Timing {
  double pace = 0;        ///< Seconds for one unit of cost. Zero if the probe saw no progress.
  double share_seen = 0;  ///< Of the unit that it started on.
};

/// What one crew found: the CPU's threads, or one device's workers.
struct Survey {
  double total_cost = 0;
  int threads = 1;  ///< Those that could be had.
  bool is_out_of_time = false;
  std::vector<Timing> timings{};
  std::size_t silent_probes = 0;

  /// If many probes were silent, the others are the quick ones, and their mean would be too low.
  bool is_biased() const { return silent_probes * 3 > timings.size(); }
};

/// Returns how many threads there were. A device's workers mostly sleep, so theirs are plain ones.
int run_crew(int workers, const Device* device, const std::function<void(int)>& work) {
  if (device == nullptr) return run_on_threads(workers, work);
  std::vector<std::jthread> threads(workers);
  for (int worker = 0; worker < workers; ++worker) threads[worker] = std::jthread(work, worker);
  return workers;
}

/// Runs as many probes as there is time for, on a device or, if that is null, on the CPU.
Survey survey(const core::Engine& engine, const Sample& sample, const RunOptions& options,
              Device* device, double budget, const Stopwatch& stopwatch) {
  const auto must_end = [&] {
    throw_if_stopped(options.stop);
    return stopwatch.seconds() > budget * kOvertime;
  };
  const core::Team team = engine.team(options.worker, options.threads);
  std::atomic<std::size_t> next = 0;
  std::atomic<double> cost_probed = 0;  // A short count needs no more time than it would take.
  const auto run_probes = [&] {
    std::vector<Timing> timings;
    if (next > 0 && stopwatch.seconds() > budget) return timings;  // It had to wait for a thread.
    const std::unique_ptr<DeviceWorker> worker =
        device != nullptr ? device->worker() : std::make_unique<ThreadAsDevice>(team());
    for (std::size_t i = next++; i < kProbes; i = next++) {
      const ProbePlan plan{.position = sample.positions[i],
                           .enough_seconds = budget / kProbesPerThread,
                           .enough_cost = sample.total_cost * kLongestProbe,
                           .units_at_once = device != nullptr ? Device::kMostUnits : 1};
      const auto [whole, warm] = probe(engine, *worker, plan, must_end);
      timings.push_back({warm.cost > 0 ? warm.seconds / warm.cost : 0,
                         std::min(whole.cost / engine.cost(engine.unit_at(plan.position)), 1.0)});
      if ((cost_probed += whole.cost) >= sample.total_cost || stopwatch.seconds() > budget) break;
    }
    return timings;
  };

  Survey result{.total_cost = sample.total_cost};
  using Task = std::packaged_task<std::vector<Timing>()>;
  std::vector<Task> tasks(device != nullptr ? device->workers() : options.threads);
  for (Task& task : tasks) task = Task(run_probes);
  result.threads = run_crew(std::ssize(tasks), device, [&](int worker) { tasks[worker](); });
  for (Task& task : tasks) {
    for (const Timing& timing : task.get_future().get()) result.timings.push_back(timing);
  }
  result.is_out_of_time = stopwatch.seconds() > budget;
  result.silent_probes =
      std::erase_if(result.timings, [](const Timing& one) { return one.pace == 0; });
  return result;
}

/// All the crews probe at the same time.
std::vector<Survey> survey_crews(const core::Engine& engine, const RunOptions& options,
                                 double budget) {
  const Stopwatch stopwatch;
  const Sample sample = draw_sample(engine, options.stop);
  const auto survey_on = [&](Device* device) {
    return survey(engine, sample, options, device, budget, stopwatch);
  };
  std::vector<std::future<Survey>> on_devices;
  on_devices.reserve(options.devices.size());
  for (const auto& device : options.devices) {
    on_devices.push_back(std::async(std::launch::async, survey_on, device.get()));
  }
  std::vector<Survey> surveys;
  if (options.threads > 0) surveys.push_back(survey_on(nullptr));
  for (auto& on_device : on_devices) surveys.push_back(on_device.get());
  return surveys;
}

/// The time that one crew would take alone.
Estimate scale_up(const Survey& survey, double total_cost, bool is_rough) {
  if (survey.timings.empty()) {
    throw std::runtime_error("the units are too long to time in a short sample");
  }
  const auto size = static_cast<double>(survey.timings.size());
  Timing mean;
  for (const Timing& timing : survey.timings) {
    mean.pace += timing.pace / size;
    mean.share_seen += timing.share_seen / size;
  }
  double squares = 0;
  for (const Timing& timing : survey.timings) squares += std::pow(timing.pace / mean.pace - 1, 2);
  const double standard_error = size > 1 ? std::sqrt(squares / (size - 1) / size) : 0.5;
  is_rough |= mean.share_seen < kLeastShareSeen ||
              (survey.is_out_of_time && survey.timings.size() < kFewestProbes);
  const double spread =
      std::max(1 + std::hypot(2 * standard_error, kMachineNoise), is_rough ? kRoughSpread : 1);
  const double seconds = mean.pace * total_cost / survey.threads;
  return {seconds, seconds / spread, seconds * spread, survey.timings.size(), is_rough};
}

/// The time that two crews take side by side.
Estimate together(const Estimate& one, const Estimate& other) {
  const auto add_speeds = [&](double Estimate::*time) {
    return 1 / (1 / one.*time + 1 / other.*time);
  };
  return {add_speeds(&Estimate::seconds), add_speeds(&Estimate::low_seconds),
          add_speeds(&Estimate::high_seconds), one.probes + other.probes,
          (one.seconds < other.seconds ? one : other).is_rough};
}

}  // namespace

std::unique_ptr<core::Engine> stand_in_for(core::EngineKind kind, const core::Board& board) {
  if (kind != core::EngineKind::kSplit || board.size() <= kStandInSize) return nullptr;
  return core::make_engine(kind, core::Board(kStandInSize));
}

Estimate estimate(const core::Engine& engine, const RunOptions& options, double budget,
                  const core::Engine* stand_in, const OpenDevices& open_devices) {
  if (engine.unit_count() == 0) return {};
  const std::vector<Survey> own = survey_crews(engine, options, budget);
  std::vector<Survey> smaller;
  if (stand_in != nullptr && std::ranges::any_of(own, &Survey::is_biased)) {
    RunOptions again = options;
    if (!again.devices.empty()) again.devices = open_devices(*stand_in);
    smaller = survey_crews(*stand_in, again, budget * kStandInShare);
  }
  const auto alone = [&](std::size_t crew) {
    const bool is_biased = own[crew].is_biased();
    return scale_up((is_biased && !smaller.empty() ? smaller : own)[crew], own[crew].total_cost,
                    is_biased);
  };
  Estimate time = alone(0);
  for (std::size_t crew = 1; crew < own.size(); ++crew) time = together(time, alone(crew));
  return time;
}

JobEstimate estimate_job(const Job& job, double budget) {
  const Method method = choose_method(job);
  const auto engine = core::make_engine(method.engine, method.board);
  // With no share of the work, devices spend no time on tuning, which would spoil the sample.
  const Workforce workforce(job, method.engine, *engine,
                            {.contains = {}, .units = engine->unit_count()}, /*share=*/0);
  const Estimate time = estimate(
      *engine, workforce.options(), budget, stand_in_for(method.engine, method.board).get(),
      [&](const core::Engine& stand_in) { return workforce.open_devices(stand_in, {}); });
  return {.time = time,
          .engine = method.engine,
          .units = engine->unit_count(),
          .threads = workforce.options().threads,
          .devices = workforce.device_names(),
          .memory_bytes = workforce.memory_bytes()};
}

}  // namespace nqueens::parallel
