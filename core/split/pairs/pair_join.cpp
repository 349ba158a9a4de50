#include "core/split/pairs/pair_join.hpp"

#include <algorithm>

#include "core/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/pairs/pair_join.cpp"
#include <hwy/foreach_target.h>

#include "core/split/pairs/buckets-inl.hpp"
#include "core/split/pairs/last_two-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {
namespace {

/// By their size, the column sets that can grow into a wanted one, in ascending order.
using ColumnSetsBySize = std::array<std::vector<Mask>, kMaxHalfWidth>;

ColumnSetsBySize sets_on_the_way_to(const SetIndex& wanted) {
  ColumnSetsBySize sets;
  const Mask all_columns = wanted.columns_that_extend(0);
  for (Mask columns = 0; columns <= all_columns; ++columns) {
    if (wanted.columns_that_extend(columns) != 0) sets[std::popcount(columns)].push_back(columns);
  }
  return sets;
}

/// Counts a base's last buckets. Each number of words has its own code, and no predictor could
/// guess which comes next. So the buckets wait, and are counted with others of their size.
class BucketQueues {
 public:
  BucketQueues(const PairNode* nodes, const BaseCounts& to, const Counters& counters)
      : nodes_(nodes), to_(to), counters_(counters) {
    prefetch(to.counts.data(), to.counts.size());
  }

  HWY_INLINE void add(Level::Bucket bucket) {
    for (; bucket.size > kMostNodes; bucket.size -= kMostNodes, bucket.first += kMostNodes)
      add({bucket.columns, bucket.first, kMostNodes}, kMostWords);
    add(bucket, divide_up(bucket.size, kWordNodes));
  }

  /// The counts are below 2^15 afterwards, as they must have been at first.
  void finish() {
    for (int words = 1; words <= kMostWords; ++words) count_queue(words);
    carry();
  }

 private:
  static constexpr std::uint32_t kMostNodes = kMostWords * kWordNodes;
  static constexpr std::size_t kQueueLength = 32;

  /// A node adds at most 2 to a count, so none wraps round if they carry after every so many.
  static constexpr std::size_t kSafeNodes = 1 << (kCellBits - 1);
  static_assert(kQueueLength * kMostNodes <= kSafeNodes);

  struct Queue {
    std::array<Level::Bucket, kQueueLength> buckets;
    std::size_t size = 0;
  };

  HWY_INLINE void add(Level::Bucket bucket, int words) {
    Queue& queue = queues_[words - 1];
    queue.buckets[queue.size++] = bucket;
    if (queue.size == kQueueLength) count_queue(words);
  }

  HWY_NOINLINE void count_queue(int words) {
    Queue& queue = queues_[words - 1];
    const Buckets buckets(queue.buckets.data(), std::exchange(queue.size, 0));
    const std::size_t nodes = buckets.size() * words * kWordNodes;
    if (unchecked_nodes_ + nodes > kSafeNodes) carry();
    count_last_two(nodes_, buckets, words, to_);
    unchecked_nodes_ += nodes;
  }

  HWY_NOINLINE void carry() {
    unchecked_nodes_ = 0;
    Cell seen = 0;
    for (const Cell count : to_.counts) seen |= count;
    if (seen >> counters_.cell_bits == 0) return;
    for (Cell& count : to_.counts) counters_.carry_from(count);
  }

  const PairNode* nodes_;
  const BaseCounts to_;
  const Counters& counters_;
  std::array<Queue, kMostWords> queues_;
  std::size_t unchecked_nodes_ = 0;
};

class PairKernel {
 public:
  explicit PairKernel(const PairJoin& join)
      : join_(join),
        cover_(join.filling.cover),
        levels_(join.scratch.levels),
        column_sets_(sets_on_the_way_to(join.query_sets)),
        column_pairs_(join.query_sets,
                      column_sets_[std::popcount(join.query_sets.sets().front()) - 2]),
        target_row_parity_(first_line(join.filling.target_rows) % 2) {
    join.scratch.ends.resize(line_bit(kMaxHalfWidth));
  }

  void search_all() {
    levels_[0].nodes.clear();
    add_roots(half_of(join_.filling.target_rows, target_row_parity_), {});
    search_from_roots();
  }

 private:
  /// Lists the targets by backtracking, which is nothing beside their search.
  void add_roots(Mask rows, const Placement& placed) {
    if (rows == 0) {
      levels_[0].nodes.push_back(root_of(placed));
      if (levels_[0].nodes.size() == kMostLevelNodes) search_from_roots();
      return;
    }
    if (std::popcount(rows) == kPulseRows) join_.pulse();
    const Lattice::Row row{first_line(rows), join_.target_set};
    for (Mask free = placed.free_columns(row); free != 0; free = without_first(free))
      add_roots(without_first(rows), placed.with_queen(row, first_line(free)));
  }

  /// The two lattices number their diagonals alike, or one apart.
  PairNode root_of(const Placement& target) const {
    const int column_parity = shared_target_parity(join_.filling.colour);
    const auto moved = [](Mask diagonals, int by) {
      return (PairNode{diagonals} << (by + 1) >> 1) & all_lines(32);
    };
    return ~(moved(target.rising, column_parity + target_row_parity_ - 1) |
             moved(target.falling, column_parity - target_row_parity_) << 32);
  }

  void search_from_roots() {
    Level& roots = levels_[0];
    const auto size = static_cast<std::uint32_t>(roots.nodes.size());
    if (size == 0) return;
    roots.buckets = {{0, 0, size}};
    roots.nodes.resize(size + kSpareNodes);
    search(cover_.trie, 0);
    roots.nodes.clear();
  }

  void search(const Cover::Branch& branch, int depth) {
    if (branch.sheets != 0) return count(branch, levels_[depth]);
    for (const Cover::Branch& next : branch.branches) {
      if (join_.greatest_moment < next.least_moment) continue;
      for (LevelMaker maker(join_, levels_[depth], next.row); !maker.is_done();) {
        join_.pulse();
        join_.work.nodes += maker.make_next(levels_[depth + 1], column_sets_[depth + 1]);
        search(next, depth + 1);
      }
    }
  }

  void count(const Cover::Branch& base, const Level& level) const {
    const std::size_t sheet_length = join_.query_sets.size() * kSheetLanes;
    BucketQueues queues(
        level.nodes.data(),
        {join_.query_sets,
         column_pairs_,
         std::span(cover_.sheets).subspan(base.first_sheet, base.sheets),
         {join_.counts + base.first_sheet * sheet_length, base.sheets * sheet_length}},
        join_.counters);
    for (const Level::Bucket& bucket : level.buckets) queues.add(bucket);
    queues.finish();
  }

  /// The targets with this many rows left are listed in some milliseconds at most.
  static constexpr int kPulseRows = 8;

  const PairJoin& join_;
  const Cover& cover_;
  std::span<Level> levels_;
  const ColumnSetsBySize column_sets_;
  const ColumnPairs column_pairs_;
  const int target_row_parity_;
};

}  // namespace

void run_pair_join(const PairJoin& join) { PairKernel(join).search_all(); }

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core::split {

HWY_EXPORT(run_pair_join);

void pair_join(Simd simd, const PairJoin& join) {
  if (join.greatest_moment >= join.filling.cover.trie.least_moment)
    NQUEENS_DISPATCH(run_pair_join, simd)(join);
}

}  // namespace nqueens::core::split
#endif
