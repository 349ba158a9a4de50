// Files that must be read, and how. refusals_test.cpp has those that must not.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/io/grid_support.hpp"

namespace nqueens::test {
namespace {

using namespace std::string_literals;

void expect_clean(const std::vector<std::string>& files) {
  for (const std::string& file : files) EXPECT_EQ(read_or_refusal(file), kClean) << file;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t code : text) {
    bytes += static_cast<char>(big_endian ? code >> 8 : code);
    bytes += static_cast<char>(big_endian ? code : code >> 8);
  }
  return bytes;
}

TEST(Grid, FindsQueensAndBlockedSquares) {
  EXPECT_EQ(io::parse_grid(kClean), (io::Puzzle{4, {{0, 1}, {3, 3}}, {{1, 2}, {3, 0}}}));
  EXPECT_EQ(io::parse_grid("1"), (io::Puzzle{1, {{0, 0}}, {}}));
  EXPECT_EQ(io::parse_grid("[[]]"), io::Puzzle{});
  EXPECT_EQ(io::parse_grid(repeated(std::string(32, '.') + "\n", 32)), io::Puzzle{32});
}

TEST(Grid, TakesEverySpelling) {
  expect_clean(
      {".q..\n..X.\n....\n#..Q\n", "_1__\n--#-\n0000\nx_-1\n", "·♛··\n··×·\n….\nx..♕\ufe0f\n"});
}

TEST(Grid, TakesEverySeparator) {
  expect_clean({" . Q . .\n . . x . \n .  .  .  .\nx\u00a0. . Q\n",
                ".\tQ\t.\t.\n.\t.\tx\t.\n.\t.\t.\t.\nx\t.\t.\tQ\n",
                "0,1,0,0\n0, 0, x, 0\n0,0,0,0\nx,0,0,1\n",
                ";.;Q;.;.;\n;.;.;x;.;\n;;;;;\n;.;.;.;.;\n;x;.;.;Q;\n",
                "\".\",\"Q\",\".\",\".\"\n\"..x.\"\n|.|.|.|.|\n[x, 0, 0, 1]\n"});
}

TEST(Grid, TakesEveryWayOfSaving) {
  expect_clean({".Q..\r\n..x.\r\n....\r\nx..Q\r\n", ".Q..\r..x.\r....\rx..Q\r",
                "\ufeff.Q..\n..x.\n....\nx..Q", "\n \n.Q..\n\n..x.\n....\nx..Q\n\n\x1a"});
  for (const bool big_endian : {false, true}) {
    expect_clean({utf16(u"\ufeffПример 🙂\r\n·♛..\r\n..x.\r\n....\r\nx..Q", big_endian),
                  utf16(u"\ufeff[\".Q..\",\"..x.\",\"....\",\"x..Q\"]", big_endian)});
  }
}

TEST(Grid, TakesOnlyTheEncodingThatAMarkNames) {
  std::string utf32 = "\xff\xfe\0\0"s;
  for (const char character : std::string_view(kClean)) utf32 += character + "\0\0\0"s;
  expect_clean({utf32});
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(read_or_refusal(utf16(u".Q..\n..x.\n....\nx..Q\n", big_endian)),
              "line 1: a zero byte is not text; save the file as UTF-8");
  }
}

TEST(Grid, SkipsTitlesAndComments) {
  for (const char* title : {"Queens", "4", "4 x 4", "# Nauck's [1850]", "a,b,c,d", "[puzzle 1]",
                            "Caf\xe9", "One line\nand another", "Exercise [1]"}) {
    expect_clean({title + "\n"s + kClean});
  }
  expect_clean({".Q..\n..x.\n# the lower half\n....\n# . . Q\n# end\n"});
  for (const int n : {10, 11}) {
    const std::string rows = repeated(std::string(n, '.') + "\n", n);
    EXPECT_EQ(read_or_refusal(std::to_string(n) + "\n" + rows), rows);
  }
}

TEST(Grid, TakesJson) {
  expect_clean({R"([".Q..","..x.","....","x..Q"])", R"([[".Q..","..x.","....","x..Q"]])",
                "[\n  \".Q..\",\n  \"..x.\",\n  \"....\",\n  \"x..\\u265b\"\n]\n",
                R"(Output: [[".Q..","..x.","....","x..Q"]])", "['.Q..', '..x.', '....', 'x..Q']",
                R"([[0,1,0,0],[".",".","x","."],[0,0,0,0],["x",0,0,1]])",
                R"([[[0,1,0,0],[0,0,"x",0],[0,0,0,0],["x",0,0,1]]])"});
  expect_clean(
      {"```json\n[\".Q..\",\"..x.\",\"....\",\"x..Q\"]\n```\n", "```\n"s + kClean + "```"});
  EXPECT_EQ(read_or_refusal(R"([["Q"]])"), "Q\n");
}

