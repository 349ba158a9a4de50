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
#include <utility>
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

  /// Most cells are in two pairs. This puts those next to each other, for tables that are too large
  /// for the caches.
  void join_up(const ColourView& first, const ColourView& second, const Pulse& pulse) {
    for (auto& pairs : by_weight_) {
      Sharers by_first(pairs, &Pair::first, first.cell_count(), pulse);
      Sharers by_second(pairs, &Pair::second, second.cell_count(), pulse);
      std::vector<bool> is_taken(pairs.size());
      std::vector<Pair> path;
      path.reserve(pairs.size());
      for (std::uint32_t start = 0; start < pairs.size(); ++start) {
        for (std::uint32_t own = is_taken[start] ? kNone : start; own != kNone;) {
          if (path.size() % kPairsPerPulse == 0) pulse();
          is_taken[own] = true;
          const Pair pair = path.emplace_back(pairs[own]);
          own = by_first.one_left(pair.first, is_taken);
          if (own == kNone) own = by_second.one_left(pair.second, is_taken);
        }
      }
      pairs = std::move(path);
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
  static constexpr std::uint32_t kNone = UINT32_MAX;
  static constexpr std::size_t kPairsPerPulse = 1 << 16;

  /// For each cell of one colour, a linked list of the pairs that have it.
  class Sharers {
   public:
    Sharers(const std::vector<Pair>& pairs, std::uint32_t Pair::*cell, std::size_t cells,
            const Pulse& pulse)
        : heads_(cells, kNone), links_(pairs.size()) {
      for (std::uint32_t i = 0; i < pairs.size(); ++i) {
        if (i % kPairsPerPulse == 0) pulse();
        links_[i] = std::exchange(heads_[pairs[i].*cell], i);
      }
    }

    std::uint32_t one_left(std::uint32_t cell, const std::vector<bool>& is_taken) {
      std::uint32_t& head = heads_[cell];
      while (head != kNone && is_taken[head]) head = links_[head];
      return head;
    }

   private:
    std::vector<std::uint32_t> heads_;
    std::vector<std::uint32_t> links_;
  };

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
