// The books of a count: which units are still awaited, the sum so far, and the checkpoint.
//
// Finished units come from this machine's workers and, under MPI, from other machines. They all
// pass through here, and nothing else adds them up. The total is given only when each unit has come
// exactly once. It only records: it starts no thread, and knows no worker.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "parallel/checkpoint/journal.hpp"
#include "parallel/schedule/meter.hpp"
#include "parallel/schedule/source.hpp"

namespace nqueens::parallel {

/// Any number of threads may use it at once.
class Ledger {
 public:
  /// Awaits those of the units that no earlier run has counted.
  explicit Ledger(const core::Engine& engine, const UnitFilter& units = any_unit,
                  const Checkpoint* earlier = nullptr, const std::stop_token& stop = {});

  /// Starts the clock. From now on it writes everything to the journal, if that is not null,
  /// beginning with this machine's runs.
  void begin(std::unique_ptr<Journal> journal, std::span<const RunInfo> runs);

  /// The units that are awaited at this moment.
  Selection awaited();

  /// Introduces a run of another machine, before its first units.
  void add_run(const RunInfo& run);

  /// Throws std::logic_error if one of them is not awaited.
  void add_units(std::span<const FinishedUnit> units, RunId run);

  /// Takes time in which the process was stopped out of the time that is shown and recorded.
  void leave_out(double seconds);

  /// Records a second count of a unit that differs from the first, so that the checkpoint has no
  /// total until it is repaired. Returns the checkpoint's path, if there is one.
  std::optional<std::filesystem::path> add_dispute(core::UnitId unit, core::Count count);

  /// Makes the checkpoint safe from a power cut, and says what it holds, if there is one.
  std::optional<Saved> save();

  Progress progress(double cost_in_flight);

  /// Throws std::logic_error if a unit is missing, and std::runtime_error if one is in dispute.
  core::Count total();

 private:
  std::mutex mutex_;  // Guards all below.
  std::vector<bool> awaited_;
  core::Count sum_ = 0;
  std::unique_ptr<Journal> journal_;
  Stopwatch stopwatch_;
  std::optional<Meter> meter_;
};

}  // namespace nqueens::parallel
