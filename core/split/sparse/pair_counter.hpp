// Takes the sparse join's pairs to one table's cells.
//
// The search names a pair by a 16-bit key: the columns that its query leaves free, and above those,
// which of a few anchors it has. Finding the key's cell would cost more than finding the pair.
// So each key has a byte of its own, and the bytes go to the cells when those anchors are done.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/split/sparse/sparse_task.hpp"

namespace nqueens::core::split {

class PairCounter {
 public:
  PairCounter(const SparseJoin& join, std::size_t table);

  /// The first of some anchors: as many as a key can tell apart.
  static std::span<const Anchor> first_few(std::span<const Anchor> anchors);

  /// Clears the bytes, for those few.
  void start(std::span<const Anchor> anchors);

  /// The key of a target of one of them, before any queen of the query is placed.
  std::uint32_t first_key(std::size_t anchor) const {
    return static_cast<std::uint32_t>(anchor) << width_ | anchors_[anchor].query_columns;
  }

  /// Counts a pair for each key.
  void add(std::span<const std::uint32_t> keys);

  /// Moves the bytes to the cells.
  void finish();

 private:
  void add_wrapped_byte(std::uint32_t key);
  void add_to_cells(std::uint32_t first_key, const ImageRow& row);

  const SparseJoin& join_;
  Cell* cells_;
  std::vector<std::uint8_t>& bytes_;
  int lattice_width_;   // of the queries
  std::uint8_t start_;  // of each byte: 0, unless a test wants it to wrap sooner
  std::span<const Anchor> anchors_;
  int width_ = 0;  // of their query columns
};

}  // namespace nqueens::core::split
