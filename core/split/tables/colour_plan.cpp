#include "core/split/tables/colour_plan.hpp"

#include <algorithm>
#include <climits>

namespace nqueens::core::split {
namespace {

/// Cuts the items into as few parts as hold at most `most` each, of about equal sizes.
template <class Item>
std::vector<std::span<const Item>> parts_of(std::span<const Item> items, std::size_t most) {
  std::vector<std::span<const Item>> parts(divide_up(items.size(), most));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t first = i * items.size() / parts.size();
    parts[i] = items.subspan(first, (i + 1) * items.size() / parts.size() - first);
  }
  return parts;
}

}  // namespace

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
  // With closed squares a search has no images to fill, and the moment says less about its cost.
  if (strategy.join == JoinKind::kEither && view.is_open()) {
    least_searched_moment =
        least_moment_to_search(board.size(), queens, strategy.target_parity, all_query_sets.size());
  }
  if (least_searched_moment != INT_MIN) plan_dense_joins();
  if (least_searched_moment != INT_MAX) plan_sparse_joins();
}

void ColourPlan::plan_dense_joins() {
  for (const TableLayout::Block& block : view.layout().blocks()) {
    for (const auto sets : parts_of<Mask>(block.target_sets, strategy.sets_per_join)) {
      // Every family of an odd board has all the even halves, so it finds these shelves filled.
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

}  // namespace nqueens::core::split
