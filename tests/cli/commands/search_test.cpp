// Boards that a short search settles, and --symmetric.
#include <algorithm>

#include "tests/cli/process.hpp"
#include "tests/core/generated_boards.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::test {
namespace {

Launch with_grid(const core::Board& board) {
  Launch launch;
  for (int row = 0; row < board.size(); ++row) {
    for (int column = 0; column < board.size(); ++column) {
      launch.input += board.is_open(row, column) ? '.' : 'x';
    }
    launch.input += '\n';
  }
  return launch;
}

TEST(HopelessBoard, IsSettledByEveryCommandAndFastEngine) {
  const ScratchFolder folder;
  for (const core::Board& board : core::subtly_hopeless_boards()) {
    const Launch grid = with_grid(board);
    EXPECT_EQ(output_of({"--board", "-"}, grid), "0\n");
    for (const char* engine : {"split", "tightest", "bitboard"}) {
      EXPECT_EQ(output_of({"--board", "-", "--engine", engine}, grid), "0\n");
    }
    EXPECT_EQ(output_of({"--board", "-", "--symmetric", "half"}, grid), "0\n");
    EXPECT_EQ(output_of({"--board", "-", "--shard", "1/3"}, grid), "shard 1/3: 0\n");
    EXPECT_EQ(output_of({"list", "--board", "-"}, grid), "");
    EXPECT_TRUE(
        contains(output_of({"estimate", "--board", "-", "--json"}, grid), R"("seconds":0.0,)"));
  }
  const Launch grid = with_grid(core::subtly_hopeless_boards().at(1));
  EXPECT_EQ(output_of({"--board", "-", "--checkpoint", folder / "file"}, grid), "0\n");
}

TEST(CrowdedBoard, GetsTightestUnlessItIsSharded) {
  const ScratchFolder folder;
  const Launch grid = with_grid(core::blocked_board(24, 67, 1));
  const auto has_engine = [&](const std::string& name, std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--board", "-", "--json"});
    return contains(output_of(arguments, grid), R"("engine":")" + name);
  };
  EXPECT_TRUE(has_engine("tightest", {"count"}));
  EXPECT_TRUE(has_engine("tightest", {"estimate"}));
  EXPECT_TRUE(has_engine("tightest", {"count", "--checkpoint", folder / "whole"}));
  EXPECT_TRUE(
      is_refusal(run({"--board", "-", "--checkpoint", folder / "whole", "--shard", "0/2"}, grid),
                 "--engine tightest to every shard"));
  EXPECT_TRUE(has_engine("bitboard", {"count", "--shard", "0/2"}));
  EXPECT_TRUE(
      has_engine("bitboard", {"count", "--shard", "0/1", "--checkpoint", folder / "shard"}));
  EXPECT_TRUE(has_engine("bitboard", {"count", "--checkpoint", folder / "shard"}));
  EXPECT_EQ(output_of({"merge", folder / "whole"}), output_of({"merge", folder / "shard"}));
}

TEST(Symmetric, Counts) {
  EXPECT_EQ(output_of({"4..7", "--symmetric", "half"}), "4 2\n5 2\n6 4\n7 8\n");
  EXPECT_EQ(output_of({"24", "--symmetric", "quarter", "-t", "3"}), "3328\n");
  EXPECT_EQ(output_of({"6", "--symmetric", "half", "--queen", "1,2"}), "1\n");
  EXPECT_TRUE(
      contains(output_of({"12", "--symmetric", "half", "--json"}),
               R"("solutions":"80","constrained":false,"symmetric":"half","engine":"half-turn")"));
  EXPECT_TRUE(contains(output_of({"estimate", "16", "--symmetric", "half"}), "half-turn engine"));
}

TEST(Symmetric, Lists) {
  EXPECT_EQ(output_of({"list", "5", "--symmetric", "quarter", "--format", "columns"}),
            "2 5 3 1 4\n4 1 3 5 2\n");
  EXPECT_EQ(std::ranges::count(
                output_of({"list", "17", "--symmetric", "half", "--format", "columns"}), '\n'),
            8152);
  EXPECT_TRUE(contains(run({"list", "8", "--symmetric", "quarter"}).err,
                       "no solution that a quarter turn"));
}

TEST(Symmetric, RefusesWhatMakesNoSense) {
  EXPECT_TRUE(is_refusal(run({"8", "--symmetric", "third"}), "half or quarter, not 'third'"));
  EXPECT_TRUE(is_refusal(run({"8", "--symmetric", "half", "--unique"}), "--unique"));
  EXPECT_TRUE(is_refusal(run({"8", "--symmetric", "half", "--engine", "split"}), "--engine"));
  EXPECT_TRUE(is_refusal(run({"8", "--engine", "half-turn"}), "no engine"));
  EXPECT_TRUE(is_refusal(run({"list", "8", "--symmetric", "half", "--all-placements"}),
                         "--all-placements"));
}

TEST(Symmetric, HasShardsAndCheckpointsThatNeverPassForTheWholeCount) {
  const ScratchFolder folder;
  const std::string first = folder / "first";
  const std::string second = folder / "second";
  output_of({"16", "--symmetric", "half", "--shard", "0/3", "--checkpoint", first});
  output_of({"16", "--symmetric", "half", "--shard", "1-2/3", "--checkpoint", second});
  EXPECT_EQ(output_of({"merge", first, second}), "3000\n");
  EXPECT_TRUE(contains(output_of({"merge", first, second, "--json"}), R"("symmetric":"half")"));
  EXPECT_TRUE(is_refusal(run({"merge", first, second, "--unique"}), "--symmetric"));
  EXPECT_TRUE(is_refusal(run({"16", "--checkpoint", first}), "--symmetric half"));
  EXPECT_TRUE(
      is_refusal(run({"16", "--symmetric", "quarter", "--checkpoint", first}), "--symmetric half"));
  EXPECT_TRUE(is_refusal(run({"resume", first, "--shard", "0/1", "--unique"}), "--symmetric"));
  EXPECT_TRUE(is_refusal(run({"resume", first, "--engine", "split"}), "--symmetric half"));
  EXPECT_TRUE(contains(output_of({"status", first}), "that a half turn leaves unchanged"));
  EXPECT_TRUE(contains(output_of({"status", first, "--json"}), R"("symmetric":"half")"));
  EXPECT_EQ(output_of({"resume", second, "--shard", "0/1"}), "shard 0/1: 3000\n");
  EXPECT_EQ(output_of({"16", "--symmetric", "half", "--checkpoint", first}), "3000\n");
  EXPECT_TRUE(contains(output_of({"verify", first, "--sample", "all"}),
                       "matches the published value, 3000"));
}

}  // namespace
}  // namespace nqueens::test
