// Which cases nqueens-bench measures. docs/benchmarks.md describes each family.
#pragma once

#include <optional>
#include <vector>

#include "bench/case.hpp"
#include "nqueens/nqueens.hpp"

namespace nqueens::bench {

struct SuiteCase : Case {
  bool finds_solutions = true;  ///< False where the answer counts placements or pairs.
  bool has_nodes = false;
  std::optional<int> reference_size{};  ///< The n at which the reference does the same job.
};

std::vector<SuiteCase> suite_cases();

/// A deal of neighbouring units from each board of n = 22 to 28, on this device.
std::vector<SuiteCase> device_cases(const DeviceInfo& device);

/// The reference backtracker's count, which every speed-up is measured against.
SuiteCase reference_case(int n);

}  // namespace nqueens::bench
