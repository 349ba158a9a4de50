// --gpu as a user meets it, on a device that is sound or faulty.
#include <csignal>

#include "tests/cli/await.hpp"
#include "tests/gpu/support.hpp"

namespace nqueens::test {
namespace {

using parallel::kDeviceRun;

class Gpu : public testing::Test {
 protected:
  /// Of n = 16, whose 129 units come in several deals.
  std::vector<std::string> count_16(const std::vector<std::string>& more) const {
    std::vector<std::string> words{"16", "--checkpoint", file};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  ScratchFolder folder;
  const std::string file = folder / "checkpoint.txt";
  const std::string q16 = "14772512\n";
};

class ThoroughGpu : public Gpu {};

TEST_F(Gpu, CountsAndSaysHowMuchWasRecounted) {
  const Outcome outcome = run({"12", gpu_flag(), "--json", "--unique", "--checkpoint", file});
  EXPECT_TRUE(contains(outcome.out, R"("solutions":"14200","unique":"1787")")) << outcome.err;
  EXPECT_TRUE(contains(outcome.out, R"("engine":"split","simd":"opencl","threads":0)"));
  EXPECT_TRUE(contains(outcome.out, R"("tables":{"dense":)"));
  for (const char* idle : {R"("dense":0)", R"("sparse":0)", R"("busy_seconds":0.0,)"}) {
    EXPECT_FALSE(contains(outcome.out, idle)) << outcome.out;
  }
  EXPECT_TRUE(contains(outcome.err, "the CPU recounted "));
  EXPECT_FALSE(contains(outcome.err, "recounted 0 "));
  const parallel::Checkpoint saved = saved_in(file);
  ASSERT_EQ(saved.runs.size(), 1U);
  EXPECT_EQ(saved.runs.begin()->second.cpu, device().name);
  EXPECT_EQ(units_of_runs(saved, kDeviceRun), std::vector{saved.identity.unit_count});
}

TEST_F(Gpu, TheLibraryCountsOnADevice) {
  const Options options{.constraints = {.queens = {{3, 3}}}, .devices = {device().number}};
  EXPECT_EQ(count(8, options), 8U);
  EXPECT_THROW(count(8, {.devices = {1000}}), std::invalid_argument);
  EXPECT_THROW(count(8, {.engine = "bitboard", .gpu = true}), std::invalid_argument);
}

TEST_F(Gpu, InfoListsTheDevices) {
  EXPECT_TRUE(
      contains(output_of({"info"}), std::to_string(device().number) + ": " + device().name));
}

TEST_F(Gpu, RefusesInOneLineWhatCannotWork) {
  EXPECT_TRUE(is_refusal(run({"8", "--gpu=1000"}), "no OpenCL device 1000"));
  EXPECT_TRUE(is_refusal(run({"8", "--gpu=0,0"}), "picked twice"));
  for (const char* bad : {"--gpu=x", "--gpu=0,", "--gpu=,0", "--gpu=-1", "--gpu=4294967296"}) {
    EXPECT_TRUE(is_refusal(run({"8", bad}), "--gpu takes"));
  }
  EXPECT_TRUE(is_refusal(run({"8", "--gpu"}, with_fault("cpu")), "by its number"));
  EXPECT_TRUE(is_refusal(run({"8", gpu_flag()}, with_fault("small")), "too little memory"));
  const Launch no_driver{.environment = {"OCL_ICD_VENDORS=" + folder.path()}};
  EXPECT_TRUE(is_refusal(run({"8", "--gpu"}, no_driver), "install your GPU's OpenCL driver"));
  EXPECT_TRUE(contains(output_of({"info"}, no_driver), "OpenCL devices: none"));

  EXPECT_TRUE(is_refusal(run({"8", gpu_flag(), "--engine", "bitboard"}), "only the split engine"));
  EXPECT_TRUE(is_refusal(run({"8", gpu_flag(), "--symmetric", "half"}), "--gpu"));
  EXPECT_TRUE(is_refusal(run({"8", gpu_flag(), "--shard", "0/2"}), "--engine split"));
  output_of({"8", "--engine", "bitboard", "--checkpoint", file});
  const std::string before = read_file(file);
  EXPECT_TRUE(is_refusal(run({"8", gpu_flag(), "--checkpoint", file}), "of the bitboard engine"));
  EXPECT_TRUE(is_refusal(run({"resume", file, gpu_flag()}), "of the bitboard engine"));
  EXPECT_EQ(read_file(file), before);
}

TEST_F(Gpu, ADeviceThatIsFaultyFromTheStartCountsNothing) {
  EXPECT_TRUE(is_refusal(run({"8", gpu_flag()}, with_fault("miscount")), "cannot be trusted", 1));
  EXPECT_TRUE(is_refusal(run({"8", gpu_flag()}, with_fault("skip")), "cut short", 1));
  EXPECT_TRUE(is_refusal(run({"12", gpu_flag()}, with_fault("blind")), "cannot be trusted", 1));
  EXPECT_TRUE(is_refusal(run({"12", gpu_flag()}, with_fault("skip-search")), "cut short", 1));
}

TEST_F(Gpu, ADeviceThatDiesLeavesItsUnitsForTheCpu) {
  const Outcome outcome = run(count_16({gpu_flag()}), with_fault("die", file));
  EXPECT_TRUE(is_refusal(outcome, device().name + ") failed", 1));
  EXPECT_GT(saved_in(file).claims.size(), 0U);
  EXPECT_EQ(output_of({"resume", file}), q16);
}

TEST_F(Gpu, ADeviceThatBeginsToMiscountIsCaughtAndItsWorkRepaired) {
  const Outcome outcome = run(count_16({gpu_flag()}), with_fault("miscount", file));
  EXPECT_TRUE(is_refusal(outcome, device().name + ") cannot be trusted", 1));
  EXPECT_EQ(units_of_runs(saved_in(file), parallel::kRecountRun), std::vector<std::size_t>{1});
  EXPECT_TRUE(is_refusal(run({"merge", file}), "conflict", 1));
  EXPECT_TRUE(is_refusal(run({"resume", file}), "conflict", 1));
  const std::string mended = folder / "mended.txt";
  output_of({"verify", file, "--sample", "1", "--repair", "-o", mended});
  EXPECT_EQ(output_of({"resume", mended}), q16);
}

TEST_F(Gpu, ADeviceRecountsTheCpusUnitsAndTheCpuADevices) {
  const std::string other = folder / "other.txt";
  output_of({"12", "--engine", "split", "--shard", "0/2", "--checkpoint", file});
  output_of({"12", "--engine", "split", "--shard", "1/2", "--checkpoint", other, gpu_flag()});
  const std::string verdict =
      output_of({"verify", file, other, "--sample", "all", gpu_flag(), "--json"});
  const std::string units = std::to_string(saved_in(file).identity.unit_count);
  EXPECT_TRUE(contains(verdict, R"("by":{"other-hardware":{"units":)" + units + ',')) << verdict;
  EXPECT_TRUE(contains(read_file(file), " simd=opencl ") &&
              !contains(read_file(other), " simd=checker "));
  EXPECT_TRUE(is_refusal(run({"verify", file, "--slow", gpu_flag()}), "--gpu"));
}

TEST_F(Gpu, ABurnInNamesAFaultyDevice) {
  const Outcome outcome =
      run({"bench", "--minutes", "1", "-t", "0", gpu_flag()}, with_fault("miscount"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.err, device().name)) << outcome.err;
}

TEST_F(ThoroughGpu, ThreadsTakeOverFromADeviceThatFails) {
  for (const char* fault : {"die", "skip"}) {
    std::filesystem::remove(file);
    const Outcome outcome =
        run({"18", gpu_flag(), "-t", "1", "--simd", "scalar", "--checkpoint", file},
            with_fault(fault, file));
    EXPECT_EQ(outcome.out, "666090624\n");
    EXPECT_TRUE(contains(outcome.err, "the other workers take its units")) << outcome.err;
  }
}

TEST_F(ThoroughGpu, GoesOnWithACpusCheckpointAndItsShardsAddUp) {
  output_of(count_16({"--shard", "0/3"}));
  const std::string other = folder / "other.txt";
  output_of({"16", gpu_flag(), "--shard", "1/3", "--checkpoint", other});
  const std::string merged = folder / "merged.txt";
  EXPECT_EQ(run({"merge", file, other, "-o", merged}).status, 3);
  EXPECT_EQ(output_of({"resume", merged, "--shard", "0/1", gpu_flag()}), "shard 0/1: " + q16);
  EXPECT_EQ(output_of({"resume", merged, "--shard", "0/1", gpu_flag()}),
            "shard 0/1: " + q16);  // Nothing is left.
  EXPECT_TRUE(contains(output_of({"verify", merged}), "all agree"));
}

TEST_F(ThoroughGpu, SurvivesSignals) {
  const std::vector<std::string> job{"18", gpu_flag(), "--checkpoint", file};
  for (const int signal : {SIGKILL, SIGINT, SIGKILL, SIGTERM}) {
    const std::size_t size = read_file(file).size();
    Process count(job);
    if (!await_unit(count, file, size)) break;  // A real GPU may be done by now.
    count.signal(signal);
    const Outcome outcome = count.finish();
    if (outcome.status == 0) break;
    EXPECT_EQ(outcome.status, signal == SIGKILL ? -SIGKILL : 128 + signal);
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_EQ(output_of({"resume", file}), "666090624\n");
}

TEST_F(ThoroughGpu, TwoDevicesShareACountAndOutliveEachOther) {
  Launch two{.environment = {"OCL_ICD_VENDORS=pocl.icd", "POCL_DEVICES=pthread basic"}};
  if (!contains(output_of({"info"}, two), " 1: ")) GTEST_SKIP() << "PoCL is not installed";
  EXPECT_EQ(output_of(count_16({"--gpu=0,1"}), two), q16);
  const std::vector<std::size_t> units = units_of_runs(saved_in(file), kDeviceRun);
  ASSERT_EQ(units.size(), 2U);
  EXPECT_GT(std::ranges::min(units), 0U);

  std::filesystem::remove(file);
  two.environment.insert(two.environment.end(), {"LD_PRELOAD=" FAULTY_DRIVER, "FAULT=die",
                                                 "FAULT_DEVICE=basic", "FAULT_AFTER=" + file});
  const Outcome outcome = run(count_16({"--gpu=0,1"}), two);
  EXPECT_EQ(outcome.out, q16);
  EXPECT_TRUE(contains(outcome.err, "the other workers take its units")) << outcome.err;
}

TEST_F(ThoroughGpu, TheBareFlagTakesEveryGpuAndALongCountMentionsIt) {
  EXPECT_EQ(output_of({"--gpu", "0..4"}, with_fault("gpu")), "0 1\n1 1\n2 0\n3 0\n4 2\n");
  Process long_count({"25", "-t", "1"}, with_fault("gpu"));
  EXPECT_TRUE(long_count.await_err("--gpu would count on device"));
}

TEST_F(ThoroughGpu, EstimatesAndTestsItself) {
  EXPECT_TRUE(contains(output_of({"estimate", "15", gpu_flag(), "-t", "1"}),
                       "split engine, " + device().name + ", "));
  EXPECT_TRUE(contains(output_of({"selftest", gpu_flag()}), "n = 0..16  ok\nAll checks passed."));
  const Outcome faulty = run({"selftest", gpu_flag()}, with_fault("miscount"));
  EXPECT_EQ(faulty.status, 1);
  EXPECT_TRUE(contains(faulty.out, "FAILED"));
}

}  // namespace
}  // namespace nqueens::test
