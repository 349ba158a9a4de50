// Which of a colour's counts are computed, and where each is stored.
//
// On an open board a colour's count stays the same when its columns slide by two, or are mirrored
// about a column. So about half the column sets need no join: they read their representative's
// cell. The representatives are chosen so that they nearly fill two or three rectangles.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/split/lattice.hpp"
#include "core/split/rectangles.hpp"

namespace nqueens::core::split {

class TableLayout {
 public:
  /// A rectangle of cells, a row for each target set.
  struct Block {
    std::vector<Mask> target_sets;  ///< By descending moment.
    std::vector<int> target_moments;
    SetIndex query_sets;
    std::vector<int> query_moments;
    int greatest_moment;  ///< Of a target set and a query set together.
    std::size_t first_cell;
    std::size_t row_length;
  };

  /// For every even half with every odd half. `is_open` says that no closed square matters to this
  /// colour, which is what allows representatives.
  TableLayout(int n, const std::array<std::vector<Mask>, 2>& halves, int target_parity,
              bool is_open, const Pulse& pulse);

  const std::vector<Block>& blocks() const { return blocks_; }
  SetIndex all_query_sets() const { return {whole_.query_sets, query_width_}; }
  std::size_t cell_count() const { return cell_count_; }
  std::uint32_t cell_of(Mask even_half, Mask odd_half) const;

 private:
  struct Columns {
    Mask targets;
    Mask queries;
  };

  Columns representative(Mask even_half, Mask odd_half) const;
  int kind_of(Mask target_set) const;
  std::vector<Rectangle> rectangles_by_kind(const std::array<std::vector<Mask>, 2>& halves,
                                            const Pulse& pulse) const;
  void add_block(int n, Rectangle rectangle);

  int target_parity_;
  int target_width_;
  int query_width_;
  bool is_open_;
  std::vector<std::uint16_t> mirror_of_;  // within kMaxHalfWidth lines
  std::vector<Block> blocks_;
  Rectangle whole_;
  std::vector<std::uint8_t> block_of_;  // by target set
  std::vector<std::uint16_t> row_of_;   // by target set
  std::size_t cell_count_ = 0;
};

}  // namespace nqueens::core::split
