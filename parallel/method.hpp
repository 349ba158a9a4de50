// How a job is counted: by which engine, and on which board.
//
// The fastest way is to presolve the board, and pick the engine for what is left. But a unit's
// number means something only for one engine on one board, so a job whose units are written down or
// shared out has less freedom.
#pragma once

#include "parallel/job.hpp"

namespace nqueens::parallel {

struct Method {
  core::EngineKind engine;
  core::Board board;  ///< The job's, or one with the same solutions.
};

/// `recorded` is what the job's checkpoint holds, if anything. Throws std::invalid_argument if the
/// two do not count the same kind of solutions, if the job's shard might not add up with the other
/// shards, or if the job has devices and needs an engine that they cannot run.
Method choose_method(const Job& job, const Checkpoint* recorded = nullptr);

}  // namespace nqueens::parallel
