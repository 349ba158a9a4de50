// What this process may use of the machine.
//
// The machine's own size is the wrong answer in a container or a batch job, and oneTBB does not
// look at cgroup quotas. Too many threads there are throttled, and too much memory is killed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace nqueens::parallel {

struct CpuAllowance {
  int threads;
  std::string reason;  ///< As in "the cgroup CPU quota".
};

struct MemoryAllowance {
  std::uint64_t bytes;
  std::string reason;  ///< As in "the cgroup memory limit".
};

/// The default number of threads. `root` is where /proc and /sys are looked for.
CpuAllowance cpu_allowance(const std::filesystem::path& root = "/");

/// The numbers of the CPUs in this process's affinity mask.
std::vector<int> usable_cpus();

/// The threads for each of the processes that share a machine, given each one's usable CPUs.
/// Together they have a thread for each CPU, within the cgroup's quota, and each has at least one.
std::vector<int> share_cpus(const std::vector<std::vector<int>>& cpus,
                            const std::filesystem::path& root = "/");

/// The tightest of the machine's memory, the cgroup's limit and the process's own limits. The first
/// two are split equally among this many processes.
MemoryAllowance memory_allowance(const std::filesystem::path& root = "/", int processes = 1);

/// The memory that these threads can take for a while without pressing on anyone, if they have
/// already been promised `promised` of the allowance. It is half of what is free now, or less if
/// they are only some of the CPUs: other counts may be starting on the rest.
std::uint64_t spare_memory(int threads, std::uint64_t promised, const MemoryAllowance& allowance,
                           const std::filesystem::path& root = "/");

/// The memory that the workers of some number of threads may need together.
using TeamBytes = std::function<std::uint64_t(int threads)>;

/// Throws std::runtime_error, naming the number of threads that would fit, unless these do.
void require_memory(int threads, const TeamBytes& team_bytes,
                    const MemoryAllowance& allowance = memory_allowance());

/// The memory that a count with these threads may need, if their workers need this much together.
std::uint64_t memory_needed(int threads, std::uint64_t team_bytes);

/// As in "640 MB" or "1.5 GB", in powers of 1024.
std::string format_bytes(std::uint64_t bytes);

/// As in "AMD EPYC 7763 64-Core Processor", or the architecture where the kernel gives no model.
std::string cpu_name();

/// The CPU seconds that the rest of the machine has used since it started, if Linux says. The load
/// average would not do: it trails by a minute, and counts this process too.
std::optional<double> others_cpu_seconds();

/// Twelve digits, with "-dirty" if the source had changes. Empty if it was not a git checkout.
std::string build_commit();

/// As in "GCC 12.2.0".
std::string build_compiler();

}  // namespace nqueens::parallel
