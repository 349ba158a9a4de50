#include "parallel/schedule/source.hpp"

#include <algorithm>
#include <utility>

namespace nqueens::parallel {
namespace {

using core::UnitId;

/// A stretch lies within this many places of the order, so that it is quick to make.
constexpr UnitId kMostPlaces = 4096;

// The workers of one machine can take over each other's units, so their stretches may be long. In a
// cluster each machine must finish all that it has drawn, and may be much slower than the rest.
constexpr double kPartsForEachWorker = 1.5;
constexpr double kPartsForEachWorkerOfCluster = 16;
constexpr UnitId kLongestInCluster = 16;

}  // namespace

Selection select_units(const core::Engine& engine, std::function<bool(UnitId)> contains) {
  Selection some{std::move(contains)};
  for (UnitId unit = 0, end = engine.unit_count(); unit < end; ++unit) {
    if (!some.contains(unit)) continue;
    ++some.units;
    some.cost += engine.cost(unit);
  }
  return some;
}

Selection every_unit(const core::Engine& engine) {
  return select_units(engine, [](UnitId) { return true; });
}

UnitQueue::UnitQueue(const core::Engine& engine, Selection wanted, int workers, int machines)
    : engine_(engine),
      serves_cluster_(machines > 1),
      parts_((serves_cluster_ ? kPartsForEachWorkerOfCluster : kPartsForEachWorker) * workers *
             machines),
      left_(std::move(wanted)) {}

std::vector<Stretch> UnitQueue::take(const Request& request) {
  // If each worker of a cluster drew for itself, its neighbours would go to other machines, which
  // cannot share its lists. Drawing for a whole crew also saves trips over the network.
  const int count = serves_cluster_ ? request.workers : 1;
  const UnitId longest =
      serves_cluster_ ? std::min(request.longest, kLongestInCluster) : request.longest;
  const std::lock_guard lock(mutex_);
  std::vector<Stretch> stretches;
  while (std::ssize(stretches) < count) {
    Stretch stretch = next_stretch(request.shortest, std::max(longest, request.batch));
    if (stretch.empty()) break;
    stretches.push_back(std::move(stretch));
  }
  return stretches;
}

Stretch UnitQueue::next_stretch(UnitId shortest, UnitId longest) {
  Stretch stretch;
  std::size_t in_whole_families = 0;
  UnitId start_of_family = position_;
  double room = left_.cost / parts_;
  for (UnitId end = engine_.unit_count(); position_ < end && stretch.size() < left_.units;
       ++position_) {
    const UnitId unit = engine_.unit_at(position_);
    if (!left_.contains(unit)) continue;
    room -= engine_.cost(unit);
    if (stretch.empty()) {
      end = std::min(end, position_ + kMostPlaces);
    } else {
      if (engine_.family_of(unit) != engine_.family_of(stretch.back())) {
        in_whole_families = stretch.size();
        start_of_family = position_;
      }
      if ((room < 0 && stretch.size() >= shortest) || stretch.size() == longest) {
        if (in_whole_families == 0) break;
        stretch.resize(in_whole_families);
        position_ = start_of_family;
        break;
      }
    }
    stretch.push_back(unit);
  }
  for (const UnitId unit : stretch) left_.cost -= engine_.cost(unit);
  left_.units -= stretch.size();
  return stretch;
}

void UnitQueue::refill(Selection wanted) {
  const std::lock_guard lock(mutex_);
  left_ = std::move(wanted);
  position_ = 0;
}

}  // namespace nqueens::parallel
