// resume, and what status says of a count that is under way.
#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/cli/await.hpp"
#include "tests/parallel/checkpoint/checkpoints.hpp"

namespace nqueens::test {
namespace {

using core::Board;
using core::EngineKind;
using parallel::Checkpoint;

class ResumeCommand : public testing::Test {
 protected:
  void save(const Checkpoint& checkpoint) {
    write_file(file, parallel::checkpoint_text(checkpoint));
  }

  /// Leaves out the last two units that the shard has.
  static Checkpoint unfinished(const Board& board, const parallel::Shard& shard = {}) {
    Checkpoint checkpoint = true_checkpoint(board, EngineKind::kBitboard, shard);
    checkpoint.claims.resize(checkpoint.claims.size() - 2);
    return checkpoint;
  }

  nlohmann::json status() const {
    return nlohmann::json::parse(output_of({"status", file, "--json"}));
  }

  ScratchFolder folder;
  const std::string file = folder / "checkpoint.txt";
};

TEST_F(ResumeCommand, NeedsOnlyTheFile) {
  Board board(10);
  board.fix_queen(0, 3);
  save(unfinished(board));
  EXPECT_EQ(output_of({"resume", file}), output_of({"10", "--queen", "1,4"}));
  EXPECT_EQ(status()["complete"], true);
  EXPECT_TRUE(is_refusal(run({"resume", file, "--unique"}), "--unique"));
  EXPECT_TRUE(is_refusal(run({"resume", file, "--engine", "split"}), "uses the bitboard engine"));

  save(unfinished(Board(10)));
  EXPECT_TRUE(
      contains(output_of({"resume", file, "--unique", "--json", "-t", "3", "--simd", "scalar"}),
               R"({"n":10,"solutions":"724","unique":"92")"));
}

TEST_F(ResumeCommand, GoesOnWithTheShardOfTheCountingRuns) {
  Checkpoint checkpoint = unfinished(Board(10), {1, 2, 4});
  checkpoint.runs[2] = {.id = 2, .shard = "0/1", .simd = std::string(parallel::kCheckerRun)};
  checkpoint.runs[3] = {.id = 3, .shard = "0/1", .simd = std::string(parallel::kRecountRun)};
  save(checkpoint);
  EXPECT_EQ(output_of({"resume", file}), output_of({"10", "--shard", "1-2/4"}));
  EXPECT_EQ(status()["complete"], false);
  EXPECT_TRUE(is_refusal(run({"resume", file, "--unique"}), "--shard"));

  EXPECT_EQ(output_of({"resume", file, "--shard", "0/4"}), output_of({"10", "--shard", "0/4"}));
  EXPECT_TRUE(is_refusal(run({"resume", file}), "(0/4, 1-2/4); choose with --shard"));
  EXPECT_EQ(output_of({"resume", file, "--shard", "0/1"}), "shard 0/1: 724\n");
}

TEST_F(ResumeCommand, PrintsWhatACountWithUniqueWould) {
  EXPECT_EQ(output_of({"8", "--unique", "--checkpoint", file}), "12\n");
  EXPECT_EQ(output_of({"resume", file}), "12\n");
  EXPECT_EQ(status()["unique_wanted"], true);

  const std::string text = read_file(file);
  write_file(file, text.substr(0, text.find("\nunit ") + 1));
  EXPECT_TRUE(contains(output_of({"resume", file, "--json"}), R"("solutions":"92","unique":"12")"));
  const Outcome merged = run({"merge", file, "-o", folder / "copy"});
  EXPECT_EQ(merged.out, "92\n");
  EXPECT_TRUE(contains(merged.err, "--unique")) << merged.err;
  EXPECT_EQ(output_of({"resume", folder / "copy"}), "12\n");
  EXPECT_EQ(output_of({"8", "--checkpoint", file}), "92\n");
  EXPECT_EQ(output_of({"resume", file, "--shard", "0/1"}), "shard 0/1: 92\n");
}

TEST_F(ResumeCommand, AsksWhichIfOnlySomeRunsHadUnique) {
  save(unfinished(Board(8)));
  EXPECT_EQ(output_of({"resume", file, "--unique"}), "12\n");
  EXPECT_TRUE(is_refusal(run({"resume", file}), "with --unique and without"));
  EXPECT_EQ(output_of({"resume", file, "--unique"}), "12\n");
  EXPECT_EQ(output_of({"8", "--checkpoint", file}), "92\n");
}

TEST_F(ResumeCommand, StartsNoShardThatWouldNotAddUpWithTheOthers) {
  const auto count = [](std::vector<std::string> options) {
    options.insert(options.begin(), {"17", "--queen", "2,1", "--queen", "3,4"});
    return options;
  };
  const auto sum = [](const std::string& line) { return std::stoi(line.substr(line.rfind(' '))); };
  ASSERT_EQ(output_of(count({"--checkpoint", file})), "195644\n");
  const std::string engine = status()["engine"];
  const std::string advice = "give --engine " + engine + " to every shard";
  const std::string before = read_file(file);
  EXPECT_TRUE(is_refusal(run(count({"--checkpoint", file, "--shard", "0/2"})), advice));
  EXPECT_TRUE(is_refusal(run({"resume", file, "--shard", "0/2"}), advice));
  EXPECT_TRUE(is_refusal(run({"17", "--checkpoint", file, "--shard", "0/2"}), "another board"));
  EXPECT_EQ(read_file(file), before);
  EXPECT_EQ(output_of({"resume", file, "--shard", "0/1"}), "shard 0/1: 195644\n");

  const std::string other = folder / "other.txt";
  const std::string odd =
      output_of(count({"--shard", "1/2", "--engine", engine, "--checkpoint", other}));
  EXPECT_EQ(sum(output_of({"resume", file, "--shard", "0/2", "--engine", engine})) + sum(odd),
            195644);
  EXPECT_EQ(output_of({"resume", other}), odd);
}

TEST_F(ResumeCommand, JsonNamesWhatCounted) {
  const std::vector<std::string> resume{"resume", file, "--json", "--simd", "scalar", "-t", "3"};
  save(unfinished(Board(10)));
  EXPECT_TRUE(contains(output_of(resume), R"("simd":"scalar","threads":3)"));
  EXPECT_TRUE(contains(output_of(resume), R"("simd":"avx2","threads":2)"));
  EXPECT_TRUE(contains(output_of({"10", "--checkpoint", file, "--json", "--simd", "scalar"}),
                       R"("simd":"avx2","threads":2)"));

  Checkpoint of_a_lost_run = true_checkpoint(Board(10));
  of_a_lost_run.runs.clear();
  save(of_a_lost_run);
  EXPECT_FALSE(contains(output_of(resume), "simd"));
  save(true_checkpoint(Board(8), EngineKind::kReference));  // It has no vector code.
  EXPECT_TRUE(contains(output_of(resume), R"("simd":"scalar","threads":2)"));
}

TEST_F(ResumeCommand, ACountThatIsStoppedBeforeItsFirstUnitSaysSo) {
  // A unit of this engine would take years here.
  Checkpoint checkpoint = blank_checkpoint(Board(30), EngineKind::kBitboard);
  for (const char* message : {"interrupted; no unit was finished\n",
                              "no unit was finished, but the earlier work is saved in "}) {
    save(checkpoint);
    Process count({"resume", file, "-t", "1"});
    ASSERT_TRUE(await(count, [&] { return contains(read_file(file), "\nrun "); }));
    count.signal(SIGINT);
    EXPECT_TRUE(is_refusal(count.finish(), message, 130));
    checkpoint.claims.push_back({0, 1, 0});
  }
}

TEST_F(ResumeCommand, RefusesAFileThatNamesNoJob) {
  EXPECT_TRUE(is_refusal(run({"resume"}), "checkpoint file"));
  EXPECT_TRUE(is_refusal(run({"resume", file}), "no file"));
  EXPECT_FALSE(std::filesystem::exists(file));
  EXPECT_TRUE(is_refusal(run({"resume", write_file(file, "")}), "no job yet"));
  EXPECT_TRUE(is_refusal(run({"resume", write_file(file, "notes\n")}), "not a checkpoint"));
  EXPECT_TRUE(is_refusal(run({"resume", folder.path()}), "not a regular file"));
}

TEST_F(ResumeCommand, StatusGivesAShardsOwnProgress) {
  save(unfinished(Board(10), {0, 0, 4}));
  EXPECT_EQ(status()["shard"]["missing"], 2);
  EXPECT_LT(status()["shard"]["seconds_left"], status()["seconds_left"]);
  const std::string line = output_of({"resume", file});
  const std::string sum = line.substr(line.rfind(' '));
  EXPECT_TRUE(contains(output_of({"status", file}), "100.0% of the work; its sum is" + sum));
  EXPECT_EQ(' ' + status()["shard"]["sum"].get<std::string>() + '\n', sum);
  EXPECT_LT(status()["fraction"], 0.5);
  save(unfinished(Board(10)));
  EXPECT_FALSE(status().contains("shard"));
}

TEST_F(ResumeCommand, StatusShowsTheBoardAndARefusalSaysHowItDiffers) {
  const std::string grid = write_file(folder / "grid", ".Q...\n.....\n.....\n.....\n..x..\n");
  output_of({"--board", grid, "--checkpoint", file});
  EXPECT_EQ(status()["board"], nlohmann::json({".Q...", ".....", ".....", ".....", "..x.."}));
  EXPECT_TRUE(contains(output_of({"status", file}),
                       "a queen on 1,2 and 1 blocked square\n            .Q...\n"));
  EXPECT_TRUE(
      is_refusal(run({"5", "--queen", "1,3", "--checkpoint", file}),
                 "has a queen on 1,2 and 1 blocked square, but this count has a queen on 1,3"));
}

TEST_F(ResumeCommand, StatusSaysWhetherACountIsRunning) {
  Process count({"22", "-t", "1", "--checkpoint", file});
  ASSERT_TRUE(await_unit(count, file));
  EXPECT_EQ(status()["running"], true);
  EXPECT_TRUE(contains(output_of({"status", file}), "running:    yes"));
  EXPECT_TRUE(is_refusal(run({"resume", file}), "in use", 1));
  count.signal(SIGKILL);
  count.finish();
  EXPECT_NE(status()["running"], true);  // It is null if the scratch folder is on a network.
}

}  // namespace
}  // namespace nqueens::test
