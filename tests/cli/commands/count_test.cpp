#include <sched.h>

#include <csignal>

#include "core/engines/engines.hpp"
#include "io/quantities.hpp"
#include "tests/cli/await.hpp"

namespace nqueens::test {
namespace {

/// Runs the command from a shell, after `preamble`.
Outcome run_after(const std::string& preamble, const std::string& arguments) {
  return run({"-c", preamble + "; exec \"$0\" " + arguments, NQUEENS_COMMAND}, {.program = "bash"});
}

TEST(Count, PrintsTheTotalAndNothingElse) {
  const Outcome outcome = run({"8"}, {.stderr_terminal = true});
  EXPECT_EQ(outcome.out, "92\n");
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(output_of({"count", "0"}), "1\n");
  EXPECT_EQ(output_of({"0..6"}), "0 1\n1 1\n2 0\n3 0\n4 2\n5 10\n6 4\n");
  EXPECT_EQ(output_of({"8..8"}), "8 92\n");
}

TEST(Count, IsTheSameWithAnyThreadsAndEngine) {
  for (const core::EngineKind kind : core::kEngineKinds) {
    if (kind == core::EngineKind::kReference) continue;
    const std::string engine(core::engine_name(kind));
    for (const char* threads : {"1", "2", "3", "17"}) {
      const Outcome outcome = run({"13", "--engine", engine, "-t", threads});
      EXPECT_EQ(outcome.out + outcome.err, "73712\n") << engine << ' ' << threads;
    }
    EXPECT_EQ(output_of({"13", "--engine", engine, "--row-set", "171a"}), "110\n");
    EXPECT_EQ(output_of({"12", "--engine", engine, "--row-set", "0xD92"}), "35\n");
    EXPECT_EQ(output_of({"12", "--engine", engine, "--row-set", "1"}), "0\n");
    EXPECT_EQ(output_of({"8", "--engine", engine, "--queen", "4,4", "--queen", "5,2"}), "2\n");
  }
}

TEST(Count, Json) {
  const std::string line =
      output_of({"8", "--json", "--engine", "bitboard", "--simd", "scalar", "-t", "3"});
  EXPECT_TRUE(line.starts_with(R"({"n":8,"solutions":"92","constrained":false,"engine":"bitboard",)"
                               R"("simd":"scalar","threads":3,"seconds":)"))
      << line;
  const std::string shard = output_of({"8", "--json", "--shard", "0-2/3"});
  EXPECT_TRUE(shard.starts_with(R"({"n":8,"shard":"0-2/3","shard_sum":"92",)")) << shard;
  EXPECT_FALSE(contains(shard, "solutions"));
}

TEST(Count, TakesTheJoinThatIsNamed) {
  const auto tables = [](const char* join) {
    const std::string line = output_of({"12", "--join", join, "--json"});
    EXPECT_TRUE(contains(line, R"("solutions":"14200","constrained":false,"engine":"split")"));
    return line.substr(line.find(R"("tables")"));
  };
  EXPECT_TRUE(contains(tables("dense"), R"("sparse":0,"pairs":0})"));
  EXPECT_TRUE(contains(tables("sparse"), R"({"dense":0,)"));
  EXPECT_TRUE(contains(tables("pairs"), R"({"dense":0,"sparse":0,)"));
  EXPECT_EQ(output_of({"0..6", "--join", "pairs"}), output_of({"0..6"}));
  EXPECT_EQ(output_of({"14", "--join", "pairs", "--shard", "1/3"}),
            output_of({"14", "--engine", "split", "--shard", "1/3"}));
}

TEST(Count, Unique) {
  EXPECT_EQ(output_of({"0..5", "--unique"}), "0 1\n1 1\n2 0\n3 0\n4 1\n5 2\n");
  EXPECT_TRUE(
      contains(output_of({"12", "--unique", "--json"}),
               R"("solutions":"14200","unique":"1787","half_turn":"80","quarter_turn":"8")"));
}

TEST(Count, NamesQueensThatAttackEachOther) {
  const Outcome outcome = run({"8", "--queen", "1,1", "--queen", "3,3"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "0\n");
  EXPECT_TRUE(contains(outcome.err, "1,1") && contains(outcome.err, "3,3")) << outcome.err;
}

TEST(Count, RefusesBadInput) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"-1"}, "-1"},
      {{"33"}, "33"},
      {{"12", "--join", "pair"}, "dense, sparse, pairs or other"},
      {{"12", "--join", "dense", "--engine", "bitboard"}, "only for the split engine"},
      {{"12", "--join", "pairs", "--queen", "1,1"}, "no fixed queen"},
      {{"12", "--join", "pairs", "--symmetric", "half"}, "--join"},
      {{"abc"}, "abc"},
      {{"8.5"}, "8.5"},
      {{"12..8"}, "backwards"},
      {{"8", "--threads", "0"}, "--threads"},
      {{"8", "--engine", "magic"}, "magic"},
      {{"8", "--simd", "mmx"}, "mmx"},
      {{"8", "--progress", "--no-progress"}, "--no-progress"},
      {{"8", "--row-set", "xyz"}, "xyz"},
      {{"8", "--row-set", "100"}, "off the board"},
      {{"32", "--row-set", "100000000"}, "8 hexadecimal digits"},
      {{"8", "--row-set", "f", "--unique"}, "--row-set"},
      {{"8", "--shard", "0/2", "--unique"}, "--shard"},
      {{"8", "--checkpoint", ""}, "--checkpoint"},
      {{"8", "--checkpoint", "/dev/null"}, "not a regular file"},
      {{"4..8", "--checkpoint", "unused.txt"}, "range"},
      {{"4..8", "--shard", "0/2"}, "range"}};
  for (const auto& [arguments, cause] : cases) EXPECT_TRUE(is_refusal(run(arguments), cause));
  for (const char* shard : {"2/2", "0/0", "1", "2-1/4", "1-4/4", "/4", "1/2/3", "a/b"}) {
    EXPECT_TRUE(is_refusal(run({"8", "--shard", shard}), shard));
  }
}

