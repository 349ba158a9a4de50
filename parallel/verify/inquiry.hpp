// The books of one check: it picks the way to recount each unit, has that done, compares each count
// with the claims, and records it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "parallel/machine/stopwatch.hpp"
#include "parallel/verify/findings.hpp"
#include "parallel/verify/recounter.hpp"
#include "parallel/verify/terms.hpp"

namespace nqueens::parallel {

/// Which units are recounted in each way. They are in ascending order.
using Plan = std::map<Way, std::vector<core::UnitId>>;

class Inquiry {
 public:
  /// It adds its runs and their claims to the verdict. All of these must outlive it.
  Inquiry(Verdict& verdict, const core::Engine& engine, Findings& findings,
          const VerifyOptions& options);

  /// What the options ask for or, if they leave it open, what suits these units.
  Recount choose_recount(const std::vector<core::UnitId>& units);

  /// For a unit that this claim is the principal of.
  Way way_for(const Claim& claim, Recount recount) const;
  Means means_for(const Claim& claim, Way way);

  /// A way that has as little in common with this one as fast code can.
  Way second_opinion_on(Way way) const;

  Plan plan(const std::vector<core::UnitId>& units, Recount recount) const;
  UnitsByMeans means_of(const Plan& plan);
  std::optional<double> foresee(const Plan& plan);

  /// From now on it recounts for at most this long in all.
  void limit_time(double seconds);
  double seconds_left() const { return limit_.value() - stopwatch_.seconds(); }

  /// Returns false if the time ran out. Whatever happens, what was finished is recorded.
  bool carry_out(const Plan& plan);

  struct Latest {
    Way way;
    core::Count count;
  };

  /// This check's latest recount of each unit that is in conflict.
  const std::map<core::UnitId, Latest>& disputes() const { return disputes_; }

 private:
  void recount(Way way, const std::vector<core::UnitId>& units, Meter& meter);
  void record(Way way, std::span<const FinishedUnit> units, const RunInfo& run);
  void show_progress(Progress progress) const;

  Verdict& verdict_;
  Checkpoint& checkpoint_;
  Findings& findings_;
  const VerifyOptions& options_;
  const core::Engine& engine_;
  Recounter recounter_;
  const Witnesses witnesses_;
  std::map<std::pair<RunId, Way>, Means> means_;
  std::optional<std::pair<Plan, std::optional<double>>> foreseen_;

  Stopwatch stopwatch_;
  Stopwatch since_writing_;
  std::optional<double> limit_;
  std::vector<Claim> unsorted_;  // Recounts that the checkpoint gets when the loop has ended.
  std::vector<bool> is_recounted_;
  std::set<Claim> reported_;
  std::map<core::UnitId, Latest> disputes_;
};

}  // namespace nqueens::parallel
