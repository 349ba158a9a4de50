// Files that must be refused, each with its line and its true reason.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/io/grid_support.hpp"

namespace nqueens::test {
namespace {

using namespace std::string_literals;

const std::string kEmptyRows = repeated(".....\n", 4);

void expect_refusal(const std::string& file, const std::string& start) {
  const std::string result = read_or_refusal(file);
  EXPECT_TRUE(result.starts_with(start))
      << testing::PrintToString(file.substr(0, 300)) << " gave " << result;
}

void expect_refusals(const std::vector<std::string>& files) {
  for (const std::string& file : files) expect_refusal(file, "line ");
}

/// Above a board of 5 by 5, below it, and in a comment.
void expect_text_refused(const std::vector<std::string>& texts, const std::string& reason) {
  const std::string board = "Q....\n" + kEmptyRows;
  for (const std::string& text : texts) {
    expect_refusal(fmt::format("{}\n{}", text, board), "line 1: " + reason);
    expect_refusal(board + text, "line 6: " + reason);
    expect_refusal(fmt::format("Q.... // {}\n{}", text, kEmptyRows), "line 1: " + reason);
  }
}

TEST(Grid, RefusesTextThatNamesASquare) {
  expect_text_refused({"Queen at a1",
                       "Queens: (1,1)",
                       "b2",
                       "Qb2",
                       "also B2, please",
                       "(1, 2)",
                       "[1][2] too",
                       "(1 2)",
                       "blocked 3,4",
                       "queen 1 2",
                       "row 2, column 3",
                       "Column c of row 2",
                       "2nd row, 3rd column",
                       "r2c3",
                       "Q3,2",
                       "( 3,  2 )",
                       "x=1, y=2",
                       "row 2 is blocked",
                       "no queen in the first column",
                       "Queens: 2 4 1 3"},
                      "this may name a square");
  expect_refusal("Queens: (1,1)\n.....\n" + kEmptyRows, "line 1: this may name a square");
  expect_refusal(".....\n" + kEmptyRows + "Queen at a1\n", "line 6: this may name a square");
  expect_refusal(repeated("..........\n", 10) + "and j10", "line 11: this may name a square");
  expect_refusal("b2\n2 4 1 3\n", "line 1: this may name a square");
  expect_refusal("2 4 1 3\n"s + kClean, "line 1: this is another board");
}

TEST(Grid, RefusesTextThatGivesAnotherSize) {
  expect_text_refused(
      {"8x8 board", "A board of 8", "8 × 8", "5 by 8", "n = 8", "N=8", "Size: 8", "8 queens",
       "The 8-queens puzzle", "Eight queens", "int board[8][8]", "3 queens placed"},
      "this does not fit a board of 5 by 5");
  expect_refusal("8\n.....\n" + kEmptyRows, "line 1: this does not fit");
  expect_refusal(R"({"n": 8, "board": [".Q..", "....", "....", "...."]})",
                 "line 1: this does not fit");
}

TEST(Grid, RefusesTextThatSaysWhatAMarkMeans) {
  const std::string reason = "this says what a mark means";
  expect_text_refused(
      {"1 = blocked", "Stars are queens", "x: queen", "X = queen", "'*' marks a queen", "# is free",
       "Queens are X", "blocked: 1", "Legend: Q - queen", "x queen, . free", "X = Dame", "x: Dame",
       "x → queen", "x\tqueen", "1 represents a wall", "\"*\" = \"queen\"",
       "Queens are marked with *", "0 means an empty square"},
      reason);
  expect_refusal("1....\n" + kEmptyRows + "\n1 = blocked\n", "line 7: " + reason);
  expect_refusal("Blocked squares:\n10000\n" + repeated("00000\n", 4), "line 1: " + reason);
}

TEST(Grid, RefusesAnObjectWithOtherKeys) {
  expect_refusal("{\n \"n\": 5,\n \"blocked\": [\n [1,0,0,0,0],\n" + repeated("[0,0,0,0,0],\n", 3) +
                     "[0,0,0,0,0]\n]\n}\n",
                 "line 3: the key 'blocked'");
  expect_refusal("{\n\"n\": 5,\n\"board\": [\n\"Q....\",\n" + repeated("\".....\",\n", 3) +
                     "\".....\"\n],\n\"queens\": [[1,2]]\n}\n",
                 "line 10: the key 'queens'");
  expect_refusal("{'board': ['.Q..', '....', '....', '....'], 'solution': 1}",
                 "line 1: the key 'solution'");
}

TEST(Grid, RefusesMarksThatMayBeQueens) {
  const auto one_a_row = [](char mark, const std::vector<int>& columns) {
    std::string file;
    for (const int column : columns) {
      file += std::string(columns.size(), '.').replace(column, 1, 1, mark) + "\n";
    }
    return file;
  };
  expect_refusal(one_a_row('X', {0, 4, 7, 5, 2, 6, 1, 3}), "line 1: X stands once in each row");
  expect_refusal(one_a_row('*', {2, 4, 1, 7, 0, 6, 3, 5}), "line 1: * stands once in each row");
  expect_refusal(one_a_row('*', {0, 2, 4, 1, 3, 5}), "line 1: * stands once in each row");
  EXPECT_EQ(read_or_refusal(one_a_row('#', {1, 3, 0, 2})),
            "line 1: # stands once in each row, so it may mark the queens; write Q for a queen, x "
            "for a blocked square and . for a free one");
}

TEST(Grid, RefusesMarksThatMayBeFreeSquaresShadingOrAFrame) {
  expect_refusal(
      "[['#', 'Q', '#', '#', '#', '#']" + repeated(",\n ['#', '#', '#', '#', '#', '#']", 5) + "]\n",
      "line 1, row 1: # leaves no square free");
  expect_refusal("XQXX\nXXXX\nXXXX\nXXXX\n", "line 1: X leaves no square free");
  expect_refusal("* Q *\n* * *\n* * *\n", "line 1: * leaves no square free");
  expect_refusal("5\n*.***\n*****\n***.*\n*****\n*****\n", "line 2: * covers over half");
  expect_refusal("Q#.#.#.#\n#.#.#.#.\n" + repeated(".#.#.#.#\n#.#.#.#.\n", 3),
                 "line 1: # follows a chessboard's");
  expect_refusal(".*.*\n*.*.\n.*.*\n*.*.\n", "line 1: * follows a chessboard's");
  expect_refusal("X.X.\n.Q.X\nX.XX\n.X.X\n", "line 1: X follows a chessboard's");
  expect_refusal("####\n#.Q#\n#..#\n####\n", "line 1: # goes round the board");
}

TEST(Grid, RefusesAZeroAmongColumnsUnderASize) {
  expect_refusal("5\n2 4 1 3 0\n", "line 2: under a size, 0 may be an empty row");
  expect_refusal("n = 5\n2 4 1 3 0\n", "line 2: under a size, 0 may be an empty row");
  expect_refusal("5\n2 0 1 0 0\n", "line 2: numbers are read only as a matrix");
}

TEST(Grid, RefusesAnythingAroundASmallBoard) {
  expect_refusal("Title\nQ..\n...\n...\n", "line 1: a board of 3 by 3 is read only as bare rows");
  expect_refusals({"♛\n.\n", "♛\nxxx\nxQx\nxxx\n", "|Q|.|\n|.|.|\n", "X = queen\n.X.\n...\n...\n",
                   "(0, 1)\n(1, 0)\n"});
}

TEST(Grid, RefusesSpacesThatMayBeFreeSquares) {
  expect_refusals({"x  x\n\n\nx  x\n", "x x\n\nx x\n", " xxx\n xQx\n xxx\n    \n", " Q\n  \n",
                   "xx x\n xxx\nx xx\n\n", repeated("x x x x\n\n", 4)});
  expect_refusal(" Q\n   Q\nQ\n  Q\n", "line 2: a space may or may not be a square");
}

TEST(Grid, NeverTakesAnEmptyRowForAMarkdownHeader) {
  const std::string rule = "|---|---|---|---|\n", empty = "|   |   |   |   |\n" + rule;
  expect_refusal(empty + repeated("|   | Q |   |   |\n", 2) + rule + empty + empty,
                 "line 8: too many rows");
}

TEST(Grid, RefusesLabelsThatSkipOrDiffer) {
  const std::string reason = "the row labels do not count off the rows";
  expect_refusal("1 .Q..\n2 ....\n4 ....\n5 ....\n", "line 3: " + reason);
  expect_refusal("2 .Q..\n3 ....\n4 ....\n5 ....\n", "line 1: " + reason);
  expect_refusal("1 .Q.. 4\n2 .... 3\n3 .... 2\n4 .... 1\n", "line 1: " + reason);
}

TEST(Grid, RefusesQuicklyWhatIsPastItsLimits) {
  expect_refusal(std::string(io::kMostGridBytes + 1, '\n'), "over 512 KiB");
  expect_refusal(std::string(io::kMostGridBytes, '\n'), "line 5001: a grid file has at most 5000");
  for (const char* piece :
       {"[", "{\"a\":", "[[0,1],", "(", "# ", ". ", "\"", "1/", "np.", "\x1b["}) {
    expect_refusal(repeated(piece, 20000), "line 1");
  }
}

TEST(Grid, RefusesJsonThatIsNotOneBoard) {
  expect_refusal("[]", "there is no grid");
  expect_refusal(R"([[".Q","Q."],["Q.",".Q"]])",
                 "line 1, row 3: too many rows for a grid 2 wide; give one");
  expect_refusal(R"(["..","..."])", "line 1, row 1: the row is 2 wide");
  expect_refusal(R"(["..",".?"])", "line 1, row 2: '?' is not a square");
  expect_refusal("[1,0]", "line 1: a list of coordinates");
  expect_refusal("[[null]]", "line 1: 'null' is not a square");
  expect_refusal(repeated("[", 100000) + repeated("]", 100000), "line 1: this is too long");
  expect_refusal(R"([[".Q..","...Q","Q...","..Q.")", "line 1: a bracket lacks its partner");
}

TEST(Grid, NamesTheLineOfAGridThatIsNotSquare) {
  expect_refusal("...\n\n..\n...\n", "line 3: the row is 2 wide, but line 1 is 3 wide");
  expect_refusal("Q---\n----\n---\n----\n", "line 3: the row is 3 wide");
  expect_refusal("Q---\n--+-\n----\n----\n", "line 2: '+' is not a square");
  expect_refusal("...\r\n...\r\n", "line 2: the grid is 3 wide but ends after row 2");
  expect_refusal("Q.\n..\n\n.Q\n..\n", "line 4: too many rows");
  expect_refusal(repeated(std::string(33, '.') + "\n", 33), "line 1: 33 squares");
  expect_refusal(std::string(1 << 20, '.'), "over 512 KiB");
}

TEST(Grid, RefusesWhatIsAmbiguous) {
  expect_refusal("...\n.O.\n...\n", "line 2: 'O' is not a square");
  expect_refusal("..\n..\n.\0\n"s, "line 3: a zero byte is not text");
  expect_refusal("Title\n.O.\n...\n...\n", "line 2: 'O' is not a square");
  expect_refusal("#REF!,1,0\n0,0,0\n0,0,0\n", "line 1: '#REF!' is not a square");
  expect_refusal("NaN,1,0\n0,0,0\n0,0,0\n", "line 1: 'NaN' is not a square");
  // With its empty cells dropped, each of these would be a smaller square.
  expect_refusal("Q,,,\n,,,\n,,,\n,,,\n", "line 1: an empty cell");
  expect_refusal("\t\t\nx\tx\t\n\tx\tx\n", "line 1: an empty cell");
  expect_refusal(".,,.\n.,.,.\n.,.,.\n", "line 1: the row is 2 wide, but line 2 is 3 wide");
  expect_refusal(" \n\n", "there is no grid");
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

TEST(Grid, NeverTakesAScrapForABoardOfOneSquare) {
  expect_refusals({"[[0", "[[\".\"]", " '_'],\n]\n", "(('0', ", "\"Q", "Q)", "| . ", "|   | a"});
  expect_refusals({"┌───┬───┐\n│ Q │", "| x |\n---------\n", "x\n===  ===\n", "| R1 | Q |   |"});
  expect_refusals({"#\n1: - - -\n2: - - -\n", "0: # #\n1: - #\n-\n", "0: 0 0\n1: 0 0 note\n"});
  expect_refusals({"♛\nOutput: [[\"X\"]]\n", "♛\nOutput: [[\"\\u00b7\"]]\n"});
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
  expect_refusal(rows + "(1, 2)\n(2, 4)\n", "line 5: this may name a square");
  expect_refusal(repeated("........\n", 8) + "4 4\n5 2\n", "line 9: this may name a square");
}

TEST(Grid, NeverTakesALostMarkOrARuleForFreeSquares) {
  expect_refusals({"[x][x]\n[][ ]\n", "| x | x |\n|  | x |\n", "[['', 'x'], ['x', ' ']]"});
  expect_refusal("- - - -\n0 0 1 0\n1 0 0 0\n0 0 0 1\n", "line 1: this may be a rule or a row");
  expect_refusals({"|\nQ|\n", "+---+\n| \nQ |\n+---+\n"});
  expect_refusal("***\n1 0 0\n0 0 1\n", "line 1: this may be a rule or a row");
  expect_refusals({"[[0.]]\n[[0.]]\n", "[1.0]\n[0.0]\n[0.0]\n"});
  expect_refusal("1. 1.\n0.", "line 2: a number may have been cut");
  expect_refusals({".0\n0.0 1.0\n", "., 0.],\n [1., 0., 0.],\n [0., 0., 1.]]\n"});
}

TEST(Grid, RefusesWhatIsNoGridForItsTrueReason) {
  expect_refusal("n = 8\nqueens = [[0, 1], [1, 0]]\n", "line 2, row 1: a list of coordinates");
  expect_refusal("letting init = [[0,1],[1,0]]\n", "line 1: MiniZinc or Essence");
  expect_refusal("row,col\n0,1\n1,0\n", "line 2: a list of coordinates");
  expect_refusal("One:\n"s + kClean + "Two:\n" + kClean, "line 7: too many rows");
  expect_refusal("(1, 2)\n(3, 4)\n", "line 1: a list of coordinates");
  expect_refusal("letting n = 8\nletting init = [[0,2],[3,1]]\n", "line 1: MiniZinc or Essence");
  expect_refusal("n = 8;\nq = [3, _, _, 2, _, _, _, _];\n", "line 1: MiniZinc or Essence");
  expect_refusal("0 1 0 0 0 0 0 0 0\n", "line 1: the grid is 9 wide but ends after row 1");
  expect_refusal("2\n4\n1\n3\n", "line 1: one number a line");
  expect_refusal("8\n0\n", "line 1: one number a line");
  expect_refusal("2 4 1 3\n3 1 4 2\n", "line 2: this is another board");
  expect_refusal("2 4 4 3\n", "line 1: numbers are read only as a matrix");
  expect_refusal("1K2/4/4/4 w - - 0 1\n", "line 1: the FEN has 'K'");
  expect_refusal("[[0 0 ... 0 0]\n [0 0 ... 0 0]]\n", "line 1, row 1: the array was shortened");
  expect_refusal("\xb7Q\n\xb7\xb7\n", "line 1: the byte '\\xb7' is not UTF-8");
  expect_refusal("  a b c\n3   Q  \n2      \n1      \n", "line 2: the blank squares cannot be");
  expect_refusal("  a b c\n3   Q\n2\n1\n", "line 2: the blank squares cannot be");
}

}  // namespace
}  // namespace nqueens::test
