// What verify finds stays found: it is written into the files, so that they give no total.
#include <csignal>

#include "tests/cli/await.hpp"
#include "tests/parallel/checkpoint/checkpoints.hpp"

namespace nqueens::test {
namespace {

namespace fs = std::filesystem;
using core::Board;
using core::EngineKind;
using parallel::Checkpoint;

/// The board has no published total that would give a wrong count away.
class Findings : public testing::Test {
 protected:
  static Board board() {
    Board board(12);
    board.fix_queen(0, 2);
    return board;
  }

  static std::string text_of(const parallel::Shard& shard, bool is_wrong) {
    Checkpoint checkpoint = true_checkpoint(board(), EngineKind::kBitboard, shard, 1 + shard.first);
    for (const int place : {1, 3}) checkpoint.claims.at(place).count += is_wrong ? 1 : 0;
    return parallel::checkpoint_text(checkpoint);
  }

  static Outcome verify(std::vector<std::string> words) {
    words.insert(words.begin(), {"verify", "--sample", "all"});
    return run(words);
  }

  ScratchFolder folder;
  const std::string file = folder / "q12.txt";
  const std::string mended = folder / "mended.txt";
  const std::string wrong = text_of({}, true);
};

TEST_F(Findings, NoCommandGivesATotalUntilTheFileIsRepaired) {
  write_file(file, wrong + "unit 7");
  const Outcome outcome = verify({file, folder / "./q12.txt"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.out, "not all agree\n")) << outcome.out;
  EXPECT_FALSE(contains(outcome.err, "cannot record")) << outcome.err;
  const std::string after = read_file(file);
  EXPECT_TRUE(after.starts_with(wrong + "unit 7 (torn)\nnote "));

  const std::string conflict = "conflict: unit 1 ";
  EXPECT_TRUE(is_refusal(run({"merge", file}), conflict, 1));
  EXPECT_TRUE(is_refusal(run({"resume", file}), conflict, 1));
  EXPECT_TRUE(is_refusal(run({"12", "--queen", "1,3", "--checkpoint", file}), conflict, 1));
  EXPECT_TRUE(contains(run({"status", file, "--json"}).out, R"("conflicts":2)"));

  output_of({"verify", file, "--sample", "1", "--repair", "-o", mended});
  EXPECT_EQ(output_of({"resume", mended}), output_of({"12", "--queen", "1,3"}));
  EXPECT_TRUE(read_file(file).starts_with(after));
}

TEST_F(Findings, GoIntoEveryFileThatHoldsTheUnitAndNoOther) {
  const std::string even = write_file(folder / "even", text_of({0, 0, 2}, false));
  const std::string copy = write_file(folder / "copy", text_of({1, 1, 2}, true));
  write_file(file, read_file(copy));
  EXPECT_EQ(verify({even, file, copy, "--repair", "-o", mended}).status, 0);
  parallel::read_checkpoints({even}, {}).for_each_unit([](std::span<const parallel::Claim> claims) {
    EXPECT_TRUE(claims.front().unit % 2 == 0 && claims.size() == 2 && parallel::agree(claims));
  });
  EXPECT_TRUE(is_refusal(run({"resume", file}), "conflict", 1));
  EXPECT_TRUE(is_refusal(run({"merge", even, copy}), "conflict", 1));
  EXPECT_EQ(parallel::read_checkpoints({file, copy, mended}, {}).runs.size(), 3)
      << "one recount passes for two";
}

TEST_F(Findings, AFileThatCannotTakeThemIsNamedOnce) {
  const auto expect_named = [&](const Outcome& outcome, const std::string& cause) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.out, "unit 1 differs") && contains(outcome.out, "unit 3 differs"));
    EXPECT_TRUE(contains(outcome.err, cause)) << outcome.err;
    EXPECT_EQ(outcome.err.find("cannot record"), outcome.err.rfind("cannot record"));
    EXPECT_EQ(read_file(file), wrong);
  };
  write_file(file, wrong);
  expect_named(
      run({"-c", R"(cat "$1" | "$0" verify /dev/stdin --sample all)", NQUEENS_COMMAND, file},
          {.program = "bash"}),
      "not a regular file");
  fs::permissions(file, fs::perms::owner_read);
  expect_named(verify({file}), "read-only");
}

TEST_F(Findings, GoBesideAFileThatACountIsWriting) {
  const parallel::LockedFile running(write_file(file, wrong));
  const Outcome outcome = verify({file});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.err, "so the recounts go into " + folder / "q12.checks-"))
      << outcome.err;
  EXPECT_EQ(read_file(file), wrong);
  const Outcome merged = run({"-c", R"("$0" merge "$1"/q12*.txt)", NQUEENS_COMMAND, folder.path()},
                             {.program = "bash"});
  EXPECT_TRUE(is_refusal(merged, "conflict: unit 1 ", 1));
}

TEST_F(Findings, ArePrintedAndRecordedWhileTheRestAreStillToCome) {
  // Hours of recounting in units of about a second, and every count is wrong.
  Checkpoint checkpoint = blank_checkpoint(Board(21), EngineKind::kSplit);
  for (core::UnitId unit = 0; unit < checkpoint.identity.unit_count; ++unit) {
    checkpoint.claims.push_back({unit, 1, core::Count{1} << 60});
  }
  write_file(file, parallel::checkpoint_text(checkpoint));
  Process verify({"verify", file, "--sample", "all", "-t", "1"});
  ASSERT_TRUE(verify.await_out(" differs: "));
  verify.signal(SIGINT);
  const Outcome outcome = verify.finish();
  EXPECT_EQ(outcome.status, 130);
  const std::vector<core::UnitId> conflicts = parallel::read_checkpoints({file}, {}).conflicts();
  EXPECT_EQ(conflicts.size(), std::ranges::count(outcome.out, '\n') - 1) << outcome.out;
}

}  // namespace
}  // namespace nqueens::test
