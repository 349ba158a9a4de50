#include "parallel/unit_queue.hpp"

#include <algorithm>
#include <utility>

namespace nqueens::parallel {
namespace {

using core::UnitId;

constexpr UnitId kLongestBatch = 16;

// A batch is at most this small a part of a thread's share of the units left, since those at the
// front of the queue can be several times as long as the rest.
constexpr UnitId kBatchesPerShare = 16;

}  // namespace

UnitQueue::UnitQueue(const core::Engine& engine, int threads)
    : UnitQueue(
          engine, threads, [](UnitId) { return true; }, engine.unit_count()) {}

UnitQueue::UnitQueue(const core::Engine& engine, int threads, UnitFilter wanted, UnitId size)
    : engine_(engine), threads_(threads), wanted_(std::move(wanted)), units_left_(size) {}

std::vector<UnitId> UnitQueue::take() {
  const UnitId end = engine_.unit_count();
  std::vector<UnitId> batch;
  while (batch.empty() && units_left_ != 0) {
    const auto length =
        std::clamp<UnitId>(units_left_ / (threads_ * kBatchesPerShare), 1, kLongestBatch);
    const UnitId first = next_position_.fetch_add(length);
    if (first >= end) break;
    for (UnitId position = first; position < std::min(first + length, end); ++position) {
      const UnitId unit = engine_.unit_at(position);
      if (wanted_(unit)) batch.push_back(unit);
    }
  }
  units_left_ -= batch.size();
  return batch;
}

}  // namespace nqueens::parallel
