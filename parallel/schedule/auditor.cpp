#include "parallel/schedule/auditor.hpp"

#include <algorithm>
#include <utility>

namespace nqueens::parallel {
namespace {

/// At most this many of a device's units wait for a recount. A new one then replaces a random one.
constexpr std::size_t kMostWaiting = 1024;

/// Recounting goes on after the count ends, for this share of its time, so that the last units can
/// be checked too.
constexpr double kOvertime = 0.01;
constexpr double kLeastOvertimeSeconds = 0.05;
constexpr double kMostOvertimeSeconds = 10;

}  // namespace

Disagreement::Disagreement(const Crew& device, core::UnitId wrong_unit, core::Count claim,
                           core::Count cpu)
    : std::runtime_error(device.label() + " cannot be trusted: it counted " +
                         core::to_string(claim) + " in unit " + std::to_string(wrong_unit) +
                         ", where the CPU counts " + core::to_string(cpu)),
      unit(wrong_unit),
      recount(cpu) {}

void Auditor::offer(int crew, core::UnitId unit, core::Count count) {
  const std::lock_guard lock(mutex_);
  auto& [waiting, audit] = records_[crew];
  ++audit.device_units;
  if (waiting.size() < kMostWaiting) {
    waiting.push_back({crew, unit, count});
  } else {
    waiting[random_() % waiting.size()] = {crew, unit, count};
  }
  has_news_.notify_one();
}

void Auditor::close() {
  const std::lock_guard lock(mutex_);
  const double now = stopwatch_.seconds();
  deadline_ = now + std::clamp(kOvertime * now, kLeastOvertimeSeconds, kMostOvertimeSeconds);
  has_news_.notify_one();
}

Batch Auditor::next(Seat /*seat*/, std::size_t /*most*/, Batch spent) {
  std::unique_lock lock(mutex_);
  for (;; has_news_.wait(lock)) {
    Record* chosen = nullptr;
    for (Record& record : records_) {
      if (record.waiting.empty() || !is_due(record)) continue;
      if (chosen == nullptr || record.audit.recounted < chosen->audit.recounted) chosen = &record;
    }
    if (chosen != nullptr) {
      std::vector<Offer>& waiting = chosen->waiting;
      in_hand_ = std::exchange(waiting[random_() % waiting.size()], waiting.back());
      waiting.pop_back();
      spent.units.assign(1, in_hand_.unit);
      return {.units = std::move(spent.units), .is_repeat = true};
    }
    if (deadline_) return {};
  }
}

bool Auditor::is_wanted(const Batch& /*batch*/) {
  const std::lock_guard lock(mutex_);
  return is_due(records_[in_hand_.crew]);
}

bool Auditor::accept(Seat /*seat*/, core::UnitId unit, core::Count count) {
  const std::lock_guard lock(mutex_);
  if (count != in_hand_.count) {
    throw Disagreement(*crews_[in_hand_.crew], unit, in_hand_.count, count);
  }
  ++records_[in_hand_.crew].audit.recounted;
  return false;
}

Audit Auditor::audit() {
  const std::lock_guard lock(mutex_);
  Audit sum;
  for (const Record& record : records_) sum += record.audit;
  return sum;
}

bool Auditor::is_due(const Record& record) const {
  return !deadline_ || stopwatch_.seconds() < *deadline_ || record.audit.recounted == 0;
}

}  // namespace nqueens::parallel
