// The split engine: numbers the tiles of the colour split, and counts them with the fast joins.
// docs/algorithm.md takes one small board through the method, and has a glossary.
//
// Backtracking visits every solution, so it cannot be faster than there are solutions. This engine
// counts the queens of the two colours apart and multiplies. The price is memory for lists and
// tables, from a few megabytes a thread to two gigabytes at n = 32.
//
// There are up to 41 million units, so only their families are stored, and a unit is made when
// asked for.
#pragma once

#include <memory>
#include <vector>

#include "core/board.hpp"
#include "core/engine.hpp"
#include "core/split/units/units.hpp"

namespace nqueens::core::split {

class SplitEngine : public Engine {
 public:
  explicit SplitEngine(const Board& board);

  std::string unit_list() const override { return "split-1"; }
  UnitId unit_count() const override { return first_units_.back(); }
  UnitId unit_at(UnitId position) const override;
  double cost(UnitId unit) const override { return costs_[family_of(unit)]; }
  std::uint64_t family_of(UnitId unit) const override;
  int k_of(UnitId unit) const override { return families()[family_of(unit)].odd_queens; }
  UnitId longest_stretch() const override;
  std::size_t worker_bytes() const override { return team_bytes(1); }
  std::unique_ptr<Worker> worker(const WorkerOptions& options) const override;
  std::size_t team_bytes(int workers) const override;
  Team team(const WorkerOptions& options, int workers) const override;
  /// Only its workers use the pair join. It is defined with them, in pairs/batch_engine.cpp.
  std::unique_ptr<Engine> in_batches(const WorkerOptions& options,
                                     const BatchLimits& limits) const override;
  std::unique_ptr<Worker> checker() const override;

  const Board& board() const { return board_; }

  /// In the order of their units.
  const std::vector<Family>& families() const { return units_->families(); }

  // These two take a family's number.
  UnitId first_unit_of(std::size_t family) const { return first_units_[family]; }
  std::vector<Group> groups_of(std::size_t family) const {
    return units_->groups(families()[family]);
  }

  /// Makes the tile of a unit. Consecutive calls within one family share a ColumnSets object, by
  /// which a TileCounter knows that it can keep its layouts.
  class Tiles {
   public:
    explicit Tiles(const SplitEngine& engine) : engine_(engine) {}
    Tile at(UnitId unit);

   private:
    const SplitEngine& engine_;
    std::size_t family_ = 0;
    std::shared_ptr<const ColumnSets> columns_;
    UnitList::StepsAt steps_at_;
  };

 private:
  Board board_;
  std::unique_ptr<UnitList> units_;
  std::vector<UnitId> first_units_;  // of each family, and the end
  std::vector<double> costs_;        // of one unit of each family
  std::vector<std::size_t> running_order_;
  std::vector<UnitId> first_positions_;  // of each family in running order, and the end
};

}  // namespace nqueens::core::split
