#include "parallel/checkpoint/identity.hpp"

#include <algorithm>
#include <bit>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace nqueens::parallel {
namespace {

std::string square_name(int row, int column) {
  return std::to_string(row + 1) + ',' + std::to_string(column + 1);
}

/// Whether the square is open, and all that a queen on it would attack is closed.
bool holds_queen(const core::Board& board, int row, int column) {
  core::Board with_queen = board;
  with_queen.fix_queen(row, column);
  return board.is_open(row, column) && with_queen == board;
}

/// What is true of each of two things and not of the other, as in "has a queen on 1,2".
using Difference = std::pair<std::string, std::string>;

Difference difference(const core::Board& one, const core::Board& other) {
  const std::string ones = constraints_in_words(one);
  const std::string others = constraints_in_words(other);
  if (ones != others) return {"has " + ones, "has " + others};

  // As many squares are blocked on both, so name the first that differs.
  int row = 0;
  while (one.open_columns(row) == other.open_columns(row)) ++row;
  const int column = core::first_line(one.open_columns(row) ^ other.open_columns(row));
  const auto state = [&](const core::Board& board) {
    return "has " + square_name(row, column) + (board.is_open(row, column) ? " open" : " blocked");
  };
  return {state(one), state(other)};
}

Difference difference(const Identity& one, const Identity& other) {
  const auto both = [&](const auto& fact) { return std::pair(fact(one), fact(other)); };
  if (one.board.size() != other.board.size()) {
    return both([](const Identity& job) { return "has n = " + std::to_string(job.board.size()); });
  }
  if (one.board != other.board) return difference(one.board, other.board);
  if (one.engine != other.engine) {
    return both([](const Identity& job) {
      return "uses the " + std::string(core::engine_name(job.engine)) + " engine";
    });
  }
  return both([](const Identity& job) {
    return "has " + std::to_string(job.unit_count) + " units of the list " + job.unit_list;
  });
}

}  // namespace

Identity identify(const core::Board& board, core::EngineKind kind, const core::Engine& engine) {
  return {board, kind, engine.unit_list(), engine.unit_count()};
}

std::string describe(const Identity& identity) {
  return "n = " + std::to_string(identity.board.size()) +
         (identity.board.is_constrained() ? " (constrained)" : "") + " with the " +
         std::string(core::engine_name(identity.engine)) + " engine";
}

std::string contrast(const Identity& one, const std::string& one_name, const Identity& other,
                     const std::string& other_name) {
  const auto [of_one, of_other] = difference(one, other);
  return one_name + ' ' + of_one + ", but " + other_name + ' ' + of_other;
}

std::unique_ptr<core::Engine> engine_for(const Identity& identity) {
  auto engine = core::make_engine(identity.engine, identity.board);
  if (identify(identity.board, identity.engine, *engine) != identity) {
    throw std::invalid_argument("the checkpoint's unit list, " + identity.unit_list + " with " +
                                std::to_string(identity.unit_count) +
                                " units, is not one that this version knows; use a newer nqueens");
  }
  return engine;
}

std::optional<core::Mask> sole_row_set(const core::Board& board) {
  core::Mask rows = 0;
  for (int row = 0; row < board.size(); ++row) {
    if (board.is_open(row, row)) rows |= core::line_bit(row);
  }
  core::Board candidate(board.size());
  candidate.keep_row_set(rows);
  return board.is_constrained() && board == candidate ? std::optional(rows) : std::nullopt;
}

std::vector<std::string> draw_grid(const core::Board& board) {
  const int n = board.size();
  std::vector<std::string> grid(n, std::string(n, '.'));
  if (!board.is_constrained()) return grid;
  core::Board queens_alone(n);
  for (int row = 0; row < n; ++row) {
    const core::Mask open = board.open_columns(row);
    if (open == 0 || !holds_queen(board, row, core::first_line(open))) continue;
    grid[row][core::first_line(open)] = 'Q';
    queens_alone.fix_queen(row, core::first_line(open));
  }
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) {
      if (queens_alone.is_open(row, column) && !board.is_open(row, column)) grid[row][column] = 'x';
    }
  }
  return grid;
}

std::string constraints_in_words(const core::Board& board) {
  if (!board.is_constrained()) return "an empty board";
  std::ostringstream words;
  if (const auto rows = sole_row_set(board)) {
    words << "the row set " << std::hex << *rows;
    return words.str();
  }
  const std::vector<std::string> grid = draw_grid(board);
  std::string squares;
  int queens = 0;
  std::ptrdiff_t blocked = 0;
  for (int row = 0; row < board.size(); ++row) {
    blocked += std::ranges::count(grid[row], 'x');
    if (const std::size_t column = grid[row].find('Q'); column != std::string::npos) {
      squares += ' ' + square_name(row, static_cast<int>(column));
      ++queens;
    }
  }
  if (queens != 0) words << (queens == 1 ? "a queen on" : "queens on") << squares;
  if (queens != 0 && blocked != 0) words << " and ";
  if (blocked != 0) words << blocked << (blocked == 1 ? " blocked square" : " blocked squares");
  return words.str();
}

}  // namespace nqueens::parallel
