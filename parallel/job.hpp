// A count as a user asks for it, and what a machine checks before it starts on one.
//
// The command, the libraries and MPI's leader each make a Job, and from there on share all their
// code. So a rule about what may be counted, or recorded, holds for all of them alike.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/engines/engines.hpp"
#include "parallel/checkpoint/journal.hpp"
#include "parallel/schedule/loop.hpp"
#include "parallel/schedule/shard.hpp"

namespace nqueens::parallel {

struct Job {
  core::Board board;
  std::optional<core::EngineKind> engine{};  ///< If empty, choose_method() picks one.
  core::Simd simd = core::best_simd();
  std::optional<core::Join> join{};  ///< Forces one on the CPU, and so asks for the split engine.
  int threads = 1;                   ///< May be 0 if there are devices.
  Shard shard{};                     ///< Or a part.
  bool is_shard_named = false;       ///< Even shard 0/1 gets a shard's engine, if it is asked for.
  std::filesystem::path checkpoint{};  ///< Empty for none.
  std::set<Note> notes{};  ///< The checkpoint records them for each of this count's runs.
  std::stop_token stop{};
  ProgressCallback on_progress{};
  Warn on_warning{};

  /// Is called each time that every finished unit is known to be in the checkpoint.
  std::function<void(const Saved&)> on_saved{};

  int processes_on_node = 1;  ///< MPI ranks that share this machine's memory, this one included.
  int rank_on_node = 0;
  std::vector<std::vector<std::string>> cards_on_node{};  ///< As gpu::share_devices takes them.
  bool is_recorded_elsewhere = false;                     ///< By MPI's rank 0, or by `verify`.

  /// The numbers of the OpenCL devices that count beside the threads. An empty list is every GPU.
  std::optional<std::vector<int>> gpus{};
};

struct JobResult {
  core::Count sum;  ///< Of all the shard's units, whichever run counted them.
  core::EngineKind engine;
  double seconds;  ///< The checkpoint's earlier runs included.

  // Of this run only.
  Effort effort{};
  std::vector<std::string> devices{};  ///< The names of this machine's.
  double busy_seconds = 0;             ///< For which they had a launch to run, added up.

  /// If the checkpoint left nothing to count, the run in it that counted most of the units.
  std::optional<RunInfo> finished_by{};
};

/// Whether the count is over so soon that starting any thread would be much of its time.
bool is_tiny(const Job& job);

/// The threads that are worth starting for this many of the job's units.
int useful_threads(const Job& job, core::UnitId units);

/// Throws std::runtime_error if the job's instruction set miscounts on this machine.
void check_vector_code(const Job& job, core::EngineKind kind, bool uses_pair_join);

/// Boards that take a few milliseconds, and between them run each of the engine's vector kernels.
std::vector<core::Board> boards_to_check(core::EngineKind kind);

/// Throws std::runtime_error unless the instruction set and the scalar code agree on every unit.
void check_simd(const core::Engine& small_engine, core::Simd simd,
                std::optional<core::Join> join = {});

}  // namespace nqueens::parallel
