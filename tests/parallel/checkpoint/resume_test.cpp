#include <gtest/gtest.h>

#include <set>
#include <thread>

#include "core/published.hpp"
#include "parallel/checkpoint/lines.hpp"
#include "parallel/checkpoint/locked_file.hpp"
#include "parallel/count.hpp"
#include "parallel/machine/threads.hpp"
#include "parallel/verify/verify.hpp"
#include "tests/parallel/checkpoint/checkpoints.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::Board;
using core::Count;
using core::EngineKind;
using test::contains;
using test::read_file;
using test::true_checkpoint;
using test::write_file;

class Resume : public testing::Test {
 protected:
  JobResult resume(const Board& board, std::optional<EngineKind> engine = {}, Shard shard = {}) {
    return count({.board = board,
                  .engine = engine,
                  .shard = shard,
                  .checkpoint = file,
                  .on_warning = [this](const std::string& text) { warnings.push_back(text); }});
  }

  Checkpoint saved() const { return read_checkpoints({file}, {}); }

  /// Writes nothing, since it names no file that holds a unit.
  static bool checker_agrees(const Checkpoint& checkpoint) {
    return verify({checkpoint, {}}, {.sample = 1000, .recount = Recount::kSlow}).wrong.empty();
  }

  test::ScratchFolder folder;
  const std::string file = folder / "checkpoint.txt";
  std::vector<std::string> warnings;
};

TEST_F(Resume, FromACutAtAnyByteByAppendingOnly) {
  const std::string text = checkpoint_text(true_checkpoint(Board(5)));
  for (std::size_t size = 0; size <= text.size(); ++size) {
    write_file(file, text.substr(0, size));
    ASSERT_EQ(resume(Board(5), EngineKind::kBitboard).sum, 10) << size;
    const std::string after = read_file(file);
    EXPECT_TRUE(after.starts_with(text.substr(0, size))) << size;
    EXPECT_EQ(resume(Board(5)).sum, 10) << size;
    EXPECT_EQ(read_file(file), after) << "a finished file was written to, at " << size;
    EXPECT_EQ(saved().claims.size(), saved().identity.unit_count) << size;
  }
  EXPECT_EQ(warnings, std::vector<std::string>());
}

TEST_F(Resume, CountsADamagedLinesUnitAgain) {
  std::string text = checkpoint_text(true_checkpoint(Board(8)));
  text.insert(text.find("\nunit 2 ") + 8, "1");
  write_file(file, text);
  EXPECT_EQ(resume(Board(8)).sum, 92);
  EXPECT_TRUE(contains(warnings.at(0), "line 6 is damaged"));
  EXPECT_NE(saved().claims_for(2)[0].run, 1);
  EXPECT_EQ(saved().claims.size(), saved().identity.unit_count);
}

TEST_F(Resume, TrustsWideCountsAndCarriesTheTimeOver) {
  Checkpoint half = true_checkpoint(test::without_top_corners(8), EngineKind::kBitboard, {0, 0, 2});
  half.claims[0].count += Count{1} << 32;
  half.claims[1].count += Count{1} << 64;
  write_file(file, checkpoint_text(half));
  const JobResult result = resume(half.identity.board);
  EXPECT_EQ(core::to_string(result.sum), "18446744078004518996");
  EXPECT_GT(result.seconds, 100);
  EXPECT_EQ(saved().sum(), result.sum);
}

TEST_F(Resume, WithTheFilesEngineOnAnyBoard) {
  for (const EngineKind kind : core::kEngineKinds) {
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
      const Board board = seed == 0 ? Board(9) : core::random_board(9, seed);
      std::filesystem::remove(file);
      resume(board, kind, {1, 1, 3});
      const JobResult result = resume(board);
      EXPECT_EQ(result.engine, kind);
      EXPECT_EQ(result.sum, core::total(*core::make_engine(EngineKind::kReference, board)));
      EXPECT_TRUE(checker_agrees(saved()));
    }
  }
}

TEST_F(Resume, AShardCountsOnlyWhatTheFileLacksButSumsAllOfItsUnits) {
  write_file(file, checkpoint_text(true_checkpoint(Board(10), EngineKind::kBitboard, {0, 0, 2})));
  const Shard shard{1, 2, 5};
  const auto is_in_shard = [](core::UnitId unit) { return unit % 5 == 1 || unit % 5 == 2; };
  EXPECT_EQ(resume(Board(10), {}, shard).sum, true_checkpoint(Board(10)).sum(is_in_shard));
  const Checkpoint after = saved();
  for (core::UnitId unit = 0; unit < after.identity.unit_count; ++unit) {
    EXPECT_EQ(after.claims_for(unit).size(), unit % 2 == 0 || is_in_shard(unit) ? 1 : 0);
  }
}

TEST_F(Resume, RefusesAnotherJobsFileAndLeavesItUntouched) {
  const std::string text = checkpoint_text(true_checkpoint(Board(8))) + "unit 3";
  Board blocked(8);
  blocked.block(2, 3);
  write_file(file, text);
  EXPECT_THROW(resume(Board(9)), std::invalid_argument);
  EXPECT_THROW(resume(blocked), std::invalid_argument);
  EXPECT_THROW(resume(Board(8), EngineKind::kReference), std::invalid_argument);
  EXPECT_EQ(read_file(file), text);

  for (const std::string other :
       {"my thesis\n", "nqueens-checkpoint 2 n=8\n", "nqueens-checkpoint 1 n=9"}) {
    write_file(file, other);
    EXPECT_THROW(resume(Board(8)), std::invalid_argument);
    EXPECT_EQ(read_file(file), other);
  }
}

