// What one sparse join is given: its lattices, its targets, and where to count.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/engine.hpp"
#include "core/split/lists/cells.hpp"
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
  int shift;                   ///< How many columns further right they lie beside the anchor.
  std::size_t first_cell;
};

/// A target set that is searched from. See tables/anchors.hpp.
struct Anchor {
  Mask set;
  Mask query_columns;   ///< Of all its rows, so some may lie beyond the board.
  int greatest_moment;  ///< Of its rows' column sets, each about its own mean.
  std::vector<ImageRow> rows;
};

struct SparseJoin {
  struct Table {
    const Lattice* queries;  ///< Its rows are filled in their order.
    Cell* cells;
  };

  /// Their queries differ only in the last row, so the other rows are searched once for both.
  std::span<const Table> tables;
  Counters counters;

  const Lattice& target_lattice;
  const TargetList& targets;
  TargetFormat format;
  std::span<const Anchor> anchors;  ///< The list's sets. Their last query columns must not descend.
  int least_moment;                 ///< An anchor with less has no pair.

  SparseScratch& scratch;
  Work& work;
  const Pulse& pulse;

  bool has_room(const Anchor& anchor) const { return anchor.greatest_moment >= least_moment; }
};

}  // namespace nqueens::core::split
