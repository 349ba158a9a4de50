// Checkpoints made to order, true or false.
#pragma once

#include "parallel/checkpoint/copy.hpp"
#include "parallel/checkpoint/reader.hpp"
#include "tests/core/support.hpp"

namespace nqueens::test {

/// A checkpoint with no units in it.
inline parallel::Checkpoint blank_checkpoint(const core::Board& board, core::EngineKind kind) {
  return {parallel::identify(board, kind, *core::make_engine(kind, board))};
}

/// What a run would write that counted the shard, except for the date and the CPU.
inline parallel::Checkpoint true_checkpoint(const core::Board& board,
                                            core::EngineKind kind = core::EngineKind::kBitboard,
                                            const parallel::Shard& shard = {},
                                            parallel::RunId run = 1) {
  parallel::Checkpoint checkpoint = blank_checkpoint(board, kind);
  checkpoint.runs[run] = {run, "2026-01-01T00:00:00Z", "1.0.0", shard.name(), "avx2", 2, "A CPU"};
  checkpoint.run_seconds[run] = 100;
  const auto engine = core::make_engine(kind, board);
  const auto worker = engine->worker({});
  const parallel::UnitFilter is_wanted = parallel::units_of(shard, *engine);
  for (core::UnitId unit = 0; unit < engine->unit_count(); ++unit) {
    if (!is_wanted(unit)) continue;
    checkpoint.claims.push_back({unit, run, worker->count(unit, core::never_stop)});
  }
  return checkpoint;
}

/// The empty board but for its top corners. Its total is checked against no published value, so a
/// test may make that as wide as it likes.
inline core::Board without_top_corners(int n) {
  core::Board board(n);
  board.block(0, 0);
  board.block(0, n - 1);
  return board;
}

}  // namespace nqueens::test
