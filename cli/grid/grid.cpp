// A lenient reader must not misread. This one tries every way of reading the file that it knows. A
// reading succeeds only if it gives a square board and accounts for every line, and the file is
// accepted only if all the readings that succeed give the same board. reading.hpp lists the parts.
#include "cli/grid/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "cli/grid/encoding.hpp"
#include "cli/grid/margin.hpp"
#include "cli/grid/reading.hpp"
#include "cli/terminal/output.hpp"

namespace nqueens::cli {
namespace grid {
namespace {

std::vector<Reading> all_readings(const Lines& lines) {
  std::vector<Reading> readings;
  const auto add = [&readings](const std::vector<Reading>& more) {
    readings.insert(readings.end(), more.begin(), more.end());
  };
  if (const std::optional<List> list = find_list(lines)) {
    add(list->is_empty_board ? std::vector{read_empty_board(list->lines)}
                             : read_drawings(list->lines));
    if (list->is_surely_the_board) return readings;
  }
  add(read_drawings(lines));
  add(read_notations(lines));
  return readings;
}

/// For a file in which no line is all squares: blames the line that comes nearest.
[[noreturn]] void refuse_nearest_line(const Lines& lines) {
  const auto squares_in = [](const Line& line) {
    const auto is_square = [](char character) { return has(kSquares, character); };
    const bool is_blameless = cut_row(line.text).stranger.empty() || !strokes_of(line.text).empty();
    if (is_blameless) return std::ptrdiff_t{-1};
    return std::count_if(line.text.begin(), line.text.end(), is_square) + (line.has_word ? 0 : 1);
  };
  const auto nearest =
      std::max_element(lines.begin(), lines.end(),
                       [&](const Line& a, const Line& b) { return squares_in(a) < squares_in(b); });
  if (nearest == lines.end() || squares_in(*nearest) < 0) {
    throw std::invalid_argument("there is no grid in it");
  }
  refuse(*nearest, explain_stranger(cut_row(nearest->text).stranger));
}

Puzzle read_board(const Lines& lines) {
  const std::vector<Reading> readings = all_readings(lines);
  const Reading* accepted = nullptr;
  Reading furthest;
  for (const Reading& reading : readings) {
    if (!reading.board) {
      if (furthest.refusal.empty() || reading.squares > furthest.squares) furthest = reading;
    } else if (accepted == nullptr) {
      accepted = &reading;
    } else if (accepted->board != reading.board) {
      throw std::invalid_argument(fmt::format(
          "{}: this can be read as two different boards; write one line for each row, with only Q, "
          "x and . in it",
          accepted->place));
    }
  }
  if (accepted != nullptr && accepted->board) {
    // A list that was cut short can leave a board only if that has one row, or none.
    if (accepted->board->n <= 1) require_paired_brackets(lines);
    return *accepted->board;
  }
  refuse_other_data(lines, furthest);
  if (furthest.refusal.empty()) refuse_nearest_line(lines);
  throw std::invalid_argument(furthest.refusal);
}

}  // namespace

Puzzle puzzle_of(const std::vector<std::string>& rows) {
  Puzzle puzzle{.n = static_cast<int>(rows.size())};
  for (int row = 0; row < puzzle.n; ++row) {
    for (int column = 0; column < puzzle.n; ++column) {
      if (has(kQueens, rows[row][column])) puzzle.queens.push_back({row, column});
      if (has(kBlocked, rows[row][column])) puzzle.blocked.push_back({row, column});
    }
  }
  return puzzle;
}

}  // namespace grid

namespace {

// Over ten times the largest grid, even as indented JSON in UTF-16.
constexpr std::size_t kMostBytes = std::size_t{512} << 10;

/// At most one byte more than a grid may have.
std::string read_start(const std::string& path) {
  const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      path == "-" ? stdin : std::fopen(path.c_str(), "rb"), close);
  std::string bytes(kMostBytes + 1, '\0');
  if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) throw std::invalid_argument(std::strerror(errno));
  return bytes;
}

}  // namespace

Puzzle parse_grid(std::string_view bytes) {
  if (bytes.size() > kMostBytes) {
    throw std::invalid_argument(
        fmt::format("over {0} KiB is too large for a grid of at most {1} by {1}", kMostBytes >> 10,
                    core::kMaxSize));
  }
  return grid::read_board(grid::split_lines(grid::in_ascii_spelling(plain_text(bytes))));
}

std::string name_of_grid_file(const std::string& path) {
  return path == "-" ? "stdin" : quote(path);
}

Puzzle read_grid_file(const std::string& path) {
  try {
    return parse_grid(read_start(path));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}: {}", name_of_grid_file(path), error.what()));
  }
}

}  // namespace nqueens::cli
