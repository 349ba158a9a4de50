// Counts the ways to add the last two queens to a bucket's nodes, for the eight row sets of a
// sheet.
//
// The nodes are sliced, so that a byte says which of a few nodes leave one square free. Sixteen
// such bytes are a column, and one shuffle picks from it the two rows of each lane. For two
// columns, an AND then finds the nodes that leave both queens' squares free, either way round, and
// a popcount adds them to one cell of all eight tables. Each 128-bit block of a vector has other
// nodes.
#if defined(NQUEENS_SPLIT_LAST_TWO_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_LAST_TWO_INL
#undef NQUEENS_SPLIT_LAST_TWO_INL
#else
#define NQUEENS_SPLIT_LAST_TWO_INL
#endif

#include <span>
#include <utility>

#include "core/split/lists/planes-inl.hpp"
#include "core/split/pairs/pair_join.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

/// Where one bucket is counted.
struct BucketCounts {
  Mask columns;  ///< That the bucket's nodes have taken.
  const SetIndex& query_sets;
  std::span<const Sheet> sheets;
  Cell* counts;  ///< Of the first sheet. See PairJoin.

  std::size_t sheet_length() const { return query_sets.size() * kSheetLanes; }

  /// The columns left of `column` that make a wanted set with it.
  Mask partners_of(int column) const {
    return query_sets.columns_that_extend(columns | line_bit(column)) & all_lines(column);
  }
};

#if HWY_TARGET == HWY_SCALAR

inline constexpr int kWordNodes = 1;
inline constexpr int kMostWords = 64;

inline Mask free_columns(PairNode node, int row) {
  return node >> row & node >> (kFallingBit - row) & all_lines(kMaxHalfWidth);
}

inline void count_last_two(const PairNode* nodes, int words, const BucketCounts& to) {
  const Mask wanted = to.query_sets.columns_that_extend(to.columns);
  for (std::size_t lane = 0; lane < to.sheets.size() * kSheetLanes; ++lane) {
    const Sheet& sheet = to.sheets[lane / kSheetLanes];
    const std::size_t own = lane % kSheetLanes;
    Cell* const counts = to.counts + lane / kSheetLanes * to.sheet_length() + own;
    for (const PairNode node : std::span(nodes, words)) {
      Mask ones = free_columns(node, sheet.rows[2 * own]) & wanted;
      for (; ones != 0; ones = without_first(ones)) {
        const Mask with_one = to.columns | line_bit(first_line(ones));
        Mask twos = free_columns(node, sheet.rows[2 * own + 1]) &
                    to.query_sets.columns_that_extend(with_one);
        for (; twos != 0; twos = without_first(twos)) {
          counts[to.query_sets.number_of(with_one | line_bit(first_line(twos))) * kSheetLanes] +=
              sheet.at_peace[std::abs(first_line(ones) - first_line(twos))][own] & 1;
        }
      }
    }
  }
}

#else

using Bytes = hn::Repartition<std::uint8_t, Words>;

/// Without a popcount for bytes, a shuffle looks up the count, and that reads only four bits.
inline constexpr bool kHasPopcount = !HWY_ARCH_X86 || HWY_TARGET <= HWY_AVX3_DL;
inline constexpr int kNodesPerByte = kHasPopcount ? 8 : 4;

/// A word is the nodes that are sliced into one vector for each column.
inline constexpr int kWordNodes = kPlaneBytes / 16 * kNodesPerByte;

/// So many words of a column stay in AVX2's registers, and a lane's two sums fit in one byte.
inline constexpr int kMostWords = 12;
static_assert(2 * kMostWords * kNodesPerByte < 256);

template <class Lane>
HWY_INLINE auto as(Plane plane) {
  return hn::BitCast(hn::Repartition<Lane, Words>(), plane);
}

/// Deals two vectors' lanes into each other, within each block. The lower halves go to `a`.
template <class Lane>
HWY_INLINE void interleave_lanes(Plane& a, Plane& b) {
  const hn::Repartition<Lane, Words> lanes;
  const Plane lower = hn::BitCast(Words(), hn::InterleaveLower(lanes, as<Lane>(a), as<Lane>(b)));
  b = hn::BitCast(Words(), hn::InterleaveUpper(lanes, as<Lane>(a), as<Lane>(b)));
  a = lower;
}

