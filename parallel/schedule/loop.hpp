// The run loop: every worker asks for a batch, counts it, and hands in each unit as it is finished.
//
// A parallel_reduce over the units would lose their order, which puts the long ones first, and
// would return a partial sum when cancelled. So each thread has a worker of its own, and the dealer
// (dealer.hpp) decides what it counts. Threads, devices and the checker all run this one loop, and
// so does the worker that recounts the devices' units (auditor.hpp).
//
// The loop adds nothing up. A worker leaves its finished units on a desk of its own, and one more
// thread collects them and reports them to the caller. So a slow disk or terminal never holds the
// workers up.
#pragma once

#include <functional>
#include <span>
#include <stop_token>
#include <string>

#include "parallel/schedule/auditor.hpp"
#include "parallel/schedule/meter.hpp"

namespace nqueens::parallel {

struct LoopOptions {
  std::stop_token stop{};

  /// Called several times a second, one call at a time, and once at the end, even of a loop that is
  /// cancelled or fails. If it throws, the loop stops and it is not called again.
  std::function<void(const Report&)> report{};
  bool report_only_at_end = false;  ///< Saves starting a thread.

  /// Is told of a crew that failed, if another goes on. One call at a time.
  std::function<void(const std::string&)> on_warning{};

  core::WorkerOptions recounting{};  ///< For the worker that recounts the devices' units.
};

/// What the workers did, apart from the counts.
struct Effort {
  core::Work work{};  ///< Recounts are left out.
  Audit audit{};

  Effort& operator+=(const Effort& other) {
    work += other.work;
    audit += other.audit;
    return *this;
  }
};

/// Has the crews count every unit that the source gives, and reports each exactly once. Otherwise
/// it throws: nqueens::Cancelled, a Disagreement, the DeviceFailure that left no worker, or the
/// first exception of a worker or a callback.
Effort run_loop(const core::Engine& engine, UnitSource& source, const Crews& crews,
                const LoopOptions& options);

}  // namespace nqueens::parallel
