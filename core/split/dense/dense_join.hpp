// The dense join: counts compatible pairs of a target and a query without visiting them.
//
// When the colours have about as many queens each, so many pairs are compatible that adding one to
// a cell for each would take most of the time. Instead, each byte of a plane holds eight targets of
// one column set, so a byte's popcount is a share of one cell, and one vector instruction serves
// many cells.
//
// A query's head is placed first, and only the targets that it allows are packed into planes. Its
// tail is then two planes, ANDed together. The tails of one column set are summed with carry-save
// adders before any popcount is taken. The cost is a few instructions for each query and each
// vector of targets that its head allows, however many pairs there are.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/engine.hpp"
#include "core/split/dense/dense_queries.hpp"
#include "core/split/dense/packed_targets.hpp"
#include "core/split/lists/targets.hpp"

namespace nqueens::core::split {

/// Gives a join its targets. It lists them only when called, since a join may not need them.
using LazyTargets = std::function<const TargetList&()>;

/// Memory that one dense join leaves for the next.
struct DenseScratch {
  explicit DenseScratch(Filters filters) : allowed(filters) {}

  AllowedTargets allowed;
  PackedTargets packed;                ///< The current head's, unless they are kept.
  std::vector<CacheLine> tail_lookup;  ///< For TailLookup.
  std::vector<CacheLine> byte_counts;  ///< This and the next are for TrackSums.
  std::vector<std::uint64_t> eights;
};

struct DenseJoin {
  struct Table {
    const DenseQueries* queries;
    Clashes clashes;
    Cell* cells;  ///< A row for each target set, with a cell for each query set.
  };

  /// Their queries have the same heads, so the targets are packed once for all of them.
  std::span<const Table> tables;
  std::size_t row_length;
  Counters counters;

  /// Called only if there are targets to pack.
  const LazyTargets& targets;
  TargetFormat format;
  const PackedByHead* kept = nullptr;  ///< If set, nothing needs to be packed.

  std::span<const Mask> listed_sets;  ///< The column sets that number the queries' groups.
  const SetIndex& query_sets;         ///< Those of them that this join counts.
  int head_queens;

  DenseScratch& scratch;
  Work& work;
  const Pulse& pulse;
};

/// Adds to each cell the number of its pairs of a target and a query with no diagonal in common.
void dense_join(Simd simd, const DenseJoin& join);

/// Packs a join's targets for every head that a lattice of this width can have. A head may have one
/// queen at most.
PackedByHead pack_by_head(Simd simd, const DenseJoin& join, int query_width);

}  // namespace nqueens::core::split
