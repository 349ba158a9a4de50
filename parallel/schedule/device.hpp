// A device, such as a GPU, as a run sees it: one more kind of worker.
//
// A CPU's worker is given one unit at a time. That would leave most of a GPU idle, so a device's
// worker takes several neighbouring units at once. A device also differs in that it may fail, and
// the run then goes on without it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/engine.hpp"

namespace nqueens::parallel {

/// The device can do no more. The units that it has finished still stand.
class DeviceFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs on one host thread, which sleeps while the device works. Like core::Worker, it stays usable
/// after its poll has thrown.
class DeviceWorker {
 public:
  using Finish = std::function<void(core::UnitId unit, core::Count count)>;

  virtual ~DeviceWorker() = default;

  /// Calls `finish` for each of the units, in their order. `poll` is told the share of them all
  /// that is done.
  virtual void count(std::span<const core::UnitId> units, const core::Poll& poll,
                     const Finish& finish) = 0;
};

/// A CPU's worker behind the same interface, for code that drives both.
class ThreadAsDevice final : public DeviceWorker {
 public:
  explicit ThreadAsDevice(std::unique_ptr<core::Worker> worker) : worker_(std::move(worker)) {}

  void count(std::span<const core::UnitId> units, const core::Poll& poll,
             const Finish& finish) override {
    for (std::size_t i = 0; i < units.size(); ++i) {
      finish(units[i],
             worker_->count(units[i], [&](double done) { poll((i + done) / units.size()); }));
    }
  }

  core::Work work() const { return worker_->work(); }

 private:
  std::unique_ptr<core::Worker> worker_;
};

/// Made for one engine, which must outlive it. It must itself outlive its workers.
class Device {
 public:
  /// A worker is given at most this many units at once.
  static constexpr std::size_t kMostUnits = 64;

  virtual ~Device() = default;

  /// As messages name it: "device 0 (NVIDIA H100)".
  virtual std::string label() const = 0;

  /// How many workers keep it busy.
  virtual int workers() const = 0;

  virtual std::unique_ptr<DeviceWorker> worker() = 0;
};

using Devices = std::vector<std::shared_ptr<Device>>;

}  // namespace nqueens::parallel
