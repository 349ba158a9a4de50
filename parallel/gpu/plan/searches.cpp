#include "parallel/gpu/plan/searches.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/split/lists/targets.hpp"
#include "core/split/tables/moment.hpp"

namespace nqueens::parallel::gpu {
namespace {

using core::Mask;
using core::split::ColourView;
using core::split::Lattice;
using core::split::RowSet;

/// Some rows of queries, placed against their targets: the targets' top row is bit kTop.
using Rows = std::uint64_t;
constexpr int kTop = core::kMaxSize;

Rows row_bit(int row) { return Rows{1} << row; }

std::vector<int> listed(Rows rows) {
  std::vector<int> list;
  for (; rows != 0; rows &= rows - 1) list.push_back(std::countr_zero(rows));
  return list;
}

struct Table {
  std::uint32_t number;
  Rows queries;
  int least_moment;
};

/// A table with one of its rows searched last.
struct Ending {
  Rows shared;  ///< The others.
  int loss;     ///< How much nearer the targets that row is than the table's furthest.
  std::size_t table;
};

/// Plans the searches of tables that have the same targets.
class Matchmaker {
 public:
  Matchmaker(const ColourView& view, const Lattice& targets, std::size_t first_cell)
      : view_(view), targets_(targets), first_cell_(first_cell) {
    for (int row = 0; row < std::ssize(distances_); ++row) {
      for (const Lattice::Row target : targets.rows) {
        distances_[row] += std::abs(row - kTop - 2 * target.index);
      }
    }
  }

  void add_searches(std::span<const Table> tables, SearchPlan& plan) const {
    std::vector<bool> is_placed(tables.size());
    const auto add = [&](Rows shared, std::size_t first, std::size_t second) {
      is_placed[first] = is_placed[second] = true;
      plan.searches.push_back(search_of(shared, {tables[first], tables[second]}));
      plan.least_moments.push_back(
          std::min(tables[first].least_moment, tables[second].least_moment));
    };
    for (const auto& [loss, shared, first, second] : possible_siblings(tables)) {
      if (!is_placed[first] && !is_placed[second]) add(shared, first, second);
    }
    for (std::size_t table = 0; table < tables.size(); ++table) {
      const Rows rows = tables[table].queries;
      if (!is_placed[table]) add(rows ^ row_bit(nearest_first(rows).back()), table, table);
    }
  }

 private:
  using Siblings = std::tuple<int, Rows, std::size_t, std::size_t>;

  /// Rows near the targets have the fewest free squares, so a search that starts with them has the
  /// fewest nodes.
  std::vector<int> nearest_first(Rows rows) const {
    std::vector<int> list = listed(rows);
    std::ranges::sort(list, {}, [&](int row) { return std::pair(distances_[row], row); });
    return list;
  }

  /// The best first: those whose last rows would have come last anyway.
  std::vector<Siblings> possible_siblings(std::span<const Table> tables) const {
    std::vector<Ending> endings;
    for (std::size_t table = 0; table < tables.size(); ++table) {
      const std::vector<int> rows = nearest_first(tables[table].queries);
      for (const int row : rows) {
        endings.push_back({tables[table].queries ^ row_bit(row),
                           distances_[rows.back()] - distances_[row], table});
      }
    }
    std::ranges::stable_sort(endings, {}, &Ending::shared);
    std::vector<Siblings> all;
    for (auto first = endings.begin(); first != endings.end(); ++first) {
      for (auto second = first + 1; second != endings.end() && second->shared == first->shared;
           ++second) {
        all.emplace_back(first->loss + second->loss, first->shared, first->table, second->table);
      }
    }
    std::ranges::sort(all);
    return all;
  }

  int board_row(int row) const { return row - kTop + targets_.top; }

  /// An anchor's columns reach beyond an open board, and siblings' rows may too.
  std::uint32_t open_squares(int row) const {
    const Mask open = view_.is_open()
                          ? ~Mask{0}
                          : core::split::half_of(view_.board().open_columns(board_row(row)),
                                                 1 - view_.target_parity());
    return open << kernel::kColumnsShift;
  }

  static std::uint32_t turn_between(int from, int to) { return (to - from) / 2 & 31; }

  /// A table that has no sibling is given twice.
  kernel::Search search_of(Rows shared, const std::array<Table, 2>& tables) const {
    kernel::Search search{};
    std::array<int, 2> last_rows{};
    for (const int i : {0, 1}) {
      last_rows[i] = std::countr_zero(tables[i].queries ^ shared);
      search.last_squares[i] = open_squares(last_rows[i]);
      search.tables[i] = tables[i].number;
      search.first_cells[i] =
          static_cast<std::uint32_t>(first_cell_ + tables[i].number * view_.cell_count());
    }
    if (last_rows[0] == last_rows[1]) search.last_squares[1] = 0;
    search.sibling_turn = turn_between(last_rows[0], last_rows[1]);

    // From the last row back to the first, so that each can say which follows it.
    search.next_rows[kernel::kSearchRows - 2] = kernel::kAtLastRows;
    search.next_rows[kernel::kSearchRows - 1] = kernel::kAtNoTarget;
    search.first_row = kernel::kAtLastRows;
    const std::vector<int> rows = nearest_first(shared);
    int next = last_rows[0];
    for (std::size_t place = rows.size(); place-- > 0; next = rows[place]) {
      search.next_rows[place] = search.first_row;
      search.first_row = open_squares(rows[place]) | turn_between(rows[place], next) |
                         static_cast<std::uint32_t>(4 * place) << kernel::kPlaceShift;
    }
    const auto [rising, falling] =
        core::split::TargetFormat(core::kMaxSize).first_diagonals_of(board_row(next), targets_);
    search.rising_turn = kernel::kColumnsShift - rising;
    search.falling_turn = kernel::kColumnsShift - falling;
    return search;
  }

  const ColourView& view_;
  const Lattice& targets_;
  std::size_t first_cell_;
  std::array<int, 2 * kTop> distances_{};  // of each row, summed over the targets' rows
};

}  // namespace

SearchPlan plan_searches(const ColourView& view, std::span<const RowSet> tables,
                         std::size_t first_cell) {
  // On an open board only the pattern of the targets' rows matters, and not where they lie.
  std::map<Mask, std::vector<Table>> by_targets;
  for (std::uint32_t number = 0; number < tables.size(); ++number) {
    const auto [rows, parity] = tables[number];
    const Mask targets = rows & core::split::spread_out(0xFFFF)
                                    << (parity + view.target_parity()) % 2;
    const int top = core::first_line(targets);
    by_targets[view.is_open() ? targets >> top : targets].push_back(
        {number, Rows{rows ^ targets} << (kTop - top), core::split::least_moment(rows)});
  }
  SearchPlan plan;
  for (const auto& [rows, group] : by_targets) {
    const Lattice targets(view.board(), tables[group.front().number], view.target_parity());
    const auto first = static_cast<std::uint32_t>(plan.searches.size());
    Matchmaker(view, targets, first_cell).add_searches(group, plan);
    plan.groups.push_back({targets, first, static_cast<std::uint32_t>(plan.searches.size())});
  }
  return plan;
}

}  // namespace nqueens::parallel::gpu
