// For each bucket of the pair join's last level, the two columns that complete each wanted set.
//
// Two nested loops over a SetIndex would find the same. But their lengths follow no pattern, and
// with a bucket of a few dozen nodes their mispredicted branches cost as much as the counting.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/split/lists/lattice.hpp"

namespace nqueens::core::split {

/// Its numbers are stored times a scale. An address can scale them by the rest of an item's size,
/// which saves a quarter of the instructions for a pair.
struct ColumnPair {
  static constexpr int kSetScale = 2;
  static constexpr int kColumnScale = 8;

  std::uint16_t set;  ///< Its number among the wanted ones.
  std::uint8_t one;
  std::uint8_t two;  ///< Left of `one`.
};

/// The same as items[scaled / Scale].
template <int Scale, class Item>
Item& at_scaled(Item* items, std::size_t scaled) {
  static_assert(sizeof(Item) % Scale == 0);
  using Byte = std::conditional_t<std::is_const_v<Item>, const char, char>;
  return *reinterpret_cast<Item*>(reinterpret_cast<Byte*>(items) + scaled * (sizeof(Item) / Scale));
}

class ColumnPairs {
 public:
  /// `buckets` are the column sets that lack two columns of a wanted set.
  ColumnPairs(const SetIndex& wanted, std::span<const Mask> buckets)
      : ranges_(wanted.columns_that_extend(0) + 1) {
    const std::size_t queens = std::popcount(wanted.sets().front());
    pairs_.resize(wanted.sets().size() * queens * (queens - 1) / 2);
    ColumnPair* end = pairs_.data();
    for (const Mask columns : buckets) {
      ColumnPair* const first = std::exchange(end, write_pairs(wanted, columns, end));
      ranges_[columns] = {static_cast<std::uint32_t>(first - pairs_.data()),
                          static_cast<std::uint32_t>(end - first)};
    }
  }

  /// In ascending order of `one`.
  std::span<const ColumnPair> that_complete(Mask columns) const {
    return std::span(pairs_).subspan(ranges_[columns].first, ranges_[columns].size);
  }

 private:
  struct Range {
    std::uint32_t first;
    std::uint32_t size;
  };

  static ColumnPair* write_pairs(const SetIndex& wanted, Mask columns, ColumnPair* next) {
    for (Mask ones = wanted.columns_that_extend(columns); ones != 0; ones = without_first(ones)) {
      const int one = first_line(ones);
      const Mask with_one = columns | line_bit(one);
      Mask twos = wanted.columns_that_extend(with_one) & all_lines(one);
      for (; twos != 0; twos = without_first(twos)) {
        const int two = first_line(twos);
        const int set = wanted.number_of(with_one | line_bit(two));
        *next++ = {static_cast<std::uint16_t>(set * ColumnPair::kSetScale),
                   static_cast<std::uint8_t>(one * ColumnPair::kColumnScale),
                   static_cast<std::uint8_t>(two * ColumnPair::kColumnScale)};
      }
    }
    return next;
  }

  std::vector<ColumnPair> pairs_;
  std::vector<Range> ranges_;  // by the bucket's columns
};

}  // namespace nqueens::core::split
