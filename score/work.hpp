// The fixed set of work that `nqueens bench` counts.
//
// A whole count that suits 2 cores is over too soon on 128, and one that suits 128 takes too long
// on 2. So the work is short pieces, and every thread counts the same piece again and again. The
// pieces are the same on any machine, and each has an answer that was found by other code.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/engine.hpp"
#include "nqueens/nqueens.hpp"

namespace nqueens::score {

/// Scores are compared only under one name. To change a piece, or how it is timed, change the name.
inline constexpr std::string_view kWorkName = "standard-1";

/// Its pieces are only what the others are measured against, and no part of a score.
inline constexpr std::string_view kReference = "reference";

/// About the most that one thread takes for any piece.
inline constexpr std::uint64_t kThreadBytes = std::uint64_t{128} << 20;

/// Counts a piece once, from the start, and gives its solutions.
using Pass = std::function<core::Count(const core::Poll&)>;

struct Piece {
  std::string name;  ///< Its engine, a slash, and what it is.
  core::Count solutions;

  /// Does what a count does only once, and gives a pass for each worker.
  std::function<std::vector<Pass>()> prepare;
};

std::vector<Piece> cpu_pieces(core::Simd simd, int threads);

/// Batches of whole units, since less would leave most of a GPU idle. The stop is for opening it.
std::vector<Piece> device_pieces(const DeviceInfo& device, const std::stop_token& stop);

/// Some neighbouring units of an empty board.
struct DeviceBatch {
  int n;
  core::UnitId first_unit;
  core::UnitId units;
  std::uint64_t solutions;  ///< From the CPU's joins.
};

/// Each is from the middle of the work with the k that costs its board most.
inline constexpr std::array<DeviceBatch, 7> kDeviceBatches{{{22, 3'481, 8, 6'874'827'272},
                                                            {23, 48'880, 8, 4'267'298'704},
                                                            {24, 18'511, 8, 51'171'029'084},
                                                            {25, 76'722, 8, 139'852'149'828},
                                                            {26, 57'297, 8, 2'415'661'050'608},
                                                            {27, 742'980, 2, 543'750'919'484},
                                                            {28, 518'150, 2, 3'524'030'128'408}}};

Piece device_piece(const DeviceBatch& batch, const DeviceInfo& device, const std::stop_token& stop);

}  // namespace nqueens::score
