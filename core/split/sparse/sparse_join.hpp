// The sparse join: finds the compatible pairs one by one, by searching for the queries that each
// target leaves room for.
//
// The dense join tests every query against every target that its head allows. When a colour has
// many queens, only one pair in thousands is compatible, and nearly all those tests add up zeros.
// But a target attacks two squares in three of the other lattice, so a search of what is left is
// short, and needs no list of queries.
//
// The search drops a node as soon as any later row has no free square, and takes a vector of nodes
// at a time. It costs about one cycle for each node and two for each pair. It cannot aim at some
// query sets only, so it also finds pairs that no cell wants.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/engine.hpp"
#include "core/split/lists/targets.hpp"

namespace nqueens::core::split {

/// The queries' lattice may have from two rows to this many. By the moment bound, no colour that
/// has more can be filled.
inline constexpr int kMostSearchedRows = 13;

/// Memory that one sparse join leaves for the next.
struct SparseScratch {
  std::vector<CacheLine> nodes;                                    ///< For the NodeQueues.
  std::array<std::vector<std::uint8_t>, kMostTables> pair_counts;  ///< For each PairCounter.
};

/// A row of cells, whose target set is an anchor or a slid or mirrored image of one.
struct ImageRow {
  const SetIndex* query_sets;  ///< One for each cell, mirrored if the target set is.
  int shift;                   ///< How far right they move, to lie beside the anchor's targets.
  std::size_t first_cell;
};

/// A target set that is searched from. See tables/anchors.hpp.
struct Anchor {
  Mask set;
  Mask query_columns;   ///< All that its rows' queries use. Some may lie beyond the board.
  int greatest_moment;  ///< Of its rows' column sets, each about its own mean.
  std::vector<ImageRow> rows;
};

/// What one sparse join is given: its lattices, its targets, and where to count.
struct SparseJoin {
  struct Table {
    const Lattice* queries;  ///< Its rows are filled in their order.
    Cell* cells;
  };

  /// One table, or two siblings. Siblings' queries differ only in the last row, so the other rows
  /// are searched once for both.
  std::span<const Table> tables;
  Counters counters;

  const Lattice& target_lattice;
  const TargetList& targets;
  TargetFormat format;
  std::span<const Anchor> anchors;  ///< One for each set of `targets`, by last query column.
  int least_moment;                 ///< An anchor with less has no pair.

  SparseScratch& scratch;
  Work& work;
  const Pulse& pulse;

  bool has_room(const Anchor& anchor) const { return anchor.greatest_moment >= least_moment; }
};

/// Adds to each cell the number of its pairs of a target and a query with no diagonal in common.
void sparse_join(Simd simd, const SparseJoin& join);

}  // namespace nqueens::core::split
