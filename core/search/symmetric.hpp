// The solutions that a turn of the board leaves unchanged, and from them the number of solutions up
// to rotation and reflection.
//
// Sorting all the solutions into classes would mean visiting each one. By Burnside's lemma, the
// number of classes is the mean, over the eight symmetries, of the solutions that each leaves
// unchanged. From n = 2 no reflection leaves any, so the total and two searches are enough. These
// choose only a half or a quarter of the queens, and cost next to nothing beside the total.
//
// A turn carries each square round an orbit of two or four, so a solution that the turn leaves
// unchanged is a set of whole orbits. Placing its queens one by one would test each against the
// board. But if whole orbits are placed, what stands on the board is always symmetric, and an orbit
// is safe as soon as one of its squares is. So an orbit costs one test and four ORs, from a table.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "core/board.hpp"
#include "core/engine.hpp"
#include "core/search/position.hpp"
#include "core/turn.hpp"

namespace nqueens::core {

/// The rows, columns and diagonals that some queens stand on.
struct Lines {
  Mask rows = 0;
  Mask columns = 0;
  std::uint64_t rising = 0;   ///< Bit column + row.
  std::uint64_t falling = 0;  ///< Bit column + 31 - row.

  static Lines through(Square square) {
    const std::uint64_t column = line_bit(square.column);
    return {line_bit(square.row), line_bit(square.column), column << square.row,
            column << (31 - square.row)};
  }
  Mask attacked_in(int row) const {
    return columns | static_cast<Mask>(rising >> row | falling >> (31 - row));
  }
  Lines operator|(const Lines& other) const {
    return {rows | other.rows, columns | other.columns, rising | other.rising,
            falling | other.falling};
  }
};

/// The orbits of one board's squares under one turn, as tables.
class Orbits {
 public:
  Orbits(const Board& board, Turn turn) : n_(board.size()), turn_(turn) {
    for (int row = 0; row < n_; ++row) {
      for (int column = 0; column < n_; ++column) add_orbit(board, {row, column});
    }
  }

  int size() const { return n_; }

  Square turned(Square square) const {
    if (turn_ == Turn::kQuarter) return {square.column, n_ - 1 - square.row};
    return {n_ - 1 - square.row, n_ - 1 - square.column};
  }

  bool is_full(const Lines& taken) const { return taken.rows == all_lines(n_); }

  /// The squares of an empty row whose orbits can be added.
  Mask moves(const Lines& taken, int row) const { return usable_[row] & ~taken.attacked_in(row); }

  /// The lines that the queens of the square's whole orbit stand on.
  const Lines& lines(Square square) const { return lines_[square.row][square.column]; }

 private:
  void add_orbit(const Board& board, Square first) {
    Lines lines;
    Square next = first;
    do {
      const Mask safe = board.open_columns(next.row) & ~lines.attacked_in(next.row);
      if (has_line(lines.rows, next.row) || !has_line(safe, next.column)) return;
      lines = lines | Lines::through(next);
      next = turned(next);
    } while (next != first);
    lines_[first.row][first.column] = lines;
    usable_[first.row] |= line_bit(first.column);
  }

  int n_;
  Turn turn_;
  /// By row: the squares whose orbit is all open, and does not attack itself.
  std::array<Mask, kMaxSize> usable_{};
  std::array<std::array<Lines, kMaxSize>, kMaxSize> lines_{};
};

/// Counts only the solutions that the turn leaves unchanged.
std::unique_ptr<Engine> make_turn_engine(const Board& board, Turn turn);

/// The number of solutions up to rotation and reflection. Throws std::logic_error if the three
/// counts cannot all be right.
Count unique_count(int n, Count all, Count half_turn, Count quarter_turn);

}  // namespace nqueens::core
