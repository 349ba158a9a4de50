// How far a checkpoint's counts have been confirmed, and by what means.
//
// A unit is confirmed if two runs have counted it, and no count differs. A copy of a file has the
// same runs, so it confirms nothing. What a confirmation is worth depends on how much code and
// hardware the two runs shared. That is worked out from what each recorded of itself, so it stays
// true however the files are merged, and whichever runs are dropped.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "parallel/checkpoint/checkpoint.hpp"

namespace nqueens::parallel {

/// How a second count differed from the first, from the weakest to the strongest.
enum class Means { kSameCode, kOtherSimd, kOtherJoin, kOtherHardware, kChecker };

struct MeansInWords {
  std::string_view key;           ///< For JSON.
  std::string_view name;          ///< It follows "by".
  std::string_view cannot_catch;  ///< It follows "cannot catch".
};

MeansInWords words_for(Means means);

/// What is not known of a run, as when its line is lost, is taken to be the same in both.
Means means_between(const RunInfo& one, const RunInfo& other, core::EngineKind engine);

/// The instruction set that really counted, or kDeviceRun. Empty for the checker, or if unknown.
std::string simd_of(const RunInfo& run);

/// A repair leaves this on a run for each wrong count that it takes out.
inline Note wrong_note(core::UnitId unit) { return {"wrong", std::to_string(unit)}; }

/// Judges one unit at a time. It remembers each pair of runs, since millions of units have few.
class Witnesses {
 public:
  /// The checkpoint must outlive it.
  explicit Witnesses(const Checkpoint& checkpoint) : checkpoint_(checkpoint) {}

  /// Blank if its own line is lost.
  const RunInfo& run(RunId id) const;

  /// The claim that the others check: the first by a counting run, if there is one.
  const Claim& principal(std::span<const Claim> claims) const;

  /// The strongest means by which these claims on one unit confirm each other, if they do.
  std::optional<Means> confirmation(std::span<const Claim> claims);

 private:
  const Checkpoint& checkpoint_;
  std::map<std::pair<RunId, RunId>, Means> known_;
};

/// Some units, measured in three ways.
struct Portion {
  core::UnitId units = 0;
  double cost = 0;
  double solutions = 0;  ///< Rounded, and so only for shares.

  Portion& operator+=(const Portion& other);
};

struct RunRecord {
  RunInfo info;
  double seconds = 0;
  Portion counted{};
  core::UnitId checked = 0;  ///< Of those, the ones that another run counted too.

  /// The ones in a conflict where it has no majority, and those that a repair took out.
  core::UnitId wrong = 0;
};

/// The units of one k.
struct Subtotal {
  core::UnitId units = 0;
  core::UnitId done = 0;
  core::UnitId confirmed = 0;
  core::Count sum = 0;  ///< Means nothing if a unit is missing or in conflict.
};

struct Evidence {
  Portion job{};  ///< Its solutions are those of the units that are done.
  Portion confirmed{};
  std::map<Means, Portion, std::greater<>> by_means{};  ///< Each unit under its strongest.
  std::map<int, Subtotal> by_k{};
  std::map<RunId, RunRecord> runs{};
};

Evidence weigh_evidence(const Checkpoint& checkpoint);

}  // namespace nqueens::parallel
