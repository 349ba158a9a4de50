// Cuts the units of large boards down to pieces that take a tenth of a second. The unit list may
// never change, so a piece is the same problem in every version, however that counts it.
#pragma once

#include <array>
#include <vector>

#include "core/split/engine.hpp"
#include "core/split/pairs/stages.hpp"

namespace nqueens::score {

/// It keeps all the unit's column sets, so its tables and lists have their real sizes.
inline core::split::Tile first_steps(const core::split::SplitEngine& engine, core::UnitId unit,
                                     std::size_t steps) {
  core::split::Tile tile = core::split::SplitEngine::Tiles(engine).at(unit);
  tile.steps.resize(steps);
  return tile;
}

struct CutBatch {
  std::vector<core::split::Chain> chains;
  core::split::ColumnSets columns;
};

/// For the pair join: the first steps of the middle group of the unit's family, with only the first
/// of its even and odd halves.
inline CutBatch cut_batch(const core::split::SplitEngine& engine, core::UnitId unit,
                          std::size_t steps, std::array<std::size_t, 2> halves) {
  core::split::SplitEngine::Tiles tiles(engine);
  const std::size_t family = engine.family_of(unit);
  const std::vector<core::split::Group> groups = engine.groups_of(family);
  CutBatch batch{{}, *tiles.at(unit).columns};
  for (const std::uint16_t place : groups[groups.size() / 2]) {
    batch.chains.push_back(tiles.at(engine.first_unit_of(family) + place).steps);
    batch.chains.back().resize(steps);
  }
  for (const int parity : {0, 1}) batch.columns.halves[parity].resize(halves[parity]);
  return batch;
}

}  // namespace nqueens::score
