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

struct SparseJoin {
  struct Table {
    const Lattice* queries;  ///< Its rows are filled in their order.
    Cell* cells;             ///< A row for each target set, with a cell for each query set.
  };

  /// Their queries differ only in the last row, so the other rows are searched once for both.
  std::span<const Table> tables;
  std::size_t row_length;
  Counters counters;

  const Lattice& target_lattice;
  const TargetList& targets;
  std::size_t target_sets;  ///< How many of the list's first sets to join.
  TargetFormat format;
  const SetIndex& query_sets;

  SparseScratch& scratch;
  Work& work;
  const Pulse& pulse;
};

}  // namespace nqueens::core::split
