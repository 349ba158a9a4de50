// Counts some of a checkpoint's units again, compares, and records what it finds.
//
// A checksum shows only that a line is as it was written. A bug in a kernel, or a faulty machine,
// writes a wrong count with a good checksum, and only a second count can find it. Each recount is
// recorded as a count is, so checking can be stopped, resumed, shared out and merged.
#pragma once

#include <filesystem>
#include <stop_token>
#include <vector>

#include "parallel/verify/findings.hpp"
#include "parallel/verify/terms.hpp"

namespace nqueens::parallel {

struct Inputs {
  Checkpoint checkpoint;
  std::vector<Holding> holdings;  ///< One for each file.
};

Inputs read_inputs(const std::vector<std::filesystem::path>& files, const Warn& warn,
                   const std::stop_token& stop = {});

/// Throws std::invalid_argument, before any work, for an output that would lose anything, or a unit
/// or run that is not in the inputs. What was finished is recorded, whatever it throws later.
Verdict verify(Inputs inputs, const VerifyOptions& options);

}  // namespace nqueens::parallel
