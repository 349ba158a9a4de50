#include "parallel/workforce.hpp"

#include <algorithm>
#include <future>
#include <stdexcept>
#include <utility>

#include "parallel/machine/machine.hpp"
#include "parallel/machine/threads.hpp"

namespace nqueens::parallel {
namespace {

// A device with no memory of its own gets between these multiples of gpu::host_bytes from the host.
// The first is enough for one worker, and the second leaves four with room to spare.
constexpr std::uint64_t kLeastSharedMemory = 2;
constexpr std::uint64_t kMostSharedMemory = 16;

// With a checkpoint, since a stop loses the batch that is under way.
constexpr double kLongestBatchSeconds = 1800;

/// Takes out of the allowance what the host needs for the devices.
MemoryAllowance set_aside(std::uint64_t bytes, MemoryAllowance allowance) {
  if (memory_needed(0, 0) + bytes > allowance.bytes) {
    throw std::invalid_argument("not enough memory: feeding and checking the devices may need " +
                                format_bytes(memory_needed(0, 0) + bytes) + ", and " +
                                allowance.reason + " allows " + format_bytes(allowance.bytes) +
                                "; pick fewer devices, or count on the CPU");
  }
  allowance.bytes -= bytes;
  allowance.reason += ", less the devices' share,";
  return allowance;
}

}  // namespace

std::uint64_t lend_host_memory(std::span<gpu::Listing> devices, int n, std::uint64_t spare_bytes) {
  const auto borrowers = std::ranges::count(devices, true, &gpu::Listing::shares_host_memory);
  std::uint64_t lent = 0;
  for (gpu::Listing& device : devices) {
    if (!device.shares_host_memory) continue;
    const std::uint64_t offer =
        std::clamp(spare_bytes / borrowers, kLeastSharedMemory * gpu::host_bytes(n),
                   kMostSharedMemory * gpu::host_bytes(n));
    device.memory_bytes = std::min(device.memory_bytes, offer);
    lent += device.memory_bytes;
  }
  return lent;
}

Workforce::Workforce(const Job& job, core::EngineKind kind, const core::Engine& engine,
                     const Selection& work, double share)
    : job_(job), engine_(engine), threads_(useful_threads(job, work.units)) {
  if (job.gpus) {
    devices_ = gpu::share_devices(gpu::choose_devices(*job.gpus, job.on_warning), job.cards_on_node,
                                  job.rank_on_node);
  }
  memory_bytes_ = memory_needed(threads_, engine.team_bytes(threads_));
  if (work.units != 0) {
    if (!is_tiny(job) || job.join) {
      share_batches(reserve_memory());
      check_vector_code(job, kind, /*uses_pair_join=*/batch_engine_ != nullptr);
    }
    crews_ = hire(engine, {work.contains, share / std::max<std::size_t>(devices_.size(), 1)});
    if (batch_engine_) crews_.front() = cpu_crew(*batch_engine_, options(), 1);
  }
  if (threads_ > 0) {
    runs_.push_back(new_run(job.shard, job.simd.name, threads_));
    if (job.join) runs_.back().notes.insert({"join", std::string(core::join_name(*job.join))});
  }
  for (const DeviceInfo& device : devices_) {
    runs_.push_back(new_run(job.shard, kDeviceRun, 0));
    runs_.back().cpu = device.name;
  }
}

/// Returns what the devices leave for the CPU.
MemoryAllowance Workforce::reserve_memory() {
  MemoryAllowance allowance = memory_allowance("/", job_.processes_on_node);
  if (job_.gpus) {
    const int n = job_.board.size();
    // The auditor is one more worker on the CPU.
    std::uint64_t bytes = engine_.worker_bytes() + devices_.size() * gpu::host_bytes(n);
    bytes += lend_host_memory(devices_, n,
                              allowance.bytes - std::min(allowance.bytes, memory_bytes_ + bytes));
    memory_bytes_ += bytes;
    allowance = set_aside(bytes, allowance);
  }
  require_memory(threads_, std::bind_front(&core::Engine::team_bytes, &engine_), allowance);
  return allowance;
}

void Workforce::share_batches(const MemoryAllowance& allowance) {
  // A shard's units are scattered, and have little in common.
  const bool is_scattered = job_.shard.modulus > 1 && !job_.shard.is_part;
  if (threads_ == 0 || (is_scattered && !job_.join)) return;
  const std::size_t team_bytes = engine_.team_bytes(threads_);
  const std::uint64_t promised = memory_needed(threads_, team_bytes);
  core::BatchLimits limits{
      .threads = {threads_, run_on_threads},
      .free_bytes = [=, threads = threads_] { return spare_memory(threads, promised, allowance); }};
  if (!job_.checkpoint.empty() || job_.is_recorded_elsewhere) limits.seconds = kLongestBatchSeconds;
  batch_engine_ = engine_.in_batches(options(), limits);
  if (!batch_engine_) return;
  memory_bytes_ += batch_engine_->worker_bytes() - team_bytes;
}

Crews Workforce::hire(const core::Engine& engine, const gpu::Workload& workload) {
  // The devices are opened all at once, since each spends seconds on building and checking kernels.
  const std::vector<gpu::Listing> wanted = std::exchange(devices_, {});
  std::vector<std::future<std::unique_ptr<Crew>>> opening;
  opening.reserve(wanted.size());
  for (const DeviceInfo& device : wanted) {
    opening.push_back(
        start_thread([&] { return gpu::open_device(device, engine, workload, job_.stop); }));
  }
  Crews crews;
  if (threads_ > 0) crews.push_back(cpu_crew(engine, options(), threads_));
  for (std::size_t device = 0; device < wanted.size(); ++device) {
    const auto skip_or_throw = [&](const std::exception& unfit) {
      const bool is_last_hope = devices_.empty() && device + 1 == wanted.size();
      if (!job_.gpus->empty() || is_last_hope) throw;
      const std::string why = unfit.what();  // What follows its semicolon is advice for a refusal.
      if (job_.on_warning) job_.on_warning(why.substr(0, why.rfind("; ")) + "; it is skipped");
    };
    try {
      crews.push_back(opening[device].get());
      devices_.push_back(wanted[device]);
    } catch (const std::invalid_argument& too_small) {
      skip_or_throw(too_small);
    } catch (const DeviceFailure& failure) {
      skip_or_throw(failure);
    }
  }
  return crews;
}

std::vector<std::string> Workforce::device_names() const {
  std::vector<std::string> names;
  names.reserve(devices_.size());
  for (const DeviceInfo& device : devices_) names.push_back(device.name);
  return names;
}

void Workforce::split_by_run(
    std::span<const FinishedUnit> units,
    const std::function<void(std::span<const FinishedUnit> own, const RunInfo& run)>& take) const {
  if (runs_.size() == 1) return take(units, runs_.front());
  std::vector<std::vector<FinishedUnit>> by_run(runs_.size());
  for (const FinishedUnit& unit : units) by_run[unit.crew].push_back(unit);
  for (std::size_t run = 0; run < runs_.size(); ++run) take(by_run[run], runs_[run]);
}

}  // namespace nqueens::parallel
