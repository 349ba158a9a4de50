// Adds a queen to the pair join's nodes, and sorts the children into a bucket for each set of
// columns.
//
// Only about one node in six has room for a queen on a given square, so compressing vectors of them
// would mostly move nothing. Instead, vectors find those parents as bits, 64 nodes at a time. Their
// popcounts give every bucket's size, and then each child is written straight to its place.
#if defined(NQUEENS_SPLIT_BUCKETS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_BUCKETS_INL
#undef NQUEENS_SPLIT_BUCKETS_INL
#else
#define NQUEENS_SPLIT_BUCKETS_INL
#endif

#include <algorithm>
#include <span>

#include "core/split/pairs/last_two-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

inline constexpr std::uint32_t kNodesPerMask = 64;

#if HWY_TARGET == HWY_AVX3_DL

/// Writes children of 64 neighbouring nodes, which stay in registers from one column to the next.
/// Highway 1.0.3 has no lookup in two vectors.
class ChildWriter {
 public:
  /// Children are written this many at a time, even if there are fewer.
  static constexpr int kBurst = 16;

  /// A lookup reaches 32 lanes, so each node is parted into its two kinds of diagonal.
  HWY_INLINE void move_to(const PairNode* parents) {
    if (parents == std::exchange(parents_, parents)) return;
    for (int i = 0; i < kVectors; ++i) {
      const Halves first = as<std::uint32_t>(load(parents + 2 * i * kPlaneWords));
      const Halves second = as<std::uint32_t>(load(parents + (2 * i + 1) * kPlaneWords));
      rising_[i] = hn::ConcatEven(Tag(), second, first);
      falling_[i] = hn::ConcatOdd(Tag(), second, first);
    }
  }

  HWY_INLINE void write(std::uint64_t chosen, PairNode left_free, PairNode* child) const {
    const PairNode* const end = child + std::popcount(chosen);
    const Plane keep = hn::Set(Words(), left_free);
    __m512i places = _mm512_maskz_compress_epi8(chosen, hn::Iota(Bytes(), 0).raw);
    do {
      // In this order, since interleaving takes two lanes from each block for each result.
      const __m512i order = _mm512_setr_epi32(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
      const Halves some{_mm512_permutexvar_epi8(order, places)};
      Plane first = look_up(rising_, some);
      Plane second = look_up(falling_, some);
      interleave_lanes<std::uint32_t>(first, second);
      store(hn::And(first, keep), child);
      store(hn::And(second, keep), child + kPlaneWords);
      places = _mm512_alignr_epi32(places, places, kBurst / 4);
      child += kBurst;
    } while (child < end);
  }

 private:
  using Tag = hn::Repartition<std::uint32_t, Words>;
  using Halves = hn::Vec<Tag>;
  static constexpr int kVectors = 4;

  /// Only the low six bits of each place count.
  static HWY_INLINE Plane look_up(const VectorArray<Halves, kVectors>& all, Halves places) {
    const Halves low{_mm512_permutex2var_epi32(all[0].raw, places.raw, all[1].raw)};
    const Halves high{_mm512_permutex2var_epi32(all[2].raw, places.raw, all[3].raw)};
    return hn::BitCast(Words(), hn::IfThenElse(hn::TestBit(places, hn::Set(Tag(), 32)), high, low));
  }

  const PairNode* parents_ = nullptr;
  VectorArray<Halves, kVectors> rising_;
  VectorArray<Halves, kVectors> falling_;
};

#else

/// Writes children of 64 neighbouring nodes.
class ChildWriter {
 public:
  /// Children are written this many at a time, even if there are fewer. 4 and 8 timed alike.
  static constexpr int kBurst = 4;

  HWY_INLINE void move_to(const PairNode* parents) {
    asm("" : "+r"(parents));  // Or GCC works out their address again for each child.
    parents_ = parents;
  }

  HWY_INLINE void write(std::uint64_t chosen, PairNode left_free, PairNode* child) const {
    const PairNode* const end = child + std::popcount(chosen);
    do {
      for (int i = 0; i < kBurst; ++i, chosen &= chosen - 1) {
        *child++ = parents_[static_cast<unsigned>(std::countr_zero(chosen))] & left_free;
        asm("" ::: "memory");  // Or it gathers the burst into a vector, which is slower.
      }
    } while (child < end);
  }

 private:
  const PairNode* parents_ = nullptr;
};

#endif

/// The nodes after each bucket, which are 0. They take a burst's excess, and fill up a last word.
inline constexpr std::uint32_t kPadding = std::max(ChildWriter::kBurst, kWordNodes);

/// Which squares of one row 64 nodes leave free.
class FreeSquares {
 public:
#if HWY_TARGET == HWY_SCALAR
  FreeSquares(const PairNode* nodes, int row) : nodes_(nodes), row_(row) {}

  std::uint64_t nodes_free_in(int column) const {
    std::uint64_t bits = 0;
    for (std::uint32_t i = 0; i < kNodesPerMask; ++i)
      bits |= std::uint64_t{has_line(free_columns(nodes_[i], row_), column)} << i;
    return bits;
  }

