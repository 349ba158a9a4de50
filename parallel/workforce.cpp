#include "parallel/workforce.hpp"

#include <algorithm>
#include <future>
#include <stdexcept>

#include "parallel/machine/machine.hpp"

namespace nqueens::parallel {
namespace {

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

Workforce::Workforce(const Job& job, core::EngineKind kind, const core::Engine& engine,
                     const Selection& work, double share)
    : options_{.threads = useful_threads(job, work.units),
               .worker = {job.simd},
               .stop = job.stop,
               .on_warning = job.on_warning} {
  if (options_.threads > 0) runs_.push_back(new_run(job.shard, job.simd.name, options_.threads));
  if (job.gpus) {
    devices_ =
        share_devices(gpu::choose_devices(*job.gpus), job.rank_on_node, job.processes_on_node);
  }
  for (const DeviceInfo& device : devices_) {
    runs_.push_back(new_run(job.shard, kDeviceRun, 0));
    runs_.back().cpu = device.name;
  }
  // The auditor is one more worker on the CPU.
  const std::uint64_t for_devices =
      job.gpus ? engine.worker_bytes() + devices_.size() * gpu::host_bytes(job.board.size()) : 0;
  memory_bytes_ =
      memory_needed(options_.threads, engine.team_bytes(options_.threads)) + for_devices;
  if (work.units == 0 || is_tiny(job)) return;

  const MemoryAllowance allowance = memory_allowance("/", job.processes_on_node);
  require_memory(options_.threads, std::bind_front(&core::Engine::team_bytes, &engine),
                 job.gpus ? set_aside(for_devices, allowance) : allowance);
  check_vector_code(job, kind);
  if (job.gpus) options_.devices = open_devices(engine, {work.contains, share / devices_.size()});
}

Devices Workforce::open_devices(const core::Engine& engine, const gpu::Workload& workload) const {
  // All at once, since each spends seconds on building and checking its kernels.
  std::vector<std::future<std::unique_ptr<Device>>> opening;
  opening.reserve(devices_.size());
  for (const DeviceInfo& device : devices_) {
    opening.push_back(std::async(std::launch::async, [&] {
      return gpu::open_device(device, engine, workload, options_.stop);
    }));
  }
  Devices opened;
  for (auto& device : opening) opened.push_back(device.get());
  return opened;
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
  if (devices_.empty()) return take(units, runs_.front());
  std::vector<std::vector<FinishedUnit>> by_run(runs_.size());
  const std::size_t first_device = runs_.size() - devices_.size();
  for (const FinishedUnit& unit : units) {
    by_run[unit.device == kCpu ? 0 : first_device + unit.device].push_back(unit);
  }
  for (std::size_t run = 0; run < runs_.size(); ++run) take(by_run[run], runs_[run]);
}

std::vector<DeviceInfo> share_devices(const std::vector<DeviceInfo>& all, int rank, int processes) {
  const int count = static_cast<int>(all.size());
  std::vector<DeviceInfo> own;
  for (int device = rank % count; device < count; device += processes) {
    own.push_back(all[device]);
    own.back().memory_bytes /= std::max((processes - device + count - 1) / count, 1);
  }
  return own;
}

}  // namespace nqueens::parallel
