// The OpenCL devices of this machine, and the way to count on one. This is all that the rest of the
// project sees of parallel/gpu/, and it holds no OpenCL type, so it serves builds without OpenCL
// too.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "nqueens/nqueens.hpp"
#include "parallel/schedule/device.hpp"

namespace nqueens::parallel::gpu {

/// As in "device 0 (NVIDIA H100)".
std::string label_of(const DeviceInfo& device);

/// Whether this build has OpenCL at all.
bool has_opencl();

/// The devices of every driver. Empty if there is none.
std::vector<DeviceInfo> list_devices();

/// Reads a list such as "0,2", which may be empty. Gives nothing if the text is anything else.
std::optional<std::vector<int>> parse_device_numbers(std::string_view text);

/// The devices with these numbers, or every GPU if there are no numbers. Throws
/// std::invalid_argument, saying what to do, if there is none or one is missing.
std::vector<DeviceInfo> choose_devices(std::span<const int> numbers);

/// What a device is opened for.
struct Workload {
  /// Whether it may be asked for a unit. If this is empty, it may be asked for any.
  std::function<bool(core::UnitId)> has_unit{};

  /// The share of those units that it is expected to count, which bounds the time that it may spend
  /// on trying settings. With 0 it tries none.
  double share = 0;
};

/// A device that counts the units of `engine`, which must be the split engine. Throws
/// std::invalid_argument if it has too little memory, and std::runtime_error unless it agrees with
/// the CPU on a trial of each variant of the kernel that the workload needs.
std::unique_ptr<Device> open_device(const DeviceInfo& info, const core::Engine& engine,
                                    const Workload& workload = {},
                                    const std::stop_token& stop = {});

/// An upper bound on the host's memory that one open device uses.
std::uint64_t host_bytes(int n);

}  // namespace nqueens::parallel::gpu
