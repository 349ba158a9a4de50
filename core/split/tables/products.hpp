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

  /// Finds the pairs of cells for a family's column sets.
  void assign(const Board& board, const ColumnSets& columns, const ColourView& first,
              const ColourView& second, const Pulse& pulse) {
    const auto& [evens, odds] = columns.halves;
    // On an odd board the mirror keeps the colours, so a cell and its image have the same product.
    const bool has_mirror = board.size() % 2 == 1 && !board.is_constrained();
    const std::vector<int> even_images = mirror_images(evens, half_width(board.size(), 0));
    const std::vector<int> odd_images = mirror_images(odds, half_width(board.size(), 1));

    for (auto& pairs : by_weight_) pairs.clear();
    for (int odd = 0; odd < std::ssize(odds); ++odd) {
      pulse();
      for (int even = 0; even < std::ssize(evens); ++even) {
        int weight = ColumnSets::weight(evens[even], odds[odd]);
        const std::pair image(odd_images[odd], even_images[even]);
        if (has_mirror && image.first != SetIndex::kAbsent && image.second != SetIndex::kAbsent) {
          if (image < std::pair(odd, even)) continue;
          if (image != std::pair(odd, even)) weight *= 2;
        }
        by_weight_[first_line(weight)].push_back(
            {first.cell_of(evens[even].columns, odds[odd].columns),
             second.cell_of(evens[even].columns, odds[odd].columns)});
      }
    }
  }

  /// The pairs of weight 1, 2 and 4.
  const std::array<std::vector<Pair>, 3>& by_weight() const { return by_weight_; }

  /// The weighted sum of the products of two tables. 64 bits are enough for `Sum` when both have
  /// 16-bit cells: a tile has under 2^24 products, each below 2^32.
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
  /// For each half, the number of its mirror image among them, if that is there too.
  static std::vector<int> mirror_images(const std::vector<HalfSet>& halves, int width) {
    std::vector<int> numbers(line_bit(width), SetIndex::kAbsent);
    for (int number = 0; number < std::ssize(halves); ++number)
      numbers[halves[number].columns] = number;
    std::vector<int> images;
    images.reserve(halves.size());
    for (const HalfSet half : halves) images.push_back(numbers[reversed(half.columns, width)]);
    return images;
  }

  std::array<std::vector<Pair>, 3> by_weight_;
};

}  // namespace nqueens::core::split
