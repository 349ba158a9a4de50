// What one colour makes of a family of units: the board as it sees it, and the layout of its table.
//
// Working this out visits every column set, so it is done once for a family. It holds no counts and
// chooses no join, which lets the CPU and the GPU fill the same tables, each in its own way.
#pragma once

#include <array>
#include <cstdint>

#include "core/split/tables/table_layout.hpp"

namespace nqueens::core::split {

/// How many queens a colour has in the even and in the odd columns. Here and below, `colour` is 0
/// for a tile's first colour and 1 for its second.
std::array<int, 2> queens_of(int n, const ColumnSets& columns, int colour);

class ColourView {
 public:
  ColourView(const Board& board, const ColumnSets& columns, int colour, int target_parity,
             TableLayout::Rows rows, const Pulse& pulse);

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
  RowSet canonical(RowSet row_set) const;

  /// False if the moment bound rules out every cell.
  bool has_room_for(RowSet row_set) const;

 private:
  std::array<Mask, 2> flips_;
  int target_parity_;
  Board board_;
  bool is_open_;
  TableLayout layout_;
};

}  // namespace nqueens::core::split
