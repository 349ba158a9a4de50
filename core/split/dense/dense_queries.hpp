// The queries of the dense join: placements on one lattice, grouped by head. A query's first queens
// are its head, and the rest its tail.
//
// Testing a tail queen by queen would read up to five planes. But the tails under one head use the
// same pairs and triples of squares again and again, so the join makes a lookup of the targets that
// each of those allows. A tail is then two entries of that lookup, in four bytes: one for its last
// two queens, and one for those before.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "core/split/lists/filter.hpp"
#include "core/split/lists/lattice.hpp"

namespace nqueens::core::split {

/// A tail in one word. From the lowest byte up, it has a byte for each queen: its column times
/// kEntryScale. The top two bytes hold the number of the whole query's column set.
using Tail = Word;

inline constexpr int kLongestTail = 5;
inline constexpr int kTailSetShift = 48;

/// An index into a lookup is stored multiplied by this, which saves the kernels a shift.
inline constexpr int kEntryScale = 8;

/// The column of one of a tail's queens, or 0 for a queen past the last.
constexpr int column_in(Tail tail, int queen) {
  return static_cast<std::uint8_t>(tail >> 8 * queen) / kEntryScale;
}
constexpr std::size_t set_of(Tail tail) { return tail >> kTailSetShift; }

/// For each row of a tail, the columns that a head leaves. A row past the last has column 0.
using FreeColumns = std::array<std::uint16_t, kLongestTail>;

class TailLister {
 public:
  using Visit = std::function<void(const Placement& head, const FreeColumns& free_columns,
                                   std::span<const Tail> tails)>;

  explicit TailLister(Filters filters) : filters_(filters) {}

  /// Visits every head, even those with no tail, in the order of a depth-first search. So lattices
  /// whose heads lie on the same rows have the same heads.
  void for_each_head(const Lattice& lattice, int head_queens, const SetIndex& sets,
                     const Pulse& pulse, const Visit& visit);

 private:
  void list_all_tails(const Lattice& lattice, int head_queens, Mask columns);
  std::span<const Tail> tails_that_complete(const SetIndex& sets, Mask head_columns,
                                            std::span<const Word> candidates);

  Filters filters_;
  // left_[i] is the tails that the head's first i queens do not attack. In these the top two bytes
  // hold the tail's own columns, not yet the number of a set.
  std::array<WordList, kMaxHalfWidth + 2> left_;
  WordList tails_;
};

/// An index into the lookup, times kEntryScale.
using Entry = std::uint16_t;
using TwoEntries = std::array<Entry, 2>;

// The lookup starts with an entry that allows nothing, which pads the groups. Then come those for
// single squares, for pairs, and for triples.
constexpr int square_index(int queen, int column) { return 1 + queen * kMaxHalfWidth + column; }
inline constexpr int kFirstPair = square_index(kLongestTail, 0);
inline constexpr int kFirstTriple = kFirstPair + 2 * kMaxHalfWidth * kMaxHalfWidth;
static_assert((kFirstTriple + kMaxHalfWidth * kMaxHalfWidth * kMaxHalfWidth) * kEntryScale <=
              std::numeric_limits<Entry>::max());

struct DenseQueries {
  /// A tail group: the tails under one head that have the same columns, padded to an even number.
  struct Group {
    std::uint32_t first_tail;
    std::uint16_t tails;  ///< At most 5! = 120.
    std::uint16_t set;
  };

  struct Head {
    Placement queens;
    FreeColumns free_columns;
    std::vector<TwoEntries> pairs;              ///< The squares of each entry from kFirstPair on.
    std::vector<std::array<Entry, 3>> triples;  ///< And from kFirstTriple on.
    std::vector<Group> groups;  ///< By length, so that the CPU predicts where each ends.
    std::vector<TwoEntries> tails;
  };

  std::vector<Head> heads;  ///< As TailLister visits them.

  std::size_t bytes() const;
};

DenseQueries list_dense_queries(const Lattice& lattice, const SetIndex& sets, int head_queens,
                                TailLister& lister, const Pulse& pulse);

}  // namespace nqueens::core::split
