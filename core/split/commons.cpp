#include "core/split/commons.hpp"

#include <algorithm>

namespace nqueens::core::split {
namespace {

/// In megabytes.
struct Budget {
  std::size_t lists;  ///< That the store may keep.
  std::size_t rest;   ///< Plans, tables, scratch, lists in the making, and what malloc wastes.
};

/// In megabytes. One thread frees a team's lists, and Ctrl-C waits for that.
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
