// The line that `count` and `merge` print for a finished job.
#pragma once

#include <optional>

#include "cli/args/command.hpp"
#include "parallel/count.hpp"

namespace nqueens::cli {

struct Answer {
  parallel::JobResult result{};
  std::optional<parallel::Symmetries> symmetries{};  ///< For --unique.
  bool was_counted_here = true;  ///< If not, the job's instruction set and threads mean nothing.
};

/// The instruction set that does the job's counting, or "opencl" if devices do it all.
std::string_view simd_name(const parallel::Job& job, core::EngineKind engine);

/// As text, or as JSON if the arguments ask for it.
void print_answer(const Arguments& arguments, const parallel::Job& job, const Answer& answer);

}  // namespace nqueens::cli
