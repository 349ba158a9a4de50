// status, merge and verify.
#include "tests/cli/process.hpp"
#include "tests/parallel/checkpoint/checkpoints.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::test {
namespace {

using core::Board;
using core::Count;
using parallel::Checkpoint;

class Merge : public testing::Test {
 protected:
  /// Counts a shard of n = 10 into a file of its own.
  std::string shard(const std::string& name) {
    std::string file = folder / ("shard-" + std::to_string(files_++));
    const std::string line = output_of({"10", "--shard", name, "--checkpoint", file});
    EXPECT_TRUE(line.starts_with("shard " + name + ": ")) << line;
    return file;
  }

  std::string save(const Checkpoint& checkpoint) {
    return write_file(folder / ("made-" + std::to_string(files_++)),
                      parallel::checkpoint_text(checkpoint));
  }

  /// All of n = 8, with one count too high, under a good checksum.
  std::string wrong_file() {
    Checkpoint checkpoint = true_checkpoint(Board(8), core::EngineKind::kBitboard, {}, 0xbad);
    checkpoint.claims[5].count += 2;
    return save(checkpoint);
  }

  ScratchFolder folder;
  const std::string output = folder / "output.txt";

 private:
  int files_ = 0;
};

TEST_F(Merge, TakesAnyOrderOverlapsAndDifferentShardings) {
  const std::string even = shard("0/2"), one = shard("1/4"), rest = shard("2-3/4");
  EXPECT_EQ(output_of({"merge", even, one, rest}), "724\n");
  EXPECT_EQ(output_of({"merge", rest, even, one, even, shard("999/1000")}), "724\n");
  EXPECT_EQ(output_of({"merge", rest, one, even, "--unique"}), "92\n");
  const std::string joined = read_file(one) + read_file(rest) + read_file(even);
  EXPECT_EQ(output_of({"merge", write_file(output, joined)}), "724\n");
}

TEST_F(Merge, NamesWhatIsMissingAndWritesAFileThatCanBeSharedOutAgain) {
  const std::string part = shard("0-2/4");
  EXPECT_TRUE(is_refusal(run({"merge", part, "-o", output}), "missing: 3, 7, 11", 3));
  EXPECT_TRUE(contains(output_of({"status", output}), "(in shard 3 of 4)"));
  const std::string copy = write_file(folder / "copy", read_file(output));
  output_of({"10", "--shard", "0/3", "--checkpoint", output});
  output_of({"10", "--shard", "1-2/3", "--checkpoint", copy});
  EXPECT_EQ(output_of({"merge", output, copy}), "724\n");
  EXPECT_TRUE(contains(output_of({"status", output, copy, "--json"}), R"("solutions":"724")"));
}

TEST_F(Merge, RefusesWhatItShould) {
  const std::string file = shard("0/1");
  const std::string before = read_file(file);
  EXPECT_TRUE(is_refusal(run({"merge", file, "-o", folder / "./shard-0"}), "also an input"));
  EXPECT_TRUE(is_refusal(run({"verify", file, "--repair", "-o", file}), "also an input"));
  EXPECT_EQ(read_file(file), before);
  EXPECT_TRUE(is_refusal(run({"merge", file, wrong_file()}), "different jobs"));
  EXPECT_TRUE(is_refusal(run({"merge", folder / "absent"}), "No such file"));
  EXPECT_TRUE(is_refusal(run({"status", folder.path()}), "directory"));
  EXPECT_TRUE(is_refusal(run({"status", write_file(folder / "empty", "")}), "no checkpoint"));
  EXPECT_TRUE(is_refusal(run({"merge"}), "files"));
  EXPECT_TRUE(is_refusal(run({"merge", file, "--drop-run", "000000000000"}), "no run"));
  EXPECT_TRUE(is_refusal(run({"verify", file, "--repair"}), "-o"));
  EXPECT_TRUE(is_refusal(run({"verify", file, "--sample", "0"}), "--sample"));
  Board blocked(8);
  blocked.block(0, 0);
  EXPECT_TRUE(is_refusal(run({"merge", save(true_checkpoint(blocked)), "--unique"}), "--unique"));
}

TEST_F(Merge, KeepsCountsOver64Bits) {
  const Board board = without_top_corners(8);
  Checkpoint low = true_checkpoint(board, core::EngineKind::kBitboard, {0, 0, 2}, 1);
  Checkpoint high = true_checkpoint(board, core::EngineKind::kBitboard, {1, 1, 2}, 2);
  low.claims[0].count += Count{1} << 63;
  high.claims[0].count += Count{1} << 63;
  const std::string total = R"("solutions":"18446744073709551700")";
  EXPECT_TRUE(contains(output_of({"merge", save(low), save(high), "-o", output, "--json"}), total));
  EXPECT_TRUE(
      contains(output_of({"resume", output, "--shard", "0/1", "--json"}), "18446744073709551700"));
  const std::string status = output_of({"status", output, "--json"});
  EXPECT_TRUE(contains(status, total) && contains(status, R"("seconds":200.0)")) << status;
}

TEST_F(Merge, AConflictStopsItUntilItIsRepairedOrTheRunIsDropped) {
  const std::string good = save(true_checkpoint(Board(8))), bad = wrong_file();
  EXPECT_TRUE(is_refusal(run({"merge", good, bad, "-o", output}), "conflict: unit 5", 1));
  EXPECT_FALSE(std::filesystem::exists(output));
  EXPECT_EQ(run({"status", good, bad}).status, 1);
  EXPECT_EQ(output_of({"merge", good, bad, "--drop-run", "000000000bad"}), "92\n");
  EXPECT_EQ(run({"merge", bad, "--drop-run", "000000000bad"}).status, 3);
  output_of({"verify", good, bad, "--sample", "1", "--repair", "-o", output});
  EXPECT_EQ(output_of({"merge", output}), "92\n");
}

TEST_F(Merge, NoCommandPrintsATotalThatIsKnownToBeWrong) {
  const std::string bad = wrong_file();
  for (const std::vector<std::string>& command :
       {std::vector<std::string>{"merge", bad},
        {"merge", bad, "--unique", "--json", "-o", output},
        {"8", "--checkpoint", bad},
        {"resume", bad, "--json"}}) {
    EXPECT_TRUE(is_refusal(run(command), "is not the published 92; ", 1));
  }
  EXPECT_FALSE(std::filesystem::exists(output));
  for (const Outcome& status : {run({"status", bad}), run({"status", bad, "--json"})}) {
    EXPECT_EQ(status.status, 1);
    EXPECT_TRUE(contains(status.out, "missing") && !contains(status.out, "solutions"))
        << status.out;
    EXPECT_TRUE(contains(status.err, "nqueens verify"));
  }
}

TEST_F(Merge, NeverUndoesARepair) {
  Checkpoint checkpoint = true_checkpoint(without_top_corners(8));
  checkpoint.claims[5].count += 2;
  const std::string bad = save(checkpoint);
  const std::vector<std::string> repair{"verify", bad, "--sample", "all", "--repair", "-o", output};
  output_of(repair);
  output_of(repair);
  const std::string mended = read_file(output);
  EXPECT_TRUE(is_refusal(run({"merge", bad, "-o", output}), "conflict: unit 5", 1));
  EXPECT_EQ(read_file(output), mended);
  EXPECT_EQ(output_of({"merge", output}), "84\n");
}

TEST_F(Merge, VerifySaysBeforehandHowLongItWillTake) {
  Checkpoint checkpoint = blank_checkpoint(Board(28), core::EngineKind::kSplit);
  checkpoint.claims.push_back({checkpoint.identity.unit_count / 3, 1, 0});
  Process verify({"verify", save(checkpoint), "--slow"});
  EXPECT_TRUE(verify.await_err("recounting 1 unit will take about "));
}

TEST_F(Merge, VerifyPassesATrueFile) {
  const std::string passed = output_of({"verify", shard("0/1"), "--sample", "3", "--seed", "7"});
  EXPECT_TRUE(passed.starts_with(
      "seed 7\nrecounted 3 units: all agree\n  3 by the slow checker, which cannot catch "))
      << passed;
  EXPECT_TRUE(passed.ends_with("total 724: it matches the published value, 724\n")) << passed;
  EXPECT_TRUE(contains(output_of({"verify", shard("0/2")}), "no total yet"));
  EXPECT_TRUE(contains(output_of({"verify", save(true_checkpoint(core::random_board(8, 3)))}),
                       "no published value"));
}

TEST_F(Merge, VerifyCatchesAWrongCountWithAGoodChecksum) {
  const std::string file = wrong_file();
  const Outcome all = run({"verify", file, "--sample", "all"});
  EXPECT_EQ(all.status, 1);
  EXPECT_TRUE(contains(all.out, "unit 5 differs: run 000000000bad")) << all.out;

  const Outcome missed = run({"verify", wrong_file(), "--sample", "1", "--seed", "1"});
  EXPECT_EQ(missed.status, 1);
  EXPECT_TRUE(contains(missed.out, ": all agree\n") && !contains(missed.out, "total 94"))
      << missed.out;
  EXPECT_TRUE(contains(missed.err, "--sample all --again")) << missed.err;

  EXPECT_TRUE(contains(output_of({"verify", file, "--sample", "all", "--repair", "-o", output}),
                       "total 92: it matches"));
  EXPECT_EQ(output_of({"8", "--checkpoint", output}), "92\n");
}

}  // namespace
}  // namespace nqueens::test
