#include <algorithm>
#include <csignal>
#include <set>
#include <sstream>

#include "tests/cli/process.hpp"

namespace nqueens::test {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> columns(std::vector<std::string> arguments, const Launch& launch = {}) {
  arguments.insert(arguments.begin(), {"list", "--format", "columns"});
  return lines_of(output_of(arguments, launch));
}

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

constexpr const char* kFourByFour = ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n";

TEST(List, PrintsBoardsByDefault) {
  EXPECT_EQ(output_of({"list", "4"}), kFourByFour);
  EXPECT_EQ(output_of({"list", "1", "--format", "board"}), "Q\n");
  EXPECT_EQ(output_of({"list", "3"}), "");
}

TEST(List, PrintsTheLeetCodeForm) {
  EXPECT_EQ(output_of({"list", "4", "--format", "json"}),
            R"([[".Q..","...Q","Q...","..Q."],["..Q.","Q...","...Q",".Q.."]])"
            "\n");
  EXPECT_EQ(output_of({"list", "0", "--format", "json"}), "[[]]\n");
  EXPECT_EQ(output_of({"list", "2", "--format", "json"}), "[]\n");
  EXPECT_EQ(output_of({"list", "5", "--format", "json", "--limit", "1"}),
            R"([["Q....","..Q..","....Q",".Q...","...Q."]])"
            "\n");
}

TEST(List, TakesJsonAsCountDoes) {
  EXPECT_EQ(output_of({"list", "4", "--json"}), output_of({"list", "4", "--format", "json"}));
  EXPECT_EQ(output_of({"list", "1", "--json", "--format", "json"}), "[[\"Q\"]]\n");
  EXPECT_TRUE(is_refusal(run({"list", "4", "--json", "--format", "svg"}), "--json"));
}

TEST(List, SaysOnceThatThereIsNoSolution) {
  const Outcome none = run({"list", "3", "--json"});
  EXPECT_EQ(none.status, 0);
  EXPECT_EQ(none.out, "[]\n");
  EXPECT_EQ(none.err, "nqueens: there is no solution\n");
  EXPECT_EQ(occurrences(run({"list", "8", "--queen", "1,1", "--queen", "2,2"}).err, "no solution"),
            1);
  EXPECT_EQ(run({"list", "4"}).err, "");
  EXPECT_EQ(run({"list", "4", "--limit", "0"}).err, "");
}

TEST(List, PrintsColumnsFromOne) {
  const auto eight = columns({"8"});
  ASSERT_EQ(eight.size(), 92);
  EXPECT_EQ(eight.front(), "1 5 8 6 3 7 2 4");
  EXPECT_TRUE(std::is_sorted(eight.begin(), eight.end()));
  EXPECT_EQ(columns({"0"}), std::vector<std::string>{""});
}

TEST(List, LosesAndRepeatsNothingAcrossBuffers) {
  const auto twelve = columns({"12"});
  EXPECT_EQ(twelve.size(), 14200);
  EXPECT_EQ(std::set(twelve.begin(), twelve.end()).size(), 14200);
}

TEST(List, StopsAtTheLimit) {
  EXPECT_EQ(columns({"8", "--limit", "0"}).size(), 0);
  EXPECT_EQ(columns({"8", "--limit", "3"}).size(), 3);
  EXPECT_EQ(columns({"8", "--limit", "1000"}).size(), 92);
  EXPECT_EQ(columns({"32", "--all-placements", "--limit", "2"}).size(), 2);
}

TEST(List, ShowsAllPlacementsInOrder) {
  const auto three = columns({"3", "--all-placements"});
  ASSERT_EQ(three.size(), 27);
  EXPECT_EQ(three[0], "1 1 1");
  EXPECT_EQ(three[1], "1 1 2");
  EXPECT_EQ(three[26], "3 3 3");
  EXPECT_EQ(columns({"3", "--all-placements", "--queen", "2,2"}).size(), 9);
}

TEST(List, ShowsTheFirstOfEachClass) {
  const auto unique = columns({"8", "--unique"});
  ASSERT_EQ(unique.size(), 12);
  EXPECT_EQ(unique.front(), "1 5 8 6 3 7 2 4");
  EXPECT_EQ(unique.back(), "3 6 2 5 8 1 7 4");
}

TEST(List, SolvesNaucksPuzzle) {
  EXPECT_EQ(columns({"8", "--queen", "4,4", "--queen", "5,2"}).size(), 2);
  EXPECT_EQ(columns({"--queen", "1,2", "4"}), std::vector<std::string>{"2 4 1 3"});
}

TEST(List, TakesAGridAndQueensTogether) {
  const Launch corner_blocked{.input = "x....\n.....\n.....\n.....\n.....\n"};
  EXPECT_EQ(columns({"--board", "-"}, corner_blocked).size(), 8);
  EXPECT_EQ(columns({"5", "--board", "-", "--queen", "2,3"}, corner_blocked),
            std::vector<std::string>{"5 3 1 4 2"});
}

TEST(Block, BlocksASquareInEveryCommandThatTakesQueens) {
  const Launch corners{.input = "x...x\n.....\n.....\n.....\n.....\n"};
  EXPECT_EQ(columns({"5", "--block", "1,1", "--block", "1,5"}), columns({"--board", "-"}, corners));
  EXPECT_EQ(columns({"--board", "-", "--block", "1,2"}, corners).size(), 4);
  EXPECT_EQ(columns({"4", "--block", "1,2"}), std::vector<std::string>{"3 1 4 2"});
  EXPECT_EQ(output_of({"8", "--block", "1,1"}), "88\n");
  EXPECT_EQ(output_of({"8", "--queen", "1,1", "--block", "2,5"}), "3\n");
  EXPECT_EQ(output_of({"8", "--queen", "1,1", "--block", "1,1"}), "0\n");
  EXPECT_TRUE(
      is_refusal(run({"estimate", "8", "--block", "9,1"}), "--block 9,1 is off the 8 by 8"));
  EXPECT_TRUE(is_refusal(run({"8", "--block", "b2"}), "--block takes ROW,COL"));
  EXPECT_TRUE(is_refusal(run({"8", "--block", "1,1", "--unique"}), "--unique cannot be used"));
}

TEST(BoardFile, IsRefusedPastItsLimitWithLittleMemory) {
  const auto limited = [](const std::string& script) {
    return run({"-c", "ulimit -v 2000000; " + script, NQUEENS_COMMAND}, {.program = "bash"});
  };
  if (limited(R"("$0" 8)").status != 0) GTEST_SKIP() << "a sanitizer needs more memory";
  for (const char* script : {R"("$0" --board /dev/zero)", R"(yes '[' 2>&- | "$0" --board -)"}) {
    EXPECT_TRUE(is_refusal(limited(script), "over 512 KiB is too large")) << script;
  }
}

TEST(List, NamesQueensThatAttackEachOther) {
  const Outcome outcome = run({"list", "8", "--queen", "1,1", "--queen", "3,3"});
  EXPECT_TRUE(is_refusal(outcome, "the queens at 1,1 and 3,3 attack each other", 0));
  EXPECT_EQ(run({"list", "4", "--queen", "1,2", "--queen", "1,2"}).err, "");
}

TEST(List, PrintsBoardsThatReadBack) {
  for (const char* format : {"board", "json"}) {
    for (const char* n : {"1", "4", "11"}) {
      const std::string board = output_of({"list", n, "--limit", "1", "--format", format});
      EXPECT_EQ(output_of({"list", "--board", "-", "--format", format}, {.input = board}), board);
    }
  }
}

TEST(List, StopsQuietlyWhenItsPipeCloses) {
  // An SVG is written only at the end, so no failed write can give the closed pipe away.
  for (const char* format : {"board", "svg"}) {
    Process list({"list", "32", "--format", format, "--limit", "10000"});
    list.close_out();
    const Outcome outcome = list.finish();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
  }
}

TEST(List, StreamsAndCanBeInterrupted) {
  Process list({"list", "20", "--format", "columns"});
  ASSERT_TRUE(list.await_out("1 3 5 2 4 13 15 12 18 20 17 9 16 19 8 10 7 14 6 11\n"));
  list.signal(SIGINT);
  EXPECT_EQ(list.finish().status, -SIGINT);
}

TEST(List, FailsWhenTheDiskIsFull) {
  for (const char* n : {"4", "20"}) {
    EXPECT_TRUE(is_refusal(run({"list", n}, {.stdout_path = "/dev/full"}), "No space left", 1));
  }
}

TEST(List, ColoursBoardsOnlyOnATerminal) {
  const std::string coloured =
      output_of({"list", "4", "--queen", "1,2"}, {.stdout_terminal = true});
  EXPECT_EQ(occurrences(coloured, "♛"), 4);
  EXPECT_EQ(occurrences(coloured, "38;5;124;"), 1) << "the fixed queen is red";
  EXPECT_EQ(occurrences(coloured, "\x1b[0m\n"), 4);
  for (const char* setting : {"NO_COLOR=1", "TERM=dumb"}) {
    EXPECT_EQ(output_of({"list", "4"}, {.environment = {setting}, .stdout_terminal = true}),
              kFourByFour);
  }
}

TEST(List, DrawsFixedQueensAndBlockedSquares) {
  const std::string sheet = output_of({"list", "--board", "-", "--format", "svg"},
                                      {.input = "Q....\n.....\n.....\n.....\n.x..x\n"});
  EXPECT_TRUE(sheet.starts_with("<svg ") && sheet.ends_with("</svg>\n"));
  EXPECT_EQ(occurrences(sheet, R"(href="#board")"), 2);
  EXPECT_EQ(occurrences(sheet, R"(href="#fixed" x="0" y="0")"), 2);
  EXPECT_EQ(occurrences(sheet, R"(href="#queen" x=)"), 8);
  EXPECT_EQ(occurrences(sheet, R"(href="#blocked" x="1" y="4")"), 1);
  EXPECT_EQ(occurrences(output_of({"list", "3", "--format", "svg"}), "No solution"), 1);
}

TEST(List, AsksForALimitRatherThanDrawThousands) {
  EXPECT_TRUE(is_refusal(run({"list", "11", "--format", "svg"}), "--limit"));
  EXPECT_TRUE(is_refusal(run({"list", "32", "--format", "svg"}), "--limit"));
  EXPECT_TRUE(is_refusal(run({"list", "12", "--format", "svg", "--limit", "10001"}), "--limit"));
  const std::string sheet = output_of({"list", "11", "--format", "svg", "--limit", "1500"});
  EXPECT_EQ(occurrences(sheet, R"(href="#board")"), 1500);
}

}  // namespace
}  // namespace nqueens::test