HWY_INLINE Plane in_each_block(const std::uint8_t* bytes) {
  return hn::BitCast(Words(), hn::LoadDup128(Bytes(), bytes));
}

HWY_INLINE Plane shuffle(Plane bytes, Plane order) { return hn::TableLookupBytes(bytes, order); }

/// Exchanges the chosen bits of each byte of `b` with those of `a` that are `Distance` higher.
template <int Distance>
HWY_INLINE void exchange_bits(Plane& a, Plane& b, std::uint8_t chosen) {
  const Plane differ = hn::And(hn::Xor(hn::ShiftRight<Distance>(a), b), each_byte(chosen));
  a = hn::Xor(a, hn::ShiftLeft<Distance>(differ));
  b = hn::Xor(b, differ);
}

/// Takes four nodes to a block, and gives their rising and their falling diagonals. In either, byte
/// 4a + b has diagonal 8a + b of the four in its low bits, and diagonal 8a + b + 4 in its high
/// bits.
HWY_INLINE void slice_fours(const PairNode* nodes, Plane& rising, Plane& falling) {
  rising = load(nodes);
  falling = load(nodes + kPlaneWords);
  exchange_bits<2>(rising, falling, 0x33);
  interleave_lanes<std::uint64_t>(rising, falling);
  exchange_bits<1>(rising, falling, 0x55);
  interleave_lanes<std::uint8_t>(rising, falling);
  interleave_lanes<std::uint16_t>(rising, falling);
}

/// Regroups the halves of the bytes of one or two results of slice_fours, so that `first` gets
/// their low halves and `second` their high halves.
HWY_INLINE void part_halves(Plane& first, Plane& second) {
  const Plane low = each_byte(0x0F);
  const Plane high_halves = hn::And(hn::ShiftRight<4>(first), low);
  first = hn::And(first, low);
  if constexpr (kHasPopcount) {
    first = hn::Or(first, hn::AndNot(low, hn::ShiftLeft<4>(second)));
    second = hn::Or(high_halves, hn::AndNot(low, second));
  } else {
    second = high_halves;
  }
}

/// Sixteen bytes of each block, from byte `First` of `low` on into `high`.
template <int First>
HWY_INLINE Plane window(Plane low, Plane high) {
  if constexpr (First == 0) {
    return low;
  } else if constexpr (First == 16) {
    return high;
  } else {
    return hn::CombineShiftRightBytes<First>(Words(), high, low);
  }
}

/// A byte for each diagonal: the nodes of a word that leave it free. A column meets the falling
/// diagonals in descending order, so those are turned round.
struct Diagonals {
  HWY_INLINE Diagonals() {}  // NOLINT(modernize-use-equals-default): as for VectorArray.

