// The sparse join: finds the few compatible pairs of a crowded colour.
//
// Each queen of a query's head strikes out about three targets in four. The head's first queens do
// so by plain filtering, and its last two through the sieve. What a whole head leaves is sliced
// into planes; a tail is then one AND for each of its queens, and every bit that stays set is a
// pair.
#include <algorithm>

#include "core/highway.hpp"
#include "core/split/join.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/sparse_join.cpp"
#include <hwy/foreach_target.h>

#include "core/split/filter-inl.hpp"
#include "core/split/sieve-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {
namespace {

template <int Lookups>
class SparseJoin {
 public:
  SparseJoin(const Join& join, const SparseQueries& queries)
      : sieve_(join, queries, queue_), join_(join), queries_(queries) {}

  void run() {
    const auto is_live = [&](int moment) {
      return moment + queries_.greatest_moment >= join_.least_moment;
    };
    const auto& moments = join_.target_moments;
    counts_[0] =
        join_.targets.starts[std::partition_point(moments.begin(), moments.end(), is_live) -
                             moments.begin()];

    const int filtered = std::max(queries_.head_queens - 2, 0);
    const Placement* previous = nullptr;
    for (std::span<const Head> rest = queries_.heads; !rest.empty();) {
      const Placement& first = rest.front().queens;
      const auto heads =
          rest.first(std::find_if(rest.begin(), rest.end(),
                                  [&](const Head& head) {
                                    return head.queens.queens_shared_with(
                                               &first, queries_.head_queens) < filtered;
                                  }) -
                     rest.begin());
      for (int depth = first.queens_shared_with(previous, queries_.head_queens); depth < filtered;
           ++depth) {
        filter(depth, first.column_of(queries_.head_queens - 1 - depth));
      }
      sieve_.sift(heads, {targets_at(filtered), counts_[filtered]},
                  [this](const Head& head, std::span<Target> kept) { join_head(head, kept); });
      previous = &first;
      rest = rest.subspan(heads.size());
    }
  }

 private:
  using Head = SparseQueries::Head;
  static constexpr int kTailEntries = Lookups + 1;

  /// The targets that this many of the head's first queens allow.
  const Target* targets_at(int depth) const {
    return depth == 0 ? join_.targets.targets.data() : join_.scratch.targets[depth].targets.data();
  }

  HWY_NOINLINE void filter(int depth, int column) {
    std::vector<Target>& kept = join_.scratch.targets[depth + 1].targets;
    kept.resize(std::max(kept.size(), counts_[depth] + kTargetsPerByte));
    counts_[depth + 1] = keep_disjoint(targets_at(depth), counts_[depth],
                                       join_.clashes.at(depth, column).bits(), kept.data());
  }

  void join_head(const Head& head, std::span<Target> kept) {
    join_.pulse();
    Target* targets = kept.data();
    std::fill(targets + kept.size(), targets + round_up(kept.size(), kLayerTargets), kPadding);
    if (kept.size() <= kLayerTargets) return join_pass<1>(head, targets);
    join_pass<kPassLayers>(head, targets);
  }

  template <int Layers>
  void join_pass(const Head& head, const Target* targets) {
    for (int slot = 0; slot < Layers; ++slot) fill_table(targets + slot * kLayerTargets, slot);
    const std::uint16_t* tail = &queries_.entries[head.first_entry];
    for (std::size_t left = head.tails; left != 0;) {
      const std::size_t tails = std::min(left, BitQueue::kCapacity / Layers);
      find_partners<Layers>(tail, tails);
      add_pairs<Layers>(tail, tails, targets);
      tail += tails * kTailEntries;
      left -= tails;
    }
    join_.work.vectors += head.tails * Layers;
  }

  HWY_NOINLINE void fill_table(const Target* targets, int slot) {
    VectorArray<Plane, 64> layer;
    slice(targets, join_.clashes.format(), layer.data());
    const int width = std::max(queries_.width, 1);
    for (int queen = 0; queen < Lookups; ++queen) {
      for (int column = 0; column < width; ++column) {
        const Clash clash = join_.clashes.at(queries_.head_queens + queen, column);
        table_[square_entry(queen, column)][slot] = hn::Not(attacked_by(clash, layer.data()));
      }
    }
  }

  /// Puts each tail's partners in the queue.
  template <int Layers>
  HWY_NOINLINE void find_partners(const std::uint16_t* tail, std::size_t tails) {
    for (std::size_t i = 0; i < tails; ++i, tail += kTailEntries) {
      VectorArray<Plane, Layers> partners;
      for (int slot = 0; slot < Layers; ++slot) {
        partners[slot] = look_up(table_.data(), tail[0], slot);
        for (int queen = 1; queen < Lookups; ++queen) {
          partners[slot] = hn::And(partners[slot], look_up(table_.data(), tail[queen], slot));
        }
      }
      for (int slot = 0; slot < Layers; ++slot) queue_.put(i * Layers + slot, partners[slot]);
    }
  }

  template <int Layers>
  HWY_NOINLINE void add_pairs(const std::uint16_t* tail, std::size_t tails, const Target* targets) {
    const int number_shift = join_.clashes.format().number_shift();
    const std::size_t row_length = join_.row_length;
    const Cell full = 1 << join_.cell_bits;
    Cell* const cells = join_.cells;
    const auto set_of = [&](std::size_t i) -> std::size_t {
      return tail[i * kTailEntries + Lookups];
    };
    const auto cell_of = [&](FoundBit pair) {
      const Target target = targets[kTargetOfPlace[pair.place]];
      return cells + (target >> number_shift) * row_length + pair.label;
    };
    join_.work.pairs +=
        queue_.template drain<Layers>(tails, set_of, cell_of, [&](FoundBit, Cell* cell) {
          if (HWY_UNLIKELY(++*cell == full)) join_.carry_from(*cell);
        });
  }

  alignas(64) VectorArray<PassPlanes, square_entry(Lookups, 0)> table_;
  BitQueue queue_;
  Sieve sieve_;
  const Join& join_;
  const SparseQueries& queries_;
  std::array<std::size_t, kMaxHalfWidth + 1> counts_{};  // of targets_at
};

}  // namespace

void run_sparse_join(const Join& join, const SparseQueries& queries) {
  switch (queries.lookups) {
    case kLeastSparseLookups:
      return SparseJoin<kLeastSparseLookups>(join, queries).run();
    case 4:
      return SparseJoin<4>(join, queries).run();
    default:
      return SparseJoin<kMostSparseLookups>(join, queries).run();
  }
}

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core::split {

HWY_EXPORT(run_sparse_join);

void sparse_join(Simd simd, const Join& join, const SparseQueries& queries) {
  NQUEENS_DISPATCH(run_sparse_join, simd)(join, queries);
}

}  // namespace nqueens::core::split
#endif
