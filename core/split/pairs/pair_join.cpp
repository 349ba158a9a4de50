#include "core/split/pairs/pair_join.hpp"

#include <algorithm>

#include "core/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/pairs/pair_join.cpp"
#include <hwy/foreach_target.h>

#include "core/split/pairs/buckets-inl.hpp"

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
    if (join_.greatest_moment < cover_.trie.least_moment) return;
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
    roots.nodes.resize(size + kNodesPerMask + 1);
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

  /// The counts are below 2^15 before and after. A node adds at most 2 to one, so they cannot wrap
  /// round if their excess is carried away after every 2^14 nodes.
  HWY_NOINLINE void count(const Cover::Branch& base, const Level& level) {
    constexpr std::uint32_t kSafeWords = (1 << (kCellBits - 1)) / kWordNodes;
    BucketCounts to{0,
                    {},
                    join_.query_sets,
                    std::span(cover_.sheets).subspan(base.first_sheet, base.sheets),
                    nullptr};
    to.counts = join_.counts + base.first_sheet * to.sheet_length();
    const std::span counts(to.counts, base.sheets * to.sheet_length());
    std::uint32_t unchecked = 0;
    for (const Level::Bucket& bucket : level.buckets) {
      to.columns = bucket.columns;
      to.pairs = column_pairs_.that_complete(bucket.columns);
      const PairNode* nodes = &level.nodes[bucket.first];
      for (std::uint32_t left = divide_up(bucket.size, kWordNodes); left != 0;) {
        const std::uint32_t words = std::min<std::uint32_t>(left, kMostWords);
        if (unchecked + words > kSafeWords) {
          carry_from(counts);
          unchecked = 0;
        }
        count_last_two(nodes, static_cast<int>(words), to);
        nodes += std::size_t{words} * kWordNodes;
        left -= words;
        unchecked += words;
      }
    }
    carry_from(counts);
  }

  HWY_NOINLINE void carry_from(std::span<Cell> counts) const {
    Cell seen = 0;
    for (const Cell count : counts) seen |= count;
    if (seen >> join_.counters.cell_bits == 0) return;
    for (Cell& count : counts) join_.counters.carry_from(count);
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

void pair_join(Simd simd, const PairJoin& join) { NQUEENS_DISPATCH(run_pair_join, simd)(join); }

}  // namespace nqueens::core::split
#endif
