#include "parallel/ledger.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "parallel/checkpoint/total.hpp"
#include "parallel/schedule/auditor.hpp"
#include "parallel/schedule/cancel.hpp"
#include "parallel/schedule/machine_share.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

std::optional<Journal> open_journal(const Job& job) {
  if (job.checkpoint.empty()) return std::nullopt;
  return std::optional<Journal>(std::in_place, job.checkpoint, job.on_warning, job.stop, job.notes);
}

}  // namespace

Ledger::Ledger(const Job& job, int machines)
    : job_(job),
      is_in_cluster_(machines > 1),
      journal_(open_journal(job)),
      method_(choose_method(job, journal_ ? journal_->found() : nullptr)),
      engine_(core::make_engine(method_.engine, method_.board)) {
  const bool is_new_file = journal_ && journal_->found() == nullptr;
  const Backlog backlog = resume();
  awaited_ = wanted_;
  units_left_ = backlog.units_left;
  workforce_.emplace(job, method_.engine, *engine_, wanted(backlog), 1.0 / machines);
  const int workers = std::max(worker_count(workforce_->options()), job.threads);
  queue_.emplace(*engine_, Crew{workers, machines, job.gpus.has_value()}, wanted(backlog));

  if (units_left_ == 0 && !is_new_file) journal_.reset();
  if (journal_) {
    const std::span runs(workforce_->runs());
    journal_->begin(runs.front());
    for (const RunInfo& run : runs.subspan(1)) journal_->add_run(run);
  }
  if (job.on_progress) meter_.emplace(*engine_, backlog);
}

Backlog Ledger::resume() {
  wanted_.assign(engine_->unit_count(), true);
  if (journal_) {
    const Checkpoint checkpoint = journal_->resume(identity());
    sum_ = checkpoint.sum(job_.shard);
    seconds_before_ = checkpoint.seconds();
    finished_by_ = checkpoint.finished_by(job_.shard);
    for (const Claim& claim : checkpoint.claims) wanted_[claim.unit] = false;
  }
  for (UnitId unit = 0; unit < wanted_.size(); ++unit) {
    if (!job_.shard.contains(unit)) wanted_[unit] = false;
  }
  return measure_backlog(job_.stop);
}

Backlog Ledger::measure_backlog(const std::stop_token& stop) const {
  Backlog backlog{.seconds_spent = seconds_before_};
  for (UnitId unit = 0; unit < wanted_.size(); ++unit) {
    throw_if_stopped(stop);
    if (!job_.shard.contains(unit)) continue;
    (wanted_[unit] ? backlog.cost_left : backlog.cost_done) += engine_->cost(unit);
    backlog.units_left += wanted_[unit] ? 1 : 0;
  }
  return backlog;
}

Selection Ledger::wanted(const Backlog& backlog) const {
  return {[this](UnitId unit) -> bool { return wanted_[unit]; }, backlog.units_left,
          backlog.cost_left};
}

void Ledger::count_here() {
  RunOptions options = workforce_->options();
  // Devices are not opened if there is nothing to count, but the progress is still told once.
  if (worker_count(options) == 0) return report({}, 0);
  options.report = [this](auto units, double cost) { report(units, cost); };
  options.report_only_at_end = is_tiny(job_);
  MachineShare share([this](int count) { return queue_->take_batches(count); },
                     is_in_cluster_ ? worker_count(options) : 1);
  try {
    const RunResult result = run(*engine_, share, options);
    const std::lock_guard lock(mutex_);
    work_ += result.work;
    audit_ += result.audit;
  } catch (const Disagreement& disagreement) {
    throw add_recount(disagreement.unit, disagreement.recount, disagreement.what());
  } catch (...) {
    save();
    throw;
  }
}

void Ledger::add_run(const RunInfo& run) {
  const std::lock_guard lock(mutex_);
  if (journal_) journal_->add_run(run);
}

void Ledger::add_units(std::span<const FinishedUnit> units, RunId run) {
  const std::lock_guard lock(mutex_);
  for (const FinishedUnit& unit : units) {
    if (!awaited_.at(unit.unit)) throw std::logic_error("a unit was counted twice");
    awaited_[unit.unit] = false;
    --units_left_;
    sum_ = checked_sum(sum_, unit.count);
  }
  if (journal_) journal_->add_units(units, run);
  if (meter_) meter_->add(units);
}

void Ledger::add_audit(const Audit& audit) {
  const std::lock_guard lock(mutex_);
  audit_ += audit;
}

std::runtime_error Ledger::add_recount(UnitId unit, core::Count count, const std::string& why) {
  const std::lock_guard lock(mutex_);
  if (!journal_) return std::runtime_error(why + "; count without that device");
  const RunInfo run = new_run(job_.shard, kRecountRun, 1);
  journal_->add_run(run);
  journal_->add_units(std::array{FinishedUnit{unit, count, 0}}, run.id);
  journal_->save();
  return std::runtime_error(why + "; " + journal_->path().string() +
                            " has both counts, and 'nqueens verify FILE --repair -o NEW' takes out "
                            "what is wrong");
}

bool Ledger::requeue() {
  const std::lock_guard lock(mutex_);
  if (units_left_ == 0) return false;
  wanted_ = awaited_;
  queue_->refill(wanted(measure_backlog(/*stop=*/{})));  // The next round stops, and saves.
  return true;
}

void Ledger::report(std::span<const FinishedUnit> units, double cost_in_flight) {
  workforce_->split_by_run(units, [this](auto own, const RunInfo& run) { add_units(own, run.id); });
  if (!meter_) return;
  std::unique_lock lock(mutex_);
  const Progress progress = meter_->progress(cost_in_flight);
  lock.unlock();
  job_.on_progress(progress);
}

void Ledger::save() {
  const std::lock_guard lock(mutex_);
  if (!journal_) return;
  journal_->save();
  if (job_.on_saved) job_.on_saved(journal_->saved());
}

JobResult Ledger::finish() {
  save();
  const std::lock_guard lock(mutex_);
  if (units_left_ != 0) throw std::logic_error("some units were never counted");
  if (journal_) journal_->require_no_conflict();
  if (job_.shard.is_whole(engine_->unit_count())) require_credible_total(identity(), sum_);
  return {sum_,        method_.engine, seconds_before_ + stopwatch_.seconds(),
          work_,       audit_,         workforce_->device_names(),
          finished_by_};
}

}  // namespace nqueens::parallel