TEST(Grid, TakesWhatProgramsPrint) {
  const std::string one_queen = ".Q..\n....\n....\n....\n";
  for (const char* file : {
           "1Q2/4/4/4",
           "1\nFEN: 1Q2/4/4/4\n",
           "[Event \"?\"]\n[FEN \"1Q2/4/4/4 w - - 0 1\"]\n",
           "[[.Q.., ...., ...., ....]]\n",
           "{\"n\": 4, \"board\": [\".Q..\", \"....\", \"....\", \"....\"]}",
           "[array([0, 1, 0, 0]), array([0, 0, 0, 0]), array([0, 0, 0, 0]), array([0, 0, 0, 0])]",
           ("array([[0., 1., 0., 0.],\n [0., 0., 0., 0.],\n [0., 0., 0., 0.],\n [0., 0., 0., 0.]], "
            "dtype=float32)\n"),
           "A = [0 1 0 0\n     0 0 0 0\n     0 0 0 0\n     0 0 0 0];\n",
           "((0, 1, 0, 0), (0, 0, 0, 0), (0, 0, 0, 0), (0, 0, 0, 0))",
           ("int board[4][4] = {{0, 1, 0, 0}, {0, 0, 0, 0}, /* free */ {0, 0, 0, 0}, {0, 0, 0, 0, "
            "}};"),
           "[[ , Q,  ,  ], [ ,  ,  ,  ], [ ,  ,  ,  ], [ ,  ,  ,  ]]",
           "     [,1] [,2] [,3] [,4]\n[1,] 0 1 0 0\n[2,] 0 0 0 0\n[3,] 0 0 0 0\n[4,] 0 0 0 0\n",
           "0E+00,1E+00,0,0\n0,0,0,0\n0,0,0,0\n0,0,0,0\n",
           R"({"n": null, "rows": [".Q..", "....", "....", "...."]})",
           ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,0\n2,0,0,0,0\n3,0,0,0,0\n",
           ("  | Q |   |  \n-------------\n  |   |   |  \n-------------\n  |   |   |  \n"
            "-------------\n  |   |   |  \n"),
           "|___|_Q_|___|___|\n|___|___|___|___|\n|___|___|___|___|\n|___|___|___|___|\n",
           ".\x1b[31mQ\x1b[0m..\n....\n....\n....\n",
           "----\n.Q..\n....\n....\n....\n----\n",
           "- [0, 1, 0, 0]\n- [0, 0, 0, 0]\n- [0, 0, 0, 0]\n- [0, 0, 0, 0]\n",
           "board:\n  - ' Q  '\n  - '    '\n  - '    '\n  - '    '\n",
       }) {
    EXPECT_EQ(read_or_refusal(file), one_queen) << file;
  }
  EXPECT_EQ(read_or_refusal("[[np.int64(0), np.int64(1)], [np.int64(0), np.int64(0)]]"),
            ".Q\n..\n");
}

TEST(Grid, SkipsTextThatDoesNotSpeakOfTheBoard) {
  for (const std::string board : {kClean, "0100\n00x0\n0000\nx001\n"}) {
    for (const std::string text : {"Solution 3",
                                   "Solved in 2 ms",
                                   "Solved in 0,5 ms",
                                   "12:00",
                                   "10/10/2010",
                                   "2024-01-10",
                                   "0.01s",
                                   "1/10",
                                   "v1.0",
                                   "1)",
                                   "II",
                                   "解 1",
                                   "92",
                                   "1000 solutions",
                                   "=====",
                                   "* * *",
                                   "--- Queens ---",
                                   "*** Solution 1 ***",
                                   "4x4",
                                   "n = 4",
                                   "Four queens",
                                   "2 queens placed",
                                   "Solution 1: 4 queens",
                                   "One queen in each row and column",
                                   "// row 1",
                                   "#",
                                   "January 10, 2024",
                                   "0",
                                   "char board[4][5]",
                                   "* Queens *"}) {
      expect_clean({fmt::format("{}\n{}", text, board), board + text});
    }
    for (const char* title : {"👑\n", "♛\n\n", "  Q\n", "1\n", "4 4\n", "4 2\n", "8 8 2\n"}) {
      expect_clean({title + board});
    }
  }
}

TEST(Grid, TakesOneBoardWrittenTwice) {
  const std::string solution = ".Q..\n...Q\nQ...\n..Q.\n";
  EXPECT_EQ(read_or_refusal("Solution: [1, 3, 0, 2]\n" + solution), solution);
  expect_clean({kClean + "Fen: 1Q2/2x1/4/x2Q w - - 0 1\n"s});
}

TEST(Grid, TakesColumnsFromOneUnderASize) {
  for (const char* file : {"4\n2 4 1 3\n", "1 3 0 2\n", "Solution 1\n[1, 3, 0, 2]\n"}) {
    EXPECT_EQ(read_or_refusal(file), ".Q..\n...Q\nQ...\n..Q.\n") << file;
  }
}

TEST(Grid, TakesRowsThatWereWrapped) {
  const std::string solution = "Q......\n..Q....\n....Q..\n......Q\n.Q.....\n...Q...\n.....Q.\n";
  std::string file;  // As Node.js prints each row.
  for (std::size_t at = 0; at < solution.size(); at += 8) {
    const char* row = &solution[at];
    file += fmt::format("[\n  '{}', '{}', '{}',\n  '{}', '{}', '{}',\n  '{}'\n]\n", row[0], row[1],
                        row[2], row[3], row[4], row[5], row[6]);
  }
  EXPECT_EQ(read_or_refusal(file), solution);
  // Each of these rows would be a board of 3 by 3.
  EXPECT_EQ(read_or_refusal(repeated("[\n  0, 0, 0,\n  0, 0, 0,\n  0, 0, 0\n]\n", 9)),
            repeated(".........\n", 9));
}

