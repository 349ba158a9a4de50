#include "parallel/verify/verify.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "parallel/checkpoint/copy.hpp"
#include "parallel/gpu/choice.hpp"
#include "parallel/verify/candidates.hpp"
#include "parallel/verify/inquiry.hpp"

namespace nqueens::parallel {
namespace {

namespace fs = std::filesystem;
using core::UnitId;

void require_sense(const VerifyOptions& options, const Identity& job) {
  if (options.seconds && !options.repaired.empty()) {
    throw std::invalid_argument("a repair takes no time limit: it must settle every conflict");
  }
  if (!options.into.empty() && !options.repaired.empty() &&
      fs::weakly_canonical(options.into) == fs::weakly_canonical(options.repaired)) {
    throw std::invalid_argument("the recounts and the repaired copy need a file each");
  }
  if (!options.gpus) return;
  if (options.recount == Recount::kSlow) {
    throw std::invalid_argument("the slow checker does not run on a GPU");
  }
  if (job.engine != core::EngineKind::kSplit) {
    throw std::invalid_argument("a GPU runs only the split engine, and these files are of " +
                                describe(job));
  }
  gpu::choose_devices(*options.gpus);
}

std::vector<UnitId> joined(const std::vector<UnitId>& some, const std::vector<UnitId>& others) {
  std::vector<UnitId> all;
  std::ranges::set_union(some, others, std::back_inserter(all));
  return all;
}

/// Leaves out the units that are already confirmed as well as this check would confirm them. With a
/// file of its own for the recounts, it goes only by those that are there: its user may be one who
/// does not trust the rest.
void pass_over_confirmed(std::vector<Candidate>& candidates, Recount recount, Inquiry& inquiry,
                         const Checkpoint* own, Verdict& verdict) {
  Witnesses witnesses(verdict.checkpoint);
  std::vector<Claim> trusted;
  verdict.units_passed_over = std::erase_if(candidates, [&](const Candidate& candidate) {
    const Claim& first = candidate.claim;
    const auto recounts = (own != nullptr ? *own : verdict.checkpoint).claims_for(first.unit);
    trusted.assign(1, first);
    std::ranges::remove_copy(recounts, std::back_inserter(trusted), first.run, &Claim::run);
    return witnesses.confirmation(trusted) >=
           inquiry.means_for(first, inquiry.way_for(first, recount));
  });
}

/// Each round is a fair sample by itself, and is meant to take half of the time that is left.
void recount_in_rounds(Sampler& sampler, std::vector<UnitId> units, Recount recount,
                       Inquiry& inquiry, const VerifyOptions& options) {
  const double seconds = options.seconds.value();
  const double least_round = std::max<double>(kDefaultSample, 4 * options.threads);
  std::uint64_t wanted = options.sample.value_or(sampler.left());
  std::uint64_t drawn = 0;
  inquiry.limit_time(seconds);
  for (double round = least_round;; units.clear()) {
    const auto sample = sampler.draw(static_cast<std::uint64_t>(std::min<double>(round, wanted)));
    wanted -= sample.size();
    drawn += sample.size();
    units = joined(units, sample);
    if (units.empty() || !inquiry.carry_out(inquiry.plan(units, recount))) return;
    const double left = inquiry.seconds_left();
    round = std::max(least_round, drawn * left / 2 / (seconds - left));
  }
}

void recount_sample(Candidates candidates, const core::Engine& engine, Inquiry& inquiry,
                    const Checkpoint* own, const VerifyOptions& options, Verdict& verdict) {
  const std::uint64_t size = options.sample.value_or(std::numeric_limits<std::uint64_t>::max());
  const auto draw = [&] {
    return joined(candidates.in_conflict,
                  Sampler(engine, candidates.agreed, options.seed).draw(size));
  };
  std::vector<UnitId> units = draw();
  const Recount recount = inquiry.choose_recount(units);
  if (!options.sample && options.units.empty()) {
    pass_over_confirmed(candidates.agreed, recount, inquiry, own, verdict);
    if (verdict.units_passed_over != 0) units = draw();
  }
  if (units.empty()) return;
  if (options.seconds) {
    Sampler sampler(engine, candidates.agreed, options.seed);
    return recount_in_rounds(sampler, candidates.in_conflict, recount, inquiry, options);
  }
  const Plan plan = inquiry.plan(units, recount);
  if (options.on_forecast) options.on_forecast(inquiry.means_of(plan), inquiry.foresee(plan));
  inquiry.carry_out(plan);
}

/// A fast recount could itself be the faulty one. So it decides a conflict only if a second, in
/// another way, agrees with it. Otherwise the checker decides.
void settle_disputes(Inquiry& inquiry, std::map<UnitId, core::Count>& settled) {
  const std::map<UnitId, Inquiry::Latest> first = inquiry.disputes();
  Plan second_opinions;
  for (const auto& [unit, latest] : first) {
    if (settled.contains(unit) || latest.way == Way::kChecker) continue;
    second_opinions[inquiry.second_opinion_on(latest.way)].push_back(unit);
  }
  inquiry.carry_out(second_opinions);
  Plan undecided;
  for (const auto& [unit, latest] : inquiry.disputes()) {
    const bool is_decided = latest.way == Way::kChecker || latest.count == first.at(unit).count;
    if (!is_decided) undecided[Way::kChecker].push_back(unit);
  }
  inquiry.carry_out(undecided);
  for (const auto& [unit, latest] : inquiry.disputes()) settled[unit] = latest.count;
}

/// Those that only runs with a wrong count have counted.
std::vector<UnitId> doubtful_units(const Checkpoint& checkpoint,
                                   const std::map<UnitId, core::Count>& settled) {
  std::set<RunId> wrong_runs;
  for (const auto& [unit, count] : settled) {
    for (const Claim& claim : checkpoint.claims_for(unit)) {
      if (claim.count != count) wrong_runs.insert(claim.run);
    }
  }
  const auto is_of_wrong_run = [&](const Claim& claim) { return wrong_runs.contains(claim.run); };
  std::vector<UnitId> units;
  checkpoint.for_each_unit([&](std::span<const Claim> claims) {
    const UnitId unit = claims.front().unit;
    if (!settled.contains(unit) && std::ranges::all_of(claims, is_of_wrong_run))
      units.push_back(unit);
  });
  return units;
}

void repair(Inquiry& inquiry, const VerifyOptions& options, Verdict& verdict) {
  Checkpoint& checkpoint = verdict.checkpoint;
  std::map<UnitId, core::Count> settled;
  settle_disputes(inquiry, settled);
  if (const std::vector<UnitId> doubtful = doubtful_units(checkpoint, settled); !doubtful.empty()) {
    const Plan plan = inquiry.plan(doubtful, inquiry.choose_recount(doubtful));
    const std::optional<double> seconds = inquiry.foresee(plan);
    if (seconds && *seconds <= options.follow_up_seconds) {
      if (options.on_forecast) options.on_forecast(inquiry.means_of(plan), seconds);
      inquiry.carry_out(plan);
      settle_disputes(inquiry, settled);
    } else {
      verdict.left_out = doubtful;
    }
  }
  std::erase_if(checkpoint.claims, [&](const Claim& claim) {
    const auto right = settled.find(claim.unit);
    const bool is_wrong = right != settled.end() && right->second != claim.count;
    if (is_wrong) checkpoint.add_run({.id = claim.run, .notes = {wrong_note(claim.unit)}});
    return is_wrong || std::ranges::binary_search(verdict.left_out, claim.unit);
  });
}

}  // namespace

Inputs read_inputs(const std::vector<fs::path>& files, const Warn& warn,
                   const std::stop_token& stop) {
  std::vector<Holding> holdings;
  const auto note_holding = [&](const fs::path& path, const Reading& reading) {
    holdings.push_back(
        {path, reading.checkpoint ? reading.checkpoint->done_units() : std::vector<UnitId>()});
  };
  Checkpoint checkpoint = read_checkpoints(files, warn, stop, {.on_file = note_holding});
  return {std::move(checkpoint), std::move(holdings)};
}

Verdict verify(Inputs inputs, const VerifyOptions& options) {
  std::vector<fs::path> files(inputs.holdings.size());
  std::ranges::transform(inputs.holdings, files.begin(), &Holding::path);
  Verdict verdict{std::move(inputs.checkpoint)};
  Checkpoint& checkpoint = verdict.checkpoint;
  const auto engine = engine_for(checkpoint.identity);
  require_sense(options, checkpoint.identity);

  Checkpoint own{checkpoint.identity};
  std::optional<Findings> findings;
  if (options.into.empty()) {
    findings.emplace(checkpoint.identity, std::move(inputs.holdings), options.on_warning);
  } else {
    findings.emplace(options.into, own, options.on_warning, options.stop);
    checkpoint.absorb(own);
    checkpoint.sort_claims();
  }
  for (const RunId run : options.dropped_runs) {
    checkpoint.drop_run(run);
    own.forget_run(run);
  }
  if (!options.repaired.empty()) require_safe_output(options.repaired, checkpoint, files);
  Candidates candidates = find_candidates(checkpoint, *engine, options);
  if (options.on_start) options.on_start();

  Inquiry inquiry(verdict, *engine, *findings, options);
  recount_sample(std::move(candidates), *engine, inquiry, options.into.empty() ? nullptr : &own,
                 options, verdict);
  if (!options.repaired.empty()) {
    repair(inquiry, options, verdict);
    write_copy(options.repaired, checkpoint, files);
  }
  std::ranges::sort(verdict.wrong, {}, &WrongClaim::claim);
  verdict.recorded_in = findings->files();
  return verdict;
}

}  // namespace nqueens::parallel
