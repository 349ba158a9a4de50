#include "parallel/checkpoint/summary.hpp"

#include <algorithm>
#include <vector>

namespace nqueens::parallel {
namespace {

using core::UnitId;

/// The largest K that any of the runs was a shard of.
std::uint64_t finest_sharding(const Checkpoint& checkpoint) {
  std::uint64_t finest = 1;
  for (const Shard& shard : checkpoint.shards()) finest = std::max(finest, shard.modulus);
  return finest;
}

/// The first few runs of flags that are set, by number, as in "3, 7, 10-20, ...".
std::string name_ranges(const std::vector<bool>& flags) {
  constexpr int kMostRanges = 8;
  std::string names;
  auto start = std::find(flags.begin(), flags.end(), true);
  for (int range = 0; range < kMostRanges && start != flags.end(); ++range) {
    const auto end = std::find(start, flags.end(), false);
    names += (range == 0 ? "" : ", ") + std::to_string(start - flags.begin());
    if (end - start > 1) names += "-" + std::to_string(end - flags.begin() - 1);
    start = std::find(end, flags.end(), true);
  }
  return names + (start == flags.end() ? "" : ", ...");
}

std::string name_missing(const std::vector<bool>& is_missing, std::uint64_t modulus) {
  if (modulus == 1) return name_ranges(is_missing);
  std::vector<bool> is_unfinished(std::min<std::uint64_t>(modulus, is_missing.size()));
  for (UnitId unit = 0; unit < is_missing.size(); ++unit) {
    if (is_missing[unit]) is_unfinished[unit % modulus] = true;
  }
  const bool is_one = std::count(is_unfinished.begin(), is_unfinished.end(), true) == 1;
  return name_ranges(is_missing) + (is_one ? " (in shard " : " (in shards ") +
         name_ranges(is_unfinished) + " of " + std::to_string(modulus) + ")";
}

}  // namespace

std::string Summary::why_incomplete() const {
  return "incomplete: " + std::to_string(missing) + " of " + std::to_string(done + missing) +
         " units are missing: " + missing_names;
}

Summary summarize(const Checkpoint& checkpoint, const Shard& shard) {
  const auto engine = engine_for(checkpoint.identity);
  std::vector<bool> is_missing(engine->unit_count(), true);
  double cost_counted = 0;  // A unit that two runs counted took the time of both.
  for (const Claim& claim : checkpoint.claims) {
    is_missing[claim.unit] = false;
    cost_counted += engine->cost(claim.unit);
  }
  Summary summary;
  double cost_done = 0;
  double cost_left = 0;
  for (UnitId unit = 0; unit < is_missing.size(); ++unit) {
    if (!shard.contains(unit)) {
      is_missing[unit] = false;
      continue;
    }
    ++(is_missing[unit] ? summary.missing : summary.done);
    (is_missing[unit] ? cost_left : cost_done) += engine->cost(unit);
  }
  if (summary.missing == 0) {
    summary.seconds_left = 0;
    return summary;
  }
  summary.fraction = cost_done / (cost_done + cost_left);
  if (cost_counted > 0 && checkpoint.seconds() > 0) {
    summary.seconds_left = checkpoint.seconds() * cost_left / cost_counted;
  }
  summary.missing_names = name_missing(is_missing, finest_sharding(checkpoint));
  return summary;
}

}  // namespace nqueens::parallel