TEST_F(Resume, TheLibraryRecordsUniqueAndRefusesAShardThatWouldNotAddUp) {
  EXPECT_EQ(count_unique(8, {.engine = "tightest", .checkpoint = file}), 12);
  EXPECT_EQ(saved().runs_with(unique_note()), 1);
  Options options{.checkpoint = file, .shard = nqueens::Shard{0, 2}};
  EXPECT_TRUE(contains(test::message_of<std::invalid_argument>([&] { nqueens::count(8, options); }),
                       "give --engine tightest to every shard"));
  options.engine = "tightest";
  EXPECT_EQ(nqueens::count(8, options) +
                nqueens::count(8, {.engine = "tightest", .shard = nqueens::Shard{1, 2}}),
            92);
}

TEST_F(Resume, RefusesASecondWriterUntilTheFirstHasGone) {
  {
    const LockedFile first(file);
    EXPECT_TRUE(
        contains(test::message_of<std::runtime_error>([&] { resume(Board(8)); }), "in use"));
  }
  EXPECT_EQ(resume(Board(8)).sum, 92);
}

TEST_F(Resume, RefusesAConflict) {
  Checkpoint checkpoint = true_checkpoint(Board(8));
  checkpoint.claims.push_back({3, 2, 1000});
  write_file(file, checkpoint_text(checkpoint));
  EXPECT_TRUE(contains(test::message_of<std::runtime_error>([&] { resume(Board(8)); }),
                       "conflict: unit 3"));
}

TEST_F(Resume, TakesUnitsFromOtherMachinesWhileItCounts) {
  const ThreadLimit limit(3);
  const Job job{.board = Board(13), .threads = 3, .checkpoint = file, .on_progress = [](auto&) {}};
  parallel::Run run(job, 6);
  Ledger& ledger = run.ledger();
  const auto engine = engine_for(run.identity());
  const auto count_elsewhere = [&] {
    const RunInfo info = new_run({}, "scalar", 3);
    ledger.add_run(info);
    run_loop(*engine, run.queue(), {cpu_crew(*engine, {}, 3)},
             {.report = [&](const Report& report) { ledger.add_units(report.finished, info.id); }});
  };
  EXPECT_THROW(run.finish({}), std::logic_error);
  std::jthread other_machine(count_elsewhere);
  run.count_here();
  other_machine.join();
  EXPECT_EQ(run.finish({}).sum, 73712);
  EXPECT_EQ(saved().sum(), 73712);
  EXPECT_THROW(ledger.add_units(std::vector<FinishedUnit>{{0, 1, 0}}, 1), std::logic_error);
}

// Files that released versions wrote. Never change one: add new ones for a new format or unit list.
TEST_F(Resume, EveryReleasedFormatAndUnitList) {
  std::set<std::pair<std::string, bool>> seen;  // unit lists, and whether finished
  for (const auto& entry : std::filesystem::directory_iterator(FIXTURES)) {
    SCOPED_TRACE(entry.path());
    write_file(file, read_file(entry.path()));
    const Checkpoint before = saved();
    const bool is_finished = before.done_units().size() == before.identity.unit_count;
    EXPECT_EQ(is_finished, !contains(entry.path().filename(), "unfinished"));
    EXPECT_TRUE(checker_agrees(before));
    const Board& board = before.identity.board;
    if (const EngineKind kind = before.identity.engine; core::turn_of(kind)) {
      EXPECT_EQ(resume(board, kind).sum, core::published_count(board.size(), *core::turn_of(kind)));
    } else {
      EXPECT_EQ(resume(board).sum, core::total(*core::make_engine(EngineKind::kBitboard, board)));
    }
    seen.emplace(before.identity.unit_list, is_finished);
  }
  std::vector kinds{EngineKind::kHalfTurn, EngineKind::kQuarterTurn};
  kinds.insert(kinds.end(), core::kEngineKinds.begin(), core::kEngineKinds.end());
  for (const EngineKind kind : kinds) {
    const std::string list = core::make_engine(kind, Board(8))->unit_list();
    EXPECT_TRUE(seen.contains({list, true})) << "no finished file of " << list;
    EXPECT_TRUE(seen.contains({list, false})) << "no unfinished file of " << list;
  }
  EXPECT_EQ(warnings, std::vector<std::string>());
}

TEST_F(Resume, ACopyReplacesOnlyWhatItSupersedes) {
  const Checkpoint whole = true_checkpoint(Board(8));
  const Checkpoint half = true_checkpoint(Board(8), EngineKind::kBitboard, {0, 0, 2});
  write_copy(file, half, {});
  write_copy(file, whole, {});
  EXPECT_THROW(write_copy(file, half, {}), std::invalid_argument);
  EXPECT_THROW(write_copy(file, true_checkpoint(Board(9)), {}), std::invalid_argument);
  std::filesystem::create_symlink(file, folder / "link");
  EXPECT_THROW(write_copy(folder / "link", whole, {file}), std::invalid_argument);
  EXPECT_THROW(write_copy(write_file(folder / "notes", "notes"), whole, {}), std::invalid_argument);
  EXPECT_THROW(write_copy(folder.path(), whole, {}), std::invalid_argument);
  const LockedFile running(file);
  EXPECT_THROW(write_copy(file, whole, {}), std::runtime_error);
  EXPECT_EQ(read_file(file), checkpoint_text(whole));
}

}  // namespace
}  // namespace nqueens::parallel
