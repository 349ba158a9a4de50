#include "parallel/gpu/devices.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace nqueens::parallel::gpu {

std::string label_of(const DeviceInfo& device) {
  return "device " + std::to_string(device.number) + " (" + device.name + ")";
}

std::optional<std::vector<int>> parse_device_numbers(std::string_view text) {
  std::vector<int> numbers;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const auto number = core::parse_count(text.substr(start, end - start));
    if (!number || *number > std::numeric_limits<int>::max()) return std::nullopt;
    numbers.push_back(static_cast<int>(*number));
    start = end + 1;
  }
  return numbers;
}

std::vector<DeviceInfo> choose_devices(std::span<const int> numbers) {
  if (!has_opencl()) {
    throw std::invalid_argument(
        "this build cannot use a GPU; install OpenCL's headers and loader, and build it again with "
        "-DNQUEENS_OPENCL=ON");
  }
  std::vector<DeviceInfo> all = list_devices();
  if (all.empty()) {
    throw std::invalid_argument(
        "no OpenCL driver has a device here; install your GPU's OpenCL driver, or count on the "
        "CPU");
  }
  if (numbers.empty()) {
    const std::string first = label_of(all.front());
    std::erase_if(all, [](const DeviceInfo& device) { return !device.is_gpu; });
    if (!all.empty()) return all;
    throw std::invalid_argument(
        "no OpenCL device here is a GPU; install your GPU's OpenCL driver, or pick " + first +
        " by its number, as in --gpu=0");
  }
  std::vector<DeviceInfo> chosen;
  for (const int number : numbers) {
    if (number < 0 || number >= std::ssize(all)) {
      throw std::invalid_argument("there is no OpenCL device " + std::to_string(number) +
                                  "; 'nqueens info' lists the devices");
    }
    if (std::ranges::count(numbers, number) > 1) {
      throw std::invalid_argument("device " + std::to_string(number) + " is picked twice");
    }
    chosen.push_back(all[number]);
  }
  return chosen;
}

// Four workers, each with a family's products twice over while it sorts them, and one list of
// targets in three forms.
std::uint64_t host_bytes(int n) {
  return std::uint64_t{n <= 20 ? 64U : n <= 24 ? 256U : n <= 28 ? 1024U : 3072U} << 20;
}

}  // namespace nqueens::parallel::gpu
