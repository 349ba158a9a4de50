// Runs with devices, here made-up ones that are slow, fail or miscount at will.
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <map>
#include <thread>

#include "parallel/estimate.hpp"
#include "parallel/machine/stopwatch.hpp"
#include "parallel/schedule/auditor.hpp"
#include "parallel/workforce.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::Count;
using core::UnitId;
using test::FakeEngine;
using namespace std::chrono_literals;

constexpr UnitId kUnits = 1000;
constexpr Count kSum = kUnits * (kUnits - 1) / 2;

Count own_number(UnitId unit, const core::Poll& /*poll*/, core::Simd /*simd*/) { return unit; }

[[noreturn]] void poll_for_ever(const core::Poll& poll) {
  for (;; std::this_thread::sleep_for(1ms)) poll(0);
}

class FakeDevice : public Device {
 public:
  FakeDevice(std::string name, FakeEngine::Counter counter)
      : name_(std::move(name)), engine_(kUnits, std::move(counter)) {}

  std::string label() const override { return name_; }
  int workers() const override { return 2; }
  std::unique_ptr<DeviceWorker> worker() override {
    return std::make_unique<ThreadAsDevice>(engine_.worker({}));
  }

 private:
  std::string name_;
  FakeEngine engine_;
};

std::shared_ptr<Device> device(const std::string& name, FakeEngine::Counter counter = own_number) {
  return std::make_shared<FakeDevice>(name, std::move(counter));
}

/// Counts rightly until it has been given this many units.
std::shared_ptr<Device> dying_device(int units, std::atomic<int>& given) {
  return device("dying", [units, &given](UnitId unit, auto&&...) -> Count {
    if (++given > units) throw DeviceFailure("it died");
    return unit;
  });
}

class RunWithDevices : public testing::Test {
 protected:
  RunResult count(int threads, const Devices& devices,
                  const FakeEngine::Counter& cpu = own_number) {
    const auto report = [this](std::span<const FinishedUnit> finished, double) {
      for (const FinishedUnit& unit : finished) {
        EXPECT_TRUE(counted_by.emplace(unit.unit, unit.device).second) << "twice: " << unit.unit;
      }
    };
    return run(FakeEngine(kUnits, cpu),
               {.threads = threads,
                .report = report,
                .devices = devices,
                .on_warning = [this](const std::string& text) { warnings.push_back(text); }});
  }

  std::map<UnitId, int> counted_by;
  std::vector<std::string> warnings;
};

TEST_F(RunWithDevices, ReportsEachUnitOnceAndRecountsSome) {
  const RunResult result = count(0, {device("a"), device("b")});
  EXPECT_EQ(result.sum, kSum);
  EXPECT_EQ(counted_by.size(), kUnits);
  EXPECT_EQ(result.audit.device_units, kUnits);
  EXPECT_GT(result.audit.recounted, 0U);
}

TEST_F(RunWithDevices, ASlowThreadDoesNotHoldTheLastUnit) {
  std::atomic<bool> is_held = false;
  const auto holding_one = [&](UnitId unit, const core::Poll& poll, core::Simd) -> Count {
    if (!is_held.exchange(true)) poll_for_ever(poll);
    return unit;
  };
  const auto after_the_thread = [&](UnitId unit, auto&&...) -> Count {
    while (!is_held) std::this_thread::yield();
    return unit;
  };
  EXPECT_EQ(count(1, {device("quick", after_the_thread)}, holding_one).sum, kSum);
}

TEST_F(RunWithDevices, ASlowDeviceDoesNotEither) {
  const auto hanging = [](UnitId, const core::Poll& poll, core::Simd) -> Count {
    poll_for_ever(poll);
  };
  const RunResult result = count(1, {device("slow", hanging)});
  EXPECT_EQ(result.sum, kSum);
  EXPECT_EQ(result.audit.device_units, 0U);
}

TEST_F(RunWithDevices, TheOthersTakeTheUnitsOfOneThatFails) {
  std::atomic<int> given = 0;
  const auto after_the_failure = [&](UnitId unit, auto&&...) -> Count {
    while (given <= 10) std::this_thread::yield();
    return unit;
  };
  EXPECT_EQ(count(0, {dying_device(10, given), device("sound", after_the_failure)}).sum, kSum);
  EXPECT_EQ(warnings, std::vector<std::string>{"it died; the other workers take its units"});
}

TEST_F(RunWithDevices, WithNobodyLeftItFailsAfterReportingWhatWasFinished) {
  std::atomic<int> given = 0;
  EXPECT_THROW(count(0, {dying_device(100, given)}), DeviceFailure);
  EXPECT_EQ(counted_by.size(), 100U);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(RunWithDevices, AMiscountEndsTheRunAndNamesTheDevice) {
  try {
    count(0, {device("hot", [](UnitId unit, auto&&...) -> Count { return unit + 1; })});
    FAIL() << "it gave a sum";
  } catch (const Disagreement& wrong) {
    EXPECT_TRUE(test::contains(wrong.what(), "hot cannot be trusted"));
    EXPECT_EQ(wrong.recount, wrong.unit);
    EXPECT_TRUE(counted_by.contains(wrong.unit));  // Or the checkpoint would hold no conflict.
  }
}

TEST(EstimateWithDevices, AddsUpTheCrewsSpeeds) {
  const auto lasting = [](double seconds) {
    return [seconds](UnitId, const core::Poll& poll, core::Simd) -> Count {
      for (const Stopwatch stopwatch;; std::this_thread::sleep_for(1ms)) {
        poll(stopwatch.seconds() / seconds);
      }
    };
  };
  // A unit in 4 s on one thread, and in 8 s on each of the device's two workers.
  const Estimate time =
      estimate(FakeEngine(kUnits, lasting(4)), {.devices = {device("a", lasting(8))}}, 0.4);
  EXPECT_NEAR(time.seconds, 2000, 500);
}

TEST(ShareDevices, GivesEveryDeviceOutOnceAndSplitsTheMemoryOfSharedOnes) {
  for (int devices = 1; devices <= 5; ++devices) {
    std::vector<DeviceInfo> all(devices, {.memory_bytes = 840});
    for (int number = 0; number < devices; ++number) all[number].number = number;
    for (int processes = 1; processes <= 7; ++processes) {
      std::vector<std::uint64_t> bytes(devices);
      for (int rank = 0; rank < processes; ++rank) {
        const std::vector<DeviceInfo> own = share_devices(all, rank, processes);
        EXPECT_FALSE(own.empty());
        for (const DeviceInfo& one : own) bytes[one.number] += one.memory_bytes;
      }
      EXPECT_EQ(bytes, std::vector<std::uint64_t>(devices, 840)) << processes;
    }
  }
}

}  // namespace
}  // namespace nqueens::parallel
