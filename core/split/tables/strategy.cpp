// The choices were made by timing each alternative on samples of every kind of unit at n = 18 to
// 28, on Zen 5.
#include "core/split/tables/strategy.hpp"

#include <algorithm>
#include <cmath>

#include "core/split/lists/targets.hpp"
#include "core/split/sparse/sparse_queries.hpp"

namespace nqueens::core::split {
namespace {

/// Lists are cut into parts of about this many placements.
constexpr double kLongestList = 2e6;

/// The more queens a colour has over the other, the fewer of its pairs are compatible. Longer lists
/// favour the sparse join.
JoinKind faster_join(int n, std::array<int, 2> queens) {
  const int all = queens[0] + queens[1];
  const int surplus = all - (n - all);
  const int least_surplus = all <= 12 ? 6 : all <= 14 ? 5 : 4;
  return surplus >= least_surplus ? JoinKind::kSparse : JoinKind::kDense;
}

/// The share of the board's queens that a colour has.
double crowding(int n, std::array<int, 2> queens) {
  return static_cast<double>(queens[0] + queens[1]) / std::max(n, 1);
}

/// So few targets are left under a head that the sparse join's bins are hard to fill.
bool is_very_crowded(int n, std::array<int, 2> queens) { return crowding(n, queens) > 0.67; }

int better_target_parity(JoinKind join, int n, std::array<int, 2> queens, int colour) {
  if (join == JoinKind::kSparse) {
    // A tile has only some of the odd halves, so the odd lattice has the shorter list. That is best
    // as the targets, which cost more than queries, unless it is too short to fill the bins.
    return is_very_crowded(n, queens) || (queens[0] > queens[1] && queens[1] <= 6) ? 0 : 1;
  }
  // Under heads of two queens or more the targets are packed anew for each join, so they should be
  // the shorter list. That is the odd one, since a tile has only some of the odd halves.
  if (queens[0] >= 7) return 1;
  // The longer list fills the vectors better, and the shorter query reads fewer planes.
  if (queens[0] > queens[1]) return 0;
  // The odd rows have the same few shapes throughout a family, so their packing is used again.
  return 1 - colour;
}

double set_count(int queens, int width) {
  double sets = 1;
  for (int i = 0; i < queens; ++i) sets *= static_cast<double>(width - i) / (i + 1);
  return sets;
}

/// Roughly how many placements a lattice has, in all its column sets.
double list_length(int queens, int width) {
  return set_count(queens, width) * typical_placements(queens, width);
}

/// A queen of the head strikes out two targets in three, but cuts the tails into short runs.
int better_tail(JoinKind join, int n, std::array<int, 2> queens) {
  return join == JoinKind::kDense || is_very_crowded(n, queens) ? 5 : 4;
}

/// How many of the first queens must be pinned for a list of queries to be short enough.
int queens_to_pin(int queens, int width) {
  int pinned = 0;
  for (double length = list_length(queens, width); length > kLongestList; ++pinned) {
    length /= std::max(width - 3 * pinned, 2);
  }
  return pinned;
}

}  // namespace

Strategy choose_strategy(int n, std::array<int, 2> queens, int colour, const Overrides& overrides) {
  const bool allows_sparse = std::min(queens[0], queens[1]) >= kSievedQueens;
  const JoinKind join =
      allows_sparse ? overrides.join.value_or(faster_join(n, queens)) : JoinKind::kDense;
  const bool is_dense = join == JoinKind::kDense;
  const int parity =
      overrides.target_parity.value_or(better_target_parity(join, n, queens, colour));
  const int query_queens = queens[1 - parity];
  const int query_width = half_width(n, 1 - parity);
  const int head =
      std::clamp(overrides.head_queens.value_or(query_queens - better_tail(join, n, queens)),
                 std::max(query_queens - kLongestTail, is_dense ? 0 : kSievedQueens), query_queens);
  const int pinned = overrides.pinned_queens.value_or(queens_to_pin(query_queens, query_width));
  const std::size_t tables =
      head < query_queens ? overrides.tables_per_join.value_or(head <= 1 ? 1 : kMostTables) : 1;

  const double set_length = typical_placements(queens[parity], half_width(n, parity));
  int sets =
      overrides.sets_per_join.value_or(std::max(static_cast<int>(kLongestList / set_length), 1));
  if (join == JoinKind::kSparse) sets = std::min(sets, TargetFormat(n).distinct_numbers());
  return {join, parity, head, tables, std::min(pinned, head), sets};
}

// The constants are fitted to the times of the units of n = 19 to 26.
double cost_of_table(int n, std::array<int, 2> queens, double column_sets, double units) {
  double placements = 0;
  double all_sets = 1;
  double pairs = 1;
  for (const int parity : {0, 1}) {
    placements += list_length(queens[parity], half_width(n, parity));
    all_sets *= set_count(queens[parity], half_width(n, parity));
    pairs *= typical_placements(queens[parity], half_width(n, parity));
  }
  // Lists and filters cost much the same for few column sets as for many.
  const double part = column_sets / all_sets;
  const double crowded = crowding(n, queens);
  const double per_set =
      faster_join(n, queens) == JoinKind::kDense
          ? std::pow(part, 0.71) * std::pow(pairs, 0.77)
          : std::pow(part, 0.36) * std::pow(pairs, 0.54) * 2.45 / std::pow(crowded, 1.5);
  // From about 0.76 n queens to 0.78 n, moment.hpp comes to rule out every cell.
  const double searched = std::clamp((0.784 - crowded) / 0.026, 0.0, 1.0);
  return 8.5 * column_sets + searched * (all_sets * per_set + 900 * placements / units);
}

}  // namespace nqueens::core::split
