// Makes the plans, and holds the team's memory budget. A plan's size is known only once it is made,
// but a count must know before it starts how many threads fit in memory. So the budget is a table
// by n, which tests/memory holds the workers to.
#include "core/split/tables/commons.hpp"

#include <algorithm>
#include <climits>

namespace nqueens::core::split {

ColourPlan::ColourPlan(const Board& board, const ColumnSets& columns, int colour,
                       const Overrides& overrides, ListStore& list_store, const Pulse& pulse)
    : queens(queens_of(board.size(), columns, colour)),
      strategy(choose_strategy(board.size(), queens, colour, overrides)),
      view(board, columns, colour, strategy.target_parity, TableLayout::Rows::kTargetSets, pulse),
      all_query_sets(view.layout().all_query_sets(),
                     half_width(board.size(), 1 - strategy.target_parity)),
      store(list_store),
      dense_queries(store.new_shelf<DenseQueries>()),
      least_searched_moment(strategy.join == JoinKind::kSparse ? INT_MIN : INT_MAX) {
  // A colour that meets a closed square keeps to the dense join. Its search would have no images to
  // fill, and the moment says less about that search's cost.
  if (strategy.join == JoinKind::kEither && view.is_open()) {
    least_searched_moment =
        least_moment_to_search(board.size(), queens, strategy.target_parity, all_query_sets.size());
  }
  const std::array at_extremes{searches(INT_MIN), searches(INT_MAX - 1)};
  if (std::ranges::count(at_extremes, false) != 0) plan_dense_joins();
  if (std::ranges::count(at_extremes, true) != 0) plan_sparse_joins();
}

void ColourPlan::plan_dense_joins() {
  for (const TableLayout::Block& block : view.layout().blocks()) {
    for (const auto sets : parts_of<Mask>(block.target_sets, strategy.sets_per_join)) {
      // Shelves with the same label are shared. Every family of an odd board has all the even
      // halves, so it finds these lists already made.
      const ListStore::Label label{
          {sets.begin(), sets.end()}, strategy.target_parity, strategy.head_queens};
      const std::size_t first = sets.data() - block.target_sets.data();
      dense_parts.push_back(
          {block, first, sets, store.shelf<TargetList>(label), store.shelf<PackedByHead>(label)});
    }
  }
}

void ColourPlan::plan_sparse_joins() {
  anchors = Anchors(view);
  for (const auto some : parts_of(anchors.all(), strategy.sets_per_join)) {
    std::vector<Mask> sets;
    sets.reserve(some.size());
    for (const Anchor& anchor : some) sets.push_back(anchor.set);
    const int greatest =
        std::ranges::max_element(some, {}, &Anchor::greatest_moment)->greatest_moment;
    sparse_parts.push_back(
        {some, sets, greatest, store.shelf<TargetList>({sets, strategy.target_parity})});
  }
}

namespace {

/// In megabytes.
struct Budget {
  std::size_t lists;  ///< That the store may keep.
  std::size_t rest;   ///< Plans, tables, scratch, lists in the making, and what malloc wastes.
};

/// The most megabytes of lists for any team. One thread frees them all at the end, and Ctrl-C has
/// to wait for that.
constexpr std::size_t kMostLists = 4096;

Budget budget_for(int n, int workers) {
  const std::size_t lists = n <= 18 ? 16 : n <= 22 ? 64 : n <= 24 ? 128 : 512;
  const std::size_t rest = n <= 18   ? 16
                           : n <= 22 ? 48
                           : n <= 24 ? 96
                           : n <= 26 ? 320
                           : n <= 28 ? 448
                                     : 1536;
  if (workers == 0 || !Commons::needs_close_workers(n)) return {lists * workers, rest * workers};
  // Each further worker wants mostly the same lists. But malloc gives a forgotten list's memory
  // back only to the thread that made it, so as much again may lie idle.
  const std::size_t further_lists = std::min(lists / 4 * (workers - 1), kMostLists - lists);
  return {lists + further_lists, rest * workers + further_lists};
}

constexpr std::size_t kMegabyte = std::size_t{1} << 20;

}  // namespace

FamilyPlan::FamilyPlan(const Board& board, const ColumnSets& columns, const Overrides& overrides,
                       ListStore& store, const Pulse& pulse)
    : colours{{{board, columns, 0, overrides, store, pulse},
               {board, columns, 1, overrides, store, pulse}}} {
  products.assign(board, columns, colours[0].view, colours[1].view, pulse);
}

Commons::Commons(const Board& board, Simd simd, int workers, const Overrides& overrides)
    : board_(board),
      simd_(simd),
      overrides_(overrides),
      store_(overrides.cache_bytes.value_or(budget_for(board.size(), workers).lists * kMegabyte)) {}

std::size_t Commons::most_bytes(int n, int workers) {
  const Budget budget = budget_for(n, workers);
  return (budget.lists + budget.rest) * kMegabyte;
}

std::shared_ptr<const FamilyPlan> Commons::plan_for(const ColumnSets& columns, const Pulse& pulse) {
  return plans_.get(columns, [&] {
    return std::make_shared<const FamilyPlan>(board_, columns, overrides_, store_, pulse);
  });
}

}  // namespace nqueens::core::split