TEST(Grid, TakesScatteredMarksForBlockedSquares) {
  EXPECT_EQ(read_or_refusal("........\n........\n..*.....\n........\n........\n.....**.\n...*....\n"
                            "........\n"),
            "........\n........\n..x.....\n........\n........\n.....xx.\n...x....\n........\n");
  expect_clean({".Q..\n..*.\n....\n*..Q\n"});
  EXPECT_EQ(read_or_refusal("****\n.*..\n....\n*...\n"), "xxxx\n.x..\n....\nx...\n");
  EXPECT_EQ(read_or_refusal("XQ..\n..X.\n.X..\nX...\n"), "xQ..\n..x.\n.x..\nx...\n");
}

TEST(Grid, AlwaysTakesXForABlockedSquare) {
  for (const char* board : {"x...\n..x.\n...x\n.x..\n", "x.x.\n.x.x\nx.x.\n.x.x\n", "x\n",
                            "xxxx\nx..x\nx..x\nxxxx\n", "xxxx\nxQxx\nxxxx\nxxxx\n"}) {
    EXPECT_EQ(read_or_refusal(board), board);
  }
}

TEST(Grid, TakesSmallBoardsAsBareRowsOrJson) {
  for (const char* file : {"Q\n", "\n\nQ\n \n", " Q\n", "[[1]]", "[\n  [\n    \"Q\"\n  ]\n]\n"}) {
    EXPECT_EQ(read_or_refusal(file), "Q\n") << file;
  }
  for (const char* file : {".Q\n..\n", "0 1\n0 0\n", "# Mine\n. | Q\n. | .\n", R"([".Q", ".."])",
                           "[[' ', 'Q'], [' ', ' ']]", "[[0. 1.] [0. 0.]]", "[[.Q, ..]]"}) {
    EXPECT_EQ(read_or_refusal(file), ".Q\n..\n") << file;
  }
  EXPECT_EQ(read_or_refusal(" x x x\n x Q x\n x x x\n\n"), "xxx\nxQx\nxxx\n");
  EXPECT_EQ(read_or_refusal("***\nQ..\n..Q\n"), "xxx\nQ..\n..Q\n");
}

TEST(Grid, TellsCommentsAndEscapesFromRows) {
  for (const char* comment : {"# (1)\n", "# ****\n", "# /* x\n", "****\n", "4 2 3\n"}) {
    expect_clean({comment + std::string(kClean)});
  }
  // Each escape is as long as a row.
  const std::string row = "[" + repeated(R"("\u00b7",)", 5) + R"("\u00b7"])";
  EXPECT_EQ(read_or_refusal("[" + repeated(row + ",", 5) + row + "]"), repeated("......\n", 6));
}

TEST(Grid, TakesAMarkdownRuleOfSingleDashes) {
  const std::string blank = "|   |   |   |   |\n";
  const std::string queen = "|   | Q |   |   |\n";
  const std::string empty_rows = repeated(blank, 3);
  const std::string board = ".Q..\n....\n....\n....\n";
  EXPECT_EQ(read_or_refusal(blank + "| - | - | - | - |\n" + queen + empty_rows), board);
  EXPECT_EQ(read_or_refusal(blank + "|-|-|-|-|\n" + queen + empty_rows), board);
  EXPECT_EQ(read_or_refusal(queen + "| - | - | - | - |\n" + empty_rows), board);
}

TEST(Grid, SurvivesSeededDamage) {
  const std::vector<std::string> seeds{kClean, R"([[".Q",".x"]])", "Title\r\n0,1\r\n#;♛",
                                       utf16(u"\ufeff.♛\nx.\n", false), "[[0,1],[1,0]]"};
  std::mt19937 random(1850);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string bytes = seeds[random() % seeds.size()];
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      const std::string& donor = seeds[random() % seeds.size()];
      const std::string patch = random() % 4 == 0
                                    ? std::string(1, static_cast<char>(random()))
                                    : donor.substr(random() % donor.size(), random() % 4);
      bytes.replace(random() % (bytes.size() + 1), random() % 3, patch);
    }
    ASSERT_TRUE(is_read_or_refused(bytes)) << testing::PrintToString(bytes);
  }
}

TEST(Grid, NeverTakesATypoForAnotherSize) {
  const std::string clean = kClean;
  for (std::size_t at = 0; at < clean.size(); ++at) {
    for (const char* typo : {"", "O", "..", "\n", ",", "[", "# "}) {
      const std::string grid = std::string(clean).replace(at, 1, typo);
      const std::string result = read_or_refusal(grid);
      EXPECT_TRUE(result.starts_with("line ") || result.size() == clean.size()) << grid;
    }
  }
}

}  // namespace
}  // namespace nqueens::test
