// Pieces of the boards that users wait hours for, small enough for the gate.
//
// Small cases fit in the cache, and never reach the choices that the split makes for large boards.
// A piece is the first few steps of real units.
#include <array>
#include <numeric>

#include "bench/case.hpp"
#include "core/split/engine.hpp"
#include "core/split/tile_counter.hpp"
#include "score/cuts.hpp"
#ifdef NQUEENS_HAS_OPENCL
#include "parallel/gpu/opencl/card_counter.hpp"
#endif

namespace nqueens::bench {
namespace {

using core::split::SplitEngine;
using core::split::Tile;

struct Piece {
  const char* kind;
  int n;
  core::UnitId unit;
  std::size_t steps;
  std::uint64_t count;  ///< From count_plainly.
};

/// Each has the number of odd queens that costs its board most, of those of its kind. They take 50
/// to 200 ms, which valgrind makes thirty times as long.
constexpr std::array<Piece, 8> kPieces{{{"dense", 23, 36'000, 8, 1'103'045'200},
                                        {"dense", 24, 5'000, 3, 1'521'027'336},
                                        {"dense", 25, 111'358, 2, 467'703'008},
                                        {"dense", 26, 13'971, 1, 5'794'043'344},
                                        {"sparse", 23, 48'884, 4, 181'894'116},
                                        {"sparse", 24, 12'905, 3, 359'885'332},
                                        {"sparse", 25, 192'445, 2, 376'027'704},
                                        {"sparse", 26, 100'355, 2, 301'137'256}}};

/// The piece's steps of each of this many units, from its own on.
std::vector<Tile> tiles_of(const Piece& piece, core::UnitId units) {
  const SplitEngine engine{core::Board(piece.n)};
  std::vector<Tile> tiles;
  for (core::UnitId unit = piece.unit; unit < piece.unit + units; ++unit) {
    tiles.push_back(score::first_steps(engine, unit, piece.steps));
  }
  return tiles;
}

Task prepare_for_cpu(const Piece& piece, core::Simd simd) {
  const core::Board board(piece.n);
  const std::uint64_t bound = SplitEngine(board).worker_bytes();
  // A new counter each time, since an old one would still hold the piece's tables.
  return [=, tile = tiles_of(piece, 1).front()](bool) {
    core::split::TileCounter counter(board, simd);
    const core::Count count = counter.count(tile, [](double) {});
    return Outcome{count, counter.work(), {{"memory_bound", bound}}};
  };
}

#ifdef NQUEENS_HAS_OPENCL

namespace gpu = parallel::gpu;

// Neighbouring units share their targets on a card, so these pieces have several. A CPU is slow at
// the kernel, so they keep only some of their column sets.
constexpr core::UnitId kUnitsOnDevice = 4;
constexpr std::size_t kHalvesOnDevice = 64;
constexpr std::array<Piece, 4> kDevicePieces{{{"search", 23, 48'884, 2, 2'169'760},
                                              {"search", 24, 26'277, 2, 624'944},
                                              {"dense", 25, 111'358, 2, 23'342'000},
                                              {"dense", 26, 13'971, 2, 100'696'880}}};

/// A GPU may be busy with a user's count, so it is taken only if there is nothing else.
DeviceInfo spare_device() {
  const std::vector<DeviceInfo> devices = gpu::list_devices();
  if (devices.empty()) throw Unavailable("no OpenCL device; PoCL makes one of any CPU");
  return std::ranges::min(devices, {}, &DeviceInfo::is_gpu);
}

Task prepare_for_device(const Piece& piece) {
  const auto card = std::make_shared<gpu::Card>(spare_device(), piece.n, [] {});
  std::vector<Tile> tiles = tiles_of(piece, kUnitsOnDevice);
  const auto columns = std::make_shared<core::split::ColumnSets>(*tiles.front().columns);
  for (auto& halves : columns->halves) halves.resize(kHalvesOnDevice);
  for (Tile& tile : tiles) tile.columns = columns;
  return [card, tiles, n = piece.n](bool) {
    gpu::Settings settings = card->default_settings();
    settings.counts_work = true;
    gpu::CardCounter counter(*card, core::Board(n));
    const std::vector<core::Count> counts = counter.count(tiles, settings, [](double) {});
    const gpu::DeviceWork& work = counter.work();
    return Outcome{.answer = std::reduce(counts.begin(), counts.end()),
                   .more_counts = {{"tickets", work.tickets},
                                   {"bundles", work.bundles},
                                   {"tail_steps", work.tail_steps},
                                   {"atomic_adds", work.atomic_adds},
                                   {"laps", work.laps},
                                   {"warp_laps", work.warp_laps}}};
  };
}

#endif

}  // namespace

std::vector<Case> large_pieces(core::Simd simd) {
  std::vector<Case> cases;
  cases.reserve(kPieces.size());
  for (const Piece& piece : kPieces) {
    cases.push_back({describe(std::string(piece.kind) + "_piece", simd, piece.n), piece.count,
                     [=] { return prepare_for_cpu(piece, simd); }});
  }
  return cases;
}

std::vector<Case> device_pieces() {
  std::vector<Case> cases;
#ifdef NQUEENS_HAS_OPENCL
  cases.reserve(kDevicePieces.size());
  for (const Piece& piece : kDevicePieces) {
    cases.push_back({"gpu/" + std::string(piece.kind) + "_piece/n:" + std::to_string(piece.n),
                     piece.count, [=] { return prepare_for_device(piece); }, kOnDevice});
  }
#endif
  return cases;
}

}  // namespace nqueens::bench
