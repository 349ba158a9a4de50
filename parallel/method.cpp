#include "parallel/method.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "core/search/presolve.hpp"

namespace nqueens::parallel {
namespace {

using core::EngineKind;

bool is_sharded(const Job& job) { return job.is_shard_named || job.shard.modulus > 1; }

std::string name(EngineKind kind) { return std::string(core::engine_name(kind)); }

/// A job takes its checkpoint's engine, but that must not change what the total means.
void require_same_question(const Job& job, EngineKind recorded) {
  const std::optional<core::Turn> turn = core::turn_of(recorded);
  if (turn == (job.engine ? core::turn_of(*job.engine) : std::nullopt)) return;
  const std::string start = job.checkpoint.string() + " is the checkpoint of a count ";
  throw std::invalid_argument(
      start +
      (turn ? "with --symmetric " + std::string(core::turn_name(*turn)) : "of all solutions") +
      "; use that, or another file");
}

/// Shards add up only if they divide the same unit list, and those that are started elsewhere get
/// core::shard_engine. So a new shard may take another engine from its file only if that is named.
void require_usual_shard_engine(const Job& job, const Checkpoint& recorded) {
  const bool is_whole_job = job.shard.first == 0 && job.shard.last + 1 == job.shard.modulus;
  const bool is_begun = std::ranges::count(recorded.shards(), job.shard) != 0;
  if (job.engine || is_whole_job || is_begun) return;
  if (recorded.identity.board != job.board) return;  // The journal refuses it, and says why.
  const EngineKind own = recorded.identity.engine;
  const EngineKind usual = core::shard_engine(job.board);
  if (own == usual) return;
  throw std::invalid_argument(job.checkpoint.string() + " is a checkpoint of the " + name(own) +
                              " engine, but this board's " + job.shard.kind() + "s use " +
                              name(usual) + ", so their sums would not add up; give --engine " +
                              name(own) + " to every " + job.shard.kind() +
                              ", or use another file");
}

/// Devices count only the split engine's units, and only that engine has joins.
void require_split(const Job& job, const Checkpoint* recorded) {
  const std::string why =
      job.gpus ? "a GPU runs only the split engine" : "--join is only for the split engine";
  if (recorded && recorded->identity.engine != EngineKind::kSplit) {
    throw std::invalid_argument(
        why + ", and " + job.checkpoint.string() + " is a checkpoint of the " +
        name(recorded->identity.engine) + " engine; go on with it " +
        (job.gpus ? "on the CPU" : "without --join") + ", or start another file");
  }
  if (job.engine && job.engine != EngineKind::kSplit) {
    throw std::invalid_argument(why + ", not " + name(*job.engine));
  }
  const EngineKind usual = core::shard_engine(job.board);
  if (is_sharded(job) && !job.engine && !recorded && usual != EngineKind::kSplit) {
    throw std::invalid_argument("this board's " + job.shard.kind() + "s use the " + name(usual) +
                                " engine, and would not add up with " +
                                (job.gpus ? "a GPU's" : "this one") +
                                "; give --engine split to every " + job.shard.kind());
  }
}

/// The presolved board, unless the units' numbers must mean the same elsewhere or later.
core::Board board_to_count(const Job& job) {
  // The reference engine is there to check the rest, the presolve included.
  if (!job.checkpoint.empty() || job.engine == EngineKind::kReference) return job.board;
  if (!job.board.is_constrained()) return job.board;
  if (const auto reduced = core::presolve(job.board)) return is_sharded(job) ? job.board : *reduced;
  // With no solution, every shard of every unit list adds up to 0.
  core::Board closed = job.board;
  for (int row = 0; row < closed.size(); ++row) closed.keep_columns(row, 0);
  return closed;
}

}  // namespace

Method choose_method(const Job& job, const Checkpoint* recorded) {
  if (recorded) require_same_question(job, recorded->identity.engine);
  const bool needs_split = job.gpus || job.join;
  if (needs_split) require_split(job, recorded);
  if (job.join == core::Join::kPairs && job.board.is_constrained()) {
    throw std::invalid_argument(
        "--join pairs counts only a board with no fixed queen or closed square");
  }
  if (recorded) require_usual_shard_engine(job, *recorded);
  const core::Board board = board_to_count(job);
  if (needs_split) return {EngineKind::kSplit, board};
  if (job.engine) return {*job.engine, board};
  if (recorded) return {recorded->identity.engine, board};
  return {is_sharded(job) ? core::shard_engine(job.board) : core::fastest_engine(board), board};
}

}  // namespace nqueens::parallel
