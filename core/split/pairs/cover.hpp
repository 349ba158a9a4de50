// Which searches of the pair join serve which row sets.
//
// Row sets that differ in only two of their query rows have the same search down to the last two
// queens. The rows that they share are their base. A set of q rows has q (q - 1) / 2 bases to
// choose from, and the join's time is that of the bases in use, so it pays to cover the sets with
// few and cheap ones. That is a set cover problem, solved greedily and then improved by local
// search.
//
// A base's row sets are counted eight at a time, as the lanes of a sheet. Bases that begin with the
// same rows share the search of those rows too, so they are kept in a trie.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/split/units/tile.hpp"

namespace nqueens::core::split {

/// As many 16-bit counts as fill 128 bits, which is as far as a byte shuffle reaches.
inline constexpr std::size_t kSheetLanes = 8;

/// Some row sets of one base. Query rows are numbered as the bits of a half.
struct Sheet {
  /// Each lane's two rows beyond the base, and the same the other way round.
  std::array<std::uint8_t, 2 * kSheetLanes> rows{};
  std::array<std::uint8_t, 2 * kSheetLanes> swapped_rows{};

  /// By the distance between two columns, 1 in both bytes of each lane whose last two queens can
  /// stand there. It is 0 if they would share a diagonal, or if the lane is not in use.
  std::array<std::array<std::uint16_t, kSheetLanes>, kMaxHalfWidth> at_peace{};
};

struct Cover {
  struct Branch {
    int row = 0;           ///< The query row that it adds to its parent's.
    int least_moment = 0;  ///< An anchor with less has no pair in any of its row sets.
    std::vector<Branch> branches{};

    // A branch that completes a base has these instead.
    std::size_t first_sheet = 0;
    std::size_t sheets = 0;
  };

  Branch trie;
  std::vector<Sheet> sheets;
  std::vector<std::size_t> lanes;  ///< Of each row set, numbered through all the sheets.

  double cost = 0;  ///< A guess at the time for one target in all the bases.
};

/// `target_rows` are rows of the board. Each query set is a half, of the other parity, and they are
/// all different and of one size, at least 2. The result depends on the arguments alone.
Cover find_cover(int n, Mask target_rows, std::span<const Mask> query_rows, int attempts);

}  // namespace nqueens::core::split
