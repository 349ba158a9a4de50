// For each bucket of the pair join's last level, the two columns that complete each wanted set.
//
// Two nested loops over a SetIndex would find the same. But their lengths follow no pattern, and
// with a bucket of a few dozen nodes their mispredicted branches cost as much as the counting.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/split/lists/lattice.hpp"

namespace nqueens::core::split {

struct ColumnPair {
  std::uint16_t set;  ///< Its number among the wanted ones.
  std::uint8_t one;
  std::uint8_t two;  ///< Left of `one`.
};

class ColumnPairs {
 public:
  explicit ColumnPairs(const SetIndex& wanted) : starts_{0} {
    const int taken = std::popcount(wanted.sets().front()) - 2;
    for (Mask columns = 0; columns <= wanted.columns_that_extend(0); ++columns) {
      if (std::popcount(columns) == taken) add_pairs(wanted, columns);
      starts_.push_back(static_cast<std::uint32_t>(pairs_.size()));
    }
  }

  /// In ascending order of `one`.
  std::span<const ColumnPair> that_complete(Mask columns) const {
    return {pairs_.data() + starts_[columns], pairs_.data() + starts_[columns + 1]};
  }

 private:
  void add_pairs(const SetIndex& wanted, Mask columns) {
    for (Mask ones = wanted.columns_that_extend(columns); ones != 0; ones = without_first(ones)) {
      const int one = first_line(ones);
      const Mask with_one = columns | line_bit(one);
      Mask twos = wanted.columns_that_extend(with_one) & all_lines(one);
      for (; twos != 0; twos = without_first(twos)) {
        const int two = first_line(twos);
        pairs_.push_back({static_cast<std::uint16_t>(wanted.number_of(with_one | line_bit(two))),
                          static_cast<std::uint8_t>(one), static_cast<std::uint8_t>(two)});
      }
    }
  }

  std::vector<ColumnPair> pairs_;
  std::vector<std::uint32_t> starts_;  // by the bucket's columns, and the end
};

}  // namespace nqueens::core::split
