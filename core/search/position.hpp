// A board with some queens on it, as the searches that treat rows and columns alike see it.
//
// A Board has a mask for each row, so it takes 32 loads to read a column from it. A Position has a
// mask for each column as well. That doubles the cost of placing a queen, and makes every line one
// load.
//
// A queen attacks at most three squares of any other line, and which they are depends only on her
// place and the line's distance. Walking her diagonals square by square would branch at every edge.
// With those masks in a table of 8 KB, placing her is 64 ANDs and no branch.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "core/board.hpp"

namespace nqueens::core {

struct Square {
  int row;
  int column;
  bool operator==(const Square&) const = default;
};

/// A row or a column. Row r is line r, and column c is line 32 + c.
using Line = int;
inline constexpr int kLines = 2 * kMaxSize;

/// Bit i stands for line i.
using LineSet = std::uint64_t;

/// The square of a row that is in column `place`, or of a column that is in row `place`.
constexpr Square square_of(Line line, int place) {
  return line < kMaxSize ? Square{line, place} : Square{place, line - kMaxSize};
}

constexpr LineSet lines_through(Square square) {
  return line_bit(square.row) | LineSet{line_bit(square.column)} << kMaxSize;
}

/// The squares that a queen in column `place` attacks in the row `distance` away from her own. It
/// holds with rows and columns exchanged, too. She does not attack her own square.
constexpr Mask attacked_at(int distance, int place) {
  const Mask queen = line_bit(place);
  const int apart = distance < 0 ? -distance : distance;
  return apart == 0 ? ~queen : queen | queen << apart | queen >> apart;
}

/// The open squares of each line, by place.
using LineMasks = std::array<Mask, kLines>;

/// By the queen's place, and by 32 plus the line's distance from her. A loop over a row of this
/// table is one that compilers turn into vector code.
inline constexpr auto kAttacked = [] {
  std::array<LineMasks, kMaxSize> table{};
  for (int place = 0; place < kMaxSize; ++place) {
    for (int distance = 1 - kMaxSize; distance < kMaxSize; ++distance) {
      table[place][kMaxSize + distance] = attacked_at(distance, place);
    }
  }
  return table;
}();

inline void strike_attacked_squares(LineMasks& open, Square queen) {
  for (int i = 0; i < kMaxSize; ++i) {
    open[i] &= ~kAttacked[queen.column][kMaxSize + i - queen.row];
    open[kMaxSize + i] &= ~kAttacked[queen.row][kMaxSize + i - queen.column];
  }
}

class Position {
 public:
  /// No line is filled yet, not even that of a fixed queen.
  explicit Position(const Board& board)
      : size_(board.size()), unfilled_(all_lines(size_) | LineSet{all_lines(size_)} << kMaxSize) {
    for (int row = 0; row < size_; ++row) {
      open_[row] = board.open_columns(row);
      for (Mask columns = open_[row]; columns != 0; columns = without_first(columns)) {
        open_[kMaxSize + first_line(columns)] |= line_bit(row);
      }
    }
  }

  int size() const { return size_; }
  LineSet unfilled() const { return unfilled_; }

  /// Bit i is the square at place i. In a filled line, only the queen's own square is open.
  Mask open_squares(Line line) const { return open_[line]; }
  bool is_open(Square square) const { return has_line(open_[square.row], square.column); }

  /// The unfilled line with the fewest open squares, and the lowest such. There must be one.
  Line tightest_line() const {
    assert(unfilled_ != 0);
    Line tightest = 0;
    int fewest = kMaxSize + 1;
    for (LineSet lines = unfilled_; lines != 0; lines &= lines - 1) {
      const Line line = std::countr_zero(lines);
      const int squares = std::popcount(open_[line]);
      tightest = squares < fewest ? line : tightest;
      fewest = std::min(squares, fewest);
    }
    return tightest;
  }

  /// The queen's square must be open.
  void place_queen(Square square) {
    assert(is_open(square));
    unfilled_ &= ~lines_through(square);
    strike_attacked_squares(open_, square);
  }

 private:
  int size_;
  LineSet unfilled_;
  LineMasks open_{};
};

}  // namespace nqueens::core
