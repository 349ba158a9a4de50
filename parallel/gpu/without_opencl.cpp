// Takes the place of opencl/ in a build that has no OpenCL.
#include <stdexcept>

#include "parallel/gpu/devices.hpp"

namespace nqueens::parallel::gpu {

bool has_opencl() { return false; }

std::vector<Listing> survey_devices() { return {}; }

Installation inspect_installation() { return {}; }

std::unique_ptr<Crew> open_device(const DeviceInfo& info, const core::Engine& /*engine*/,
                                  const Workload& /*workload*/, const std::stop_token& /*stop*/) {
  throw std::invalid_argument("this build has no OpenCL, so it cannot open " + label_of(info));
}

}  // namespace nqueens::parallel::gpu
