// One colour's table: its count for one row set and every column set of a tile.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "core/split/list_cache.hpp"
#include "core/split/strategy.hpp"
#include "core/split/table_layout.hpp"

namespace nqueens::core::split {

/// What the two colours of one thread share.
struct Workspace {
  Simd simd;
  Overrides overrides;
  JoinScratch scratch;
  Work work;
};

class Colour {
 public:
  /// `colour` is 0 for a tile's first colour and 1 for its second.
  Colour(const Board& board, const ColumnSets& columns, int colour, Workspace& workspace,
         const Pulse& pulse);

  /// Makes the table that of these rows of this colour.
  void fill(RowSet row_set, const Pulse& pulse);

  /// Whether fill would have nothing to do: on an open board, also if the rows have only slid.
  bool holds(RowSet row_set) const;

  int queens() const { return queens_; }

  /// Where the table keeps the count that goes with these halves of the first colour.
  std::uint32_t cell_of(Mask even_half, Mask odd_half) const {
    return layout_.cell_of(even_half ^ flips_[0], odd_half ^ flips_[1]);
  }

  /// Whether the table is known to hold only zeros.
  bool is_empty() const { return is_empty_; }

  /// Each below 2^kCellBits. They are the counts, unless there are carries.
  const std::vector<Cell>& cells() const { return cells_; }
  bool has_carries() const { return !carries_.empty(); }

  /// Adds the counts to `sum`, where an empty one stands for zeros.
  template <class Number>
  void add_to(std::vector<Number>& sum) const {
    if (sum.empty()) {
      sum.assign(cells_.begin(), cells_.end());
    } else {
      std::transform(cells_.begin(), cells_.end(), sum.begin(), sum.begin(), std::plus<Number>());
    }
    for (const Cell* cell : carries_)
      sum[cell - cells_.data()] += 1 << workspace_.overrides.cell_bits;
  }

 private:
  struct Lattices {
    Lattice queries;
    Lattice targets;
  };

  void join_block(const Lattices& lattices, const TableLayout::Block& block, int least_moment,
                  const Pulse& pulse);
  void join_densely(const Join& join, const Lattices& lattices, Mask first_set);

  std::array<Mask, 2> flips_;  // from the first colour's halves to this one's
  std::array<std::vector<Mask>, 2> halves_;
  int queens_;
  Board board_;
  bool is_open_;
  Strategy strategy_;
  TableLayout layout_;
  SetIndex all_query_sets_;
  ListCache cache_;
  Workspace& workspace_;

  std::optional<RowSet> filled_;
  bool is_empty_ = true;
  std::vector<Cell> cells_;
  std::vector<const Cell*> carries_;
};

}  // namespace nqueens::core::split
