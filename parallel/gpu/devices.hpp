// The OpenCL devices of this machine, and the way to count on one. This and choice.hpp are all
// that the rest of the project sees of parallel/gpu/. They hold no OpenCL type, so they serve
// builds without OpenCL too.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "nqueens/nqueens.hpp"
#include "parallel/schedule/crew.hpp"

namespace nqueens::parallel::gpu {

/// As in "device 0 (NVIDIA H100)".
std::string label_of(const DeviceInfo& device);

/// Whether this build has OpenCL at all.
bool has_opencl();

/// All that is known of a device before it is opened.
struct Listing : DeviceInfo {
  int platform = 0;    ///< Numbers its driver.
  std::string uuid{};  ///< Empty where the driver does not tell, as is the next.
  std::string pci_address{};
  bool shares_host_memory = false;
  std::string lacks{};  ///< Why it cannot run the kernel. Empty if nothing speaks against it.
};

/// The devices of every driver. Empty if there is none.
std::vector<Listing> survey_devices();
std::vector<DeviceInfo> list_devices();

/// What this process can tell of how OpenCL is installed.
struct Installation {
  bool has_nvidia_driver = false;  ///< Whether or not the loader knows of it.
  std::filesystem::path loader{};  ///< The libOpenCL.so in use.
  std::string chosen_vendors{};    ///< OCL_ICD_VENDORS.
};

Installation inspect_installation();

/// Reads a list such as "0,2", which may be empty. Gives nothing if the text is anything else.
std::optional<std::vector<int>> parse_device_numbers(std::string_view text);

/// A device's worker asks for this many units at once, since one would leave most of a GPU idle.
inline constexpr std::size_t kUnitsInBatch = 64;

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
std::unique_ptr<Crew> open_device(const DeviceInfo& info, const core::Engine& engine,
                                  const Workload& workload = {}, const std::stop_token& stop = {});

/// An upper bound on the host's memory that one open device uses.
std::uint64_t host_bytes(int n);

}  // namespace nqueens::parallel::gpu
