// Which of a colour's counts are computed, and where each is stored.
//
// On an open board a colour's count stays the same when its columns slide by two, or are mirrored
// about a column. So about half the column sets need no join: they read the cell of their
// representative.
//
// The dense join cannot skip single cells, though. It counts a whole rectangle: some target sets,
// each with the same query sets. So the representatives are chosen to nearly fill two or three
// rectangles, and the few needless cells in those are counted too. Making a layout visits every
// column set, once for a family of units.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/split/lists/lattice.hpp"

namespace nqueens::core::split {

/// A set slid as far left as it goes.
constexpr Mask shape_of(Mask set) { return set == 0 ? 0 : set >> first_line(set); }

class TableLayout {
 public:
  /// A rectangle of cells.
  struct Block {
    std::vector<Mask> target_sets;  ///< By descending moment, so a GPU can stop at a bound.
    std::vector<int> target_moments;
    SetIndex query_sets;
    int greatest_moment;  ///< Of a target set and a query set together.
    std::size_t first_cell;
    std::size_t row_length;
  };

  /// Which way round a block is stored: with a row of cells for each target set, as the CPU wants,
  /// or for each query set, as a GPU does.
  enum class Rows { kTargetSets, kQuerySets };

  /// Has a cell for every even half with every odd half. `is_open` says that no closed square
  /// matters to this colour, which is what allows representatives.
  TableLayout(int n, const std::array<std::vector<Mask>, 2>& halves, int target_parity, Rows rows,
              bool is_open, const Pulse& pulse);

  const std::vector<Block>& blocks() const { return blocks_; }
  std::span<const Mask> all_query_sets() const { return all_query_sets_; }
  std::size_t cell_count() const { return cell_count_; }
  int greatest_moment() const { return greatest_moment_; }
  std::uint32_t cell_of(Mask even_half, Mask odd_half) const;

  /// Where a cell is stored, given the numbers of its two sets within the block.
  std::size_t cell_at(const Block& block, std::size_t target_set, std::size_t query_set) const {
    return block.first_cell + (rows_ == Rows::kTargetSets
                                   ? target_set * block.row_length + query_set
                                   : query_set * block.row_length + target_set);
  }

 private:
  struct Columns {
    Mask targets;
    Mask queries;
  };

  /// For each set, the kinds of target set whose cells need it, as bits. See kind_of.
  struct Needs {
    std::vector<Mask> by_target_set;
    std::vector<Mask> by_query_set;
  };

  Columns representative(Mask even_half, Mask odd_half) const;
  int kind_of(Mask target_set) const;
  Needs find_needs(const std::array<std::vector<Mask>, 2>& halves, const Pulse& pulse) const;
  void add_block(int n, std::vector<Mask> target_sets, const std::vector<Mask>& query_sets);

  int target_parity_;
  int target_width_;
  int query_width_;
  Rows rows_;
  bool is_open_;
  std::vector<std::uint16_t> mirror_of_;  // within kMaxHalfWidth lines
  std::vector<Block> blocks_;
  std::vector<Mask> all_query_sets_;
  std::vector<std::uint8_t> block_of_;    // by target set
  std::vector<std::uint16_t> number_of_;  // by target set, within its block
  std::size_t cell_count_ = 0;
  int greatest_moment_ = 0;
};

}  // namespace nqueens::core::split
