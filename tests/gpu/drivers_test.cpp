// --gpu on machines whose drivers list more than can be used, or are hidden from the loader.
#include "tests/gpu/support.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::test {
namespace {

Launch in_disguise(const std::string& disguise) {
  return {.environment = {"LD_PRELOAD=" DISGUISED_DRIVER, "DISGUISE=" + disguise}};
}

TEST(Drivers, TheBareFlagSkipsWhatItCannotUseWithANote) {
  if (list_devices().size() != 1) GTEST_SKIP() << "the disguises are for one device";
  for (const auto& [disguise, note] : {std::pair{"uuid", "under another driver"},
                                       {"pci", "under another driver"},
                                       {"amd", "under another driver"},
                                       {"old", "the kernel needs 1.2"},
                                       {"small", "too little memory"}}) {
    const Outcome outcome = run({"4", "--gpu", "--json"}, in_disguise(disguise));
    EXPECT_TRUE(contains(outcome.out, R"("solutions":"2")")) << outcome.err;
    EXPECT_TRUE(contains(outcome.out, R"("devices":[")" + device().name + R"("])")) << outcome.out;
    EXPECT_TRUE(contains(outcome.err, note) && contains(outcome.err, "; it is skipped\n"))
        << outcome.err;
  }
  EXPECT_TRUE(is_refusal(run({"4", "--gpu=0,1"}, in_disguise("old")), "the kernel needs 1.2"));
  EXPECT_TRUE(is_refusal(run({"4", "--gpu=0,1"}, in_disguise("small")), "too little memory"));
}

TEST(Drivers, AnUnregisteredNvidiaDriverGetsItsOwnAdvice) {
  if (std::filesystem::exists("/etc/OpenCL/vendors/nvidia.icd")) GTEST_SKIP() << "it is registered";
  const ScratchFolder folder;
  std::filesystem::create_symlink(DISGUISED_DRIVER, folder / "libnvidia-opencl.so.1");
  const Launch container{
      .environment = {"OCL_ICD_VENDORS=" + folder.path(), "LD_LIBRARY_PATH=" + folder.path()}};
  EXPECT_TRUE(is_refusal(run({"8", "--gpu"}, container), "nvidia.icd"));
}

}  // namespace
}  // namespace nqueens::test
