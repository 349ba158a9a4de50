// Draws seeded boards in every layout. A clean drawing must give its board, and a damaged one that
// board or a refusal, never another board unless it has become a clean drawing of that one.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <sstream>

#include "tests/io/grid_support.hpp"

namespace nqueens::test {
namespace {

using Texts = std::vector<std::string>;
using Random = std::mt19937;

/// How a queen, a blocked square and a free one are written. Numbers have no blocked square.
struct Symbols {
  std::string queen, blocked, free;
};

const std::vector<Symbols> kWritten = {{"Q", "x", "."}, {"Q", "#", "-"}, {"q", "X", "_"},
                                       {"1", "x", "0"}, {"Q", "*", "."}, {"♛", "×", "·"}};
const std::vector<Symbols> kEnclosed = {
    {"Q", "x", " "}, {"♕", "X", " "}, {"Q", "#", "."}, {"Q", "x", "-"}, {"Q", "*", "_"}};
const std::vector<Symbols> kNumbers = {{"1", "", "0"},
                                       {"1.", "", "0."},
                                       {"1.0", "", "0.0"},
                                       {"1.00e+00", "", "0.00e+00"},
                                       {"1.0E+00", "", "0.0E+00"},
                                       {"True", "", "False"}};

/// In `row`, {squares} stands for the squares, and {down}, {up} and {index} for its label. In the
/// other texts, <...> is repeated for each column, with @ for its letter and % for its index.
struct Layout {
  const char* name;
  const std::vector<Symbols>& symbols;
  std::string between_squares;
  std::string row = "{squares}";
  std::string between_rows = "\n";
  std::string head{};
  std::string foot = "\n";
};

const Layout kLayouts[] = {
    {"packed", kWritten, ""},
    {"spaced", kWritten, " "},
    {"tabs", kWritten, "\t"},
    {"commas", kWritten, ","},
    {"bars", kWritten, " | "},
    {"numbers", kNumbers, " "},
    {"frame", kWritten, " ", "| {squares} |", "\n", "+<-->-+\n", "\n+<-->-+\n"},
    {"tight frame", kEnclosed, "", "|{squares}|", "\n", "+<->+\n", "\n+<->+\n"},
    {"walls", kEnclosed, "|", "|{squares}|"},
    {"ruled", kEnclosed, " | ", "| {squares} |", "\n+<---+>\n", "+<---+>\n", "\n+<---+>\n"},
    {"dashes", kEnclosed, " | ", "| {squares} |", "\n-<---->\n", "-<---->\n", "\n-<---->\n"},
    {"box", kEnclosed, " │ ", "│ {squares} │", "\n├<───┼>\n", "┌<───┬>\n", "\n└<───┴>\n"},
    {"cells", kEnclosed, "][", "[{squares}]"},
    {"ranks and files", kWritten, " ", "{up} {squares}", "\n", "< @>\n"},
    {"labels all round", kWritten, " ", "{up} {squares} {up}", "\n", "< @>\n", "\n< @>\n"},
    {"indices", kWritten, "  ", "{index}  {squares}", "\n", " <  %>\n"},
    {"numbered rows", kWritten, " ", "Row {down}: {squares}"},
    {"chess engine", kEnclosed, " | ", "| {squares} | {up}", "\n+<---+>\n", "+<---+>\n",
     "\n+<---+>\n<  @ >\n"},
    {"Markdown", kEnclosed, " | ", "| {squares} |", "\n", "|< @ |>\n|<---|>\n"},
    {"Markdown with ranks", kEnclosed, " | ", "| **{up}** | {squares} |", "\n",
     "|   |< @ |>\n|---|<:-:|>\n"},
    {"braces", kNumbers, ", ", "{{{squares}}}"},
    {"C", kNumbers, ", ", "  {{{squares}}}", ",\n", "int board[N][N] = {\n", "\n};\n"},
    {"C strings", kWritten, "", "  \"{squares}\"", ",\n", "const char* board[] = {\n", "\n};\n"},
    {"Python", kEnclosed, "', '", "['{squares}']", ", ", "[", "]\n"},
    {"Python by rows", kEnclosed, "', '", "['{squares}']"},
    {"JSON", kWritten, "", "\"{squares}\"", ",", "[[", "]]\n"},
    {"indented JSON", kEnclosed, "\",\n  \"", " [\n  \"{squares}\"\n ]", ",\n", "[\n", "\n]\n"},
    {"NumPy", kNumbers, " ", "[{squares}]", "\n ", "[", "]\n"},
    {"NumPy's repr", kNumbers, ", ", "[{squares}]", ",\n       ", "array([", "])\n"},
    {"YAML", kEnclosed, "", "  - '{squares}'", "\n", "board:\n"},
    {"JSON object", kWritten, "", "\"{squares}\"", ", ", "{\"board\": [", "]}\n"},
    {"semicolons", kWritten, ";"},
    {"Node.js", kEnclosed, "',\n  '", "[\n  '{squares}'\n]"},
    {"MATLAB", kNumbers, " ", "{squares}", "; ", "A = [", "];\n"},
};

template <typename Items>
const auto& pick(const Items& items, Random& random) {
  return items[random() % std::size(items)];
}

std::string for_each_column(std::string text, std::size_t n) {
  for (std::size_t at = 0; (at = text.find('<')) != std::string::npos;) {
    const std::string part = text.substr(at + 1, text.find('>') - at - 1);
    std::string all;
    for (std::size_t column = 0; column < n; ++column) {
      for (const char character : part) {
        all += character == '%'   ? std::to_string(column)
               : character == '@' ? std::string(1, static_cast<char>('a' + column % 26))
                                  : std::string(1, character);
      }
    }
    text.replace(at, part.size() + 2, all);
  }
  return text;
}

std::string draw(const Texts& board, const Layout& layout, const Symbols& symbols) {
  const std::size_t n = board.size();
  Texts rows;
  for (const std::string& row : board) {
    Texts squares;
    for (const char square : row) {
      squares.push_back(square == 'Q'   ? symbols.queen
                        : square == 'x' ? symbols.blocked
                                        : symbols.free);
    }
    const std::string joined = fmt::to_string(fmt::join(squares, layout.between_squares));
    rows.push_back(fmt::format(fmt::runtime(layout.row), fmt::arg("squares", joined),
                               fmt::arg("index", rows.size()), fmt::arg("down", rows.size() + 1),
                               fmt::arg("up", n - rows.size())));
  }
  return fmt::format("{}{}{}", for_each_column(layout.head, n),
                     fmt::join(rows, for_each_column(layout.between_rows, n)),
                     for_each_column(layout.foot, n));
}

/// Every column keeps two free squares: a blank cell that has lost its queen shows only beside
/// another. The marks never make a pattern that is refused, since some row has none, and at most a
/// quarter of the squares have one.
Texts random_board(std::size_t n, Random& random, bool may_block) {
  Texts board(n, std::string(n, '.'));
  const std::size_t free_row = random() % n;
  for (std::size_t column = 0; column < n; ++column) {
    for (std::size_t marks = random() % (n < 8 ? 2 : 3); marks > 0; --marks) {
      board[(free_row + 1 + random() % (n - 1)) % n][column] =
          may_block && random() % 2 == 0 ? 'x' : 'Q';
    }
  }
  return board;
}

/// Mostly small, since that is where a part of a drawing can pass for a board.
std::size_t random_size(Random& random) { return 4 + random() % (random() % 8 == 0 ? 29 : 4); }

std::string with_margins(std::string drawing, Random& random) {
  const Texts titles = {"", "", "Solution 1:\n", "2.\n", "# My board\n\n", "=== Queens ===\n"};
  const Texts footers = {"", "", "\n", "Two queens placed\n", "Time: 0.01 s\n"};
  drawing.insert(0, pick(titles, random));
  return drawing + pick(footers, random);
}

/// One slip of the hand or of a program. None writes a square: that would draw another board.
std::string damaged(std::string text, Random& random) {
  const std::size_t at = random() % text.size();
  const std::size_t end = text.find('\n', at);
  const std::size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  const std::string line = text.substr(start, end + 1 - start);
  const std::string stranger = pick(Texts{"o", "?", "O", "@", "\xb7", " note "}, random);
  const std::function<std::string()> slips[] = {
      [&] { return text.erase(start, line.size()); },
      [&] { return text.insert(start, line); },
      [&] { return text.erase(end, 1); },
      [&] { return text.insert(at, "\n"); },
      [&] { return text.erase(at, 1); },
      [&] { return text.insert(at, stranger); },
      [&] { return text.replace(at, 1, stranger); },
      [&] { return text.substr(0, std::max(at, text.size() / 2)); },
      [&] { return text.substr(std::min(at, text.size() / 2)); },
      [&] { return text + text; },
  };
  return pick(slips, random)();
}

std::string clean(const Texts& board) { return fmt::format("{}\n", fmt::join(board, "\n")); }

bool is_refusal(const std::string& result) {
  return result.starts_with("line ") || result == "there is no grid in it";
}

bool is_board_or_refusal(const std::string& file, const Texts& board) {
  const std::string result = read_or_refusal(file);
  return result == clean(board) || is_refusal(result);
}

/// The text without its spacing and its empty lines, which carry no meaning.
std::string squeezed(const std::string& text) {
  std::string kept;
  for (const char character : text) {
    const bool ends_no_line = character == '\n' && (kept.empty() || kept.back() == '\n');
    if (character != ' ' && character != '\t' && !ends_no_line) kept += character;
  }
  return kept.ends_with('\n') ? kept : kept + '\n';
}

/// Whether the text is what some layout makes of the board, as "Q" is of a board of 1 by 1.
bool is_drawing_of(const std::string& text, const std::string& clean_board) {
  if (clean_board == "[[]]") return squeezed(text) == "[\n[\n]\n]\n";
  Texts board;
  std::istringstream rows(clean_board);
  for (std::string row; rows >> row;) board.push_back(row);
  return std::any_of(std::begin(kLayouts), std::end(kLayouts), [&](const Layout& layout) {
    return std::any_of(layout.symbols.begin(), layout.symbols.end(), [&](const Symbols& symbols) {
      return squeezed(draw(board, layout, symbols)) == squeezed(text);
    });
  });
}

TEST(GridLayouts, ACleanDrawingGivesItsBoard) {
  Random random(1848);
  for (const Layout& layout : kLayouts) {
    for (std::size_t trial = 4; trial < 45; ++trial) {
      const Symbols& symbols = pick(layout.symbols, random);
      const Texts board = random_board(trial <= 32 ? trial : 4, random, !symbols.blocked.empty());
      const std::string file = with_margins(draw(board, layout, symbols), random);
      EXPECT_EQ(read_or_refusal(file), clean(board)) << layout.name << ":\n" << file;
    }
  }
}

TEST(GridLayouts, APlainDrawingIsReadUnderAnyTitle) {
  const Symbols plain[] = {{"Q", "x", "."}, {"♛", "#", "-"}, {"q", "X", "_"}};
  Random random(1849);
  for (const char* title : {"", "Queens\n", "12:00\n", "2024-01-10\n\n", "8 8 2\n", "解 1\n"}) {
    for (const char* between : {"", " ", "\t", ",", " | "}) {
      for (int trial = 0; trial < 20; ++trial) {
        const Layout layout{"plain", kWritten, between,
                            pick(Texts{"{squares}", " {squares}"}, random)};
        const Texts board = random_board(random_size(random), random, /*may_block=*/true);
        const std::string file = title + draw(board, layout, pick(plain, random));
        EXPECT_EQ(read_or_refusal(file), clean(board)) << file;
      }
    }
  }
}

TEST(GridLayouts, ADamagedDrawingNeverGivesAnotherBoard) {
  Random random(1850);
  std::size_t refused = 0;
  for (const Layout& layout : kLayouts) {
    for (int trial = 0; trial < 100; ++trial) {
      const Symbols& symbols = pick(layout.symbols, random);
      const Texts board = random_board(random_size(random), random, !symbols.blocked.empty());
      const std::string drawing = damaged(draw(board, layout, symbols), random);
      const std::string result = read_or_refusal(with_margins(drawing, random));
      refused += is_refusal(result) ? 1 : 0;
      EXPECT_TRUE(result == clean(board) || is_refusal(result) || is_drawing_of(drawing, result))
          << layout.name << ":\n"
          << drawing << "\nwas read as\n"
          << result;
    }
  }
  EXPECT_GT(refused, 50 * std::size(kLayouts)) << "the damage is too slight to test anything";
}

std::string fen_of(const Texts& board) {
  std::string fen = fmt::format("{} w - - 0 1\n", fmt::join(board, "/"));
  for (std::size_t at = 0; (at = fen.find('.')) != std::string::npos;) {
    const std::size_t run = fen.find_first_not_of('.', at) - at;
    fen.replace(at, run, std::to_string(run));
  }
  return fen;
}

TEST(GridLayouts, ABoardOnOneLineGivesThatBoardOrARefusal) {
  Random random(1874);
  for (int trial = 0; trial < 300; ++trial) {
    const Texts board = random_board(random_size(random), random, /*may_block=*/true);
    for (const std::string& line : {fen_of(board), fmt::format("[{}]\n", fmt::join(board, ", "))}) {
      EXPECT_EQ(read_or_refusal(with_margins(line, random)), clean(board)) << line;
      EXPECT_PRED2(is_board_or_refusal, damaged(line, random), board);
    }
  }
}

TEST(GridLayouts, ALineOfColumnsIsReadOnlyIfItIsAPermutation) {
  Random random(1972);
  for (std::size_t n = 4; n <= 32; ++n) {
    for (const std::size_t first : {0, 1}) {
      std::vector<std::size_t> columns(n);
      std::iota(columns.begin(), columns.end(), first);
      std::shuffle(columns.begin(), columns.end(), random);
      Texts board(n, std::string(n, '.'));
      for (std::size_t row = 0; row < n; ++row) board[row][columns[row] - first] = 'Q';
      const auto line = [&columns] { return fmt::format("{}\n", fmt::join(columns, " ")); };
      EXPECT_EQ(read_or_refusal(line()), clean(board));
      columns.front() = columns.back();
      EXPECT_TRUE(read_or_refusal(line()).starts_with("line 1: ")) << line();
    }
  }
}

}  // namespace
}  // namespace nqueens::test
