#include "parallel/schedule/unit_queue.hpp"

#include <algorithm>
#include <utility>

#include "parallel/schedule/device.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

/// A batch lies within this many places of the order, so that it is quick to make.
constexpr UnitId kLongestStretch = 4096;

/// The threads of one machine can take over each other's units. In a cluster each machine must
/// finish all that it has drawn, and may be much slower or smaller than the rest.
UnitQueue::Limits limits_for(const core::Engine& engine, Crew crew) {
  // A device shares nothing with the other workers, and wants many neighbours of its own.
  const UnitId units = crew.has_devices ? kLongestStretch : engine.longest_batch();
  if (crew.machines == 1) return {.parts = 1.5 * crew.threads, .units = units};
  return {.parts = 16.0 * crew.threads * crew.machines,
          .units = std::min<UnitId>(units, crew.has_devices ? Device::kMostUnits : 16)};
}

}  // namespace

Selection every_unit(const core::Engine& engine) {
  Selection all{[](UnitId) { return true; }, engine.unit_count()};
  for (UnitId unit = 0; unit < all.units; ++unit) all.cost += engine.cost(unit);
  return all;
}

UnitQueue::UnitQueue(const core::Engine& engine, Crew crew)
    : UnitQueue(engine, crew, every_unit(engine)) {}

UnitQueue::UnitQueue(const core::Engine& engine, Crew crew, Selection wanted)
    : engine_(engine), limits_(limits_for(engine, crew)), left_(std::move(wanted)) {}

Batch UnitQueue::take() {
  const std::lock_guard lock(mutex_);
  return next_batch();
}

std::vector<Batch> UnitQueue::take_batches(int count) {
  const std::lock_guard lock(mutex_);
  std::vector<Batch> batches;
  while (std::ssize(batches) < count) {
    Batch batch = next_batch();
    if (batch.empty()) break;
    batches.push_back(std::move(batch));
  }
  return batches;
}

Batch UnitQueue::next_batch() {
  Batch batch;
  std::size_t in_whole_families = 0;
  UnitId start_of_family = position_;
  double room = left_.cost / limits_.parts;
  for (UnitId end = engine_.unit_count(); position_ < end && batch.size() < left_.units;
       ++position_) {
    const UnitId unit = engine_.unit_at(position_);
    if (!left_.contains(unit)) continue;
    room -= engine_.cost(unit);
    if (batch.empty()) {
      end = std::min(end, position_ + kLongestStretch);
    } else {
      if (engine_.family_of(unit) != engine_.family_of(batch.back())) {
        in_whole_families = batch.size();
        start_of_family = position_;
      }
      if (room < 0 || batch.size() == limits_.units) {
        if (in_whole_families == 0) break;
        batch.resize(in_whole_families);
        position_ = start_of_family;
        break;
      }
    }
    batch.push_back(unit);
  }
  for (const UnitId unit : batch) left_.cost -= engine_.cost(unit);
  left_.units -= batch.size();
  return batch;
}

void UnitQueue::refill(Selection wanted) {
  const std::lock_guard lock(mutex_);
  left_ = std::move(wanted);
  position_ = 0;
}

}  // namespace nqueens::parallel
