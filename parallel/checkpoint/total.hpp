// Whether a checkpoint has a total: which units it lacks and, once it lacks none, whether their sum
// can be the answer.
//
// Faulty hardware writes a wrong count under a good checksum. Short of counting again, only the
// total can give that away.
#pragma once

#include <optional>
#include <string>

#include "parallel/checkpoint/checkpoint.hpp"

namespace nqueens::parallel {

struct Summary {
  UnitFilter units = any_unit;  ///< Those that it is about.
  core::UnitId done = 0;
  core::UnitId missing = 0;
  double fraction = 1;  ///< Of the work, by the units' costs.

  /// For one run at the recorded runs' mean pace. Empty if they have shown none.
  std::optional<double> seconds_left{};

  /// As in "3, 7, 10-20, ... (in shards 0, 3 of 4)". Empty if no unit is missing.
  std::string missing_names{};

  /// The message for a user who wanted a total.
  std::string why_incomplete() const;
};

/// Of the shard's units only. Throws std::invalid_argument if this program does not know the
/// checkpoint's unit list.
Summary summarize(const Checkpoint& checkpoint, const Shard& shard = {});

/// Whether the job's total is Q(n).
bool counts_every_solution(const Identity& job);

/// What the job's units are known to add up to, if that is published.
std::optional<core::Count> published_total(const Identity& job);

/// Throws std::runtime_error if the total is not the published one or, where there is none, if no
/// empty board of that size can have it.
void require_credible_total(const Identity& job, core::Count total);

/// How a message about a wrong total ends. The cause is nearly always a machine, and then the
/// fastest code finds it.
inline constexpr std::string_view kHowToFindWrongUnits =
    "; with the count's checkpoint, 'nqueens verify FILE --sample all --again' finds a machine's "
    "errors in the time of one count, and --fast in place of --again finds the code's too";

}  // namespace nqueens::parallel
