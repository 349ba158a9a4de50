#include "parallel/ledger.hpp"

#include <array>
#include <stdexcept>
#include <utility>

#include "parallel/schedule/cancel.hpp"

namespace nqueens::parallel {

using core::UnitId;

Ledger::Ledger(const core::Engine& engine, const UnitFilter& units, const Checkpoint* earlier,
               const std::stop_token& stop)
    : awaited_(engine.unit_count(), true) {
  Backlog backlog;
  if (earlier != nullptr) {
    sum_ = earlier->sum(units);
    backlog.seconds_spent = earlier->seconds();
    for (const Claim& claim : earlier->claims) awaited_[claim.unit] = false;
  }
  for (UnitId unit = 0; unit < awaited_.size(); ++unit) {
    throw_if_stopped(stop);
    if (units(unit)) {
      (awaited_[unit] ? backlog.cost_left : backlog.cost_done) += engine.cost(unit);
      backlog.units_left += awaited_[unit] ? 1 : 0;
    } else {
      awaited_[unit] = false;
    }
  }
  meter_.emplace(engine, backlog);
}

void Ledger::begin(std::unique_ptr<Journal> journal, std::span<const RunInfo> runs) {
  const std::lock_guard lock(mutex_);
  stopwatch_ = {};
  journal_ = std::move(journal);
  if (!journal_) return;
  journal_->begin(runs.front());
  for (const RunInfo& run : runs.subspan(1)) journal_->add_run(run);
}

Selection Ledger::awaited() {
  const std::lock_guard lock(mutex_);
  const auto contains = [units = std::make_shared<const std::vector<bool>>(awaited_)](UnitId unit) {
    return (*units)[unit];
  };
  return {contains, meter_->units_left(), meter_->cost_left()};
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
    sum_ = checked_sum(sum_, unit.count);
  }
  meter_->add(units);
  if (journal_) journal_->add_units(units, run);
}

void Ledger::leave_out(double seconds) {
  const std::lock_guard lock(mutex_);
  stopwatch_.leave_out(seconds);
  if (journal_) journal_->leave_out(seconds);
}

std::optional<std::filesystem::path> Ledger::add_dispute(UnitId unit, core::Count count) {
  const std::lock_guard lock(mutex_);
  if (!journal_) return std::nullopt;
  const RunInfo run = new_run(Shard{}, kRecountRun, 1);
  journal_->add_run(run);
  journal_->add_units(std::array{FinishedUnit{unit, count}}, run.id);
  journal_->save();
  return journal_->path();
}

std::optional<Saved> Ledger::save() {
  const std::lock_guard lock(mutex_);
  if (!journal_) return std::nullopt;
  journal_->save();
  return journal_->saved();
}

Progress Ledger::progress(double cost_in_flight) {
  const std::lock_guard lock(mutex_);
  return meter_->read(stopwatch_.seconds(), cost_in_flight);
}

core::Count Ledger::total() {
  const std::lock_guard lock(mutex_);
  if (meter_->units_left() != 0) throw std::logic_error("some units were never counted");
  if (journal_) journal_->require_no_conflict();
  return sum_;
}

}  // namespace nqueens::parallel
