// Real pieces of the large boards on an OpenCL device, from one host thread.
#include "bench/suite.hpp"
#include "score/work.hpp"

namespace nqueens::bench {

std::vector<SuiteCase> device_cases(const DeviceInfo& device) {
  std::vector<SuiteCase> cases;
  for (const score::DeviceBatch& batch : score::kDeviceBatches) {
    const std::string name = "gpu/split/device:" + std::to_string(device.number) +
                             "/n:" + std::to_string(batch.n) +
                             "/units:" + std::to_string(batch.units);
    const auto prepare = [=]() -> Task {
      const score::Pass pass = score::device_piece(batch, device, {}).prepare().front();
      pass([](double) {
      });  // In a count, the lists are on the card and the launches have their length.
      return [pass](bool /*count_nodes*/) { return Outcome{pass([](double) {})}; };
    };
    cases.push_back({{name, batch.solutions, prepare}});
  }
  return cases;
}

}  // namespace nqueens::bench
