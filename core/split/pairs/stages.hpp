// The order in which a batch's tables are filled and multiplied.
//
// The chains of one class have the same odd rows, so they can go along together: at each phase they
// all have the same targets, and differ only in their query rows. One join then fills a table for
// every chain. A colour's targets often stay the same for the next few phases, apart from moving
// up, so each chain has two places for each colour, and the join fills its next table too. More row
// sets at once make fuller sheets.
//
// A stage lasts until either colour needs another join. Its products are taken in one reading of
// the tables, since that is bound by the speed of memory.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/split/pairs/cover.hpp"

namespace nqueens::core::split {

/// How many tables of each colour a chain holds at once. A third would save under 2%.
inline constexpr std::size_t kPlaces = 2;

using Chain = std::vector<Tile::Step>;

/// A colour's targets lie on the rows that the chains have in common. This is the parity of their
/// columns.
constexpr int shared_target_parity(int colour) { return 1 - colour; }

/// What one join fills.
struct Filling {
  struct Table {
    std::uint32_t number;  ///< The place times the batch's chains, plus the chain.
    std::uint32_t set;     ///< Which of the query rows it has.
  };

  int colour;
  Mask target_rows;                ///< Rows of the board, all even or all odd.
  std::vector<Mask> query_rows{};  ///< Halves of the other parity, all different.
  std::vector<Table> tables{};
  Cover cover{};  ///< Of the query rows. It is left for the caller to find.
};

struct Stage {
  std::vector<Filling> fillings;
  /// For each chain, the weight of its steps whose first colour is in one place and whose second is
  /// in another: by the first times kPlaces, plus the second.
  std::vector<std::array<int, kPlaces * kPlaces>> weights;
};

/// For chains of one class of the open board, in which each colour has some of the odd rows.
std::vector<Stage> stages_of(int n, std::span<const Chain> chains);

}  // namespace nqueens::core::split
