// The library's options as a job, for its own functions and for the Python package's.
#pragma once

#include "nqueens/nqueens.hpp"
#include "parallel/job.hpp"

namespace nqueens {

/// Throws std::invalid_argument, naming the option, if one is bad.
parallel::Job make_job(int n, const Options& options);

}  // namespace nqueens