  HWY_INLINE explicit Diagonals(const PairNode* nodes) {
    alignas(16) static constexpr std::array<std::uint8_t, 16> kBackwards{
        15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    slice_fours(nodes, rising_low, falling_high);
    falling_high = shuffle(falling_high, in_each_block(kBackwards.data()));
    if constexpr (kHasPopcount) {
      slice_fours(nodes + 2 * kPlaneWords, rising_high, falling_low);
      falling_low = shuffle(falling_low, in_each_block(kBackwards.data()));
    }
    part_halves(rising_low, rising_high);
    part_halves(falling_high, falling_low);
    interleave_lanes<std::uint32_t>(rising_low, rising_high);
    interleave_lanes<std::uint32_t>(falling_low, falling_high);
  }

  Plane rising_low, rising_high;
  Plane falling_low, falling_high;
};

/// For each column, a byte for each row: the nodes that leave that square free.
using Word = VectorArray<Plane, kMaxHalfWidth>;

/// Fills the word's first `width` columns, and at least twelve. To skip those that a bucket has
/// taken would cost more in branches than it saves.
template <int Column = 0>
HWY_INLINE void cut_columns(const Diagonals& all, int width, Word& word) {
  word[Column] = hn::And(window<Column>(all.rising_low, all.rising_high),
                         window<16 - Column>(all.falling_low, all.falling_high));
  if constexpr (Column + 1 < kMaxHalfWidth) {
    if (Column < 11 || Column + 1 < width) cut_columns<Column + 1>(all, width, word);
  }
}

HWY_INLINE hn::Vec<Bytes> nodes_in_each_byte(Plane plane) {
  if constexpr (kHasPopcount) {
    return hn::PopulationCount(as<std::uint8_t>(plane));
  } else {
    alignas(16) static constexpr std::array<std::uint8_t, 16> kBits{0, 1, 1, 2, 1, 2, 2, 3,
                                                                    1, 2, 2, 3, 2, 3, 3, 4};
    return as<std::uint8_t>(shuffle(in_each_block(kBits.data()), plane));
  }
}

using AllLanes = hn::Repartition<Cell, Words>;

/// The sum of each lane's two bytes, or 0 where the queens are not at peace.
HWY_INLINE hn::Vec<AllLanes> both_ways(hn::Vec<Bytes> sums,
                                       const std::array<std::uint16_t, kSheetLanes>& at_peace) {
  const auto factors = hn::LoadDup128(AllLanes(), at_peace.data());
#if HWY_TARGET == HWY_AVX2
  return {_mm256_maddubs_epi16(sums.raw, factors.raw)};  // Highway 1.0.3 lacks it.
#else
  return hn::ShiftRight<8>(hn::Mul(hn::BitCast(AllLanes(), sums), factors));
#endif
}

/// Adds up the blocks of a vector of counts.
template <class Tag>
HWY_INLINE auto sum_of_blocks(Tag tag, hn::Vec<Tag> counts) {
  if constexpr (hn::MaxLanes(tag) == kSheetLanes) {
    return counts;
  } else {
    const hn::Half<Tag> half;
    return sum_of_blocks(half, hn::Add(hn::LowerHalf(half, counts), hn::UpperHalf(half, counts)));
  }
}

template <int Size>
HWY_NOINLINE void count_sheets(const Word* words, const BucketCounts& to) {
  const hn::Full128<Cell> lanes;
  const Mask wanted = to.query_sets.columns_that_extend(to.columns);
  const std::int16_t* const numbers = to.query_sets.numbers();
  VectorArray<VectorArray<Plane, Size>, kMaxHalfWidth> swapped;
  Cell* counts = to.counts;
  for (const Sheet& sheet : to.sheets) {
    for (Mask ones = wanted; ones != 0; ones = without_first(ones)) {
      const int one = first_line(ones);
      VectorArray<Plane, Size> own;
      for (int i = 0; i < Size; ++i)
        swapped[one][i] = shuffle(words[i][one], in_each_block(sheet.swapped_rows.data()));
      for (int i = 0; i < Size; ++i)
        own[i] = shuffle(words[i][one], in_each_block(sheet.rows.data()));
      const std::int16_t* const with_one = numbers + (to.columns | line_bit(one));
      for (Mask twos = to.partners_of(one); twos != 0; twos = without_first(twos)) {
        const int two = first_line(twos);
        Cell* const cells = counts + with_one[line_bit(two)] * kSheetLanes;
        auto sums = nodes_in_each_byte(hn::And(own[0], swapped[two][0]));
        for (int i = 1; i < Size; ++i) {
          sums = hn::Add(sums, nodes_in_each_byte(hn::And(own[i], swapped[two][i])));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
          asm("" : "+v"(sums.raw));  // Or GCC adds them as a tree, and runs out of registers.
#endif
        }
        const auto added = sum_of_blocks(AllLanes(), both_ways(sums, sheet.at_peace[one - two]));
        hn::StoreU(hn::Add(hn::LoadU(lanes, cells), added), lanes, cells);
      }
    }
    counts += to.sheet_length();
  }
}

/// Takes from 1 to kMostWords words of nodes, which add at most 2 each to a count.
HWY_INLINE void count_last_two(const PairNode* nodes, int words, const BucketCounts& to) {
  static constexpr auto kCounters = []<int... Index>(std::integer_sequence<int, Index...>) {
    return std::array{&count_sheets<Index + 1>...};
  }
  (std::make_integer_sequence<int, kMostWords>());
  // In two loops, since one would wait on its long chain of shuffles.
  VectorArray<Diagonals, kMostWords> diagonals;
  for (int i = 0; i < words; ++i) diagonals[i] = Diagonals(nodes + i * kWordNodes);
  VectorArray<Word, kMostWords> sliced;
  const int width = last_line(to.query_sets.columns_that_extend(0)) + 1;
  for (int i = 0; i < words; ++i) cut_columns(Diagonals(diagonals[i]), width, sliced[i]);
  kCounters[words - 1](sliced.data(), to);
}

#endif

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
