// A job under way: which units are left, the sum so far, and the checkpoint that records them.
//
// Finished units come from this machine's threads and, under MPI, from other machines. They all
// pass through here, and the total is given only when each unit has come exactly once.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "parallel/checkpoint/journal.hpp"
#include "parallel/job.hpp"
#include "parallel/method.hpp"
#include "parallel/workforce.hpp"

namespace nqueens::parallel {

/// Any number of threads may use it at once.
class Ledger {
 public:
  /// Resumes the job's checkpoint, and checks that this machine is fit for what is left.
  /// This many machines will draw on the queue, this one included.
  Ledger(const Job& job, int machines);

  Identity identity() const { return identify(method_.board, method_.engine, *engine_); }
  UnitQueue& queue() { return *queue_; }

  /// Counts on this machine until the queue is empty. Saves the checkpoint if it has to throw,
  /// which is a DeviceFailure if no worker is left here.
  void count_here();

  /// Introduces another machine, before its first units.
  void add_run(const RunInfo& run);

  void add_units(std::span<const FinishedUnit> units, RunId run);

  void add_audit(const Audit& audit);

  /// Records that the CPU disagrees with a device on a unit, so that the checkpoint has no total
  /// until it is repaired. Returns the error that must end the count.
  std::runtime_error add_recount(core::UnitId unit, core::Count count, const std::string& why);

  /// Puts back in the queue the units that were drawn and never finished, and says whether there
  /// are any. Nobody may be counting.
  bool requeue();

  /// Makes the checkpoint, if there is one, safe from a power cut.
  void save();

  /// Saves the checkpoint. Throws std::logic_error if a unit is missing, and std::runtime_error if
  /// the total is known to be wrong.
  JobResult finish();

 private:
  Backlog resume();
  Backlog measure_backlog(const std::stop_token& stop) const;
  Selection wanted(const Backlog& backlog) const;
  void report(std::span<const FinishedUnit> units, double cost_in_flight);

  const Job& job_;
  const bool is_in_cluster_;
  Stopwatch stopwatch_;
  std::optional<Journal> journal_;  ///< Empty with no checkpoint, or nothing to add to it.
  Method method_;
  std::unique_ptr<core::Engine> engine_;
  std::vector<bool> wanted_;  ///< The units left at the start. The queue reads it with no lock.
  std::optional<UnitQueue> queue_;
  double seconds_before_ = 0;
  std::optional<RunInfo> finished_by_;
  std::optional<Workforce> workforce_;

  std::mutex mutex_;  ///< Guards the journal, and all below.
  std::vector<bool> awaited_;
  core::UnitId units_left_ = 0;
  core::Count sum_ = 0;
  core::Work work_;
  Audit audit_;
  std::optional<Meter> meter_;
};

}  // namespace nqueens::parallel
