#include "parallel/machine/machine.hpp"

#include <gtest/gtest.h>

#include "parallel/machine/cgroup.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

constexpr std::uint64_t kMegabyte = 1 << 20;

/// A /proc and a /sys of the test's own.
class Cgroups : public testing::Test {
 protected:
  void put(const std::string& file, const std::string& text) {
    test::write_file(root / file, text + '\n');
  }

  void mount_version_2(const std::string& group) {
    put("proc/self/cgroup", "0::" + group);
    put("proc/self/mountinfo",
        "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
        "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate");
  }

  void mount_version_1(const std::string& group, const std::string& mounted) {
    put("proc/self/cgroup",
        "5:cpuset:/other\n4:memory:" + group + "\n3:cpu,cpuacct:" + group + "\n0::/");
    put("proc/self/mountinfo",
        "31 30 0:27 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
        "32 30 0:28 " +
            mounted + " /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n33 30 0:29 " +
            mounted + " /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory");
  }

  test::ScratchFolder root;
};

TEST_F(Cgroups, NoneMeansNoLimit) {
  EXPECT_FALSE(cgroup_cpu_quota(root.path()));
  EXPECT_FALSE(cgroup_memory_limit(root.path()));
  EXPECT_GE(cpu_allowance(root.path()).threads, 1);
}

TEST_F(Cgroups, SpareMemoryIsHalfOfWhatIsFreeAndOnlyTheThreadsShareOfThat) {
  constexpr int kEveryCpu = 10'000;
  const auto spare = [&](int threads, std::uint64_t allowed) {
    const MemoryAllowance allowance{allowed * kMegabyte, ""};
    return static_cast<double>(spare_memory(threads, 1000 * kMegabyte, allowance, root.path())) /
           kMegabyte;
  };
  EXPECT_NEAR(spare(kEveryCpu, 9000), 4000, 1);
  EXPECT_NEAR(spare(1, 9000), 4000.0 / cpu_allowance(root.path()).threads, 1);
  EXPECT_EQ(spare(kEveryCpu, 900), 0);
  put("proc/meminfo", "MemTotal: 9216000 kB\nMemFree: 1 kB\nMemAvailable: 3072000 kB");
  EXPECT_NEAR(spare(kEveryCpu, 9000), 1000, 1);
  EXPECT_NEAR(spare(kEveryCpu, 2000), 500, 1);
}

TEST_F(Cgroups, Version2TakesTheTightestAncestor) {
  mount_version_2("/jobs/one");
  put("sys/fs/cgroup/jobs/one/cpu.max", "max 100000");
  put("sys/fs/cgroup/jobs/one/memory.max", "max");
  put("sys/fs/cgroup/jobs/two/cpu.max", "10000 100000");
  EXPECT_FALSE(cgroup_cpu_quota(root.path()));
  EXPECT_FALSE(cgroup_memory_limit(root.path()));

  put("sys/fs/cgroup/jobs/one/cpu.max", "400000 100000");
  put("sys/fs/cgroup/jobs/cpu.max", "75000 50000");
  put("sys/fs/cgroup/jobs/one/memory.max", "104857600");
  put("sys/fs/cgroup/jobs/memory.max", "209715200");
  EXPECT_EQ(cgroup_cpu_quota(root.path()), 1.5);
  EXPECT_EQ(memory_allowance(root.path()).bytes, 100 * kMegabyte);
  EXPECT_EQ(memory_allowance(root.path()).reason, "the cgroup memory limit");
}

TEST_F(Cgroups, AQuotaIsRoundedUpToWholeThreads) {
  const int unlimited = cpu_allowance(root.path()).threads;
  mount_version_2("/");
  put("sys/fs/cgroup/cpu.max", "150000 100000");
  EXPECT_EQ(cpu_allowance(root.path()).threads, std::min(unlimited, 2));
  put("sys/fs/cgroup/cpu.max", "20000 100000");
  EXPECT_EQ(cpu_allowance(root.path()).threads, 1);
  EXPECT_EQ(cpu_allowance(root.path()).reason == "the cgroup CPU quota", unlimited > 1);
  put("sys/fs/cgroup/cpu.max", "9000000000000000 1000");
  EXPECT_EQ(cpu_allowance(root.path()).threads, unlimited);
}

