// A count as a user asks for it, from the board to the total.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>

#include "core/engines.hpp"
#include "parallel/checkpoint/reader.hpp"
#include "parallel/meter.hpp"
#include "parallel/shard.hpp"

namespace nqueens::parallel {

struct Job {
  core::Board board;
  std::optional<core::EngineKind> engine{};  ///< If empty, the checkpoint's, or else the fastest.
  core::Simd simd = core::best_simd();
  int threads = 1;
  Shard shard{};
  std::filesystem::path checkpoint{};  ///< Empty for none.
  std::stop_token stop{};
  ProgressCallback on_progress{};
  Warn on_warning{};
};

struct JobResult {
  core::Count sum;  ///< Of all the shard's units, whichever run counted them.
  core::EngineKind engine;
  double seconds;   ///< The checkpoint's earlier runs included.
  core::Work work;  ///< Of this run only.
};

/// Throws what nqueens::count does.
JobResult count(const Job& job);

struct Symmetries {
  core::Count half_turn;     ///< Solutions that a half turn leaves unchanged.
  core::Count quarter_turn;  ///< The same for a quarter turn.
  core::Count unique;        ///< Solutions up to rotation and reflection.
};

/// Runs the two small searches. `all` is the total of the job's board, which must be empty.
Symmetries count_symmetries(const Job& job, core::Count all);

/// Whether the count is over so soon that starting any thread would be much of its time.
bool is_tiny(const Job& job);

/// The threads that are worth starting for this many of the job's units.
int useful_threads(const Job& job, core::UnitId units);

/// What any machine does before it starts on this many of the job's units. Throws
/// std::runtime_error if the threads do not fit in memory, or the vector code miscounts.
void check_machine(const Job& job, core::EngineKind kind, const core::Engine& engine,
                   core::UnitId units);

/// Throws std::runtime_error unless the target and the scalar code agree on every unit.
void check_simd(const core::Engine& small_engine, core::Simd simd);

}  // namespace nqueens::parallel
