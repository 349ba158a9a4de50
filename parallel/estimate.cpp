#include "parallel/estimate.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <random>
#include <vector>

#include "parallel/ledger.hpp"
#include "parallel/machine/stopwatch.hpp"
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

/// One position from each of kProbes stretches of the work, all of equal cost.
std::vector<UnitId> draw_positions(const core::Engine& engine, const Selection& work,
                                   const std::stop_token& stop) {
  std::mt19937_64 random;  // Always the same seed: only the machine should move an estimate.
  std::uniform_real_distribution<double> jitter;
  UnitId next = 0;
  UnitId latest = 0;  // The last position before it whose unit is in the work.
  double cost_passed = 0;
  std::vector<UnitId> positions(kProbes);
  for (std::size_t stretch = 0; stretch < kProbes; ++stretch) {
    const double wanted_cost = (stretch + jitter(random)) / kProbes * work.cost;
    for (; next < engine.unit_count() && cost_passed <= wanted_cost; ++next) {
      throw_if_stopped(stop);
      const UnitId unit = engine.unit_at(next);
      if (!work.contains(unit)) continue;
      cost_passed += engine.cost(unit);
      latest = next;
    }
    positions[stretch * kProbeStride % kProbes] = latest;
  }
  return positions;
}

struct Timing {
  double pace = 0;        ///< Seconds for one unit of cost.
  double share_seen = 0;  ///< Of the unit that it started on.
};

/// What one crew found: the CPU's threads, or one device's workers.
struct Survey {
  int threads = 1;  ///< Those that could be had.
  bool is_out_of_time = false;
  std::vector<Timing> timings{};
  std::size_t silent_probes = 0;  ///< Those that saw no progress, and so have no timing.

  /// If many probes were silent, the others are the quick ones, and their mean would be too low.
  bool is_biased() const { return silent_probes * 3 > timings.size(); }
};

/// One crew's probes, which its workers draw in turn.
struct ProbeQueue {
  std::atomic<std::size_t> next = 0;
  std::atomic<double> cost_probed = 0;  // A short count needs no more time than it would take.
};

/// All the crews probe at the same time, as often as there is time for.
std::vector<Survey> survey_crews(const core::Engine& engine, const Selection& work,
                                 const Crews& crews, double budget, const std::stop_token& stop) {
  const Stopwatch stopwatch;
  const std::vector<UnitId> positions = draw_positions(engine, work, stop);
  Alarm alarm(stop);
  const auto must_end = [&] {
    alarm.check();
    return stopwatch.seconds() > budget * kOvertime;
  };
  std::vector<Survey> surveys(crews.size());
  std::vector<ProbeQueue> queues(crews.size());
  std::mutex mutex;  // Guards the surveys.
  const std::vector<int> threads = for_each_seat(crews, alarm, [&](Seat seat) {
    auto& [next, cost_probed] = queues[seat.crew];
    if (next > 0 && stopwatch.seconds() > budget) return;  // It had to wait for a thread.
    const std::unique_ptr<core::Worker> worker = crews[seat.crew]->worker();
    for (std::size_t i = next++; i < kProbes; i = next++) {
      const ProbePlan plan{.position = positions[i],
                           .enough_seconds = budget / kProbesPerThread,
                           .enough_cost = work.cost * kLongestProbe,
                           .units = work.contains};
      const auto [whole, warm] = probe(engine, *worker, plan, must_end);
      const double share_seen = whole.cost / engine.cost(engine.unit_at(plan.position));

      const std::lock_guard lock(mutex);
      Survey& survey = surveys[seat.crew];
      if (warm.cost > 0 && warm.seconds > 0) {
        survey.timings.push_back({warm.seconds / warm.cost, std::min(share_seen, 1.0)});
      } else {
        ++survey.silent_probes;
      }
      survey.is_out_of_time = stopwatch.seconds() > budget;
      if ((cost_probed += whole.cost) >= work.cost || survey.is_out_of_time) break;
    }
  });
  alarm.rethrow();
  for (std::size_t crew = 0; crew < crews.size(); ++crew) surveys[crew].threads = threads[crew];
  return surveys;
}

