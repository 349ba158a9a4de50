#include "parallel/verify/candidates.hpp"

#include <algorithm>
#include <stdexcept>

namespace nqueens::parallel {
namespace {

using core::UnitId;

/// A check changes what is confirmed, and so what is drawn next. For its seed to give the same
/// sample again, its own runs are left out of the ranks, and so are the checks that came later.
std::set<RunId> checks_since(const Checkpoint& checkpoint, std::uint64_t seed) {
  std::set<RunId> since;
  std::optional<std::string> start;
  for (const auto& [id, run] : checkpoint.runs) {
    if (!run.notes.contains(seed_note(seed))) continue;
    since.insert(id);
    start = std::min(start.value_or(run.started), run.started);
  }
  for (const auto& [id, run] : checkpoint.runs) {
    if (start && !run.is_counting() && run.started > *start) since.insert(id);
  }
  return since;
}

/// Empty if no unit is named.
std::vector<bool> named_units(const Checkpoint& checkpoint, const std::vector<UnitRange>& ranges) {
  std::vector<bool> is_named(ranges.empty() ? 0 : checkpoint.identity.unit_count);
  for (const auto [first, last] : ranges) {
    if (last >= is_named.size()) {
      throw std::invalid_argument("there is no unit " + std::to_string(last) + "; the job has " +
                                  std::to_string(is_named.size()) + ", numbered from 0");
    }
    for (UnitId unit = first; unit <= last; ++unit) {
      if (checkpoint.claims_for(unit).empty()) {
        throw std::invalid_argument("unit " + std::to_string(unit) + " has not been counted yet");
      }
      is_named[unit] = true;
    }
  }
  return is_named;
}

}  // namespace

Candidates find_candidates(const Checkpoint& checkpoint, const core::Engine& engine,
                           const VerifyOptions& options) {
  for (const RunId run : options.runs) {
    if (std::ranges::count(checkpoint.claims, run, &Claim::run) != 0) continue;
    throw std::invalid_argument("run " + run_name(run) +
                                " counted no unit here; 'nqueens status' lists the runs");
  }
  const std::vector<bool> is_named = named_units(checkpoint, options.units);
  const UnitFilter is_in_shard = units_of(options.shard, engine);
  const auto is_of_named_run = [&](const Claim& claim) {
    return options.runs.empty() || std::ranges::count(options.runs, claim.run) != 0;
  };
  const std::set<RunId> ignored = checks_since(checkpoint, options.seed);

  Witnesses witnesses(checkpoint);
  Candidates found;
  std::vector<Claim> earlier;
  checkpoint.for_each_unit([&](std::span<const Claim> claims) {
    const UnitId unit = claims.front().unit;
    const bool is_allowed = (is_named.empty() || is_named[unit]) && is_in_shard(unit) &&
                            std::ranges::any_of(claims, is_of_named_run);
    if (!agree(claims)) {
      // A repaired copy may have no conflict, wherever the sample is from.
      if (is_allowed || !options.repaired.empty()) found.in_conflict.push_back(unit);
    } else if (is_allowed) {
      earlier.assign(claims.begin(), claims.end());
      std::erase_if(earlier, [&](const Claim& claim) { return ignored.contains(claim.run); });
      const std::optional<Means> means = witnesses.confirmation(earlier);
      found.agreed.push_back({witnesses.principal(claims), means ? static_cast<int>(*means) : -1});
    }
  });
  return found;
}

}  // namespace nqueens::parallel
