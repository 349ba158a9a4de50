// What a check is asked to do, and what it finds.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stop_token>
#include <vector>

#include "parallel/checkpoint/evidence.hpp"
#include "parallel/checkpoint/reader.hpp"
#include "parallel/schedule/meter.hpp"

namespace nqueens::parallel {

enum class Recount {
  kSlow,   ///< With the engine's checker.
  kFast,   ///< With fast code, by other means than the run that wrote the unit.
  kAgain,  ///< With the fastest code, as a count would.
};

inline constexpr std::uint64_t kDefaultSample = 20;

/// Beyond this, the default is the fast recount.
inline constexpr double kMostCheckerSeconds = 60;

struct UnitRange {
  core::UnitId first;
  core::UnitId last;
};

struct WrongClaim {
  Claim claim;
  core::Count recount;
};

/// How many units are recounted by each means, strongest first.
using UnitsByMeans = std::map<Means, std::uint64_t, std::greater<>>;

struct VerifyOptions {
  // It draws only from the units that all three allow. An empty list allows any.
  std::vector<UnitRange> units{};
  std::vector<RunId> runs{};
  Shard shard{};

  /// How many to draw, unconfirmed ones first. Those in conflict are recounted as well. If it is
  /// empty, it takes all that `units` names or, with none named, all that it can add anything to.
  std::optional<std::uint64_t> sample = kDefaultSample;
  std::uint64_t seed = 0;
  std::optional<double> seconds{};  ///< It ends after this long, which is no error.

  std::optional<Recount> recount{};
  int threads = 1;
  std::optional<std::vector<int>> gpus{};  ///< As Job::gpus.
  std::set<Note> notes{};                  ///< For each of its runs.

  std::vector<RunId> dropped_runs{};
  std::filesystem::path into{};      ///< Takes the recounts, in place of the inputs.
  std::filesystem::path repaired{};  ///< Gets a copy without the wrong counts.

  /// A run that is wrong once cannot be trusted at all. So a repair recounts the units that only
  /// such runs counted, if that takes at most this long, and otherwise leaves them out.
  double follow_up_seconds = 60;

  std::stop_token stop{};
  ProgressCallback on_progress{};
  Warn on_warning{};

  /// Is called once the files and the options have been accepted.
  std::function<void()> on_start{};

  /// Is told what is about to be recounted, and how long that will take if it could be foreseen.
  std::function<void(const UnitsByMeans&, std::optional<double> seconds)> on_forecast{};

  /// Is told of each claim that differs from a recount, as soon as that is recorded.
  std::function<void(const WrongClaim&)> on_wrong{};
};

struct Verdict {
  Checkpoint checkpoint;  ///< With the recounts, and repaired if that was asked for.
  std::uint64_t units_recounted = 0;
  std::uint64_t units_passed_over = 0;  ///< They were already confirmed as well as it could.
  UnitsByMeans by_means{};
  std::set<RunId> runs{};                ///< Its own.
  std::vector<WrongClaim> wrong{};       ///< In the order of the units.
  std::vector<core::UnitId> left_out{};  ///< Of the repaired copy.
  std::vector<std::filesystem::path> recorded_in{};
};

}  // namespace nqueens::parallel
