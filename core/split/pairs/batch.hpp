// Counts many chains of one class together, with the pair join.
//
// The threads share the batch and its tables. They divide each join's anchors, which fill different
// cells, and each stage's products. So the memory for tables does not grow with the threads, and a
// batch ends the sooner for every one of them.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/engine.hpp"
#include "core/split/lists/targets.hpp"
#include "core/split/pairs/stages.hpp"
#include "core/split/tables/products.hpp"

namespace nqueens::core::split {

/// Does task(0, thread) to task(count - 1, thread), each on whichever of the threads is free next.
/// If one throws, no more are started, and that comes out of this call.
void share_tasks(const BatchThreads& threads, std::size_t count,
                 const std::function<void(std::size_t task, int thread)>& task);

/// Whether each of the four lattices has as many queens as a search can take.
bool can_join_by_pairs(int n, int odd_queens);

/// Lays out the tables once, for any number of batches.
class BatchCounter {
 public:
  struct Options {
    Simd simd = best_simd();
    BatchThreads threads{};
    int cell_bits = kCellBits;  ///< Tests narrow the cells.
  };

  /// For an open board. The `parts` are the column sets of some families of one class, which have
  /// the same even halves. Their tables are filled as one.
  BatchCounter(int n, std::span<const ColumnSets> parts, Options options, const Pulse& pulse);

  /// The most chains whose batch fits in this much memory, with the threads' scratch.
  std::size_t chains_that_fit(std::size_t bytes) const;

  /// What each thread needs for its nodes and for one anchor's counts.
  static constexpr std::size_t kThreadBytes = std::size_t{64} << 20;

  /// The pairs of cells that a thread multiplies at a time, which takes a millisecond or two.
  static constexpr std::size_t kPairsPerTask = 4096;

  const ColourView& view(int colour) const { return *views_[colour]; }
  std::span<const Products> products() const { return products_; }

  /// Gives each unit's count, by part and then by chain. It polls from any of the threads.
  std::vector<std::vector<Count>> count(std::span<const Chain> chains, const Poll& poll,
                                        Work& work) const;

 private:
  friend class Batch;

  const Board board_;
  const Options options_;
  std::array<std::optional<ColourView>, 2> views_;
  std::vector<Products> products_;  // by part
};

}  // namespace nqueens::core::split
