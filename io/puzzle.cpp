#include "io/puzzle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace nqueens::io {
namespace {

bool attacks(Square a, Square b) {
  const int rows = std::abs(a.row - b.row);
  const int columns = std::abs(a.column - b.column);
  return a != b && (rows == 0 || columns == 0 || rows == columns);
}

std::string name_of(Square square) {
  return fmt::format("{},{}", square.row + 1, square.column + 1);
}

}  // namespace

bool Puzzle::is_fixed(Square square) const {
  return std::find(queens.begin(), queens.end(), square) != queens.end();
}

bool Puzzle::is_blocked(Square square) const {
  return std::find(blocked.begin(), blocked.end(), square) != blocked.end();
}

core::Board Puzzle::board() const {
  core::Board board(n);
  for (const auto [row, column] : queens) board.fix_queen(row, column);
  for (const auto [row, column] : blocked) board.block(row, column);
  return board;
}

std::string Puzzle::summary() const {
  return fmt::format("{0} by {0}, {1} fixed queen{2}, {3} blocked square{4}", n, queens.size(),
                     queens.size() == 1 ? "" : "s", blocked.size(), blocked.size() == 1 ? "" : "s");
}

std::optional<std::string> Puzzle::conflict() const {
  for (const Square queen : queens) {
    if (is_blocked(queen)) {
      return fmt::format("the queen at {} is on a blocked square", name_of(queen));
    }
    for (const Square other : queens) {
      if (attacks(queen, other)) {
        return fmt::format("the queens at {} and {} attack each other", name_of(queen),
                           name_of(other));
      }
    }
  }
  return std::nullopt;
}

}  // namespace nqueens::io
