#include <gtest/gtest.h>

#include <random>

#include "tests/cli/grid/grid_support.hpp"

namespace nqueens::test {
namespace {

using namespace std::string_literals;

constexpr const char* kClean = ".Q..\n..x.\n....\nx..Q\n";

void expect_clean(const std::vector<std::string>& files) {
  for (const std::string& file : files) EXPECT_EQ(read_or_refusal(file), kClean) << file;
}

void expect_refusal(const std::string& file, const std::string& start) {
  EXPECT_EQ(read_or_refusal(file).substr(0, start.size()), start) << file;
}

void expect_refusals(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    EXPECT_TRUE(read_or_refusal(file).starts_with("line ")) << file;
  }
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t code : text) {
    bytes += static_cast<char>(big_endian ? code >> 8 : code);
    bytes += static_cast<char>(big_endian ? code : code >> 8);
  }
  return bytes;
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Grid, FindsQueensAndBlockedSquares) {
  EXPECT_EQ(cli::parse_grid(kClean), (cli::Puzzle{4, {{0, 1}, {3, 3}}, {{1, 2}, {3, 0}}}));
  EXPECT_EQ(cli::parse_grid("1"), (cli::Puzzle{1, {{0, 0}}, {}}));
  EXPECT_EQ(cli::parse_grid("[[]]"), cli::Puzzle{});
  EXPECT_EQ(cli::parse_grid(repeated(std::string(32, '.') + "\n", 32)), cli::Puzzle{32});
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
                  utf16(u".♛..\n..x.\n....\nx..Q\n", big_endian),
                  utf16(u"\ufeff[\".Q..\",\"..x.\",\"....\",\"x..Q\"]", big_endian)});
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

TEST(Grid, RefusesJsonThatIsNotOneBoard) {
  expect_refusal("[]", "line 1: this is empty");
  expect_refusal(R"([[".Q","Q."],["Q.",".Q"]])", "line 1: the list holds 2 boards");
  expect_refusal(R"(["..","..."])", "line 1, row 1: the row is 2 wide");
  expect_refusal(R"(["..",".?"])", "line 1, row 2: '?' is not a square");
  expect_refusal("[1,0]", "line 1: the grid is 2 wide but ends after row 1");
  expect_refusal("[[null]]", "line 1: 'null' is not a square");
  expect_refusal(repeated("[", 100000) + repeated("]", 100000), "line 1: this is empty");
  expect_refusal(R"([[".Q..","...Q","Q...","..Q.")",
                 "line 1: a bracket is opened and never closed");
}

TEST(Grid, NamesTheLineOfAGridThatIsNotSquare) {
  expect_refusal("...\n\n..\n...\n", "line 3: the row is 2 wide, but line 1 is 3 wide");
  expect_refusal("...\r\n...\r\n", "line 2: the grid is 3 wide but ends after row 2");
  expect_refusal("Q.\n..\n\n.Q\n..\n", "line 4: too many rows");
  expect_refusal(repeated(std::string(33, '.') + "\n", 33), "line 1: 33 squares");
  expect_refusal(std::string(1 << 20, '.'), "over 512 KiB");
}

