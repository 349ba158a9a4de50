// Which join counts a colour, and how. Every choice gives the same counts.
//
// No one setting suits all colours: the share of pairs that are compatible falls steeply as a
// colour gains queens, and its lists grow. So the choices are rules, found by timing. They never
// depend on the CPU or on a clock, which makes a unit's work the same every time.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "core/split/lists/targets.hpp"

namespace nqueens::core::split {

/// With kEither, each table takes the join that suits its rows: see least_moment_to_search.
enum class JoinKind { kDense, kSparse, kEither };

/// Lets tests and benchmarks overrule the measured choices, as far as the joins' limits allow. See
/// Strategy and Counters for what each means.
struct Overrides {
  std::optional<JoinKind> join = {};
  std::optional<int> target_parity = {};
  std::optional<int> head_queens = {};
  std::optional<std::size_t> tables_per_join = {};
  std::optional<int> pinned_queens = {};
  std::optional<int> sets_per_join = {};
  std::optional<std::size_t> cache_bytes = {};
  int cell_bits = kCellBits;
  int byte_bits = 8;
  bool takes_other_join = false;  ///< As Join::kOther.
};

struct Strategy {
  JoinKind join;
  int target_parity;            ///< Of the columns of the targets' lattice.
  int head_queens;              ///< None in the sparse join.
  std::size_t tables_per_join;  ///< At most.

  // These two bound the memory.
  int pinned_queens;  ///< The queries are listed apart for each placement of their first queens.
  int sets_per_join;  ///< How many target sets are listed and joined at once.

  bool swaps_joins = false;  ///< With kEither: each table takes the join that suits it less.
};

/// `queens` is how many the colour has in the even and in the odd columns.
Strategy choose_strategy(int n, std::array<int, 2> queens, int colour, const Overrides& overrides);

/// For JoinKind::kEither: rows that need at least this moment of their columns are counted faster
/// by the sparse join. `query_sets` is how many of those the table has.
int least_moment_to_search(int n, std::array<int, 2> queens, int target_parity, int query_sets);

/// A colour's time for one row set and this many column sets, relative to other colours on the same
/// board, when this many units share its lists. For planning only.
double cost_of_table(int n, std::array<int, 2> queens, double column_sets, double units);

/// On the same scale, the time to lay out both colours' tables for this many column sets.
constexpr double cost_of_preparing(double column_sets) { return 1500 * column_sets; }

}  // namespace nqueens::core::split
