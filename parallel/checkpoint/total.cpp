#include "parallel/checkpoint/total.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "core/published.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

/// Of the runs' shards and parts, one with the largest K.
Shard finest_share(const Checkpoint& checkpoint) {
  std::vector<Shard> shares = checkpoint.shards();
  shares.emplace_back();
  return std::ranges::max(shares, {}, &Shard::modulus);
}

/// The first few ranges of flags that are set, as in "3, 7, 10-20, ...".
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

std::string name_missing(const std::vector<bool>& is_missing, const Shard& share,
                         const core::Engine& engine) {
  if (share.modulus == 1) return name_ranges(is_missing);
  std::vector<bool> is_unfinished(std::min<std::uint64_t>(share.modulus, is_missing.size()));
  for_each_owner(share, engine, [&](UnitId unit, std::uint64_t owner) {
    if (is_missing[unit]) is_unfinished[owner] = true;
  });
  const bool is_one = std::count(is_unfinished.begin(), is_unfinished.end(), true) == 1;
  return name_ranges(is_missing) + " (in " + share.kind() + (is_one ? " " : "s ") +
         name_ranges(is_unfinished) + " of " + std::to_string(share.modulus) + ")";
}

core::Count factorial(int n) { return n == 0 ? 1 : n * factorial(n - 1); }

/// What is wrong with this value for Q(n), if anything, on a board past the published ones.
std::optional<std::string> flaw(int n, core::Count total) {
  // The symmetries sort the solutions into classes of 8, 4 and 2. Those in classes of 2 are the
  // ones that a quarter turn leaves unchanged. Each ring of four queens in such a solution can be
  // mirrored by itself, so from n = 8, with two rings, they too come in fours.
  if (total % 4 != 0) return "is no multiple of 4, as symmetry requires";
  if (total == 0 || total > factorial(n)) return "is not between 1 and n!";
  return std::nullopt;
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
    if (checkpoint.is_counting(claim.run)) cost_counted += engine->cost(claim.unit);
  }
  Summary summary{.units = units_of(shard, *engine)};
  double cost_done = 0;
  double cost_left = 0;
  for (UnitId unit = 0; unit < is_missing.size(); ++unit) {
    if (!summary.units(unit)) {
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
  summary.missing_names = name_missing(is_missing, finest_share(checkpoint), *engine);
  return summary;
}

bool counts_every_solution(const Identity& job) {
  return !job.board.is_constrained() && !core::turn_of(job.engine);
}

std::optional<core::Count> published_total(const Identity& job) {
  if (job.board.is_constrained()) return std::nullopt;
  const std::optional<core::Turn> turn = core::turn_of(job.engine);
  const int n = job.board.size();
  return turn ? core::published_count(n, *turn) : core::published_count(n);
}

void require_credible_total(const Identity& job, core::Count total) {
  const int n = job.board.size();
  std::optional<std::string> complaint;
  if (const auto published = published_total(job)) {
    if (total != *published) complaint = "is not the published " + core::to_string(*published);
  } else if (counts_every_solution(job)) {
    complaint = flaw(n, total);
  }
  if (!complaint) return;
  throw std::runtime_error("wrong total: the sum for n = " + std::to_string(n) + ", " +
                           core::to_string(total) + ", " + *complaint +
                           std::string(kHowToFindWrongUnits));
}

}  // namespace nqueens::parallel
