// The question that an engine answers: which squares may hold a queen.
//
// Blocked squares, fixed queens and row sets all come down to closing squares. So a board is one
// mask for each row, and an engine sees only one kind of constraint. The price is that a board does
// not remember why a square is closed.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "core/bits.hpp"

namespace nqueens::core {

inline constexpr int kMaxSize = 32;

/// An n by n board of open and closed squares, numbered from 0.
class Board {
 public:
  /// Every square open. Throws std::invalid_argument unless 0 <= n <= kMaxSize.
  explicit Board(int n) : size_(n) {
    if (n < 0 || n > kMaxSize) {
      throw std::invalid_argument("n must be from 0 to " + std::to_string(kMaxSize) + ", not " +
                                  std::to_string(n));
    }
    std::fill_n(open_.begin(), n, all_lines(n));
  }

  int size() const { return size_; }
  Mask open_columns(int row) const { return open_[row]; }
  bool is_open(int row, int column) const { return has_line(open_[row], column); }
  bool is_constrained() const { return *this != Board(size_); }

  /// Whether it is the same with its columns in reverse order.
  bool is_own_mirror_image() const {
    return std::ranges::all_of(open_, [&](Mask open) { return open == reversed(open, size_); });
  }

  /// Throws std::invalid_argument if the square is off the board.
  void block(int row, int column) {
    require_on_board(row, column);
    open_[row] &= ~line_bit(column);
  }

  /// Closes the row's squares in all other columns.
  void keep_columns(int row, Mask columns) { open_[row] &= columns; }

  /// Closes every square that the queen attacks, which leaves its own as its row's only choice.
  /// Throws std::invalid_argument if the square is off the board.
  void fix_queen(int row, int column) {
    require_on_board(row, column);
    for (int r = 0; r < size_; ++r) {
      for (int c = 0; c < size_; ++c) {
        const bool in_line = r == row || c == column || std::abs(r - row) == std::abs(c - column);
        if (in_line && (r != row || c != column)) block(r, c);
      }
    }
  }

  /// In these rows, leaves open only the squares whose row + column is even. In the other rows,
  /// leaves only those where it is odd.
  /// Throws std::invalid_argument if the set names a row off the board.
  void keep_row_set(Mask rows) {
    if ((rows & ~all_lines(size_)) != 0) {
      throw std::invalid_argument("the row set names a row off the board: only its lowest " +
                                  std::to_string(size_) + " bits may be set");
    }
    constexpr Mask kEvenColumns = 0x55555555;
    for (int row = 0; row < size_; ++row) {
      open_[row] &= has_line(rows, row) == (row % 2 == 0) ? kEvenColumns : ~kEvenColumns;
    }
  }

  bool operator==(const Board&) const = default;

 private:
  void require_on_board(int row, int column) const {
    if (row < 0 || row >= size_ || column < 0 || column >= size_) {
      throw std::invalid_argument("a square is off the " + std::to_string(size_) + " by " +
                                  std::to_string(size_) + " board");
    }
  }

  int size_;
  std::array<Mask, kMaxSize> open_{};
};

}  // namespace nqueens::core
