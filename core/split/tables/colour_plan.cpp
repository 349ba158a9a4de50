#include "core/split/tables/colour_plan.hpp"

namespace nqueens::core::split {

ColourPlan::ColourPlan(const Board& board, const ColumnSets& columns, int colour,
                       const Overrides& overrides, ListStore& list_store, const Pulse& pulse)
    : queens(queens_of(board.size(), columns, colour)),
      strategy(choose_strategy(board.size(), queens, colour, overrides)),
      view(board, columns, colour, strategy.target_parity, TableLayout::Rows::kTargetSets, pulse),
      all_query_sets(view.layout().all_query_sets(),
                     half_width(board.size(), 1 - strategy.target_parity)),
      store(list_store),
      dense_queries(store.new_shelf<DenseQueries>()) {
  for (const TableLayout::Block& block : view.layout().blocks()) {
    const std::span all_sets(block.target_sets);
    const std::size_t count = divide_up(all_sets.size(), strategy.sets_per_join);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t first = i * all_sets.size() / count;
      const auto sets = all_sets.subspan(first, (i + 1) * all_sets.size() / count - first);
      // Every family of an odd board has all the even halves, so it finds these shelves filled.
      const ListStore::Label label{
          {sets.begin(), sets.end()}, strategy.target_parity, strategy.head_queens};
      parts.push_back(
          {block, first, sets, store.shelf<TargetList>(label), store.shelf<PackedByHead>(label)});
    }
  }
}

}  // namespace nqueens::core::split
