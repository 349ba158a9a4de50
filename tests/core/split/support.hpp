#pragma once

#include <vector>

#include "core/split/engine.hpp"
#include "core/split/plain.hpp"
#include "core/split/tile_counter.hpp"
#include "tests/core/support.hpp"

namespace nqueens::core::split {

inline std::vector<Tile> all_tiles(const Board& board) {
  const SplitEngine engine(board);
  SplitEngine::Tiles lookup(engine);
  std::vector<Tile> tiles;
  for (UnitId unit = 0; unit < engine.unit_count(); ++unit) tiles.push_back(lookup.at(unit));
  return tiles;
}

}  // namespace nqueens::core::split
