// The queries of the dense join: placements on one lattice, grouped by head.
//
// Testing a tail queen by queen would read up to five planes. But the tails under one head use the
// same pairs and triples of squares again and again, so the join makes a lookup of the targets that
// each of those allows. A tail is then two entries of that lookup, in four bytes: one for its last
// two queens, and one for those before.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/split/dense/tails.hpp"

namespace nqueens::core::split {

/// An index into the lookup, times kEntryScale.
using Entry = std::uint16_t;
using TwoEntries = std::array<Entry, 2>;

// The lookup starts with an entry that allows nothing, which pads the runs. Then come those for
// single squares, for pairs, and for triples.
constexpr int square_index(int queen, int column) { return 1 + queen * kMaxHalfWidth + column; }
inline constexpr int kFirstPair = square_index(kLongestTail, 0);
inline constexpr int kFirstTriple = kFirstPair + 2 * kMaxHalfWidth * kMaxHalfWidth;
static_assert((kFirstTriple + kMaxHalfWidth * kMaxHalfWidth * kMaxHalfWidth) * kEntryScale <=
              std::numeric_limits<Entry>::max());

struct DenseQueries {
  /// The tails under one head that complete one column set, padded to an even number.
  struct Run {
    std::uint32_t first_tail;
    std::uint16_t tails;  ///< At most 5! = 120.
    std::uint16_t set;
  };

  struct Head {
    Placement queens;
    FreeColumns free_columns;
    std::vector<TwoEntries> pairs;              ///< The squares of each entry from kFirstPair on.
    std::vector<std::array<Entry, 3>> triples;  ///< And from kFirstTriple on.
    std::vector<Run> runs;  ///< By length, so that the CPU predicts where each ends.
    std::vector<TwoEntries> tails;
  };

  std::vector<Head> heads;  ///< As TailLister visits them.

  std::size_t bytes() const;
};

DenseQueries list_dense_queries(const Lattice& lattice, const SetIndex& sets, int head_queens,
                                TailLister& lister, const Pulse& pulse);

}  // namespace nqueens::core::split
