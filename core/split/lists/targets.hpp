// What both joins read, and what they write: lists of targets, and tables of cells.
//
// A target is a placement on one lattice, reduced to the diagonals that it uses. It is one 64-bit
// word, and is tested against a queen with one AND.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/split/lists/filter.hpp"
#include "core/split/lists/lattice.hpp"

namespace nqueens::core::split {

/// From the lowest bit: the rising diagonals, the falling diagonals, and a bit that only padding
/// has.
using Target = Word;

/// Fills lists up to whole vectors. It clashes with every query, so it is never counted.
inline constexpr Target kPadding = ~Target{0};

/// Lists are padded to a multiple of this: the targets in one byte of a plane, and in the widest
/// vector.
inline constexpr int kTargetsPerByte = 8;

/// Where a Target's fields lie, for one size of board.
class TargetFormat {
 public:
  constexpr explicit TargetFormat(int n) : lines_(std::max(half_width(n, 0), 1)) {}

  constexpr int diagonals() const { return 2 * lines_ - 1; }  ///< In each direction.
  constexpr int padding_bit() const { return 2 * diagonals(); }

  Target diagonals_of(Lattice::Row row, int column) const {
    return Target{1} << (row.index + column) |
           Target{1} << (diagonals() + column - row.index + lines_ - 1);
  }

  struct Diagonals {
    int rising;
    int falling;
  };

  /// The two diagonals through the first square in a row of the other lattice, numbered as in a
  /// Target. Each further square of the row adds one to both. A number outside 0 to diagonals() - 1
  /// is a diagonal that misses the targets.
  Diagonals first_diagonals_of(int board_row, const Lattice& targets) const {
    // How far the square is from the targets' square (0, 0). Both distances are odd, since the
    // lattices interleave.
    const int down = board_row - targets.top;
    const int across = 1 - 2 * targets.column_parity;
    return {(across + down) / 2, (across - down) / 2 + lines_ - 1};
  }

 private:
  int lines_;
};

/// Targets grouped by column set, each group padded.
struct TargetList {
  WordList targets;
  std::vector<std::uint32_t> starts;  ///< One for each set, and one for the end.

  std::size_t bytes() const { return targets.size() * sizeof(Target); }
  std::size_t sets() const { return starts.size() - 1; }
  std::span<const Target> of_set(std::size_t set) const {
    return targets.words().subspan(starts[set], starts[set + 1] - starts[set]);
  }

  /// The set without its padding.
  std::span<const Target> unpadded(std::size_t set) const {
    const std::span padded = of_set(set);
    if (padded.empty()) return padded;
    return padded.first(padded.size() - std::ranges::count(padded.last(kTargetsPerByte), kPadding));
  }

  void clear() {
    targets.clear();
    starts.assign(1, 0);
  }

  /// Makes a set of the targets that were added since the last.
  void end_set() {
    std::fill_n(targets.room_for(kTargetsPerByte), kTargetsPerByte, kPadding);
    targets.grow(round_up(targets.size(), kTargetsPerByte) - targets.size());
    starts.push_back(static_cast<std::uint32_t>(targets.size()));
  }
};

/// Makes lists of targets, and keeps its scratch memory from one to the next.
class TargetLister {
 public:
  explicit TargetLister(Filters filters) : filters_(filters) {}

  TargetList list_targets(const Lattice& lattice, std::span<const Mask> sets, TargetFormat format,
                          const Pulse& pulse);

 private:
  void find_subsets(const Lattice& lattice, std::span<const Mask> sets);

  Filters filters_;
  std::array<std::vector<Mask>, kMaxHalfWidth + 1> sets_;  // that are needed, by size
  std::vector<std::int16_t> numbers_;                      // of each set among those of its size
  std::array<TargetList, 2> lists_;                        // for odd and even numbers of rows
};

/// A count of pairs, for one target set and one query set.
///
/// A count can pass 2^16 on the largest boards, but nearly all are below a few hundred. Cells wide
/// enough for any count would push the table out of the cache. So a cell has 16 bits, and the rare
/// excess goes to a list of carries. Its top bit is spare, so that a sum can be checked after it is
/// made.
using Cell = std::uint16_t;
inline constexpr int kCellBits = 15;

/// A row of cells is padded to a multiple of this, so the dense join can add whole vectors.
inline constexpr int kCellsPerChunk = 16;

/// How many tables one join can fill.
inline constexpr std::size_t kMostTables = 2;

/// How wide a join's counters are, and where the excess goes. Tests narrow them, so that small
/// boards reach the code that handles an overflow.
struct Counters {
  int cell_bits;  ///< At most kCellBits.
  int byte_bits;  ///< From 2 to 8. A join counts in bytes first, and then adds those to the cells.
  std::vector<const Cell*>& carries;  ///< A cell is listed once for each 2^cell_bits it has lost.

  /// Brings a cell back below 2^cell_bits.
  void carry_from(Cell& cell) const {
    for (; cell >> cell_bits != 0; cell -= 1 << cell_bits) carries.push_back(&cell);
  }
};

}  // namespace nqueens::core::split
