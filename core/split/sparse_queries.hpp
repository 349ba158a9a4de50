// The queries of the sparse join: placements on one lattice, grouped by head. A tail is the table
// entry of each of its queens, and then the number of the query's column set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/split/dense_queries.hpp"

namespace nqueens::core::split {

/// Shorter tails are padded with queens that attack nothing.
inline constexpr int kLeastSparseLookups = 3;
inline constexpr int kMostSparseLookups = 5;

constexpr int square_entry(int queen, int column) { return queen * kMaxHalfWidth + column; }

/// The sieve's table: an entry for each square of the head's last two rows, and then one for each
/// subset of each part of the tail's first rows.
class SieveLayout {
 public:
  static constexpr int kRows = 4;
  static constexpr int kParts = 3;
  static constexpr int kLookups = 2 + kRows * kParts;
  static constexpr int kMostEntries =
      square_entry(2, 0) + (kRows * kParts << divide_up(kMaxHalfWidth, kParts));

  explicit SieveLayout(int width)
      : part_width_(width / kParts + (width == 0 || width % kParts != 0 ? 1 : 0)) {}

  int part_width() const { return part_width_; }

  /// `columns` are those of the whole row.
  int subset_entry(int row, int part, Mask columns) const {
    const int subset = static_cast<int>(columns >> part * part_width_ & all_lines(part_width_));
    return square_entry(2, 0) + ((row * kParts + part) << part_width_) + subset;
  }

 private:
  int part_width_;
};

struct SparseQueries {
  struct Head {
    Placement queens;
    std::array<std::uint16_t, SieveLayout::kLookups> sieve;  ///< Entries, times kEntryScale.
    std::size_t first_entry;
    std::uint32_t tails;
    int greatest_moment;  ///< Of its queries' column sets.
  };

  int head_queens;
  int lookups;
  int width;
  int greatest_moment = 0;
  std::vector<Head> heads;  ///< In the order of a depth-first search.
  std::vector<std::uint16_t> entries;

  std::size_t bytes() const {
    return heads.capacity() * sizeof(Head) + entries.capacity() * sizeof(entries[0]);
  }
};

/// The head must have a queen, if there is any, and the tail must have at most kMostSparseLookups
/// queens. `moments` are those of the sets.
SparseQueries list_sparse_queries(const Lattice& lattice, const SetIndex& sets,
                                  std::span<const int> moments, int head_queens,
                                  const Pulse& pulse);

}  // namespace nqueens::core::split
