// Reads a whole file, by the grammar in grammar.hpp: it takes the drawing or, if there is none, a
// board on one line, and then checks every line that is left.
#include "io/grid/grid.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "io/grid/grammar.hpp"

namespace nqueens::io {
namespace grid {
namespace {

constexpr const char* kFen =
    R"(^[\s["'`]*(?:(?:fen|board)[\s:=("']+)?([\dqxkrbnp#._]+(?:/[\dqxkrbnp#._]+){3,}))"
    R"((?: [wb](?: [-\w]+){0,4})?[\s\]"')`;]*$)";
constexpr const char* kColumns = R"(^(?:\s*(?:solution|columns)[ #\d]*:)?[\s[({]*)"
                                 R"((\d\d?(?:(?:\s*,\s*|\s+)\d\d?){3,})[\s\])}]*$)";

/// What people take for a grid, so that a file with no board is refused for its true reason.
constexpr const char* kOtherData[][2] = {
    {R"(^\s*(letting\s|given\s|language\s+essence|(int: *)?\w+ *= *(\d+|\[[^[]*\]) *;))",
     "MiniZinc or Essence parameters are not a grid"},
    {R"([[({] ?\d\d?(, ?| )\d\d? ?[\])}]|^\s*([a-z]\w* )?\d\d?[ ,;\t]\s?\d\d?([ ;]+\d\d?,\d\d?)*\s*$)"
     R"(|^\s*(q?[a-h][1-8][ ,]*)+$)",
     "a list of coordinates is not a grid"},
    {R"(^\s*\d\d?:?\s{2,}[qx#](\s|$)[\sqx#]*$)", "the blank squares cannot be counted"},
    {R"(^(?=.*[2-9])[\s[({]*\d\d?([\s,]+\d\d?){3,}[\s\])},]*$)",
     "numbers are read only as a matrix of 0 and 1, or as one line with each column once"}};

std::string read_fen(const Line& line, const std::string& fen) {
  const std::vector<std::string_view> ranks = split(fen, "/");
  std::string squares;
  for (std::size_t rank = 1; rank <= ranks.size(); ++rank) {
    for (const Texts& item : find_all(R"(([1-9]\d?)|.)", ranks[rank - 1])) {
      // Beside written free squares, 1 could be a queen.
      if (item[1].empty() ? !has_only(item[0], "QqxX#._") : has_any(fen, "._")) {
        refuse(line, "the FEN has {}; write only Q, x and numbers of free squares", quote(item[0]));
      }
      squares += item[1].empty() ? item[0] : std::string(std::stoul(item[1]), '.');
    }
    if (squares.size() != rank * ranks.size()) {
      refuse(line, "rank {} from the top needs {} squares, one for each rank", rank, ranks.size());
    }
  }
  return squares;
}

/// The board that the line holds by itself, if any. Columns are 1 to n, or 0 to n - 1, once each.
std::string read_notation(const Line& line) {
  for (const Texts& fen : find_all(kFen, line.text)) return read_fen(line, fen[1]);
  std::vector<std::size_t> columns;
  for (const Texts& numbers : find_all(kColumns, line.text)) {
    for (const auto word : split(numbers[1], ", \t")) columns.push_back(label_value(word));
  }
  const std::size_t n = columns.size(), first = std::ranges::count(columns, 0) == 0 ? 1 : 0;
  std::string squares;
  for (const std::size_t column : columns) {
    if (column - first >= n || std::ranges::count(columns, column) > 1) return "";
    squares += std::string(n, '.').replace(column - first, 1, "Q");
  }
  return squares;
}

Puzzle puzzle_of(const std::string& squares) {
  Puzzle puzzle{.n = static_cast<int>(side_of(squares))};
  for (int i = 0; i < std::ssize(squares); ++i) {
    if (has(kQueens, squares[i])) puzzle.queens.push_back({i / puzzle.n, i % puzzle.n});
    if (has(kBlocked, squares[i])) puzzle.blocked.push_back({i / puzzle.n, i % puzzle.n});
  }
  return puzzle;
}

/// Checks all that is left over, given the board's first line. True if a title gives the size.
bool check_margins(const File& file, const std::vector<Row>& rest, const std::string& squares,
                   const Line& first) {
  bool has_size = false;
  for (const Row& row : rest) {
    const Line& line = *row.line;
    if (&line == &first || is_strokes(row)) continue;
    const std::string other = count_column_labels(line.text) > 0 ? "" : read_notation(line);
    if (!other.empty() && puzzle_of(other) == puzzle_of(squares)) continue;
    if (!other.empty() || looks_like_a_row(row, side_of(squares), squares, &line < &first)) {
      refuse(line, "this is another board, or a part of one, beside {}; give one", first.place);
    }
    has_size |= check_margin(line, squares, &line < &first) && &line < &first;
  }
  for (const Line& comment : file.comments) check_margin(comment, squares, false);
  return has_size;
}

void check_notation(const File& file, Drawing scrap, const Line& line, const std::string& squares) {
  if (side_of(squares) > core::kMaxSize) refuse(line, "a board has at most 32 rows");
  const bool is_bare = file.lines.size() == 1 && !matches("^ |  |\t", line.text);
  if (count_column_labels(line.text) > 0 && !is_bare) {
    refuse(line, "these may be the labels of columns; draw the board, with . in every free square");
  }
  scrap.rest.insert(scrap.rest.end(), scrap.rows.begin(), scrap.rows.end());
  const bool has_size = check_margins(file, scrap.rest, squares, line);
  if (has_size && !has(line.text, '/') && matches(R"(\b0\b[^:]*$)", line.text)) {
    refuse(line, "under a size, 0 may be an empty row; count columns from 1, or draw the board");
  }
}

/// The first line that keeps a small board from being bare rows or a JSON list, or null.
const Line* first_ornament(const Drawing& drawing) {
  if (!drawing.rest.empty()) return drawing.rest.front().line;
  for (const Row& row : drawing.rows) {
    const std::string& text = row.line->text;
    const std::size_t quotes = count_any(text, "\"'");
    if (quotes % 2 == 1 || (quotes == 0 && has(row.cells, ' '))) return row.line;
    if (matches(R"([()]|^\s*\||\|\s*$|^[^["']*\S  +\S)", text)) return row.line;
  }
  return nullptr;
}

/// For a file with only a scrap of a drawing. Returns if that scrap gives the best reason.
void refuse_other_data(const File& file, const Drawing& scrap) {
  for (const auto& [pattern, reason] : kOtherData) {
    for (const Line& line : file.lines) {
      if (!matches(pattern, line.text)) continue;
      refuse(line, "{}; draw the board with Q, x and . or use --queen and --block", reason);
    }
  }
  const auto is_text = [](const Line& line) { return !has_only(line.text, "0123456789 \t"); };
  if (scrap.width < 2 && !scrap.rest.empty() && std::ranges::none_of(file.lines, is_text)) {
    refuse(file.lines[0], "one number a line is not a grid; put the columns on one line");
  }
  if (!scrap.rows.empty()) return;
  if (scrap.rest.empty()) throw std::invalid_argument("there is no grid in it");
  const auto squares = [](const Row& row) { return count_any(row.cells, kSquares); };
  refuse_stranger(std::ranges::max(scrap.rest, {}, squares));
}

std::string read_squares(const File& file) {
  require_known_keys(file.lines);
  const Drawing drawing = find_drawing(file.lines);
  const auto& [width, rows, rest] = drawing;
  const bool is_small = width < kLeastDrawnSize;
  const bool is_square = !rows.empty() && rows.size() == width;
  const bool is_scrap =
      is_small || rows.size() < 2 || (!is_square && std::ranges::all_of(rows, is_strokes));
  std::string squeezed;
  for (const Line& line : file.lines) {
    for (const std::string_view word : split(line.text, " \t")) squeezed += word;
    if (has(line.text, " ...") && matches(R"(\d\.?,? +\.\.\.,? +\d)", line.text)) {
      refuse(line, "the array was shortened with ... when it was printed; print all of it");
    }
    if (std::string squares = is_scrap ? read_notation(line) : ""; !squares.empty()) {
      check_notation(file, drawing, line, squares);
      return squares;
    }
  }
  if (squeezed == "[[]]") return "";  // As `list 0` prints it.
  const Line* ornament = is_small ? first_ornament(drawing) : nullptr;
  if (is_scrap && (ornament != nullptr || !is_square)) refuse_other_data(file, drawing);
  std::string squares = read_drawing(drawing, file.lines);
  if (ornament != nullptr) {
    refuse(*ornament, "a board of {0} by {0} is read only as bare rows or a JSON list", width);
  }
  check_margins(file, rest, squares, *rows.front().line);
  return squares;
}

}  // namespace
}  // namespace grid

Puzzle parse_grid(std::string_view bytes) {
  if (bytes.size() > kMostGridBytes) {
    throw std::invalid_argument(fmt::format("over {} KiB is too large", kMostGridBytes >> 10));
  }
  return grid::puzzle_of(grid::read_squares(grid::split_into_lines(std::string(bytes))));
}

std::string name_of_grid_file(const std::string& path) {
  return path == "-" ? "stdin" : quote(path);
}

Puzzle read_grid_file(const std::string& path) try {
  const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      path == "-" ? stdin : std::fopen(path.c_str(), "rb"), close);
  // A pipe or a device has no size to ask for, so one byte past the limit is the test.
  std::string bytes(kMostGridBytes + 1, '\0');
  if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) throw std::invalid_argument(std::strerror(errno));
  return parse_grid(bytes);
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("{}: {}", name_of_grid_file(path), error.what()));
}

}  // namespace nqueens::io
