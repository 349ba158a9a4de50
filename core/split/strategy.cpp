// The choices were made by timing each alternative on samples of every kind of unit at n = 19 to
// 28, with AVX2 on Zen 3.
#include "core/split/strategy.hpp"

#include <algorithm>
#include <cmath>

namespace nqueens::core::split {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;

/// Lists are cut into parts of about this many placements.
constexpr double kLongestList = 2e6;

std::size_t cache_bytes(int n) { return (n <= 22 ? 32 : n <= 24 ? 64 : 256) * kMegabyte; }

/// The joins are level when the colour has about six queens more than the other.
JoinKind faster_join(int n, std::array<int, 2> queens) {
  return 2 * (queens[0] + queens[1]) - n >= 6 ? JoinKind::kSparse : JoinKind::kDense;
}

int better_target_parity(JoinKind join, std::array<int, 2> queens, int colour) {
  // Tiles cut the odd columns, and the sparse join pays most for its targets.
  if (join == JoinKind::kSparse) return 1;
  // Short lists fill the lanes badly, and short queries need fewer lookups.
  if (queens[0] > queens[1] && queens[1] <= 5) return 0;
  // The odd rows have the same few shapes throughout a family, so their packing is used again.
  return 1 - colour;
}

int better_head(JoinKind join, std::array<int, 2> queens, int query_queens) {
  // A queen of the head strikes out two targets in three, but cuts every run into short ones.
  if (join == JoinKind::kDense) return std::min(queens[0], queens[1]) - 5;
  return query_queens - 4;
}

int queens_to_fix(int queens, int width) {
  double placements = typical_placements(queens, width);
  for (int i = 0; i < queens; ++i) placements *= static_cast<double>(width - i) / (i + 1);
  int fixed = 0;
  for (; placements > kLongestList; ++fixed) placements /= std::max(width - 3 * fixed, 2);
  return fixed;
}

}  // namespace

Strategy choose_strategy(int n, std::array<int, 2> queens, int colour, const Overrides& overrides) {
  const JoinKind join = overrides.join.value_or(faster_join(n, queens));
  const int parity = overrides.target_parity.value_or(better_target_parity(join, queens, colour));
  const int query_queens = queens[1 - parity];
  const int longest_tail = join == JoinKind::kDense ? 2 * kMostDenseLookups : kMostSparseLookups;
  const int head =
      std::clamp(overrides.head_queens.value_or(better_head(join, queens, query_queens)),
                 std::max(query_queens - longest_tail, 0), query_queens);
  const int fixed =
      overrides.fixed_queens.value_or(queens_to_fix(query_queens, half_width(n, 1 - parity)));

  const double set_length = typical_placements(queens[parity], half_width(n, parity));
  int sets =
      overrides.sets_per_join.value_or(std::max(static_cast<int>(kLongestList / set_length), 1));
  if (join == JoinKind::kSparse) sets = std::min(sets, TargetFormat(n).distinct_numbers());
  return {join, parity,
          head, std::min(fixed, query_queens),
          sets, overrides.cache_bytes.value_or(cache_bytes(n))};
}

std::size_t most_bytes(int n) {
  return (n <= 18 ? 32 : n <= 22 ? 112 : n <= 24 ? 224 : n <= 28 ? 960 : 2048) * kMegabyte;
}

double cost_of_cell(int n, std::array<int, 2> queens) {
  // Filtering brings the joins down from the product of two sets' lengths to about its root.
  const double length = std::sqrt(typical_placements(queens[0], half_width(n, 0)) *
                                  typical_placements(queens[1], half_width(n, 1)));
  // From about n / sqrt(2) queens on, moment.hpp rules out more and more of the cells.
  const double crowding = 2 * std::pow(queens[0] + queens[1], 2) / std::max(n * n, 1);
  return 1 + length * std::exp(-20 * std::max(crowding - 1.05, 0.0));
}

}  // namespace nqueens::core::split
