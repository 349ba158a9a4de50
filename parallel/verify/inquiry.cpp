#include "parallel/verify/inquiry.hpp"

#include <utility>

#include "parallel/schedule/cancel.hpp"
#include "parallel/verify/candidates.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

/// Each write takes the file's lock, which would turn away a count that started just then.
constexpr double kSecondsBetweenWrites = 2;

Job job_of(const VerifyOptions& options) {
  Job job{.board = core::Board(0),
          .threads = options.threads,
          .notes = options.notes,
          .stop = options.stop,
          .on_warning = options.on_warning,
          .gpus = options.gpus};
  job.notes.insert(seed_note(options.seed));
  return job;
}

}  // namespace

Inquiry::Inquiry(Verdict& verdict, const core::Engine& engine, Findings& findings,
                 const VerifyOptions& options)
    : verdict_(verdict),
      checkpoint_(verdict.checkpoint),
      findings_(findings),
      options_(options),
      engine_(engine),
      recounter_(checkpoint_, engine, job_of(options)),
      witnesses_(checkpoint_),
      is_recounted_(engine.unit_count()) {}

Recount Inquiry::choose_recount(const std::vector<UnitId>& units) {
  if (options_.recount) return *options_.recount;
  if (options_.gpus) return Recount::kFast;
  const std::optional<double> seconds = foresee({{Way::kChecker, units}});
  return seconds && *seconds <= kMostCheckerSeconds ? Recount::kSlow : Recount::kFast;
}

Way Inquiry::way_for(const Claim& claim, Recount recount) const {
  if (recount == Recount::kSlow) return Way::kChecker;
  if (recount == Recount::kAgain) return options_.gpus ? Way::kDevices : Way::kUsualCode;
  if (witnesses_.run(claim.run).simd == kDeviceRun) return Way::kUsualCode;
  return options_.gpus ? Way::kDevices : second_opinion_on(Way::kUsualCode);
}

Way Inquiry::second_opinion_on(Way way) const {
  if (way != Way::kUsualCode) return Way::kUsualCode;
  return recounter_.has_other_code() ? Way::kOtherCode : Way::kChecker;
}

Means Inquiry::means_for(const Claim& claim, Way way) {
  const auto [known, is_new] = means_.try_emplace({claim.run, way});
  if (is_new) {
    known->second = means_between(witnesses_.run(claim.run), recounter_.description(way),
                                  checkpoint_.identity.engine);
  }
  return known->second;
}

Plan Inquiry::plan(const std::vector<UnitId>& units, Recount recount) const {
  Plan plan;
  for (const UnitId unit : units) {
    plan[way_for(witnesses_.principal(checkpoint_.claims_for(unit)), recount)].push_back(unit);
  }
  return plan;
}

UnitsByMeans Inquiry::means_of(const Plan& plan) {
  UnitsByMeans means;
  for (const auto& [way, units] : plan) {
    for (const UnitId unit : units) {
      ++means[means_for(witnesses_.principal(checkpoint_.claims_for(unit)), way)];
    }
  }
  return means;
}

/// It takes seconds, and the plan that decided for the checker is often asked about next.
std::optional<double> Inquiry::foresee(const Plan& plan) {
  if (foreseen_ && foreseen_->first == plan) return foreseen_->second;
  std::optional<double> seconds = 0;
  for (const auto& [way, units] : plan) {
    const std::optional<double> own = recounter_.foresee(way, units);
    seconds = seconds && own ? std::optional(*seconds + *own) : std::nullopt;
  }
  foreseen_.emplace(plan, seconds);
  return seconds;
}

void Inquiry::limit_time(double seconds) {
  stopwatch_ = {};
  limit_ = seconds;
}

bool Inquiry::carry_out(const Plan& plan) {
  Backlog backlog;
  for (const auto& [way, units] : plan) {
    backlog.units_left += units.size();
    for (const UnitId unit : units) backlog.cost_left += engine_.cost(unit);
  }
  Meter meter(engine_, backlog);
  if (!limit_) stopwatch_ = {};
  std::exception_ptr failure;
  try {
    for (const auto& [way, units] : plan) recount(way, units, meter);
  } catch (const Cancelled&) {
    if (!limit_ || seconds_left() > 0) failure = std::current_exception();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  findings_.write(checkpoint_, /*is_urgent=*/true);
  if (failure) std::rethrow_exception(failure);
  throw_if_stopped(options_.stop);
  checkpoint_.absorb({.identity = checkpoint_.identity, .claims = std::exchange(unsorted_, {})});
  checkpoint_.sort_claims();
  return !limit_ || seconds_left() > 0;
}

void Inquiry::recount(Way way, const std::vector<UnitId>& units, Meter& meter) {
  std::stop_source end;
  const std::stop_callback relay(options_.stop, [&] { end.request_stop(); });
  Stopwatch since_report;
  std::optional<RunId> timed;  // As in a count, a process's time is put down to its first run.
  const auto on_units = [&](std::span<const FinishedUnit> finished, const RunInfo& run) {
    if (!timed) timed = run.id;
    record(way, finished, run);
  };
  const auto on_report = [&](const Report& report) {
    stopwatch_.leave_out(report.seconds_paused);
    since_report.leave_out(report.seconds_paused);
    if (checkpoint_.runs.contains(timed.value())) {
      checkpoint_.run_seconds[*timed] += std::exchange(since_report, {}).seconds();
    }
    if (since_writing_.seconds() >= kSecondsBetweenWrites) {
      findings_.write(checkpoint_, /*is_urgent=*/false);
      since_writing_ = {};
    }
    meter.add(report.finished);
    show_progress(meter.read(stopwatch_.seconds(), report.cost_in_flight));
    if (limit_ && seconds_left() <= 0) end.request_stop();
  };
  recounter_.recount(way, units, end.get_token(), on_units, on_report);
}

void Inquiry::record(Way way, std::span<const FinishedUnit> units, const RunInfo& run) {
  if (units.empty()) return;
  if (verdict_.runs.insert(run.id).second) {
    checkpoint_.add_run(run);
    checkpoint_.run_seconds[run.id] = 0;
  }
  std::vector<WrongClaim> wrong;
  for (const FinishedUnit& recount : units) {
    findings_.add(unsorted_.emplace_back(Claim{recount.unit, run.id, recount.count}));
    const std::span<const Claim> claims = checkpoint_.claims_for(recount.unit);
    if (!is_recounted_[recount.unit]) {
      is_recounted_[recount.unit] = true;
      ++verdict_.units_recounted;
      ++verdict_.by_means[means_for(witnesses_.principal(claims), way)];
    }
    for (const Claim& claim : claims) {
      if (claim.count == recount.count) continue;
      disputes_.insert_or_assign(recount.unit, Latest{way, recount.count});
      if (reported_.insert(claim).second) wrong.push_back({claim, recount.count});
    }
  }
  if (wrong.empty()) return;
  findings_.write(checkpoint_, /*is_urgent=*/true);  // First, since printing can fail or wait.
  for (const WrongClaim& one : wrong) {
    verdict_.wrong.push_back(one);
    if (options_.on_wrong) options_.on_wrong(one);
  }
}

void Inquiry::show_progress(Progress progress) const {
  if (!options_.on_progress) return;
  if (limit_) {
    progress.fraction = std::min(stopwatch_.seconds() / *limit_, 1.0);
    progress.seconds_left = std::max(seconds_left(), 0.0);
    progress.solutions_per_second = 0;
  }
  options_.on_progress(progress);
}

}  // namespace nqueens::parallel
