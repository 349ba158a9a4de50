// One colour's tables for all the chains of a batch, and their products with the other colour's.
//
// The tables are interleaved: each cell has a row, with its count in every place of every chain.
// The two colours keep their cells in different orders, so a product's cells lie far apart. With
// interleaved tables each such jump serves hundreds of products, which are plain vector code.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "core/split/pairs/pair_join.hpp"
#include "core/split/tables/anchors.hpp"
#include "core/split/tables/products.hpp"

namespace nqueens::core::split {

/// What one thread keeps from one anchor to the next.
struct PairWorkspace {
  PairScratch scratch;
  std::vector<Cell> counts;
  Work work;
};

class BatchTables {
 public:
  /// The view must outlive it. Its cells take memory only as they are filled.
  BatchTables(const ColourView& view, std::size_t chains, Simd simd, int cell_bits);

  std::span<const Anchor> anchors() const { return anchors_.all(); }

  /// A filling's tables are made by `fill` for every anchor, between the two others. Any number of
  /// threads may call `fill` at once.
  void start_filling(const Filling& filling);
  void fill(const Filling& filling, const Anchor& anchor, PairWorkspace& workspace,
            const Pulse& pulse);
  void finish_filling();

  /// For each chain, the sum of these products of cells, in each two places that the stage gives a
  /// weight, times that weight. There may be up to 2^32 pairs.
  static std::vector<Count> multiply(const BatchTables& first, const BatchTables& second,
                                     std::span<const Products::Pair> pairs, const Stage& stage);

 private:
  /// What a cell of one table has lost.
  struct Carry {
    std::uint32_t cell;
    std::uint32_t table;
    std::uint64_t amount;
  };

  struct Unmap {
    std::size_t bytes;
    void operator()(Cell* cells) const;
  };

  Cell* row(std::size_t cell) const { return cells_.get() + cell * row_length_; }
  bool has_carries(std::size_t cell) const { return !carries_.empty() && is_carried_[cell]; }
  std::vector<std::uint64_t> whole_counts(std::size_t cell) const;

  const Simd simd_;
  const int cell_bits_;
  const std::size_t row_length_;
  const Anchors anchors_;
  std::unique_ptr<Cell, Unmap> cells_;
  std::vector<bool> is_carried_;  // by cell

  std::mutex mutex_;            // Guards both below, during a filling.
  std::vector<Carry> carries_;  // by cell, except during a filling
  Cell greatest_ = 0;           // No cell has ever been greater.
};

}  // namespace nqueens::core::split
