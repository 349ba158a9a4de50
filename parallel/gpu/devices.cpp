#include "parallel/gpu/devices.hpp"

#include <algorithm>
#include <limits>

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

std::vector<DeviceInfo> list_devices() {
  const std::vector<Listing> all = survey_devices();
  return {all.begin(), all.end()};
}

// Four workers, each with a family's products twice over while it sorts them, and one list of
// targets in three forms.
std::uint64_t host_bytes(int n) {
  return std::uint64_t{n <= 20 ? 64U : n <= 24 ? 256U : n <= 28 ? 1024U : 3072U} << 20;
}

}  // namespace nqueens::parallel::gpu