TEST(Grid, RefusesWhatIsAmbiguous) {
  expect_refusal("...\n.O.\n...\n", "line 2: 'O' is not a square");
  expect_refusal("..\n..\n.\0\n"s, "line 3: '\\x00' is not a square");
  expect_refusal("Title\n.O.\n...\n...\n", "line 2: 'O' is not a square");
  expect_refusal(
      "NaN,1,0\n0,0,0\n0,0,0\n",
      "line 3: the grid is 3 wide but ends after row 2 (line 1 was skipped, since 'NaN'");
  // With its empty cells dropped, each of these would be a smaller square.
  expect_refusal("Q,,,\n,,,\n,,,\n,,,\n", "line 1: an empty cell");
  expect_refusal("\t\t\nx\tx\t\n\tx\tx\n", "line 2: an empty cell");
  expect_refusal(".,,.\n.,.,.\n.,.,.\n", "line 1: the row is 2 wide, but line 2 is 3 wide");
  expect_refusal(" \n\n", "there is no grid");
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

TEST(Grid, TakesATitleWithoutWordsAboveASmallBoard) {
  for (const char* title : {"2024-01-10", "1)", "v1.0", "12:00", "***", "II", "解 1"}) {
    for (const char* board : {"Q\n", ".Q\nx.\n", "xxx\nxQx\nxxx\n"}) {
      EXPECT_EQ(read_or_refusal(title + "\n"s + board), board) << title;
    }
  }
}

TEST(Grid, TellsCommentsAndEscapesFromRows) {
  for (const char* comment : {"# (1)\n", "# ****\n", "# /* x\n", "****\n", "4 2 3\n"}) {
    expect_clean({comment + std::string(kClean)});
  }
  // Each escape is as long as a row.
  const std::string row = "[" + repeated(R"("\u00b7",)", 5) + R"("\u00b7"])";
  EXPECT_EQ(read_or_refusal("[" + repeated(row + ",", 5) + row + "]"), repeated("......\n", 6));
  EXPECT_EQ(read_or_refusal(" x x x\n x Q x\n x x x\n\n"), "xxx\nxQx\nxxx\n");
}

TEST(Grid, NeverTakesAPartOfTheFileForTheBoard) {
  for (const char* file : {
           "     \n Q   \n     \n     \n     \n",
           "1 2 3 4\n       \n       \n       \n       \n",
           "0:\n1:   Q\n2:\n3:\n",
           "0   Q\n1 Q  \n",
           "X\n- - - -\n- - - -\n- - - -\n- - - -\n",
           "X\n____\n____\n____\n____\n",
           "[None, 'Q', None]\n[None, None, None]\n[None, None, None]\n1\n",
           "o Q o\n. .\n. .\n.\n",
           ".Q..\n....\n****\n....\n....\n",
           ".Q..\n....\n....\n....\n****\n",
           ".Q..\n....\n....\n....\n...Q <- and this\n",
           ".Q..\n....\n....\n....\n..oQ\n",
           "8\n0 1\n1 0\n",
           "x     x\n       \n       \nx     x\n",
           "   | 1\n---+---\n 1 | x\n",
           "  a b c\n2 0 0 1\n1 0 1 0\n",
           "1 _\n _ _\n2 _ _ _\n3 _ _ _\n",
           "((' ', ' '), (' ', ' '), (' ', '. '))",
           "| | | |\n|---|---|---|\n| |Q| |\n| | | |\n| | |Q too|\n",
       }) {
    expect_refusal(file, "line ");
  }
}

TEST(Grid, TakesATimeOrADateAboveABoardOfDigits) {
  for (const char* title : {"12:00", "10/10/2010", "2024-01-10", "0.01s", "1/10"}) {
    expect_clean({title + "\n0100\n00x0\n0000\nx001\n"s});
  }
  EXPECT_EQ(read_or_refusal("92\n0 1\n0 0\n"), ".Q\n..\n");
}

TEST(Grid, TakesAnyTitleAboveASmallBoardThatIsNoPartOfIt) {
  for (const char* title : {"8 8 2", "[1, 3, 0, 2]", "Columns: 2 4 1 3", "=====", "* * *"}) {
    EXPECT_EQ(read_or_refusal(title + "\n|x|\n"s), "x\n") << title;
  }
  EXPECT_EQ(read_or_refusal("解 1\n#|1\n#|1\n"), "xQ\nxQ\n");
  EXPECT_EQ(read_or_refusal("(1)\n0\n"), ".\n");
  EXPECT_EQ(read_or_refusal("1 queen\nOutput: [[1]]\n"), "Q\n");
  EXPECT_EQ(read_or_refusal("Q\nSolutions: 1\n"), "Q\n");
}

TEST(Grid, TakesALoneQueenForATitleOnlyAboveASureBoard) {
  for (const char* title : {"👑\n", "♛\n\n", "  Q\n"}) {
    expect_clean({title + std::string(kClean), title + "0100\n00x0\n0000\nx001\n"s});
    expect_refusals({title + ".\n"s, title + "xxx\nxQx\nxxx\n"s, std::string(kClean) + title});
  }
  expect_clean({"1\n0100\n00x0\n0000\nx001\n"});
}

TEST(Grid, TakesBlankLinesAndLooseSpacingWhereNoSquareIsFree) {
  for (const char* file :
       {" xxx\n xQx\n\n xxx\n\n", "x x x\n\nx Q x\n \nx x x\n", "x x x\nx  Q x\nx x x\n"}) {
    EXPECT_EQ(read_or_refusal(file), "xxx\nxQx\nxxx\n") << file;
  }
  EXPECT_EQ(read_or_refusal("Q x\n \nx x\n"), "Qx\nxx\n");
  EXPECT_EQ(read_or_refusal(" Q \n\n"), "Q\n");
  EXPECT_EQ(read_or_refusal("\n\nQ\n \n"), "Q\n");
  // Each of these is also a larger board, with spaces for its free squares.
  expect_refusals({"x  x\n\n\nx  x\n", "x x\n\nx x\n", " xxx\n xQx\n xxx\n    \n", " Q\n  \n",
                   "xx x\n xxx\nx xx\n\n"});
}

TEST(Grid, NeverTakesAScrapForABoardOfOneSquare) {
  expect_refusals({"[[0", "[[\".\"]", " '_'],\n]\n", "(('0', ", "\"Q", "Q)", "| . ", "|   | a"});
  expect_refusals({"┌───┬───┐\n│ Q │", "| x |\n---------\n", "x\n===  ===\n", "| R1 | Q |   |"});
  expect_refusals({"#\n1: - - -\n2: - - -\n", "0: # #\n1: - #\n-\n", "0: 0 0\n1: 0 0 note\n"});
  expect_refusals({"♛\nOutput: [[\"X\"]]\n", "♛\nOutput: [[\"\\u00b7\"]]\n",
                   "Solution: [1, 3, 0, 2]\nOutput: [[1]]\n", "Columns: 2 4 1 3\n1\n"});
  expect_refusals({"a b c d\n.", "1 2 3 4\n  Q", "8 8\n."});
  expect_refusals({"+--+\n|Q |\n", "+--+\n|__|\n+--+\n", " |\n|   |\n+---+\n", " .\n* * *\n"});
  expect_refusals({"A = [1 0; 0\n 0];\n", "(1)\n", "♛\n1 0o\n", "♛\n.Time: 0.01 s\n"});
  expect_refusals({"A = [1.00e+0\n0];\n", "0: 1 0\n", "Q\n ?\n", "|  Q|\n| Qnote\n"});
}

TEST(Grid, NeverTakesLabelsForSquaresOrColumns) {
  expect_refusals({"    a\n 1", " 1  \n   A\n", "    1\nA   *\n", "      0\n0  True"});
  expect_refusals({"0   x\n1   Q\n", "   0  1\n0  . ",
                   "   |  0  1\n---+------\n 0 |     Q\n 1 |  Q   \n",
                   "|   | 0 | 1 |\n|---|---|---|\n| 0 | Q |   |\n",
                   "| (index) | 0 | 1 |\n| 0 | x | . |\n| 0 | x | . |\n| 1 | x | x |\n"});
  expect_refusals({"   0  1  2  3\n", "1\t0\n", " 2 0 1\n   A B\n", "0 1\n note 1 0\n"});
  expect_refusals({"   0  1  2\n0  0  1 ? 1\n1  0  0  1\n2  0  0  0\n"});
}

TEST(Grid, NeverTakesSurplusLabelsOrCoordinatesForText) {
  const std::string rows = "1 . Q . .\n2 . . . .\n3 . . . .\n4 . . . .\n";
  expect_refusal("  a b c d e\n" + rows, "line 1: this labels more columns");
  expect_refusal(rows + "  a b c d e f g h\n", "line 5: this labels more columns");
  expect_refusal(rows + "(1, 2)\n(2, 4)\n", "line 5: these may be coordinates");
  expect_refusal(repeated("........\n", 8) + "4 4\n5 2\n", "line 9: these may be coordinates");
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

TEST(Grid, NeverTakesALostMarkOrARuleForFreeSquares) {
  expect_refusals({"[x][x]\n[][ ]\n", "| x | x |\n|  | x |\n", "[['', 'x'], ['x', ' ']]"});
  expect_refusal("- - - -\n0 0 1 0\n1 0 0 0\n0 0 0 1\n", "line 1: this may be a rule or a row");
  expect_refusals({"[1. \n0.]\n[0. 0.]\n", "|\nQ|\n", "+---+\n| \nQ |\n+---+\n"});
  expect_refusal("***\n1 0 0\n0 0 1\n", "line 1: this may be a rule or a row");
  EXPECT_EQ(read_or_refusal("***\nQ..\n..Q\n"), "xxx\nQ..\n..Q\n");
  expect_refusals({"[[0.]]\n[[0.]]\n", "[1.0]\n[0.0]\n[0.0]\n"});
  expect_refusal("1. 1.\n0.", "line 2: the . may be a free square or a decimal point");
  expect_refusals({".0\n0.0 1.0\n", "., 0.],\n [1., 0., 0.],\n [0., 0., 1.]]\n"});
}

TEST(Grid, RefusesSymbolsThatMayMeanSomethingElse) {
  EXPECT_EQ(read_or_refusal(".Q..\n..*.\n....\n*..Q\n"), kClean);
  expect_refusal("* Q *\n* * *\n* * *\n", "line 1: * may be a blocked square or a free one");
  expect_refusal("####\n#.Q#\n#..#\n####\n", "line 1: the border may be a frame");
  expect_refusal(".*.*\n*.*.\n.*.*\n*.*.\n", "line 1: the marks on every other square");
  expect_refusal("X = queen\n.X.\n...\n...\n", "line 1: X is always a blocked square");
  expect_refusal("1 .Q.\n3 ...\n2 ...\n", "line 2: the row labels do not count off the rows");
}

TEST(Grid, RefusesWhatIsNoGridForItsTrueReason) {
  expect_refusal("n = 8\nqueens = [[0, 1], [1, 0]]\n", "line 2: a list of coordinates");
  expect_refusal("letting init = [[0,1],[1,0]]\n", "line 1: MiniZinc or Essence");
  expect_refusal("row,col\n0,1\n1,0\n", "line 1: these may be coordinates");
  expect_refusal("One:\n"s + kClean + "Two:\n" + kClean, "line 7: too many rows");
  expect_refusal("(1, 2)\n(3, 4)\n", "line 1: a list of coordinates");
  expect_refusal("letting n = 8\nletting init = [[0,2],[3,1]]\n", "line 1: MiniZinc or Essence");
  expect_refusal("n = 8;\nq = [3, _, _, 2, _, _, _, _];\n", "line 1: MiniZinc or Essence");
  expect_refusal("0 1 0 0 0 0 0 0 0\n", "line 1: 9 squares on one line");
  expect_refusal("2\n4\n1\n3\n", "line 1: one number a line");
  expect_refusal("8\n0\n", "line 1: one number a line");
  expect_refusal("2 4 1 3\n3 1 4 2\n", "line 2: a second line of columns");
  expect_refusal("2 4 4 3\n", "line 1: one line of numbers is read as columns only if");
  expect_refusal("1K2/4/4/4 w - - 0 1\n", "line 1: the FEN has a piece 'K'");
  expect_refusal("[[0 0 ... 0 0]\n [0 0 ... 0 0]]\n", "line 1: the array was shortened");
  expect_refusal("\xb7Q\n\xb7\xb7\n", "line 1: the byte '\\xb7' is not UTF-8");
  expect_refusal("  a b c\n3   Q  \n2      \n1      \n", "line 2: the blank squares cannot be");
  expect_refusal("  a b c\n3   Q\n2\n1\n", "line 2: the blank squares cannot be");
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
