// Takes the sparse join's pairs to one table's cells.
//
// The search names a pair by a 16-bit key: the columns that its query leaves free, and above those,
// which of a few target sets it has. Finding the key's cell would cost more than finding the pair.
// So each key has a byte of its own, and the bytes go to the cells when those target sets are done.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/split/sparse/sparse_task.hpp"

namespace nqueens::core::split {

class PairCounter {
 public:
  PairCounter(const SparseJoin& join, std::size_t table);

  /// How many target sets a key can tell apart.
  std::size_t sets_at_once() const { return sets_at_once_; }

  /// The key of a target of this set, before any queen of the query is placed.
  std::uint32_t first_key(std::size_t target_set) const {
    return static_cast<std::uint32_t>(target_set - first_set_) << width_ | all_lines(width_);
  }

  /// Clears the bytes, for target sets from this one on.
  void start(std::size_t first_set);

  /// Counts a pair for each key.
  void add(std::span<const std::uint32_t> keys);

  /// Moves the bytes to the cells of the target sets up to `end_set`.
  void finish(std::size_t end_set);

 private:
  void add_wrapped_byte(std::uint32_t key);

  const SparseJoin& join_;
  Cell* cells_;
  std::vector<std::uint8_t>& bytes_;
  int width_;  // of the queries' lattice
  std::size_t sets_at_once_;
  std::size_t first_set_ = 0;
  std::uint8_t start_;  // of each byte: 0, unless a test wants it to wrap sooner
};

}  // namespace nqueens::core::split
