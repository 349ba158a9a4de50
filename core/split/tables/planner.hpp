// Plans several neighbouring units at once, for a GPU: which tables they need, and which of those
// can share the work on their targets.
//
// Taken one at a time, every table would list, filter and pack its own targets. But a family's
// target rows lie in only a few patterns, so hundreds of its tables have the same targets, and many
// of those can put their heads on the same rows. Planning costs microseconds a table. The price is
// memory, since all of a round's tables are held at once.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "core/split/tables/colour_view.hpp"

namespace nqueens::core::split {

/// Names one step of one tile, among some consecutive tiles.
struct StepPlace {
  std::size_t tile = 0;
  std::size_t step = 0;
};

/// Consecutive steps whose tables fit in memory together.
struct Round {
  struct Step {
    std::size_t tile;
    int weight;
    std::array<std::size_t, 2> tables;  ///< The number of each colour's.
  };

  std::array<std::vector<RowSet>, 2> tables;  ///< Each colour's, with no repeats.
  std::vector<Step> steps;                    ///< Without those that the moment bound rules out.
  StepPlace end;                              ///< The tiles before this one are then complete.
};

/// The round that starts at `start`. It has at most `most_cells`, unless one step alone needs more.
/// The tiles must all have the column sets that the colours were made for.
Round plan_round(std::span<const Tile> tiles, StepPlace start,
                 const std::array<const ColourView*, 2>& colours, std::size_t most_cells);

/// How tables may be grouped to share a head.
struct Sharing {
  int head_queens;
  int most_tables;
  /// Central rows make the best head, as they attack the most. To share a head, a table may choose
  /// its rows from among this many more.
  int spare_rows;
};

/// Tables whose heads lie on the same rows beside the same targets.
struct TableGroup {
  struct Member {
    std::size_t table;
    Lattice queries;   ///< With the head's rows first. Its top is placed against the targets'.
    int least_moment;  ///< Columns with less cannot fill its rows.
  };

  std::vector<Member> members;
};

/// All the tables that have one list of targets.
struct SameTargets {
  Lattice targets;
  std::vector<TableGroup> groups;
};

/// Puts each of one colour's tables in exactly one group.
std::vector<SameTargets> group_tables(const ColourView& colour, std::span<const RowSet> tables,
                                      Sharing sharing);

}  // namespace nqueens::core::split
