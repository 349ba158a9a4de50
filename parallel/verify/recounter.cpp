#include "parallel/verify/recounter.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "parallel/estimate.hpp"
#include "parallel/verify/timed_checker.hpp"
#include "parallel/workforce.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

constexpr double kSecondsToForesee = 3;

/// The fastest join and instruction set that no counting run on a CPU had.
core::WorkerOptions other_code_than(const Checkpoint& checkpoint) {
  const core::EngineKind engine = checkpoint.identity.engine;
  std::set<std::string> simds;
  std::set<std::string> joins;
  for (const auto& [id, run] : checkpoint.runs) {
    if (!run.is_counting() || run.simd == kDeviceRun) continue;
    simds.insert(run.simd);
    joins.insert(run.note("join"));
  }
  core::WorkerOptions other;
  if (engine == core::EngineKind::kSplit) {
    other.join = core::Join::kOther;
    if (joins == std::set<std::string>{"dense"}) other.join = core::Join::kSparse;
    if (joins == std::set<std::string>{"sparse"}) other.join = core::Join::kDense;
    if (joins == std::set<std::string>{"other"}) other.join = std::nullopt;
  }
  for (const core::Simd simd : core::available_simd()) {
    // The joins are too slow without vectors to be worth it, since they differ anyway.
    const bool is_too_slow = simd.is_scalar() && engine == core::EngineKind::kSplit;
    if (!core::has_vector_code(engine) || is_too_slow) break;
    if (simds.contains(std::string(simd.name))) continue;
    other.simd = simd;
    break;
  }
  return other;
}

}  // namespace

Recounter::Recounter(const Checkpoint& checkpoint, const core::Engine& engine, Job job)
    : identity_(checkpoint.identity),
      engine_(engine),
      job_(std::move(job)),
      other_(other_code_than(checkpoint)) {}

Job Recounter::job_for(Way way) const {
  Job job = job_;
  job.board = identity_.board;
  job.is_recorded_elsewhere = true;
  if (way == Way::kOtherCode) {
    job.simd = other_.simd;
    job.join = other_.join;
  }
  if (way == Way::kDevices) {
    job.threads = 0;
  } else {
    job.gpus.reset();
  }
  return job;
}

RunInfo Recounter::description(Way way) const {
  const Job job = job_for(way);
  RunInfo run = new_run({}, way == Way::kChecker ? kCheckerRun : kRecountRun, job.threads);
  run.notes.insert(job.notes.begin(), job.notes.end());
  if (way == Way::kChecker) return run;
  run.notes.insert({"simd", std::string(job.gpus ? kDeviceRun : job.simd.name)});
  if (job.join) run.notes.insert({"join", std::string(core::join_name(*job.join))});
  return run;
}

const RunInfo& Recounter::run_for(Way way, int crew, const RunInfo& hardware) {
  const auto [found, is_new] = runs_.try_emplace({way, crew, hardware.cpu});
  if (is_new) {
    found->second = description(way);
    found->second.cpu = hardware.cpu;
  }
  return found->second;
}

Selection Recounter::select(const std::vector<UnitId>& units) const {
  const auto is_in = std::make_shared<std::vector<bool>>(engine_.unit_count());
  Selection work{[is_in](UnitId unit) -> bool { return (*is_in)[unit]; }, units.size()};
  for (const UnitId unit : units) {
    (*is_in)[unit] = true;
    work.cost += engine_.cost(unit);
  }
  return work;
}

std::optional<double> Recounter::foresee(Way way, const std::vector<UnitId>& units) const {
  const Job job = job_for(way);
  if (way == Way::kChecker) {
    const int threads = useful_threads(job, units.size());
    require_memory(threads, [&](int checkers) { return checkers * engine_.worker_bytes(); });
    return TimedChecker(engine_).time(units, threads, job.stop);
  }
  try {
    const Method method{identity_.engine, identity_.board};
    return estimate_units(job, method, engine_, select(units), kSecondsToForesee).time.seconds;
  } catch (const NoPace&) {
    return std::nullopt;
  }
}

void Recounter::recount(Way way, const std::vector<UnitId>& units, const std::stop_token& stop,
                        const OnUnits& on_units,
                        const std::function<void(const Report&)>& on_report) {
  const Job job = job_for(way);
  const Selection work = select(units);
  if (way == Way::kChecker) {
    const TimedChecker checker(engine_);
    const int threads = useful_threads(job, units.size());
    require_memory(threads, [&](int checkers) { return checkers * engine_.worker_bytes(); });
    const RunInfo& run = run_for(way, 0, description(way));
    const auto report = [&](const Report& news) {
      on_units(news.finished, run);
      on_report(news);
    };
    UnitQueue queue(checker, work, threads);
    run_loop(checker, queue, {cpu_crew(checker, {}, threads)}, {.stop = stop, .report = report});
    return;
  }
  const Workforce workforce(job, identity_.engine, engine_, work);
  const auto report = [&](const Report& news) {
    int crew = 0;
    workforce.split_by_run(news.finished, [&](auto own, const RunInfo& hardware) {
      on_units(own, run_for(way, crew++, hardware));
    });
    on_report(news);
  };
  UnitQueue queue(workforce.order(), work, std::max(worker_count(workforce.crews()), job.threads));
  try {
    run_loop(engine_, queue, workforce.crews(),
             {.stop = stop, .report = report, .on_warning = job.on_warning});
  } catch (const Disagreement& disagreement) {
    throw std::runtime_error(std::string(disagreement.what()) + "; verify without that device");
  }
}

}  // namespace nqueens::parallel
