#include "parallel/verify.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "parallel/machine/machine.hpp"
#include "parallel/schedule/loop.hpp"
#include "parallel/timed_checker.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

/// Not std::sample, whose choice for a seed differs from one standard library to the next.
std::vector<UnitId> draw(std::vector<UnitId> units, std::uint64_t size, std::uint64_t seed) {
  if (size >= units.size()) return units;
  std::mt19937_64 random(seed);
  for (std::size_t i = 0; i < size; ++i) {
    std::swap(units[i], units[i + random() % (units.size() - i)]);
  }
  units.resize(size);
  return units;
}

/// Adds to the verdict. Returns false, and does nothing, if it might take over `most_seconds`.
bool recount(const Checkpoint& checkpoint, const core::Engine& engine,
             const std::set<UnitId>& units, const VerifyOptions& options,
             std::optional<double> most_seconds, Verdict& verdict) {
  const auto threads = static_cast<int>(std::clamp<UnitId>(units.size(), 1, options.threads));
  require_memory(threads, [&](int checkers) { return checkers * engine.worker_bytes(); });

  TimedChecker checker(engine);
  if (options.on_forecast || most_seconds) {
    const auto seconds = checker.time({units.begin(), units.end()}, threads, options.stop);
    if (most_seconds && !(seconds && *seconds <= *most_seconds)) return false;
    if (options.on_forecast) options.on_forecast(units.size(), seconds);
  }
  Backlog backlog{.units_left = units.size()};
  for (const UnitId unit : units) backlog.cost_left += checker.cost(unit);
  Meter meter(checker, backlog);
  Stopwatch stopwatch;
  const auto compare = [&](const Report& report) {
    for (const FinishedUnit& recount : report.finished) {
      ++verdict.units_recounted;
      for (const Claim& claim : checkpoint.claims_for(recount.unit)) {
        if (claim.count == recount.count) continue;
        verdict.wrong.push_back({claim, recount.count});
        if (options.on_wrong) options.on_wrong(verdict.wrong.back());
      }
    }
    meter.add(report.finished);
    stopwatch.leave_out(report.seconds_paused);
    if (!options.on_progress) return;
    options.on_progress(meter.read(stopwatch.seconds(), report.cost_in_flight));
  };
  const auto is_wanted = [&](UnitId unit) { return units.contains(unit); };
  UnitQueue queue(checker, {is_wanted, backlog.units_left, backlog.cost_left}, threads);
  run_loop(checker, queue, {cpu_crew(checker, {}, threads)},
           {.stop = options.stop, .report = compare});
  return true;
}

std::set<UnitId> doubtful_units(const Checkpoint& checkpoint, const Verdict& verdict,
                                const std::set<UnitId>& recounted) {
  std::set<RunId> wrong_runs;
  for (const WrongClaim& wrong : verdict.wrong) wrong_runs.insert(wrong.claim.run);
  const auto is_of_wrong_run = [&](const Claim& claim) { return wrong_runs.contains(claim.run); };
  std::set<UnitId> units;
  for (const UnitId unit : checkpoint.done_units()) {
    if (recounted.contains(unit)) continue;
    if (std::ranges::all_of(checkpoint.claims_for(unit), is_of_wrong_run)) units.insert(unit);
  }
  return units;
}

}  // namespace

Verdict verify(const Checkpoint& checkpoint, const VerifyOptions& options) {
  const auto engine = engine_for(checkpoint.identity);
  std::set<UnitId> units;
  for (const UnitId unit : draw(checkpoint.done_units(), options.sample, options.seed)) {
    units.insert(unit);
  }
  for (const UnitId unit : checkpoint.conflicts()) units.insert(unit);
  Verdict verdict;
  recount(checkpoint, *engine, units, options, std::nullopt, verdict);

  if (options.follow_up_seconds) {
    const std::set<UnitId> doubtful = doubtful_units(checkpoint, verdict, units);
    if (!doubtful.empty() &&
        !recount(checkpoint, *engine, doubtful, options, options.follow_up_seconds, verdict)) {
      verdict.doubtful.assign(doubtful.begin(), doubtful.end());
    }
  }
  std::sort(
      verdict.wrong.begin(), verdict.wrong.end(),
      [](const WrongClaim& left, const WrongClaim& right) { return left.claim < right.claim; });
  return verdict;
}

void repair(Checkpoint& checkpoint, const Verdict& verdict, const RunInfo& run) {
  if (verdict.wrong.empty()) return;
  checkpoint.runs.emplace(run.id, run);
  std::set<Claim> wrong;
  for (const auto& [claim, recount] : verdict.wrong) {
    wrong.insert(claim);
    checkpoint.claims.push_back({claim.unit, run.id, recount});
  }
  std::erase_if(checkpoint.claims, [&](const Claim& claim) {
    return wrong.contains(claim) || std::ranges::binary_search(verdict.doubtful, claim.unit);
  });
  checkpoint.sort_claims();
}

}  // namespace nqueens::parallel