TEST_F(Cgroups, Version1OnAHost) {
  mount_version_1("/job", "/");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  EXPECT_FALSE(cgroup_cpu_quota(root.path()));
  EXPECT_NE(memory_allowance(root.path()).reason, "the cgroup memory limit");

  put("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "300000");
  put("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000");
  put("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1048576");
  EXPECT_EQ(cgroup_cpu_quota(root.path()), 3);
  EXPECT_EQ(cgroup_memory_limit(root.path()), kMegabyte);
}

TEST_F(Cgroups, Version1InAContainerThatSeesOnlyItsOwnGroup) {
  mount_version_1("/docker/abc", "/docker/abc");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  EXPECT_EQ(cgroup_cpu_quota(root.path()), 0.5);
}

TEST_F(Cgroups, SlurmsCpusPerTaskIsALimitToo) {
  const auto with_slurm = [&](const char* cpus) {
    setenv("SLURM_CPUS_PER_TASK", cpus, 1);
    CpuAllowance allowance = cpu_allowance(root.path());
    unsetenv("SLURM_CPUS_PER_TASK");
    return allowance;
  };
  const int unlimited = with_slurm("").threads;
  EXPECT_EQ(with_slurm("1").threads, 1);
  EXPECT_EQ(with_slurm("1").reason == "SLURM_CPUS_PER_TASK", unlimited > 1);
  for (const char* no_limit : {"100000", "99999999999999999999", "0", "-1", "many"}) {
    EXPECT_EQ(with_slurm(no_limit).threads, unlimited) << no_limit;
  }
}

TEST_F(Cgroups, ProcessesShareTheCpusThatTheyHaveInCommonAndTheMemory) {
  using Shares = std::vector<int>;
  const auto shares = [&](const std::vector<std::vector<int>>& cpus) {
    return share_cpus(cpus, root.path());
  };
  const std::vector<int> all{0, 1, 2, 3, 4, 5, 6, 7}, socket{0, 1, 2, 3}, other_socket{4, 5, 6, 7};
  EXPECT_EQ(shares({all}), Shares{8});
  EXPECT_EQ(shares({all, all, all}), (Shares{3, 3, 2}));
  EXPECT_EQ(shares({socket, other_socket, socket}), (Shares{2, 4, 2}));
  EXPECT_EQ(shares({{0}, {0}, {}}), (Shares{1, 1, 1}));

  mount_version_2("/");
  put("sys/fs/cgroup/cpu.max", "400000 100000");
  put("sys/fs/cgroup/memory.max", "104857600");
  EXPECT_EQ(shares({all, all}), (Shares{2, 2}));
  EXPECT_EQ(memory_allowance(root.path(), 4).bytes, 25 * kMegabyte);
}

TEST(Memory, ARefusalNamesTheThreadsThatWouldFit) {
  const MemoryAllowance allowance{1024 * kMegabyte, "the test"};
  const auto refusal = [&](int threads, std::uint64_t megabytes) {
    const auto team_bytes = [&](int workers) { return (50 + workers * megabytes) * kMegabyte; };
    return test::message_of<std::runtime_error>(
        [&] { require_memory(threads, team_bytes, allowance); });
  };
  EXPECT_EQ(refusal(3, 300), "nothing was thrown");
  EXPECT_EQ(refusal(8, 300),
            "not enough memory: 8 threads may need 2.5 GB, and the test allows 1.0 GB; 3 threads "
            "would fit");
  EXPECT_TRUE(refusal(2, 2000).ends_with("not even one thread would fit"));
}

}  // namespace
}  // namespace nqueens::parallel
