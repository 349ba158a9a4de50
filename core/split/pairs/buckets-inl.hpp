// Adds a queen to the pair join's nodes, and sorts the children into a bucket for each set of
// columns.
//
// A first pass finds the parents of each column's children, as masks. Their popcounts give every
// bucket's size, and so a second pass can write each child straight to its place.
#if defined(NQUEENS_SPLIT_BUCKETS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_BUCKETS_INL
#undef NQUEENS_SPLIT_BUCKETS_INL
#else
#define NQUEENS_SPLIT_BUCKETS_INL
#endif

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/split/pairs/children-inl.hpp"
#include "core/split/pairs/prefetch.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

/// Nodes are fetched this many masks ahead. Only the smallest levels stay in the nearest caches.
inline constexpr std::size_t kAhead = 3;

/// What a level needs after its last node. A mask's nodes are all read, and a burst reads one more.
inline constexpr std::size_t kSpareNodes = (kAhead + 1) * kNodesPerMask;

/// Makes a level from the one before it, a piece at a time.
class LevelMaker {
 public:
  LevelMaker(const PairJoin& join, const Level& from, int row)
      : query_sets_(join.query_sets), scratch_(join.scratch), from_(from), row_(row) {}

  bool is_done() const { return bucket_ == from_.buckets.size(); }

  /// `column_sets` are all those that the children may have. Returns how many children there are.
  std::size_t make_next(Level& to, std::span<const Mask> column_sets) {
    std::size_t children = 0;
    const std::span<const Parents> parents = find_parents(children);
    make_buckets(to, column_sets, children);
    write_children(parents, to.nodes.data());
    for (const Level::Bucket& bucket : to.buckets) scratch_.ends[bucket.columns] = 0;
    return children;
  }

 private:
  /// Leaves the size of each new bucket in `ends`.
  HWY_NOINLINE std::span<const Parents> find_parents(std::size_t& all_children) {
    constexpr std::size_t kMostParents = kMostLevelNodes / kMaxHalfWidth;
    scratch_.parents.resize(kMostParents);
    scratch_.masks.resize(kMostParents * kMaxHalfWidth);
    // Members are copied, or every store would make the compiler read them again.
    Parents* const begin = scratch_.parents.data();
    Parents* end = begin;
    std::uint64_t* mask = scratch_.masks.data();
    std::uint32_t* const sizes = scratch_.ends.data();
    const PairNode* const nodes = from_.nodes.data();
    const std::span<const Level::Bucket> buckets = from_.buckets;
    const int row = row_;
    std::size_t children = 0;
    std::size_t number = bucket_;
    std::uint32_t within = within_;
    while (number < buckets.size() && children < kMostLevelNodes && end < begin + kMostParents) {
      const Level::Bucket bucket = buckets[number];
      prefetch(nodes + bucket.first + within + kAhead * kNodesPerMask, kNodesPerMask);
      const std::uint32_t count = std::min(bucket.size - within, kNodesPerMask);
      const Mask columns = bucket.columns;
      const Mask free = query_sets_.columns_that_extend(columns);
      const FreeSquares squares(nodes + bucket.first + within, row,
                                ~std::uint64_t{0} >> (kNodesPerMask - count));
      *end++ = {bucket.first + within, static_cast<std::uint16_t>(columns),
                static_cast<std::uint16_t>(free)};
      for (Mask rest = free; rest != 0; rest = without_first(rest)) {
        const unsigned column = first_line(rest);
        const std::uint64_t bits = squares.nodes_free_in(column);
        *mask++ = bits;
        const std::uint32_t more = std::popcount(bits);
        sizes[columns | line_bit(column)] += more;
        children += more;
      }
      within += count;
      number += within == bucket.size ? 1 : 0;
      within = within == bucket.size ? 0 : within;
    }
    bucket_ = number;
    within_ = within;
    all_children = children;
    return {begin, end};
  }

  /// Turns each size in `ends` into the place of an empty bucket.
  void make_buckets(Level& to, std::span<const Mask> column_sets, std::size_t children) {
    const std::size_t room =
        children + (column_sets.size() + 2) * (ChildWriter::kExcess + kPlaneWords) + kSpareNodes;
    if (to.nodes.size() < room) to.nodes.resize(room);
    to.buckets.clear();
    // Each starts at a vector's boundary, so that no load of its nodes crosses a cache line.
    const auto address = reinterpret_cast<std::uintptr_t>(to.nodes.data());
    std::uint32_t first = -address % kPlaneBytes / sizeof(PairNode);
    // A set with no children keeps its place of 0, and its excess goes there.
    first += round_up(ChildWriter::kExcess, kPlaneWords);
    for (const Mask columns : column_sets) {
      std::uint32_t& end = scratch_.ends[columns];
      if (end == 0) continue;
      to.buckets.push_back({columns, first, end});
      first += round_up(std::exchange(end, first) + ChildWriter::kExcess, kPlaneWords);
    }
  }

  HWY_NOINLINE void write_children(std::span<const Parents> all, PairNode* children) {
    const PairNode* const nodes = from_.nodes.data();
    const std::uint64_t* mask = scratch_.masks.data();
    std::uint32_t* const ends = scratch_.ends.data();
    std::array<PairNode, kMaxHalfWidth> left_free;
    for (int column = 0; column < kMaxHalfWidth; ++column)
      left_free[column] = ~((PairNode{1} << row_ | PairNode{1} << (kFallingBit - row_)) << column);
    for (const Parents some : all) {
      prefetch(nodes + some.first + kAhead * kNodesPerMask, kNodesPerMask);
      const ChildWriter writer(nodes + some.first);
      for (Mask rest = some.free_columns; rest != 0; rest = without_first(rest)) {
        const unsigned column = first_line(rest);
        const std::uint64_t chosen = *mask++;
        std::uint32_t& end = ends[some.columns | line_bit(column)];
        writer.write(chosen, left_free[column],
                     children + std::exchange(end, end + std::popcount(chosen)));
      }
    }
  }

  const SetIndex& query_sets_;
  PairScratch& scratch_;
  const Level& from_;
  const int row_;
  std::size_t bucket_ = 0;    // the next to read
  std::uint32_t within_ = 0;  // its nodes that have been read
};

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
