// The tree that the bitboard engine searches: one row at each depth, the most constrained first.
//
// From the top down, a queen fixed in the last row would prune little until the search got there.
// So forced queens are fixed, and the rows are sorted by how many squares they have open. The
// presolve would close more squares, but cannot be used here: this tree defines the units of
// bitboard-1, and the presolve is free to change.
//
// A node holds the diagonals as the squares that they attack in the row to be filled next, so
// moving on a row is a shift. A shift would lose the diagonals that leave the board, and they
// matter again when the order jumps back; but all 63 fit in a 64-bit word that is rotated instead.
// So any order of rows costs what the usual one does: two rotations and a few logical operations a
// node.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include "core/board.hpp"
#include "core/engine.hpp"

namespace nqueens::core::bitboard {

/// Queens on the first `depth` rows of the order.
struct Node {
  int depth = 0;
  Mask free_columns = ~Mask{0};
  std::uint64_t leftward = 0;
  std::uint64_t rightward = 0;
};

class Tree {
 public:
  explicit Tree(const Board& board) : board_(settled(board)) {
    std::iota(rows_.begin(), rows_.end(), 0);
    std::ranges::stable_sort(rows_.begin(), rows_.begin() + height(), {},
                             [&](int row) { return std::popcount(board_.open_columns(row)); });
    for (int depth = 0; depth < height(); ++depth) open_[depth] = board_.open_columns(rows_[depth]);
  }

  /// The board with its forced queens fixed, or all closed if that shows it has no solution.
  const Board& board() const { return board_; }
  int height() const { return board_.size(); }

  int row(int depth) const { return rows_[depth]; }
  Mask open_columns(int depth) const { return open_[depth]; }

  /// How far down the next depth's row is from this one's. Negative if it is above.
  int stride(int depth) const { return rows_[depth + 1] - rows_[depth]; }

  /// Whether every stride is 1.
  bool is_top_down() const { return std::ranges::is_sorted(rows_); }

  /// The squares where the next queen may go. None at a solution.
  Mask moves(const Node& node) const {
    return open_[node.depth] & node.free_columns &
           ~static_cast<Mask>(node.leftward | node.rightward);
  }

  Node child(const Node& node, int column) const {
    const Mask queen = line_bit(column);
    return {node.depth + 1, node.free_columns & ~queen,
            std::rotr(node.leftward | queen, stride(node.depth)),
            std::rotl(node.rightward | queen, stride(node.depth))};
  }

  /// The squares that the node leaves open in the row of a later depth.
  Mask moves_at(const Node& node, int depth) const {
    const int distance = rows_[depth] - rows_[node.depth];
    return moves({depth, node.free_columns, std::rotr(node.leftward, distance),
                  std::rotl(node.rightward, distance)});
  }

 private:
  static Mask open_rows(const Board& board, int column) {
    Mask rows = 0;
    for (int row = 0; row < board.size(); ++row) {
      if (board.is_open(row, column)) rows |= line_bit(row);
    }
    return rows;
  }

  static Board all_closed(Board board) {
    for (int row = 0; row < board.size(); ++row) {
      for (int column = 0; column < board.size(); ++column) board.block(row, column);
    }
    return board;
  }

  /// Fixes the forced queens. A row or column with one open square must have a queen there, and one
  /// with no open square means that there is no solution. A search by rows would be slow to notice
  /// either in a column.
  static Board settled(Board board) {
    for (;;) {
      const Board before = board;
      for (int line = 0; line < board.size(); ++line) {
        const Mask columns = board.open_columns(line);
        const Mask rows = open_rows(board, line);
        if (columns == 0 || rows == 0) return all_closed(board);
        if (std::has_single_bit(columns)) board.fix_queen(line, first_line(columns));
        if (std::has_single_bit(rows)) board.fix_queen(first_line(rows), line);
      }
      if (board == before) return board;
    }
  }

  Board board_;
  // By depth. The last has no open square, so a solution is a node that has no move.
  std::array<int, kMaxSize + 1> rows_{};
  std::array<Mask, kMaxSize + 1> open_{};
};

/// Every node is visited one by one, so 64 bits would last a thread for a century.
struct Visited {
  std::uint64_t solutions = 0;
  std::uint64_t nodes = 0;
};

// Two kernels search below a node, which must not be a solution itself. They visit the same nodes
// in different orders, and add what they find to `visited`. See kernels.cpp.

void search_scalar(const Tree& tree, const Node& root, const Poll& poll, Visited& visited);

void search_in_lanes(Simd simd, const Tree& tree, const Node& root, const Poll& poll,
                     Visited& visited);

/// An upper bound on what search_in_lanes allocates.
inline constexpr std::size_t kLanesBytes = 1 << 20;

}  // namespace nqueens::core::bitboard
