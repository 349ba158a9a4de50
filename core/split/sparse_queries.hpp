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
inline constexpr int kMostSparseLookups = 6;

struct SparseQueries {
  struct Head {
    Placement queens;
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

/// The tail must have at most kMostSparseLookups queens. `moments` are those of the sets.
SparseQueries list_sparse_queries(const Lattice& lattice, const SetIndex& sets,
                                  std::span<const int> moments, int head_queens,
                                  const Pulse& pulse);

}  // namespace nqueens::core::split
