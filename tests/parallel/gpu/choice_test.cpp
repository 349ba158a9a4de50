// Which devices count, on machines that are made up here.
#include "parallel/gpu/choice.hpp"

#include <gtest/gtest.h>

#include "parallel/workforce.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel::gpu {
namespace {

using test::contains;
using Numbers = std::vector<int>;

Listing card(int number, int platform, const std::string& uuid, const std::string& address = "") {
  return {{number, "Card", 840, true}, platform, uuid, address};
}

Numbers numbers_of(const std::vector<Listing>& devices) {
  Numbers numbers;
  numbers.reserve(devices.size());
  for (const Listing& device : devices) numbers.push_back(device.number);
  return numbers;
}

TEST(ChooseDevices, SkipsAGpuThatCannotRunTheKernelUnlessItIsPicked) {
  std::vector all{card(0, 0, "a"), card(1, 1, "a")};
  all[0].lacks = "it is old";
  std::string notes;
  EXPECT_EQ(numbers_of(choose_devices(
                {}, [&](auto& note) { notes += note; }, all)),
            Numbers{1});
  EXPECT_EQ(notes, "device 0 (Card) cannot run the kernel: it is old; it is skipped");
  const auto refusal = [&](const Numbers& numbers) {
    return test::message_of<std::invalid_argument>([&] { choose_devices(numbers, {}, all); });
  };
  EXPECT_TRUE(contains(refusal({1, 0}), "it is old"));
  all.pop_back();
  EXPECT_TRUE(contains(refusal({}), "it is old"));
}

TEST(ChooseDevices, TakesACardOnceThoughTwoDriversListIt) {
  const std::vector all{card(0, 0, "a", "1"), card(1, 0, "slice", "1"), card(2, 1, "a"),
                        card(3, 2, "b", "1"), card(4, 2, "", "2"),      card(5, 3, ""),
                        card(6, 4, "")};
  EXPECT_EQ(numbers_of(choose_devices({}, {}, all)), (Numbers{0, 1, 4, 5, 6}));
  EXPECT_EQ(numbers_of(choose_devices(Numbers{2}, {}, all)), Numbers{2});
}

TEST(DriverAdvice, NamesWhatHidesADriverThatIsThere) {
  const test::ScratchFolder root;
  const auto advises = [&](const Installation& installation, const std::string& words) {
    return contains(driver_advice(installation, root.path()), words);
  };
  const Installation conda{.loader = root / "env/lib/libOpenCL.so.1"};
  test::write_file(root / "env/conda-meta/history", "");
  test::write_file(root / "etc/OpenCL/vendors/pocl.icd", "libpocl.so.2");
  EXPECT_TRUE(advises(conda, "install your GPU's"));
  EXPECT_TRUE(advises({.has_nvidia_driver = true}, "> /etc/OpenCL/vendors/nvidia.icd"));

  test::write_file(root / "etc/OpenCL/vendors/nvidia.icd", "libnvidia-opencl.so.1\n");
  EXPECT_TRUE(advises({.has_nvidia_driver = true}, "install your GPU's"));
  EXPECT_TRUE(advises({.chosen_vendors = "/elsewhere"}, "OCL_ICD_VENDORS"));
  EXPECT_TRUE(advises(conda, "ocl-icd-system"));
  test::write_file(root / "env/etc/OpenCL/vendors/ocl-icd-system/nvidia.icd", "");
  EXPECT_TRUE(advises(conda, "install your GPU's"));

  test::write_file(root / "usr/lib/wsl/lib/libcuda.so.1", "");
  EXPECT_TRUE(advises({}, "WSL 2"));
}

TEST(ShareDevices, GivesEveryCardOutOnceAndSplitsTheMemoryOfSharedOnes) {
  for (int devices = 1; devices <= 5; ++devices) {
    // They have no UUID, or are slices of one card that all give the same.
    std::vector<Listing> all(devices, card(0, 0, devices % 2 == 0 ? "" : "a"));
    for (int number = 0; number < devices; ++number) all[number].number = number;
    for (int processes = 1; processes <= 7; ++processes) {
      std::vector<std::uint64_t> bytes(devices);
      for (int rank = 0; rank < processes; ++rank) {
        const auto own = share_devices(all, CardsOnNode(processes, cards_of(all)), rank);
        EXPECT_GE(own.size(), std::max(devices / processes, 1));
        for (const Listing& one : own) bytes[one.number] += one.memory_bytes;
      }
      EXPECT_EQ(bytes, std::vector<std::uint64_t>(devices, 840)) << processes;
    }
  }
}

TEST(ShareDevices, LeavesARankTheCardsThatOnlyItSees) {
  const std::vector<std::vector<Listing>> seen{
      {card(0, 0, "a"), card(1, 0, "b")}, {card(0, 0, "c")}, {card(0, 0, "c")}};
  const CardsOnNode node{cards_of(seen[0]), cards_of(seen[1]), cards_of(seen[2])};
  EXPECT_EQ(numbers_of(share_devices(seen[0], node, 0)), (Numbers{0, 1}));
  EXPECT_EQ(share_devices(seen[0], node, 0).at(0).memory_bytes, 840);
  for (const int rank : {1, 2}) {
    EXPECT_EQ(share_devices(seen[rank], node, rank).at(0).memory_bytes, 420);
  }
}

TEST(LendHostMemory, ChargesTheHostForAllThatADeviceWithoutItsOwnMayTake) {
  constexpr std::uint64_t kGigabyte = std::uint64_t{1} << 30;
  const auto lent_of = [](std::uint64_t spare_bytes) {
    std::vector<Listing> devices(2, {{.memory_bytes = 64 * kGigabyte}});
    devices[1].shares_host_memory = true;
    const std::uint64_t lent = lend_host_memory(devices, 26, spare_bytes);
    EXPECT_EQ(devices[0].memory_bytes, 64 * kGigabyte);
    EXPECT_EQ(devices[1].memory_bytes, lent);
    return lent;
  };
  EXPECT_EQ(lent_of(5 * kGigabyte), 5 * kGigabyte);
  EXPECT_EQ(lent_of(100 * kGigabyte), 16 * kGigabyte);
  EXPECT_EQ(lent_of(0), 2 * kGigabyte);  // The count is then refused, with this figure.
}

}  // namespace
}  // namespace nqueens::parallel::gpu
