// The choices were made by timing each alternative on samples of every kind of unit at n = 18 to
// 28, on Zen 5 and on a Xeon.
#include "core/split/tables/strategy.hpp"

#include <algorithm>
#include <cmath>

#include "core/split/dense/dense_queries.hpp"
#include "core/split/sparse/sparse_join.hpp"

namespace nqueens::core::split {
namespace {

/// Lists are cut into parts of about this many placements.
constexpr double kLongestList = 2e6;

/// A queen of the head strikes out two targets in three, but cuts the tails into short groups.
constexpr int kBestTail = 5;

/// The more queens a colour has over the other, the fewer of its pairs are compatible, and the less
/// a search costs. The dense join loses more than the search from longer lists, so with those the
/// two are about level at a small surplus.
JoinKind faster_join(int n, std::array<int, 2> queens) {
  const int all = queens[0] + queens[1];
  const int surplus = all - (n - all);
  if (surplus >= 3) return JoinKind::kSparse;
  return surplus >= 1 && queens[0] >= 7 ? JoinKind::kEither : JoinKind::kDense;
}

JoinKind other_than(JoinKind join) {
  if (join == JoinKind::kEither) return join;
  return join == JoinKind::kDense ? JoinKind::kSparse : JoinKind::kDense;
}

bool can_search(std::array<int, 2> queens) {
  return std::ranges::min(queens) >= 2 && std::ranges::max(queens) <= kMostSearchedRows;
}

int better_target_parity(JoinKind join, int n, std::array<int, 2> queens, int colour) {
  // A tile has only some of the odd halves, so the odd lattice has the shorter list. The shorter
  // list should be the targets wherever each target is costly: in the sparse join, which searches
  // from each, and under heads of two queens or more, where they are packed anew for each join.
  if (join == JoinKind::kSparse || queens[0] >= 7) return 1;
  // Otherwise the lattice with more queens makes the better targets: its longer list fills the
  // vectors better, and the shorter query reads fewer planes.
  if (queens[0] > queens[1]) return 0;
  // On an odd board the even lattice is wider too, and packing it for every head costs too much.
  if (n % 2 == 1 && queens[0] == 6) return 1;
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
  JoinKind join = overrides.join.value_or(faster_join(n, queens));
  if (overrides.takes_other_join) join = other_than(join);
  if (!can_search(queens)) join = JoinKind::kDense;
  const int parity =
      overrides.target_parity.value_or(better_target_parity(join, n, queens, colour));
  const double set_length = typical_placements(queens[parity], half_width(n, parity));
  const int sets =
      overrides.sets_per_join.value_or(std::max(static_cast<int>(kLongestList / set_length), 1));
  if (join == JoinKind::kSparse) {
    return {join, parity, 0, overrides.tables_per_join.value_or(kMostTables), 0, sets};
  }

  const int query_queens = queens[1 - parity];
  const int head = std::clamp(overrides.head_queens.value_or(query_queens - kBestTail),
                              std::max(query_queens - kLongestTail, 0), query_queens);
  const int pinned =
      overrides.pinned_queens.value_or(queens_to_pin(query_queens, half_width(n, 1 - parity)));
  const std::size_t tables =
      head < query_queens ? overrides.tables_per_join.value_or(head <= 1 ? 1 : kMostTables) : 1;
  const bool swaps = overrides.takes_other_join && join == JoinKind::kEither;
  return {join, parity, head, tables, std::min(pinned, head), sets, swaps};
}

// Fitted to the times of both joins on tables of n = 25 to 27. The more the rows are bunched
// together, the more moment they need, and the logarithm of the sparse join's time over the dense
// join's falls in a straight line with that moment. It rises as query sets are left out, since only
// the dense join saves on those. The result is where it crosses zero.
int least_moment_to_search(int n, std::array<int, 2> queens, int target_parity, int query_sets) {
  const double share =
      query_sets / set_count(queens[1 - target_parity], half_width(n, 1 - target_parity));
  const double typical_moment = (queens[0] + queens[1]) * (n * n - 1) / 3.0;
  return static_cast<int>(typical_moment * (0.15 - 0.8 * std::log(share)) / 2.1);
}

// The constants are fitted to the times of the units of n = 18 to 28.
double cost_of_table(int n, std::array<int, 2> queens, double column_sets, double units) {
  double placements = 0;
  double all_sets = 1;
  double pairs = 1;
  for (const int parity : {0, 1}) {
    placements += list_length(queens[parity], half_width(n, parity));
    all_sets *= set_count(queens[parity], half_width(n, parity));
    pairs *= typical_placements(queens[parity], half_width(n, parity));
  }
  const double part = column_sets / all_sets;
  const double crowded = static_cast<double>(queens[0] + queens[1]) / std::max(n, 1);
  double per_set = std::pow(part, 0.88) * std::pow(pairs, 0.75);
  if (faster_join(n, queens) == JoinKind::kSparse) {
    // A search's cost depends only on its targets. On an even board a tile lacks some query sets as
    // well, so its share of the targets is larger than its share of the cells.
    const double targets = n % 2 == 1 ? part : std::pow(part, 0.43);
    per_set = targets * std::sqrt(pairs) * 0.166 / std::pow(crowded, 6.8);
  }
  // From about 0.76 n queens to 0.78 n, moment.hpp comes to rule out every cell.
  const double searched = std::clamp((0.784 - crowded) / 0.026, 0.0, 1.0);
  return 30 * column_sets + searched * (all_sets * per_set + 2000 * placements / units);
}

}  // namespace nqueens::core::split
