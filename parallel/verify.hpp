// Recounts a checkpoint's units with the engine's checker.
//
// A checksum shows only that a line is as it was written. A bug in a kernel, or a faulty machine,
// writes a wrong count with a good checksum, and only other code can find it.
#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

#include "parallel/checkpoint/checkpoint.hpp"
#include "parallel/schedule/meter.hpp"

namespace nqueens::parallel {

struct WrongClaim {
  Claim claim;
  core::Count recount;
};

struct VerifyOptions {
  std::uint64_t sample = 0;  ///< How many units to draw. Those in conflict are recounted as well.
  std::uint64_t seed = 0;
  int threads = 1;
  std::stop_token stop{};
  ProgressCallback on_progress{};

  /// Is told, before the recount starts, how many units it has and about how long they will take.
  /// The time is empty if the checker showed no pace. Finding it takes up to a few seconds.
  std::function<void(std::uint64_t units, std::optional<double> seconds)> on_forecast{};

  /// For a repair. A run that is wrong once cannot be trusted at all, so its other units are
  /// recounted too if that takes at most this long, and are otherwise named as doubtful.
  std::optional<double> follow_up_seconds{};

  /// Is told of each wrong claim as soon as it is found, one call at a time.
  std::function<void(const WrongClaim&)> on_wrong{};
};

struct Verdict {
  std::uint64_t units_recounted = 0;
  std::vector<WrongClaim> wrong{};       ///< In the order of the units.
  std::vector<core::UnitId> doubtful{};  ///< Not recounted, and claimed only by wrong runs.
};

Verdict verify(const Checkpoint& checkpoint, const VerifyOptions& options);

/// Replaces the wrong claims by the recounts, as claims of `run`, and drops the doubtful units.
void repair(Checkpoint& checkpoint, const Verdict& verdict, const RunInfo& run);

}  // namespace nqueens::parallel