 private:
  const PairNode* nodes_;
  int row_;
#else
  HWY_INLINE FreeSquares(const PairNode* nodes, int row) {
    const auto of_two = [&](int first) HWY_ATTR {
      const auto free_in = [&](int vector) HWY_ATTR {
        const Plane some = load(nodes + vector * kPlaneWords);
        return hn::And(hn::ShiftRightSame(some, row), hn::ShiftRightSame(some, kFallingBit - row));
      };
      return low_halves<std::uint32_t>(free_in(first), free_in(first + 1));
    };
    for (int i = 0; i < kVectors; ++i) {
      const auto of_four = [&](int first) HWY_ATTR {
        return hn::BitCast(Bytes(), low_halves<std::uint16_t>(of_two(first), of_two(first + 2)));
      };
      const auto first = of_four(8 * i);
      const auto second = of_four(8 * i + 4);
      bytes_[i] = hn::ConcatEven(Bytes(), second, first);
      bytes_[kVectors + i] = hn::ConcatOdd(Bytes(), second, first);
    }
  }

  HWY_INLINE std::uint64_t nodes_free_in(int column) const {
    const auto square = hn::Set(Bytes(), 1 << column % 8);
    std::uint64_t bits = 0;
    for (int i = 0; i < kVectors; ++i) {
      std::uint64_t some = 0;
      hn::StoreMaskBits(Bytes(), hn::TestBit(bytes_[column / 8 * kVectors + i], square),
                        reinterpret_cast<std::uint8_t*>(&some));
      bits |= some << i * kPlaneBytes;
    }
    return bits;
  }

 private:
  static constexpr int kVectors = kNodesPerMask / kPlaneBytes;

  /// The even lanes of one vector, and then those of another.
  template <class Lane>
  static HWY_INLINE Plane low_halves(Plane first, Plane second) {
    const hn::Repartition<Lane, Words> lanes;
    return hn::BitCast(
        Words(), hn::ConcatEven(lanes, hn::BitCast(lanes, second), hn::BitCast(lanes, first)));
  }

  VectorArray<hn::Vec<Bytes>, 2 * kVectors> bytes_;  // a byte a node: columns 0 to 7, then 8 to 15
#endif
};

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
    for (const Level::Bucket& bucket : to.buckets) {
      std::fill_n(&to.nodes[bucket.first + bucket.size], kPadding, 0);
      scratch_.ends[bucket.columns] = 0;
    }
    return children;
  }

 private:
  /// Leaves the size of each new bucket in `ends`.
  HWY_NOINLINE std::span<const Parents> find_parents(std::size_t& all_children) {
    constexpr std::size_t kMostParents = kMostLevelNodes / 2;
    scratch_.parents.resize(kMostParents + kMaxHalfWidth);
    Parents* const begin = scratch_.parents.data();
    Parents* end = begin;
    std::uint32_t* const sizes = scratch_.ends.data();
    std::size_t children = 0;
    while (!is_done() && children < kMostLevelNodes && end < begin + kMostParents) {
      const Level::Bucket bucket = from_.buckets[bucket_];
      const std::uint32_t first = bucket.first + within_;
      const std::uint32_t nodes = std::min(bucket.size - within_, kNodesPerMask);
      const std::uint64_t in_bucket = ~std::uint64_t{0} >> (kNodesPerMask - nodes);
      const FreeSquares squares(&from_.nodes[first], row_);
      Mask rest = query_sets_.columns_that_extend(bucket.columns);
      for (; rest != 0; rest = without_first(rest)) {
        const auto column = static_cast<std::uint16_t>(first_line(rest));
        const auto columns = static_cast<std::uint16_t>(bucket.columns | line_bit(column));
        const std::uint64_t bits = squares.nodes_free_in(column) & in_bucket;
        *end = {bits, first, columns, column};
        end += bits != 0 ? 1 : 0;
        sizes[columns] += std::popcount(bits);
        children += std::popcount(bits);
      }
      within_ += nodes;
      bucket_ += within_ == bucket.size ? 1 : 0;
      within_ = within_ == bucket.size ? 0 : within_;
    }
    all_children = children;
    return {begin, end};
  }

  /// Turns each size in `ends` into the place of an empty bucket.
  void make_buckets(Level& to, std::span<const Mask> column_sets, std::size_t children) {
    // A mask's nodes are all read, and a burst reads one more.
    const std::size_t room =
        children + (column_sets.size() + 1) * (kPadding + kPlaneWords) + kNodesPerMask + 1;
    if (to.nodes.size() < room) to.nodes.resize(room);
    to.buckets.clear();
    // Each starts at a vector's boundary, so that no load of its nodes crosses a cache line.
    const auto address = reinterpret_cast<std::uintptr_t>(to.nodes.data());
    std::uint32_t first = -address % kPlaneBytes / sizeof(PairNode);
    for (const Mask columns : column_sets) {
      std::uint32_t& end = scratch_.ends[columns];
      if (end == 0) continue;
      to.buckets.push_back({columns, first, end});
      first += divide_up(std::exchange(end, first) + kPadding, kPlaneWords) * kPlaneWords;
    }
  }

  HWY_NOINLINE void write_children(std::span<const Parents> all, PairNode* children) {
    const PairNode* const nodes = from_.nodes.data();
    std::uint32_t* const ends = scratch_.ends.data();
    const PairNode first_square = PairNode{1} << row_ | PairNode{1} << (kFallingBit - row_);
    ChildWriter writer;
    for (const Parents& some : all) {
      writer.move_to(nodes + some.first);
      PairNode* const child = children + ends[some.columns];
      ends[some.columns] += std::popcount(some.nodes);
      writer.write(some.nodes, ~(first_square << some.column), child);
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
