// One colour's side of a family of units: the board as that colour sees it, and the layout of its
// table.
//
// Working this out visits every column set, so it is done once for a family. It holds no counts and
// chooses no join, which lets the CPU and the GPU fill the same tables, each in its own way.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/split/tables/moment.hpp"
#include "core/split/tables/table_layout.hpp"

namespace nqueens::core::split {

/// What to XOR with the first colour's halves to get this colour's: the second has the columns that
/// the first lacks. Here and below, `colour` is 0 for a tile's first colour and 1 for its second.
inline std::array<Mask, 2> flips_of(int n, int colour) {
  return {all_lines(colour * half_width(n, 0)), all_lines(colour * half_width(n, 1))};
}

/// How many queens a colour has in the even and in the odd columns.
inline std::array<int, 2> queens_of(int n, const ColumnSets& columns, int colour) {
  const std::array<Mask, 2> flips = flips_of(n, colour);
  return {std::popcount(columns.halves[0].front().columns ^ flips[0]),
          std::popcount(columns.halves[1].front().columns ^ flips[1])};
}

class ColourView {
 public:
  ColourView(const Board& board, const ColumnSets& columns, int colour, int target_parity,
             TableLayout::Rows rows, const Pulse& pulse)
      : flips_(flips_of(board.size(), colour)),
        target_parity_(target_parity),
        board_(board_for_colour(board, colour, flipped(columns, flips_))),
        is_open_(!board_.is_constrained()),
        layout_(board.size(), flipped(columns, flips_), target_parity, rows, is_open_, pulse) {}

  /// The open board, if no closed square matters to this colour.
  const Board& board() const { return board_; }
  bool is_open() const { return is_open_; }
  int target_parity() const { return target_parity_; }
  const TableLayout& layout() const { return layout_; }
  std::size_t cell_count() const { return layout_.cell_count(); }

  /// Where the table keeps the count that goes with these halves of the first colour.
  std::uint32_t cell_of(Mask even_half, Mask odd_half) const {
    return layout_.cell_of(even_half ^ flips_[0], odd_half ^ flips_[1]);
  }

  /// The row set that stands for all those with the same table. On an open board, moving all the
  /// rows by the same amount changes no count.
  RowSet canonical(RowSet row_set) const { return is_open_ ? row_set.slid_to_top() : row_set; }

  /// False if the moment bound rules out every cell.
  bool has_room_for(RowSet row_set) const {
    return layout_.greatest_moment() >= least_moment(row_set.rows);
  }

 private:
  using Halves = std::array<std::vector<Mask>, 2>;

  static Halves flipped(const ColumnSets& columns, std::array<Mask, 2> flips) {
    Halves halves;
    for (const int parity : {0, 1}) {
      for (const HalfSet half : columns.halves[parity])
        halves[parity].push_back(half.columns ^ flips[parity]);
    }
    return halves;
  }

  /// The board as one colour sees it: the open board, unless a square that it might use is closed.
  /// For example, a fixed queen only takes a row and a column from the other colour, which
  /// therefore keeps the open board's savings. On a constrained board the first colour is always
  /// the even one.
  static Board board_for_colour(const Board& board, int colour, const Halves& halves) {
    std::array<Mask, 2> usable{};
    for (const int parity : {0, 1}) {
      for (const Mask half : halves[parity]) usable[parity] |= half;
    }
    for (int row = 0; row < board.size(); ++row) {
      const int parity = (row + colour) % 2;
      const Mask open = half_of(board.open_columns(row), parity);
      const bool may_take_row = open != 0;
      if (may_take_row && (usable[parity] & ~open) != 0) return board;
    }
    return Board(board.size());
  }

  std::array<Mask, 2> flips_;
  int target_parity_;
  Board board_;
  bool is_open_;
  TableLayout layout_;
};

}  // namespace nqueens::core::split
