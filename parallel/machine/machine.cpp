#include "parallel/machine/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <map>
#include <stdexcept>

#include "parallel/machine/cgroup.hpp"

namespace nqueens::parallel {
namespace {

constexpr std::uint64_t kMegabyte = std::uint64_t{1} << 20;

// Besides its workers, a count maps its code, its libraries and two helper threads' stacks, and
// each oneTBB thread has a stack of 4 MB.
constexpr std::uint64_t kProcessBytes = 48 * kMegabyte;
constexpr std::uint64_t kThreadBytes = 5 * kMegabyte;

/// 0 outside Slurm, or if the job did not ask for a number.
int slurm_cpus() {
  const char* text = std::getenv("SLURM_CPUS_PER_TASK");
  int cpus = 0;
  if (text != nullptr) std::from_chars(text, text + std::strlen(text), cpus);
  return cpus;
}

std::string threads_text(std::uint64_t threads) {
  return std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

}  // namespace

std::vector<int> usable_cpus() {
  std::array<cpu_set_t, 16> mask{};  // One set holds only 1024 CPUs.
  std::vector<int> cpus;
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return cpus;
  const std::size_t count = CPU_COUNT_S(sizeof mask, mask.data());
  for (int cpu = 0; cpus.size() < count; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(cpu);
  }
  return cpus;
}

CpuAllowance cpu_allowance(const std::filesystem::path& root) {
  CpuAllowance allowance{std::max(1, static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN))),
                         "the machine's CPUs"};
  if (const int cpus = static_cast<int>(usable_cpus().size());
      cpus != 0 && cpus < allowance.threads) {
    allowance = {cpus, "the affinity mask"};
  }
  // Unless a site turns on its task plugins, Slurm says this and enforces nothing.
  if (const int cpus = slurm_cpus(); cpus > 0 && cpus < allowance.threads) {
    allowance = {cpus, "SLURM_CPUS_PER_TASK"};
  }
  // Rounded up: two threads use all of a quota of 1.5 CPUs, and one does not.
  if (const auto quota = cgroup_cpu_quota(root); quota && std::ceil(*quota) < allowance.threads) {
    allowance = {static_cast<int>(std::ceil(*quota)), "the cgroup CPU quota"};
  }
  return allowance;
}

std::vector<int> share_cpus(const std::vector<std::vector<int>>& cpus,
                            const std::filesystem::path& root) {
  std::map<int, std::vector<std::size_t>> users;
  for (std::size_t user = 0; user < cpus.size(); ++user) {
    for (const int cpu : cpus[user]) users[cpu].push_back(user);
  }
  std::vector<int> shares(cpus.size());
  for (const auto& [cpu, candidates] : users) {
    ++shares[*std::ranges::min_element(candidates, {}, [&](auto user) { return shares[user]; })];
  }
  const std::optional<double> quota = cgroup_cpu_quota(root);
  const double most = quota ? std::ceil(*quota / static_cast<double>(cpus.size())) : INFINITY;
  for (int& share : shares) share = static_cast<int>(std::clamp<double>(share, 1, most));
  return shares;
}

MemoryAllowance memory_allowance(const std::filesystem::path& root, int processes) {
  MemoryAllowance allowance{
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
      "the machine's memory"};
  const auto tighten = [&](std::uint64_t bytes, const char* reason) {
    if (bytes < allowance.bytes) allowance = {bytes, reason};
  };
  if (const auto bytes = cgroup_memory_limit(root)) tighten(*bytes, "the cgroup memory limit");
  if (processes > 1) {
    allowance = {allowance.bytes / processes,
                 allowance.reason + ", shared by " + std::to_string(processes) + " ranks,"};
  }
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0) tighten(limit.rlim_cur, "ulimit -v");
  if (getrlimit(RLIMIT_DATA, &limit) == 0) tighten(limit.rlim_cur, "ulimit -d");
  return allowance;
}

std::uint64_t spare_memory(int threads, std::uint64_t promised, const MemoryAllowance& allowance,
                           const std::filesystem::path& root) {
  const auto share = [&](std::uint64_t bytes, std::uint64_t cpus) {
    return (bytes - std::min(bytes, promised)) / 2 / cpus * std::min<std::uint64_t>(threads, cpus);
  };
  std::uint64_t spare = share(allowance.bytes, cpu_allowance(root).threads);
  std::ifstream meminfo(root / "proc/meminfo");
  for (std::string word; meminfo >> word;) {
    if (std::uint64_t kilobytes = 0; word == "MemAvailable:" && meminfo >> kilobytes)
      spare = std::min(spare, share(kilobytes << 10, std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L)));
  }
  return spare;
}

std::uint64_t memory_needed(int threads, std::uint64_t team_bytes) {
  return kProcessBytes + threads * kThreadBytes + team_bytes;
}

void require_memory(int threads, const TeamBytes& team_bytes, const MemoryAllowance& allowance) {
  const auto needed = [&](int some) { return memory_needed(some, team_bytes(some)); };
  int fitting = threads;
  while (fitting > 0 && needed(fitting) > allowance.bytes) --fitting;
  if (fitting == threads) return;
  throw std::runtime_error(
      "not enough memory: " + threads_text(threads) + " may need " + format_bytes(needed(threads)) +
      ", and " + allowance.reason + " allows " + format_bytes(allowance.bytes) + "; " +
      (fitting == 0 ? "not even one thread" : threads_text(fitting)) + " would fit");
}

std::string format_bytes(std::uint64_t bytes) {
  const std::uint64_t megabytes = (bytes + kMegabyte / 2) / kMegabyte;
  if (megabytes < 1024) return std::to_string(megabytes) + " MB";
  const std::uint64_t tenths = (megabytes * 10 + 512) / 1024;
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + " GB";
}

std::string cpu_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const auto colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  utsname system{};
  return uname(&system) == 0 ? system.machine : "unknown";
}

std::optional<double> others_cpu_seconds() {
  std::ifstream stat("/proc/stat");
  std::string label;
  double user = 0, nice = 0, system = 0, idle = 0, iowait = 0, irq = 0, softirq = 0, steal = 0;
  stat >> label >> user >> nice >> system >> idle >> iowait >> irq >> softirq >> steal;
  const double busy_ticks = user + nice + system + irq + softirq + steal;
  if (!stat || busy_ticks == 0) return std::nullopt;  // Some sandboxes show only zeros.
  return busy_ticks / static_cast<double>(sysconf(_SC_CLK_TCK)) -
         static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

}  // namespace nqueens::parallel
