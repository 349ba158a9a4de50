#include "parallel/method.hpp"

#include <gtest/gtest.h>

#include "core/search/presolve.hpp"

namespace nqueens::parallel {
namespace {

using core::Board;
using core::EngineKind;

/// Columns 0 and 1 are open only in the last few rows. With two rows there is no solution.
Board two_columns_in(int rows) {
  Board board(24);
  for (int row = 0; row < 24 - rows; ++row) board.keep_columns(row, ~core::Mask{3});
  return board;
}

/// For a job whose checkpoint is of this engine, and has a run of this shard.
EngineKind engine_on_file(const Job& job, EngineKind engine, const Shard& begun = {}) {
  Checkpoint recorded{{job.board, engine, "", 0}};
  recorded.add_run(new_run(begun, "scalar", 1));
  return choose_method(job, &recorded).engine;
}

TEST(Method, PresolvesTheBoardUnlessItsUnitsAreRecordedOrSharedOut) {
  const Board board = two_columns_in(3);
  ASSERT_NE(core::presolve(board), board);
  EXPECT_EQ(choose_method({.board = board}).board, core::presolve(board));
  EXPECT_EQ(choose_method({.board = board, .engine = EngineKind::kBitboard}).board,
            core::presolve(board));
  EXPECT_EQ(choose_method({.board = board, .engine = EngineKind::kReference}).board, board);
  EXPECT_EQ(choose_method({.board = board, .checkpoint = "file"}).board, board);
  EXPECT_EQ(choose_method({.board = board, .shard = {0, 0, 2}}).board, board);
}

TEST(Method, AShardGetsTheFrozenChoiceUnlessItsFileHasAnEngine) {
  Job job{.board = two_columns_in(2), .checkpoint = "file"};
  EXPECT_EQ(choose_method(job).engine, EngineKind::kTightest);
  job.is_shard_named = true;
  EXPECT_EQ(choose_method(job).engine, EngineKind::kSplit);
  EXPECT_EQ(choose_method(job).board, job.board);
  EXPECT_EQ(engine_on_file(job, EngineKind::kTightest), EngineKind::kTightest);
}

TEST(Method, ANewShardTakesAnUnusualEngineOnlyByName) {
  Job job{.board = two_columns_in(2), .shard = {0, 0, 2}, .checkpoint = "file"};
  EXPECT_EQ(engine_on_file(job, EngineKind::kSplit), EngineKind::kSplit);
  EXPECT_THROW(engine_on_file(job, EngineKind::kTightest), std::invalid_argument);
  EXPECT_THROW(engine_on_file(job, EngineKind::kTightest, {0, 0, 4}), std::invalid_argument);
  EXPECT_EQ(engine_on_file(job, EngineKind::kTightest, job.shard), EngineKind::kTightest);
  job.engine = EngineKind::kTightest;
  EXPECT_EQ(engine_on_file(job, EngineKind::kTightest), EngineKind::kTightest);

  job = {.board = Board(8), .shard = {0, 0, 2}, .checkpoint = "file", .gpus = std::vector<int>{}};
  EXPECT_THROW(engine_on_file(job, EngineKind::kSplit), std::invalid_argument);
  job.shard = {0, 1, 2};  // All the units have the same sum in any list.
  EXPECT_EQ(engine_on_file(job, EngineKind::kSplit), EngineKind::kSplit);
}

TEST(Method, NeverTakesAnEngineThatAnswersAnotherQuestion) {
  Job job{.board = Board(8), .checkpoint = "file"};
  EXPECT_THROW(engine_on_file(job, EngineKind::kHalfTurn), std::invalid_argument);
  job.engine = EngineKind::kHalfTurn;
  EXPECT_THROW(engine_on_file(job, EngineKind::kSplit), std::invalid_argument);
  EXPECT_THROW(engine_on_file(job, EngineKind::kQuarterTurn), std::invalid_argument);
  EXPECT_EQ(engine_on_file(job, EngineKind::kHalfTurn), EngineKind::kHalfTurn);
}

}  // namespace
}  // namespace nqueens::parallel
