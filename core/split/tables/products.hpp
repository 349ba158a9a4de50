// Multiplies the two colours' tables: which cell of the first goes with which of the second, and
// with what weight.
//
// Each table has a layout of its own, and finding a column set's cell in it takes far longer than
// the multiplication. So the pairs of cells are found once for a family of units, and grouped by
// weight. That costs eight bytes for each column set, and leaves two loads and a multiplication for
// each product.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/count.hpp"
#include "core/split/tables/colour_view.hpp"

namespace nqueens::core::split {

class Products {
 public:
  struct Pair {
    std::uint32_t first;
    std::uint32_t second;
  };

  void assign(const Board& board, const ColumnSets& columns, const ColourView& first,
              const ColourView& second, const Pulse& pulse);

  /// The pairs of weight 1, 2 and 4.
  const std::array<std::vector<Pair>, 3>& by_weight() const { return by_weight_; }

  /// 64 bits are enough for `Sum` when both tables have 16-bit cells: a tile has under 2^24
  /// products, each below 2^32.
  template <class Sum, class First, class Second>
  Count sum(const First& first, const Second& second) const {
    Count total = 0;
    for (std::size_t doublings = 0; doublings < by_weight_.size(); ++doublings) {
      Sum part = 0;
#pragma GCC unroll 4
      for (const Pair& pair : by_weight_[doublings])
        part += Sum{first[pair.first]} * second[pair.second];
      total += Count{part} << doublings;
    }
    return total;
  }

 private:
  std::array<std::vector<Pair>, 3> by_weight_;
};

}  // namespace nqueens::core::split
