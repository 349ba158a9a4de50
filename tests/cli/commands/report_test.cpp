// The evidence that status, merge and report show, and estimates of what is left.
#include <nlohmann/json.hpp>

#include "tests/cli/process.hpp"
#include "tests/parallel/checkpoint/checkpoints.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::test {
namespace {

using core::Board;
using core::EngineKind;
using nlohmann::json;
using parallel::Checkpoint;

class Record : public testing::Test {
 protected:
  std::string count(const std::string& name, const std::string& part, const std::string& label) {
    output_of({"14", "--engine", "split", "--part", part, "--label", label, "--checkpoint",
               folder / name});
    return folder / name;
  }

  std::string save(const Checkpoint& checkpoint) const {
    return write_file(folder / "made.txt", parallel::checkpoint_text(checkpoint));
  }

  static json json_of(std::vector<std::string> words) {
    words.emplace_back("--json");
    return json::parse(run(words).out);
  }

  ScratchFolder folder;
};

TEST_F(Record, MergeTellsASecondCountFromACopyAndKeepsWhatIsConfirmed) {
  const std::string first = count("first", "0/1", "ada");
  const std::string copy = write_file(folder / "copy", read_file(first));
  EXPECT_TRUE(contains(run({"merge", first, copy}).err, "confirmed: no unit"));

  const Outcome twice = run({"merge", first, count("second", "0/1", "bob"), "-o", folder / "both"});
  EXPECT_EQ(twice.out, "365596\n");
  EXPECT_TRUE(contains(twice.err, "100.0% of the work and 100.0% of the total; ") &&
              contains(twice.err, " by the same code"))
      << twice.err;
  output_of({"verify", folder / "both", "--sample", "3", "--slow"});
  const json confirmed = json_of({"merge", folder / "both"})["confirmed"];
  EXPECT_EQ(confirmed["by"]["checker"]["units"], 3);
  EXPECT_EQ(confirmed["by"]["same-code"]["units"], confirmed["units"].get<int>() - 3);
  EXPECT_EQ(confirmed, json_of({"status", folder / "both"})["confirmed"]);
}

TEST_F(Record, WeeksOfRequeuedJobsTakeAFewLines) {
  Checkpoint checkpoint = true_checkpoint(Board(16), EngineKind::kSplit);
  const parallel::RunInfo first = checkpoint.runs.at(1);
  checkpoint.runs.clear();
  for (parallel::Claim& claim : checkpoint.claims) {
    parallel::RunInfo run = first;
    run.id = claim.run = claim.unit + 1;
    if (claim.unit % 2 == 0) run.notes = {parallel::label_note("node 7")};
    checkpoint.add_run(run);
    checkpoint.run_seconds[run.id] = 60;
  }
  const std::string file = save(checkpoint);
  const auto lines = [](const std::string& text) { return std::ranges::count(text, '\n'); };
  EXPECT_LT(lines(output_of({"status", file})), 15);
  EXPECT_GT(lines(output_of({"status", file, "--all"})), 290);
  EXPECT_TRUE(contains(output_of({"status", file, "--machines"}), "\nnode 7 "));
  const json machines = json_of({"status", file})["machines"];
  EXPECT_EQ(machines.size(), 2);
  for (const json& machine : machines) {
    EXPECT_TRUE(machine["name"] == "node 7" || machine["name"] == "A CPU") << machine;
    EXPECT_EQ(machine["runs"], 145);
    EXPECT_EQ(machine["seconds"], 145 * 60);
  }
}

TEST_F(Record, AReportsFiguresAreThoseOfOtherToolsAndItsCommandsRun) {
  const std::string first = count("-it's a; $(file)", "0/2", "ada");
  const std::string second = count("b\n\xff", "1/2", "bob");
  output_of({"verify", first, second, "--sample", "4", "--fast"});
  const json report = json_of({"report", first, second});
  EXPECT_EQ(report["solutions"], "365596");
  EXPECT_EQ(report["confirmed"]["units"], 4);
  EXPECT_EQ(report["files"][0]["sha256"],
            run({}, {.input = read_file(first), .program = "sha256sum"}).out.substr(0, 64));
  std::uint64_t sum = 0;
  for (const json& subtotal : report["subtotals"])
    sum += std::stoull(subtotal["sum"].get<std::string>());
  EXPECT_EQ(sum, 365596);

  const std::string page = output_of({"report", first, second});
  EXPECT_TRUE(contains(page, "The total is **365596**.") &&
              contains(page, "## What remains unproved"));
  const std::size_t start = page.find("```bash\n") + 8;
  const std::string before = read_file(first) + read_file(second);
  const Outcome repeated = run({"-e", "-c",
                                R"(cd "$1"; nqueens() { "$0" "$@"; })"
                                "\n" +
                                    page.substr(start, page.rfind("```") - start),
                                NQUEENS_COMMAND, folder.path()},
                               {.program = "bash"});
  EXPECT_EQ(repeated.status, 0) << repeated.err;
  EXPECT_TRUE(contains(repeated.out, page) && contains(repeated.out, " units: all agree"));
  EXPECT_EQ(read_file(first) + read_file(second), before);
}

TEST_F(Record, ALabelStaysText) {
  const std::string label = "a|b <img src=x> *c* [d](e) `f` \"g\"";
  const std::string file = count("a", "0/1", label);
  EXPECT_TRUE(
      contains(output_of({"report", file}), R"(| a\|b \<img src=x\> \*c\* \[d\](e) \`f\` "g" |)"));
  EXPECT_EQ(json_of({"report", file})["runs"][0]["label"], label);

  Checkpoint forged = true_checkpoint(Board(8));
  forged.runs.at(1).notes = {{"label", "%1b[31m%0a# %ff"}};
  for (const char* command : {"status", "report"}) {
    const std::string text = output_of({command, save(forged)});
    EXPECT_FALSE(contains(text, "\x1b") || contains(text, "\n# \\")) << text;
    EXPECT_TRUE(json_of({command, save(forged)}).is_object());
  }
  EXPECT_TRUE(is_refusal(run({"8", "--label", "a"}), "--checkpoint"));
  EXPECT_TRUE(
      is_refusal(run({"8", "--label", "a\tb", "--checkpoint", folder / "b"}), "control character"));
}

TEST_F(Record, AReportHasNoTotalForAnIncompleteConflictingOrWrongCount) {
  const Checkpoint whole = true_checkpoint(Board(12), EngineKind::kSplit);
  Checkpoint incomplete = whole, conflicting = whole, wrong = whole;
  incomplete.claims.pop_back();
  conflicting.claims.push_back({whole.claims.back().unit, 2, 4000});
  wrong.claims[0].count += 4;
  for (const auto& [checkpoint, status] :
       {std::pair(incomplete, 3), {conflicting, 1}, {wrong, 1}}) {
    const Outcome page = run({"report", save(checkpoint)});
    EXPECT_EQ(page.status, status);
    EXPECT_TRUE(contains(page.out, "There is no total") && contains(page.out, "FAILED"))
        << page.out;
    EXPECT_FALSE(contains(page.out, "14200") || contains(page.out, "14204")) << page.out;
    EXPECT_FALSE(json_of({"report", save(checkpoint)}).contains("solutions"));
  }
}

TEST_F(Record, AnEstimateIsOfWhatIsLeftOfAShare) {
  const std::string file = folder / "q12.txt";
  const auto units_left = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"estimate", "--checkpoint", file});
    return json_of(words)["units"];
  };
  output_of({"12", "--engine", "bitboard", "--shard", "0/4", "--checkpoint", file});
  const std::string before = read_file(file);
  EXPECT_EQ(units_left({}), 0);
  EXPECT_EQ(units_left({"12", "--shard", "0/2"}), 28 - 14);
  EXPECT_EQ(units_left({"12"}), 55 - 14);
  EXPECT_EQ(read_file(file), before);
  EXPECT_TRUE(is_refusal(run({"estimate", "13", "--checkpoint", file}), "another board"));
}

TEST_F(Record, VerifyRefusesWhatMakesNoSense) {
  const std::string file = count("a", "0/2", "ada");
  const std::string before = read_file(file);
  for (const auto& [words, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"--units", "7-3"}, "rising ranges"},
           {{"--units", "99999"}, "no unit 99999"},
           {{"--run", "000000000001"}, "counted no unit"},
           {{"--minutes", "0"}, "--minutes"},
           {{"--slow", "--fast"}, "cannot be used with"},
           {{"--minutes", "1", "--repair", "-o", folder / "b"}, "--minutes"}}) {
    std::vector<std::string> command{"verify", file};
    command.insert(command.end(), words.begin(), words.end());
    EXPECT_TRUE(is_refusal(run(command), cause));
  }
  EXPECT_EQ(read_file(file), before);
}

}  // namespace
}  // namespace nqueens::test
