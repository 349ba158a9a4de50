#include "parallel/gpu/plan/tuner.hpp"

#include <algorithm>
#include <utility>

namespace nqueens::parallel::gpu {
namespace {

/// A smaller gain may be no more than noise.
constexpr double kLeastGain = 1.02;

using Change = std::function<void(Settings&)>;

/// Those that may gain most come first, in case the time runs out. A change that leaves the
/// variants as they were, such as one to a join that is not in use, costs no time.
std::vector<Change> changes_to_try(const Settings& defaults) {
  std::vector<Change> changes;
  for (const int colour : {0, 1}) {
    for (const Join join : {Join::kSparse, Join::kDense}) {
      changes.emplace_back([=](Settings& settings) { settings.joins[colour] = join; });
    }
  }
  const auto add = [&](int Settings::*setting, std::initializer_list<int> values) {
    for (const int value : values) {
      changes.emplace_back([=](Settings& settings) { settings.*setting = value; });
    }
  };
  add(&Settings::placings, {1, 3});
  add(&Settings::search_group_size, {64, 128, 256});
  add(&Settings::shared_tables, {1, 16});
  if (defaults.register_cap != 0) add(&Settings::register_cap, {48, 128});
  add(&Settings::tail_queens, {6, 5, 4});
  add(&Settings::group_size, {defaults.group_size / 2, defaults.group_size * 2});
  return changes;
}

/// A trial that was dropped has only the first of its counts.
bool agree(const Tuner::Timing& one, const Tuner::Timing& other) {
  const auto [at, others] = std::ranges::mismatch(one.counts, other.counts);
  return at == one.counts.end() || others == other.counts.end();
}

}  // namespace

Tuner::Tuner(const Settings& defaults, std::map<int, double> costs)
    : defaults_(defaults), untuned_costs_(std::move(costs)) {
  for (const auto& [odd_queens, cost] : untuned_costs_) total_cost_ += cost;
}

Settings Tuner::settings_for(int odd_queens) {
  const std::lock_guard lock(mutex_);
  return tuned_.contains(odd_queens) ? tuned_.at(odd_queens) : defaults_;
}

double Tuner::claim_time(int odd_queens, double seconds_per_cost) {
  if (seconds_per_cost * total_cost_ <= kShortestTunedCount) return 0;
  const std::lock_guard lock(mutex_);
  return kShareOfTime * seconds_per_cost * std::exchange(untuned_costs_[odd_queens], 0);
}

bool Tuner::tune(int odd_queens, const Trial& trial) {
  Settings best = defaults_;
  std::optional<Timing> fastest = trial(best);
  if (!fastest) return true;
  for (const Change& change : changes_to_try(defaults_)) {
    Settings changed = best;
    change(changed);
    const std::optional<Timing> timing = trial(changed);
    if (!timing) continue;
    if (!agree(*timing, *fastest)) return false;
    if (timing->seconds * kLeastGain >= fastest->seconds) continue;
    best = changed;
    fastest = timing;
  }
  const std::lock_guard lock(mutex_);
  tuned_[odd_queens] = best;
  return true;
}

}  // namespace nqueens::parallel::gpu
