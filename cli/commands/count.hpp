// The parts of `nqueens count` that other commands share.
//
// `resume` and nqueens-mpi differ from it only in where the job comes from and in who counts it.
// `merge` ends with the same answer. So they all print through here, and look alike to a script.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cli/args/command.hpp"
#include "parallel/count.hpp"

namespace nqueens::cli {

/// Counts a job, on this machine or on all the ranks.
using Counter = std::function<parallel::JobResult(const parallel::Job&)>;

/// Has `counter` count each board that the arguments ask for, and prints the answers.
int count_with(const Counter& counter, const Arguments& arguments);

/// The same for jobs that are already made. The arguments say only what to print.
int count_jobs(const Counter& counter, const std::vector<parallel::Job>& jobs,
               const Arguments& arguments);

/// Has `counter` go on with the job of the checkpoint that the arguments name.
int resume_with(const Counter& counter, const Arguments& arguments);

/// That job. It adds the runs' --shard, --part or --unique to the arguments, so that the answer is
/// printed as theirs.
parallel::Job job_to_resume(const std::string& file, Arguments& arguments, bool will_count);

struct Answer {
  parallel::JobResult result{};
  std::optional<parallel::Symmetries> symmetries{};  ///< For --unique.
  bool was_counted_here = true;  ///< If not, the job's instruction set and threads mean nothing.
  std::string confirmed{};       ///< For `merge`: how much a second run has confirmed, as JSON.
};

/// The instruction set that does the job's counting, or "opencl" if devices do it all.
std::string_view simd_name(const parallel::Job& job, core::EngineKind engine);

/// As text, or as JSON if the arguments ask for it.
void print_answer(const Arguments& arguments, const parallel::Job& job, const Answer& answer);

}  // namespace nqueens::cli
