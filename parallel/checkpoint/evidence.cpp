#include "parallel/checkpoint/evidence.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace nqueens::parallel {
namespace {

constexpr std::array<MeansInWords, 5> kWords{{
    {"same-code", "the same code", "a fault in the code, or one that a machine repeats"},
    {"other-simd", "another instruction set",
     "a fault in the source code, which all of them share"},
    {"other-join", "the other join",
     "a fault in what the joins share: the unit list, the listing of placements, the tables' "
     "layout, the moment bound and the products"},
    {"other-hardware", "a CPU and a device",
     "a fault in what they share: the unit list, the listing of placements, the tables' layout "
     "and the moment bound"},
    {"checker", "the slow checker", "a fault in the unit list or its weights"},
}};

/// A forced join also fills tables that would have had it anyway, so few pairs differ everywhere.
bool have_other_joins(const RunInfo& one, const RunInfo& other) {
  const auto join_of = [](const RunInfo& run) -> std::string {
    if (run.version.starts_with("1.0.")) return "unknown";  // It chose by another rule.
    return run.note("join").empty() || run.note("join") == "pairs" ? "usual" : run.note("join");
  };
  const std::set joins{join_of(one), join_of(other)};
  return joins == std::set<std::string>{"usual", "other"} ||
         joins == std::set<std::string>{"dense", "sparse"};
}

bool has_majority(const Claim& claim, std::span<const Claim> claims) {
  return 2 * std::ranges::count(claims, claim.count, &Claim::count) > std::ssize(claims);
}

}  // namespace

MeansInWords words_for(Means means) { return kWords.at(static_cast<int>(means)); }

std::string simd_of(const RunInfo& run) { return run.is_counting() ? run.simd : run.note("simd"); }

Means means_between(const RunInfo& one, const RunInfo& other, core::EngineKind engine) {
  if (!one.is_described() || !other.is_described()) return Means::kSameCode;
  if ((one.simd == kCheckerRun) != (other.simd == kCheckerRun)) return Means::kChecker;
  const std::set simds{simd_of(one), simd_of(other)};
  if (simds.contains("") || !core::has_vector_code(engine)) return Means::kSameCode;
  if (simds.contains(std::string(kDeviceRun))) {
    return simds.size() == 1 ? Means::kSameCode : Means::kOtherHardware;
  }
  if (have_other_joins(one, other)) return Means::kOtherJoin;
  return simds.size() == 1 ? Means::kSameCode : Means::kOtherSimd;
}

const RunInfo& Witnesses::run(RunId id) const {
  static const RunInfo blank;
  const auto found = checkpoint_.runs.find(id);
  return found == checkpoint_.runs.end() ? blank : found->second;
}

const Claim& Witnesses::principal(std::span<const Claim> claims) const {
  const auto is_recount = [this](const Claim& claim) {
    return !checkpoint_.is_counting(claim.run);
  };
  return *std::ranges::min_element(claims, {}, is_recount);
}

std::optional<Means> Witnesses::confirmation(std::span<const Claim> claims) {
  if (claims.size() < 2 || !agree(claims)) return std::nullopt;
  const RunId first = principal(claims).run;
  Means strongest = Means::kSameCode;
  for (const Claim& claim : claims) {
    const auto [known, is_new] = known_.try_emplace({first, claim.run});
    if (is_new) {
      known->second = means_between(run(first), run(claim.run), checkpoint_.identity.engine);
    }
    strongest = std::max(strongest, known->second);
  }
  return strongest;
}

Portion& Portion::operator+=(const Portion& other) {
  units += other.units;
  cost += other.cost;
  solutions += other.solutions;
  return *this;
}

Evidence weigh_evidence(const Checkpoint& checkpoint) {
  const auto engine = engine_for(checkpoint.identity);
  Evidence evidence;
  for (core::UnitId unit = 0; unit < checkpoint.identity.unit_count; ++unit) {
    evidence.job += {1, engine->cost(unit)};
    ++evidence.by_k[engine->k_of(unit)].units;
  }
  for (const auto& [id, run] : checkpoint.runs) {
    evidence.runs[id].info = run;
    evidence.runs[id].wrong = std::ranges::count(run.notes, wrong_note(0).key, &Note::key);
  }
  for (const auto& [id, seconds] : checkpoint.run_seconds) evidence.runs[id].seconds = seconds;

  Witnesses witnesses(checkpoint);
  checkpoint.for_each_unit([&](std::span<const Claim> claims) {
    const Claim& first = witnesses.principal(claims);
    const Portion unit{1, engine->cost(first.unit), static_cast<double>(first.count)};
    evidence.job.solutions += unit.solutions;
    Subtotal& subtotal = evidence.by_k[engine->k_of(first.unit)];
    ++subtotal.done;
    subtotal.sum += first.count;
    if (const std::optional<Means> means = witnesses.confirmation(claims)) {
      evidence.confirmed += unit;
      evidence.by_means[*means] += unit;
      ++subtotal.confirmed;
    }
    for (const Claim& claim : claims) {
      RunRecord& run = evidence.runs[claim.run];
      run.counted += unit;
      if (claims.size() > 1) ++run.checked;
      const bool is_wrong = !has_majority(claim, claims);
      if (is_wrong && !run.info.notes.contains(wrong_note(claim.unit))) ++run.wrong;
    }
  });
  for (auto& [id, run] : evidence.runs) run.info.id = id;
  return evidence;
}

}  // namespace nqueens::parallel
