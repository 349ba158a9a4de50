// How far a checkpoint has got, and what it lacks.
#pragma once

#include <optional>
#include <string>

#include "parallel/checkpoint/checkpoint.hpp"

namespace nqueens::parallel {

struct Summary {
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

}  // namespace nqueens::parallel
