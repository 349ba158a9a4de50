// What the workers of a team share: the plans of the families that they are counting, and the
// lists.
//
// On many cores each worker has only a few units of a family. If it had to lay out the tables and
// make the lists for itself, that would take as long as counting them. All of these are only read
// once they are made, so one copy serves every worker, and takes the memory of one.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "core/split/cache/weak_map.hpp"
#include "core/split/tables/colour_plan.hpp"
#include "core/split/tables/products.hpp"

namespace nqueens::core::split {

struct FamilyPlan {
  FamilyPlan(const Board& board, const ColumnSets& columns, const Overrides& overrides,
             ListStore& store, const Pulse& pulse);

  std::array<ColourPlan, 2> colours;
  Products products;
};

/// Any number of threads may call it at once.
class Commons {
 public:
  Commons(const Board& board, Simd simd, int workers, const Overrides& overrides = {});

  /// Whether the workers should count the same family at the same time. On a smaller board a plan
  /// takes about as long as a unit, and workers that reached it together would each lose that time.
  /// On a larger one, that is a small price for sharing the lists.
  static bool needs_close_workers(int n) { return n > 22; }

  /// An upper bound on the memory that this many workers and their commons use.
  static std::size_t most_bytes(int n, int workers);

  const Board& board() const { return board_; }
  Simd simd() const { return simd_; }  ///< The same for all, since packed targets depend on it.
  const Overrides& overrides() const { return overrides_; }

  /// Makes the plan only if no worker has it. It must not outlive the commons.
  std::shared_ptr<const FamilyPlan> plan_for(const ColumnSets& columns, const Pulse& pulse);

 private:
  const Board board_;
  const Simd simd_;
  const Overrides overrides_;
  ListStore store_;
  WeakMap<ColumnSets, FamilyPlan> plans_;
};

}  // namespace nqueens::core::split
