#include "parallel/checkpoint/summary.hpp"

#include <algorithm>
#include <set>

#include "parallel/checkpoint/fields.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

/// The largest K that any of the runs was a shard of.
std::uint64_t finest_sharding(const Checkpoint& checkpoint) {
  std::uint64_t finest = 1;
  for (const auto& [id, run] : checkpoint.runs) {
    Fields shard(run.shard);
    shard.word("", '/');
    finest = std::max(finest, shard.number());
  }
  return finest;
}

std::string name_missing(const std::vector<UnitId>& missing, std::uint64_t modulus) {
  if (missing.empty() || modulus == 1) return name_ranges(missing);
  std::set<UnitId> shards;
  for (const UnitId unit : missing) shards.insert(unit % modulus);
  return name_ranges(missing) + (shards.size() == 1 ? " (in shard " : " (in shards ") +
         name_ranges({shards.begin(), shards.end()}) + " of " + std::to_string(modulus) + ")";
}

}  // namespace

Summary summarize(const Checkpoint& checkpoint) {
  const auto engine = engine_for(checkpoint.identity);
  std::vector<bool> is_done(engine->unit_count());
  double cost_counted = 0;  // A unit that two runs counted took the time of both.
  for (const Claim& claim : checkpoint.claims) {
    is_done[claim.unit] = true;
    cost_counted += engine->cost(claim.unit);
  }
  std::vector<UnitId> missing;
  double cost_done = 0;
  double cost_left = 0;
  for (UnitId unit = 0; unit < is_done.size(); ++unit) {
    (is_done[unit] ? cost_done : cost_left) += engine->cost(unit);
    if (!is_done[unit]) missing.push_back(unit);
  }

  Summary summary{.done = is_done.size() - missing.size(),
                  .missing = missing.size(),
                  .missing_names = name_missing(missing, finest_sharding(checkpoint))};
  if (missing.empty()) {
    summary.seconds_left = 0;
    return summary;
  }
  summary.fraction = cost_done / (cost_done + cost_left);
  if (cost_counted > 0 && checkpoint.seconds() > 0) {
    summary.seconds_left = checkpoint.seconds() * cost_left / cost_counted;
  }
  return summary;
}

std::string name_ranges(const std::vector<UnitId>& numbers) {
  constexpr int kMostRanges = 8;
  std::string names;
  std::size_t next = 0;
  for (int range = 0; range < kMostRanges && next < numbers.size(); ++range) {
    const UnitId first = numbers[next];
    UnitId last = first;
    while (++next < numbers.size() && numbers[next] == last + 1) ++last;
    names += (range == 0 ? "" : ", ") + std::to_string(first) +
             (last == first ? "" : "-" + std::to_string(last));
  }
  return names + (next < numbers.size() ? ", ..." : "");
}

}  // namespace nqueens::parallel