TEST(Count, ShowsProgressOnATerminalAndClearsItWhenInterrupted) {
  Process count({"26", "-t", "1"}, {.stderr_terminal = true});
  ASSERT_TRUE(count.await_err(" left\x1b[K"));
  count.signal(SIGINT);
  const Outcome outcome = count.finish();
  EXPECT_EQ(outcome.status, 130);
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(contains(outcome.err, "\rn = 26: 0.")) << outcome.err;
  EXPECT_TRUE(contains(outcome.err, "\r\x1b[Knqueens: interrupted")) << outcome.err;
}

TEST(Count, LogsADatedLineAndAdvisesACheckpointOnce) {
  Process count({"26", "-t", "1", "--progress"});
  ASSERT_TRUE(count.await_err("it could be stopped and resumed\n"));
  std::this_thread::sleep_for(std::chrono::milliseconds(450));
  count.signal(SIGTERM);
  const std::string log = count.finish().err;
  EXPECT_TRUE(log.starts_with("20") && contains(log, "Z n = 26: 0.")) << log;
  EXPECT_EQ(log.find("will take"), log.rfind("will take"));
  EXPECT_EQ(log.find_first_of("\r\x1b"), std::string::npos);
}

TEST(Count, ARangePrintsEachLineAsItIsFinished) {
  Process count({"8..30", "-t", "1"});
  ASSERT_TRUE(count.await_out("12 14200\n"));
  count.signal(SIGINT);
  const int status = count.finish().status;
  EXPECT_TRUE(status == 130 || status == -SIGINT) << status;  // The second, between two boards.
}

TEST(Count, UsesOnlyTheCpusOfItsAffinityMask) {
  const Outcome outcome =
      run({"-c", std::to_string(sched_getcpu()), NQUEENS_COMMAND, "12", "--json"},
          {.program = "taskset"});
  EXPECT_TRUE(contains(outcome.out, R"("threads":1,)")) << outcome.out << outcome.err;
}

TEST(Count, SaysBeforeStartingThatTheThreadsWillNotFit) {
  if (run_after("ulimit -v 1000000", "8").status != 0) GTEST_SKIP() << "a sanitizer needs more";
  const Outcome outcome = run_after("ulimit -v 1000000", "24 -t 1000");
  EXPECT_TRUE(is_refusal(outcome, "ulimit -v allows 977 MB", 1));
  EXPECT_TRUE(outcome.err.ends_with("would fit\n")) << outcome.err;
}

TEST(Count, StopsWhenItsCheckpointCannotGrowAndWhatWasWrittenStaysGood) {
  const ScratchFolder folder;
  const std::string file = folder / "q14.txt";
  EXPECT_TRUE(
      is_refusal(run_after("ulimit -f 1", "14 --engine bitboard --checkpoint '" + file + "'"),
                 "cannot write " + file, 1));
  EXPECT_EQ(read_file(file).size(), 1024);
  const Outcome outcome = run({"14", "--checkpoint", file});
  EXPECT_EQ(outcome.out + outcome.err, "365596\n");
  EXPECT_TRUE(is_refusal(run({"8", "--checkpoint", folder / "no/such"}), "No such file", 1));
}

TEST(Estimate, GivesARangeAndTheMemory) {
  const std::string text = output_of({"estimate", "14"});
  EXPECT_TRUE(contains(text, "time:") && contains(text, " to ") && contains(text, " MB")) << text;
  const std::string json = output_of({"estimate", "14", "--json"});
  EXPECT_TRUE(json.starts_with(R"({"n":14,"seconds":)") && contains(json, "seconds_high")) << json;
  EXPECT_TRUE(contains(output_of({"estimate", "2"}), "time:"));
  EXPECT_TRUE(is_refusal(run({"estimate", "33"}), "33"));
}

TEST(Quantities, AreRoundedForPeople) {
  EXPECT_EQ(io::format_duration(0.254), "0.25 s");
  EXPECT_EQ(io::format_duration(9.97), "10 s");
  EXPECT_EQ(io::format_duration(59.7), "1 min 0 s");
  EXPECT_EQ(io::format_duration(7500), "2 h 5 min");
  EXPECT_EQ(io::format_duration(3.5 * 86400), "3.5 days");
  EXPECT_EQ(io::format_duration(1e9), "31.7 years");
  EXPECT_EQ(io::format_estimate(70, 42, 84, false), "1 min 10 s (42 s to 1 min 24 s)");
  EXPECT_EQ(io::format_estimate(0.27, 0, 95, true), "0.3 s (rough: under 1 ms to 2 min)");
  EXPECT_EQ(io::format_estimate(12345, 4115, 37035, true), "3 h (rough: 1 h to 10 h)");
  EXPECT_EQ(io::format_estimate(1e9, 2e7, 1e14, true),
            "30 years (rough: 200 days to 3000000 years)");
  EXPECT_EQ(io::format_amount(999.7), "1 k");
  EXPECT_EQ(io::format_amount(1.254e9), "1.25 G");
  EXPECT_EQ(io::format_percent(0.99999), "99.9%");
}

}  // namespace
}  // namespace nqueens::test
