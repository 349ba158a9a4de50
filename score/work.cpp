#include "score/work.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/engines/engines.hpp"
#include "core/published.hpp"
#include "core/split/pairs/batch.hpp"
#include "core/split/tile_counter.hpp"
#include "parallel/gpu/devices.hpp"
#include "score/cuts.hpp"

namespace nqueens::score {
namespace {

using core::Board;
using core::Count;
using core::EngineKind;
using core::UnitId;
namespace split = core::split;

/// The first four. A slow device would need many minutes for a batch of a larger board.
constexpr std::span kScoredBatches = std::span(kDeviceBatches).first<4>();

Count count_all(core::Worker& worker, std::span<const UnitId> units, const core::Poll& poll) {
  std::atomic<std::uint64_t> sum = 0;  // No piece comes near 2^64.
  worker.count_batch(units, poll,
                     [&](UnitId, Count count) { sum += static_cast<std::uint64_t>(count); });
  return sum;
}

Pass whole_board(EngineKind kind, const Board& board, core::Simd simd) {
  const std::shared_ptr engine = core::make_engine(kind, board);
  std::vector<UnitId> units(engine->unit_count());
  for (UnitId position = 0; position < units.size(); ++position)
    units[position] = engine->unit_at(position);
  return [=](const core::Poll& poll) { return count_all(*engine->worker({simd}), units, poll); };
}

/// As in a count, the threads share the family's plan and its lists.
Pass first_steps_of(int n, UnitId unit, std::size_t steps, core::Simd simd, int threads) {
  const split::Tile tile = first_steps(split::SplitEngine(Board(n)), unit, steps);
  const auto commons =
      std::make_shared<split::Commons>(Board(n), simd, threads, split::Overrides{});
  // The plan holds shelves of the commons, so it must go first.
  const auto kept = std::make_shared<
      std::pair<std::shared_ptr<split::Commons>, std::shared_ptr<const split::FamilyPlan>>>(
      commons, commons->plan_for(*tile.columns, [] {}));
  // A new counter each time, since an old one would still hold the piece's tables.
  return [kept, tile](const core::Poll& poll) {
    return split::TileCounter(kept->first).count(tile, poll);
  };
}

Pass pair_batch(int n, UnitId unit, core::Simd simd) {
  const CutBatch batch = cut_batch(split::SplitEngine(Board(n)), unit, 2, {600, 4});
  const auto counter = std::make_shared<const split::BatchCounter>(
      n, std::span(&batch.columns, 1), split::BatchCounter::Options{.simd = simd}, [] {});
  return [counter, chains = batch.chains](const core::Poll& poll) {
    core::Work unused;
    const std::vector<Count> counts = counter->count(chains, poll, unused).front();
    return std::reduce(counts.begin(), counts.end());
  };
}

Board with_top_queens(int n, const std::vector<int>& columns) {
  Board board(n);
  for (int row = 0; row < std::ssize(columns); ++row) board.fix_queen(row, columns[row]);
  return board;
}

}  // namespace

std::vector<Piece> cpu_pieces(core::Simd simd, int threads) {
  std::vector<Piece> pieces;
  const auto add = [&](const std::string& name, Count solutions,
                       const std::function<Pass()>& make) {
    pieces.push_back({name, solutions, [=] { return std::vector(threads, make()); }});
  };
  const auto add_whole = [&](EngineKind kind, int n) {
    add(std::string(core::engine_name(kind)) + "/n:" + std::to_string(n),
        core::published_count(n).value(), [=] { return whole_board(kind, Board(n), simd); });
  };
  add_whole(EngineKind::kReference, 11);
  add_whole(EngineKind::kBitboard, 15);
  // This answer is from the reference engine, and those of the split's pieces from count_plainly.
  add("bitboard/n:20/queens:4", 1'440'093, [=] {
    return whole_board(EngineKind::kBitboard, with_top_queens(20, {7, 12, 3, 16}), simd);
  });
  add_whole(EngineKind::kSplit, 16);
  add("split/n:24/dense", 1'521'027'336,
      [=] { return first_steps_of(24, 5'000, 3, simd, threads); });
  add("split/n:25/sparse", 376'027'704,
      [=] { return first_steps_of(25, 192'445, 2, simd, threads); });
  add("split/n:26/dense", 5'794'043'344,
      [=] { return first_steps_of(26, 13'971, 1, simd, threads); });
  add("split/n:26/pairs", 1'135'834'456, [=] { return pair_batch(26, 55'000, simd); });
  return pieces;
}

Piece device_piece(const DeviceBatch& batch, const DeviceInfo& device,
                   const std::stop_token& stop) {
  const auto prepare = [=] {
    struct Rig {  // Each member must outlive the next.
      std::unique_ptr<core::Engine> engine;
      std::unique_ptr<parallel::Crew> crew;
      std::vector<std::unique_ptr<core::Worker>> workers;
    };
    std::vector<UnitId> units(batch.units);
    std::iota(units.begin(), units.end(), batch.first_unit);
    const auto rig = std::make_shared<Rig>();
    rig->engine = core::make_engine(EngineKind::kSplit, Board(batch.n));
    const auto is_own = [&](UnitId unit) { return std::ranges::binary_search(units, unit); };
    rig->crew = parallel::gpu::open_device(device, *rig->engine, {is_own}, stop);
    std::vector<Pass> passes;
    for (int feeder = 0; feeder < rig->crew->workers(); ++feeder) {
      rig->workers.push_back(rig->crew->worker());
      passes.emplace_back(
          [=](const core::Poll& poll) { return count_all(*rig->workers[feeder], units, poll); });
    }
    return passes;
  };
  return {"split/n:" + std::to_string(batch.n) + "/units:" + std::to_string(batch.units),
          batch.solutions, prepare};
}

std::vector<Piece> device_pieces(const DeviceInfo& device, const std::stop_token& stop) {
  std::vector<Piece> pieces;
  pieces.reserve(kScoredBatches.size());
  for (const DeviceBatch& batch : kScoredBatches)
    pieces.push_back(device_piece(batch, device, stop));
  return pieces;
}

}  // namespace nqueens::score