/// The time that one crew would take alone.
Estimate scale_up(const Survey& survey, double total_cost, bool is_rough) {
  if (survey.timings.empty()) throw NoPace();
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

std::optional<Checkpoint> read_earlier_runs(const Job& job) {
  if (job.checkpoint.empty()) return std::nullopt;
  if (std::error_code unknown; std::filesystem::exists(job.checkpoint, unknown) || unknown) {
    return read_checkpoint(job.checkpoint, job.on_warning, job.stop).checkpoint;
  }
  if (job.on_warning)
    job.on_warning(job.checkpoint.string() + " does not exist, so nothing is done yet");
  return std::nullopt;
}

}  // namespace

std::unique_ptr<core::Engine> stand_in_for(core::EngineKind kind, const core::Board& board) {
  if (kind != core::EngineKind::kSplit || board.size() <= kStandInSize) return nullptr;
  return core::make_engine(kind, core::Board(kStandInSize));
}

Estimate estimate(const core::Engine& engine, const Selection& work, const Crews& crews,
                  double budget, const std::stop_token& stop, const StandIn& stand_in,
                  double gain) {
  if (work.units == 0) return {};
  const std::vector<Survey> own = survey_crews(engine, work, crews, budget, stop);
  std::vector<Survey> smaller;
  if (stand_in.engine != nullptr && std::ranges::any_of(own, &Survey::is_biased)) {
    smaller = survey_crews(*stand_in.engine, every_unit(*stand_in.engine), stand_in.hire(),
                           budget * kStandInShare, stop);
  }
  // A device that cannot be opened a second time is skipped, and the crews then do not line up.
  const bool has_stand_in = smaller.size() == own.size();
  const auto alone = [&](std::size_t crew) {
    const bool is_biased = own[crew].is_biased();
    return scale_up((is_biased && has_stand_in ? smaller : own)[crew],
                    work.cost / (crew == 0 ? gain : 1), is_biased);
  };
  Estimate time = alone(0);
  for (std::size_t crew = 1; crew < own.size(); ++crew) time = together(time, alone(crew));
  return time;
}

JobEstimate estimate_units(const Job& job, const Method& method, const core::Engine& engine,
                           const Selection& work, double budget) {
  // With no share of the work, devices spend no time on tuning, which would spoil the sample.
  Workforce workforce(job, method.engine, engine, work, /*share=*/0);
  const auto smaller = stand_in_for(method.engine, method.board);
  Crews crews = workforce.crews();
  double gain = 1;
  if (const core::Engine* batches = workforce.batch_engine()) {
    crews.front() = cpu_crew(engine, {job.simd}, workforce.threads());
    gain = work.cost / select_units(*batches, work.contains).cost;
  }
  const Estimate time =
      estimate(engine, work, crews, budget, job.stop,
               {smaller.get(), [&] { return workforce.hire(*smaller, {}); }}, gain);
  return {.time = time,
          .engine = method.engine,
          .units = work.units,
          .threads = workforce.threads(),
          .devices = workforce.device_names(),
          .memory_bytes = workforce.memory_bytes()};
}

JobEstimate estimate_job(const Job& job, double budget) {
  const std::optional<Checkpoint> earlier = read_earlier_runs(job);
  const Method method = choose_method(job, earlier ? &*earlier : nullptr);
  const auto engine = core::make_engine(method.engine, method.board);
  if (earlier) {
    require_same_job(job.checkpoint, earlier->identity,
                     identify(method.board, method.engine, *engine));
  }
  Ledger ledger(*engine, units_of(job.shard, *engine), earlier ? &*earlier : nullptr, job.stop);
  return estimate_units(job, method, *engine, ledger.awaited(), budget);
}

}  // namespace nqueens::parallel
