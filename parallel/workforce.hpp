// Who counts a job on this machine: some CPU threads, some devices, or both.
//
// A checkpoint records the CPU's threads as one run and each device as a run of its own, so that
// the work of one faulty card can be told from the rest, and dropped.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "parallel/gpu/devices.hpp"
#include "parallel/job.hpp"

namespace nqueens::parallel {

class Workforce {
 public:
  /// Checks that this machine is fit for the work, and opens the job's devices if there is any.
  /// Throws std::invalid_argument if a device is missing or too small, and std::runtime_error if
  /// the threads do not fit in memory or some code miscounts. The engine must outlive it.
  /// `share` is the part of the work that this machine expects, which bounds its time for tuning.
  Workforce(const Job& job, core::EngineKind kind, const core::Engine& engine,
            const Selection& work, double share = 1);

  /// With no reporter.
  const RunOptions& options() const { return options_; }

  /// An upper bound on the host's memory.
  std::uint64_t memory_bytes() const { return memory_bytes_; }

  /// The CPU's comes first, if it has threads.
  const std::vector<RunInfo>& runs() const { return runs_; }
  std::vector<std::string> device_names() const;

  /// Sorts finished units by the run that counted them, and passes on each run's.
  void split_by_run(
      std::span<const FinishedUnit> units,
      const std::function<void(std::span<const FinishedUnit> own, const RunInfo& run)>& take) const;

  /// Opens this machine's devices anew. The options hold those for the job's own engine.
  Devices open_devices(const core::Engine& engine, const gpu::Workload& workload) const;

 private:
  std::vector<DeviceInfo> devices_;
  RunOptions options_;
  std::uint64_t memory_bytes_ = 0;
  std::vector<RunInfo> runs_;
};

/// The devices of one of the processes on a node. With more processes than devices, several share a
/// device and its memory.
std::vector<DeviceInfo> share_devices(const std::vector<DeviceInfo>& all, int rank, int processes);

}  // namespace nqueens::parallel
