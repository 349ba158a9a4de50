// What the grid reader's tests and its fuzzer share.
#pragma once

#include <stdexcept>
#include <string>

#include "io/grid/grid.hpp"
#include "io/strings.hpp"

namespace nqueens::test {

inline constexpr const char* kClean = ".Q..\n..x.\n....\nx..Q\n";

inline std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

/// The clean file for a puzzle.
inline std::string clean_grid(const io::Puzzle& puzzle) {
  if (puzzle.n == 0) return "[[]]";
  std::string grid;
  for (int row = 0; row < puzzle.n; ++row) grid += std::string(puzzle.n, '.') + '\n';
  for (const auto [row, column] : puzzle.queens) grid.at(row * (puzzle.n + 1) + column) = 'Q';
  for (const auto [row, column] : puzzle.blocked) grid.at(row * (puzzle.n + 1) + column) = 'x';
  return grid;
}

/// The clean form of what was read, or the refusal.
inline std::string read_or_refusal(const std::string& bytes) {
  try {
    return clean_grid(io::parse_grid(bytes));
  } catch (const std::invalid_argument& refusal) {
    return refusal.what();
  }
}

/// Whether the text is one line of UTF-8 with no control character.
inline bool is_fit_to_print(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(io::first_character(text).size())) {
    if (!io::starts_with_utf8(text) || text < " " || text.front() == '\x7f') return false;
  }
  return true;
}

/// Any bytes at all must give a printable refusal, or a puzzle that makes a board and reads back.
inline bool is_read_or_refused(std::string_view bytes) {
  io::Puzzle puzzle;
  try {
    puzzle = io::parse_grid(bytes);
  } catch (const std::invalid_argument& refusal) {
    const std::string_view message = refusal.what();
    return !message.empty() && is_fit_to_print(message);
  }
  return puzzle.board().size() == puzzle.n && io::parse_grid(clean_grid(puzzle)) == puzzle;
}

}  // namespace nqueens::test
