// The published numbers of solutions. They serve only to check what was computed, and no engine
// includes this file.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/count.hpp"
#include "core/turn.hpp"

namespace nqueens::core {

/// Q(n), or nothing where none is published. Up to n = 27 it is OEIS A000170. Q(28) was reported in
/// 2026 by ColorSplit and by pnqueens, and Q(29) by pnqueens alone.
inline std::optional<Count> published_count(int n) {
  // clang-format off
  constexpr std::array<std::uint64_t, 29> kCounts{
      1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512,
      95815104, 666090624, 4968057848, 39029188884, 314666222712, 2691008701644, 24233937684440,
      227514171973736, 2207893435808352, 22317699616364044, 234907967154122528,
      2564269152506723832};
  // clang-format on
  if (n == 29) return parse_count("28898919943828158328");  // Too large for a literal.
  if (n < 0 || n >= std::ssize(kCounts)) return std::nullopt;
  return kCounts[n];
}

/// The solutions that the turn leaves unchanged, up to n = 27: OEIS A032522 and A033148.
inline std::optional<Count> published_count(int n, Turn turn) {
  constexpr std::array kHalfTurn{
      1,      1,      0,       0,       2,        2,        4,         8,        4,     16,
      12,     48,     80,      136,     420,      1240,     3000,      8152,     18104, 44184,
      144620, 375664, 1250692, 3581240, 11675080, 34132592, 115718268, 320403024};
  constexpr std::array kQuarterTurn{1, 1, 0,  0,   2, 2, 0,   0,   0, 0, 0,    0,    8, 8,
                                    0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264, 0, 0};
  const auto& counts = turn == Turn::kHalf ? kHalfTurn : kQuarterTurn;
  if (n < 0 || n >= std::ssize(counts)) return std::nullopt;
  return counts[n];
}

}  // namespace nqueens::core
