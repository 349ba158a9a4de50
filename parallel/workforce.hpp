// Who counts a job on this machine: a crew of CPU threads, a crew for each device, or both. Before
// they start, it checks that they fit in memory and that their code counts rightly here.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "parallel/gpu/choice.hpp"
#include "parallel/job.hpp"
#include "parallel/machine/machine.hpp"

namespace nqueens::parallel {

class Workforce {
 public:
  /// Checks that this machine is fit for the work, and opens the job's devices if there is any.
  /// Throws std::invalid_argument if a device is missing or too small, and std::runtime_error if
  /// the threads do not fit in memory or some code miscounts. The job and the engine must
  /// outlive it. `share` is the part of the work that this machine expects, which bounds its time
  /// for tuning.
  Workforce(const Job& job, core::EngineKind kind, const core::Engine& engine,
            const Selection& work, double share = 1);

  /// The CPU's comes first, if it has threads. There are none if there is no work.
  const Crews& crews() const { return crews_; }
  int threads() const { return threads_; }

  /// Null unless the CPU's threads share their batches, as one worker. See Engine::in_batches.
  const core::Engine* batch_engine() const { return batch_engine_.get(); }

  /// The engine whose order suits these crews. A device does best with neighbours by number.
  const core::Engine& order() const {
    return batch_engine_ && !job_.gpus ? *batch_engine_ : engine_;
  }

  /// An upper bound on the host's memory.
  std::uint64_t memory_bytes() const { return memory_bytes_; }

  /// One for each crew.
  const std::vector<RunInfo>& runs() const { return runs_; }
  std::vector<std::string> device_names() const;

  /// Sorts finished units by the run that counted them, and passes on each run's.
  void split_by_run(
      std::span<const FinishedUnit> units,
      const std::function<void(std::span<const FinishedUnit> own, const RunInfo& run)>& take) const;

  /// Crews like these, for any engine of the same kind, with a worker for each thread. Of "every
  /// GPU", one that turns out unable to run the kernel is dropped, with a warning, as long as
  /// another is left.
  Crews hire(const core::Engine& engine, const gpu::Workload& workload);

 private:
  MemoryAllowance reserve_memory();
  void share_batches(const MemoryAllowance& allowance);
  core::WorkerOptions options() const { return {.simd = job_.simd, .join = job_.join}; }

  const Job& job_;
  const core::Engine& engine_;
  std::unique_ptr<core::Engine> batch_engine_;
  int threads_;
  std::vector<gpu::Listing> devices_;
  Crews crews_;
  std::uint64_t memory_bytes_ = 0;
  std::vector<RunInfo> runs_;
};

/// A GPU that is part of the CPU keeps its buffers in the host's memory. This limits each such
/// device to what the host can spare for a board of size n, and returns the bytes that they may
/// then take.
std::uint64_t lend_host_memory(std::span<gpu::Listing> devices, int n, std::uint64_t spare_bytes);

}  // namespace nqueens::parallel
