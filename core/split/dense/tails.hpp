// Lists the queries of the dense join. A query's first queens are its head, and the rest its tail.
//
// Searching for the tails again under each head would repeat nearly the same search thousands of
// times. Instead the placements on the tail's rows are listed once, and each queen of a head
// strikes out those that it attacks. Heads come in depth-first order, so most cost one filter, for
// their last queen.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "core/split/lists/filter.hpp"
#include "core/split/lists/lattice.hpp"

namespace nqueens::core::split {

/// From the lowest byte: a byte for each queen, which is its column times kEntryScale, and in the
/// top two bytes the number of the whole query's column set.
using Tail = Word;

inline constexpr int kLongestTail = 5;
inline constexpr int kTailSetShift = 48;

/// An index into a lookup is stored times this, which saves the kernels a shift.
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

}  // namespace nqueens::core::split
