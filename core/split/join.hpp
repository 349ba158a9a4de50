// The two joins. Each adds, to the cell of every target set and query set, the number of their
// placements' pairs that have no diagonal in common. docs/algorithm.md compares them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/engine.hpp"
#include "core/split/dense_queries.hpp"
#include "core/split/packed_targets.hpp"
#include "core/split/sparse_queries.hpp"
#include "core/split/targets.hpp"

namespace nqueens::core::split {

/// A count's low bits. What it has above them is kept as a list of carries.
using Cell = std::uint16_t;
inline constexpr int kCellBits = 15;

/// A row of cells is padded to a multiple of this, so the dense join can add whole vectors.
inline constexpr int kCellsPerStep = 16;

/// Memory that one join leaves for the next.
struct JoinScratch {
  std::array<TargetList, kMaxHalfWidth + 1> targets;  ///< Those that each depth of a head allows.
  std::vector<std::uint64_t> byte_counts;
  PackedTargets packed;
  std::vector<Target> bins;  ///< The sieve's, one for each of some heads.
};

struct Join {
  const TargetList& targets;
  std::span<const int> target_moments;  ///< Of their sets, descending.
  int least_moment;
  const SetIndex& query_sets;
  const Clashes& clashes;
  Cell* cells;  ///< A row for each target set, and in it a cell for each query set.
  std::size_t row_length;
  int cell_bits;                      ///< At most kCellBits; tests lower it to force carries.
  std::vector<const Cell*>& carries;  ///< A cell is listed once for each 2^cell_bits it has lost.
  JoinScratch& scratch;
  Work& work;
  const Pulse& pulse;

  void carry_from(Cell& cell) const {
    for (; cell >> cell_bits != 0; cell -= 1 << cell_bits) carries.push_back(&cell);
  }
};

/// Counts the pairs by the vector, without visiting them. It keeps its packed targets in `packed`,
/// and looks there first, unless that is null.
void dense_join(Simd simd, const Join& join, const DenseQueries& queries, PackedByHead* packed);

/// Finds the pairs one by one, which is quicker when they are few. There may be at most
/// TargetFormat::distinct_numbers() target sets.
void sparse_join(Simd simd, const Join& join, const SparseQueries& queries);

}  // namespace nqueens::core::split
