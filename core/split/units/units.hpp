// The numbered list of tiles for a board. docs/units.md specifies it, and checkpoints depend on
// every detail.
//
// The list is too long to store, at 41 million units for n = 32. It is kept as families of units
// that have the same column sets, and a unit's rows are worked out from its place in its family.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/board.hpp"
#include "core/engine.hpp"
#include "core/split/units/tile.hpp"

namespace nqueens::core::split {

/// Consecutive units that have the same column sets.
struct Family {
  int odd_queens;  ///< The first colour's, in odd columns. The even columns have n % 2 more.
  Mask odd_rows;   ///< On the open board, those queens' rows in each unit's first step.
  int part;        ///< Which of the `parts` ranges of odd halves.
  int parts;
  UnitId units;
  double steps;        ///< Of a typical unit.
  double column_sets;  ///< How many each unit has, roughly.
};

/// Some chains of one class of the open board, as their places in each of the class's families.
using Group = std::vector<std::uint16_t>;

class UnitList {
 public:
  virtual ~UnitList() = default;
  const std::vector<Family>& families() const { return families_; }

  virtual ColumnSets columns(const Family& family) const = 0;

  /// Gives the steps of the unit at a place in the family. It must not outlive the list.
  using StepsAt = std::function<std::vector<Tile::Step>(UnitId place)>;
  virtual StepsAt steps(const Family& family) const = 0;

  /// The chains of the family's class, in ascending order of the even rows that they start with,
  /// and cut into groups of at most 128. Chains that are near in that order stay alike at every
  /// step. Only the open board has groups.
  virtual std::vector<Group> groups(const Family& /*family*/) const { return {}; }

 protected:
  /// Adds `whole`, which has this many odd halves. If they are too many, it is cut into parts, a
  /// family each.
  void add_families(Family whole, std::size_t odd_halves);

  /// Cuts `odd_halves` down to the family's part.
  static void keep_part(const Family& family, std::vector<HalfSet>& odd_halves);

 private:
  std::vector<Family> families_;
};

std::unique_ptr<UnitList> units_of(const Board& board);

/// The list of a board with no closed square: chains of row sets, with all eight symmetries used.
std::unique_ptr<UnitList> open_board_units(int n);

}  // namespace nqueens::core::split
