// The pair join: counts one anchor's cells for many row sets at once.
//
// The other joins fill one or two tables, though hundreds of a class's tables have the same targets
// and nearly the same query rows. This one searches only the rows that some row sets share, their
// base (cover.hpp), and keeps the nodes in a bucket for each set of columns (buckets-inl.hpp). The
// last two queens need no search: for two columns, the nodes that leave both squares free are
// counted by AND and popcount, for eight row sets at a time (last_two-inl.hpp).
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/engine.hpp"
#include "core/split/lists/lattice.hpp"
#include "core/split/lists/targets.hpp"
#include "core/split/pairs/stages.hpp"

namespace nqueens::core::split {

/// A target with some of a query's queens, as the diagonals that they leave free. The queries'
/// square (i, j) lies on bits i + j and kFallingBit + j - i. A node of 0 has no free square.
using PairNode = std::uint64_t;
inline constexpr int kFallingBit = 32 + kMaxHalfWidth - 1;

inline Mask free_columns(PairNode node, int row) {
  return node >> row & node >> (kFallingBit - row) & all_lines(kMaxHalfWidth);
}

/// Nodes with the same number of query queens.
struct Level {
  struct Bucket {
    Mask columns;  ///< That its nodes' query queens take.
    std::uint32_t first;
    std::uint32_t size;
  };

  std::vector<PairNode> nodes;
  std::vector<Bucket> buckets;
};

/// Up to 64 neighbouring nodes of one bucket.
struct Parents {
  std::uint32_t first;
  std::uint16_t columns;
  std::uint16_t free_columns;  ///< Those in which children are wanted.
};

/// Memory that one join leaves for the next.
struct PairScratch {
  std::array<Level, kMaxHalfWidth - 1> levels;
  std::vector<Parents> parents;
  std::vector<std::uint64_t> masks;  ///< For each free column of those, which have room there.
  std::vector<std::uint32_t> ends;   ///< By column set, while a level is made. Otherwise all 0.
};

/// A level is made and searched in pieces of about this many nodes, which bounds both the memory
/// and the time between pulses.
inline constexpr std::size_t kMostLevelNodes = std::size_t{1} << 18;

struct PairJoin {
  const Filling& filling;
  Mask target_set;
  int greatest_moment;         ///< As Anchor's.
  const SetIndex& query_sets;  ///< Those that are wanted.

  /// By sheet, then by query set, then by lane. They must be 0, and are left below 2^cell_bits.
  Cell* counts;
  Counters counters;

  PairScratch& scratch;
  Work& work;
  const Pulse& pulse;
};

void pair_join(Simd simd, const PairJoin& join);

}  // namespace nqueens::core::split
