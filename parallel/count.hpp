// Counts a job on this machine, from the board to the total.
//
// A Run joins the parts: it opens the checkpoint, picks the method, hires the crews, and has the
// loop count what the ledger still awaits. Under MPI, rank 0 makes one too, and lets the other
// ranks draw on its queue and report to its ledger.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>

#include "parallel/job.hpp"
#include "parallel/ledger.hpp"
#include "parallel/machine/threads.hpp"
#include "parallel/method.hpp"
#include "parallel/workforce.hpp"

namespace nqueens::parallel {

class Run {
 public:
  /// Resumes the job's checkpoint, and checks that this machine is fit for what is left.
  /// This many machines will draw on the queue, this one included. The job must outlive it.
  Run(const Job& job, int machines);

  Identity identity() const { return identify(method_.board, method_.engine, *engine_); }
  UnitQueue& queue() { return *queue_; }
  Ledger& ledger() { return *ledger_; }

  /// Counts on this machine until the queue is empty. Saves the checkpoint if it has to throw,
  /// which is a DeviceFailure if no worker is left here.
  Effort count_here();

  /// Records that the CPU disagrees with a device on a unit. Returns the error that must end the
  /// count.
  std::runtime_error dispute(core::UnitId unit, core::Count recount, const std::string& why);

  /// Puts back in the queue the units that were drawn and never finished, and says whether there
  /// are any. Nobody may be counting.
  bool requeue();

  /// Makes the checkpoint, if there is one, safe from a power cut.
  void save();

  /// Saves the checkpoint. Throws std::logic_error if a unit is missing, and std::runtime_error if
  /// the total is known to be wrong.
  JobResult finish(const Effort& effort);

 private:
  void record(const Report& report);

  const Job& job_;
  Method method_;
  std::unique_ptr<core::Engine> engine_;
  std::optional<Ledger> ledger_;
  std::optional<Workforce> workforce_;
  std::optional<UnitQueue> queue_;
  std::optional<RunInfo> finished_by_;
  double seconds_preparing_ = 0;
};

/// Throws what nqueens::count does.
JobResult count(const Job& job);

struct Tally {
  core::Count sum = 0;
  Effort effort{};
};

/// Counts all of an engine's units, with no checkpoint, no progress and no check of the total.
Tally count_units(const core::Engine& engine, const Crews& crews, const std::stop_token& stop = {});

/// The same on the CPU. More threads than there are CPUs takes a ThreadLimit as well.
Tally count_units(const core::Engine& engine, int threads, const core::WorkerOptions& options = {},
                  const std::stop_token& stop = {});

struct Symmetries {
  core::Count half_turn;     ///< Solutions that a half turn leaves unchanged.
  core::Count quarter_turn;  ///< The same for a quarter turn.
  core::Count unique;        ///< Solutions up to rotation and reflection.
};

/// Runs the two small searches. `all` is the total of the job's board, which must be empty.
Symmetries count_symmetries(const Job& job, core::Count all);

}  // namespace nqueens::parallel
