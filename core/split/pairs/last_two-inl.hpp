// Counts the ways to add the last two queens to a bucket's nodes, for the eight row sets of a
// sheet.
//
// The nodes are sliced, so that a byte says which of a few nodes leave one square free. One shuffle
// picks from a column's bytes the two rows of each lane. For two columns, an AND then finds the
// nodes that leave both queens' squares free, either way round, and a popcount adds them to one
// cell of all eight tables.
#if defined(NQUEENS_SPLIT_LAST_TWO_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_LAST_TWO_INL
#undef NQUEENS_SPLIT_LAST_TWO_INL
#else
#define NQUEENS_SPLIT_LAST_TWO_INL
#endif

#include <span>
#include <utility>

#include "core/split/pairs/column_pairs.hpp"
#include "core/split/pairs/prefetch.hpp"
#include "core/split/pairs/slices-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

/// Where one base's buckets are counted.
struct BaseCounts {
  const SetIndex& query_sets;
  const ColumnPairs& column_pairs;
  std::span<const Sheet> sheets;
  std::span<Cell> counts;  ///< See PairJoin.
};

using Buckets = std::span<const Level::Bucket>;

/// So many words of a column stay in AVX2's registers, and a lane's two sums fit in one byte.
inline constexpr int kMostWords = 12;

#if HWY_TARGET == HWY_SCALAR

inline constexpr int kWordNodes = 1;

inline void count_node(PairNode node, Mask columns, const BaseCounts& to) {
  const std::size_t sheet_length = to.query_sets.size() * kSheetLanes;
  for (std::size_t lane = 0; lane < to.sheets.size() * kSheetLanes; ++lane) {
    const Sheet& sheet = to.sheets[lane / kSheetLanes];
    const std::size_t own = lane % kSheetLanes;
    Cell* const counts = &to.counts[lane / kSheetLanes * sheet_length + own];
    Mask ones =
        free_columns(node, sheet.rows[2 * own]) & to.query_sets.columns_that_extend(columns);
    for (; ones != 0; ones = without_first(ones)) {
      const Mask with_one = columns | line_bit(first_line(ones));
      Mask twos =
          free_columns(node, sheet.rows[2 * own + 1]) & to.query_sets.columns_that_extend(with_one);
      for (; twos != 0; twos = without_first(twos)) {
        counts[to.query_sets.number_of(with_one | line_bit(first_line(twos))) * kSheetLanes] +=
            sheet.at_peace[std::abs(first_line(ones) - first_line(twos))][own] & 1;
      }
    }
  }
}

inline void count_last_two(const PairNode* nodes, Buckets buckets, int words,
                           const BaseCounts& to) {
  for (const Level::Bucket& bucket : buckets) {
    for (const PairNode node : std::span(nodes + bucket.first, words))
      count_node(node, bucket.columns, to);
  }
}

#else

static_assert(2 * kMostWords * kNodesPerByte < 256);

using SheetCells = hn::Full128<Cell>;
using SheetRow = std::array<Cell, kSheetLanes>;
using Peace = std::array<std::uint16_t, kSheetLanes>;

#if HWY_TARGET == HWY_AVX3_DL

// A shuffle reaches the whole vector here. So it brings all of a lane's bytes into 64 bits, and one
// popcount adds them up.

HWY_INLINE Plane order_of_rows(const std::uint8_t* rows) {
  const hn::Repartition<std::uint32_t, Words> halves;
  const auto each = hn::PromoteTo(halves, hn::LoadU(hn::Full128<std::uint8_t>(), rows));
  const auto four_times = hn::Mul(each, hn::Set(halves, 0x01010101));
  return hn::BitCast(Words(), hn::Add(four_times, hn::Set(halves, 0x30201000)));
}

HWY_INLINE Plane pick_rows(Plane column, Plane order) {
  return Plane{_mm512_permutexvar_epi8(order.raw, column.raw)};
}

HWY_INLINE Plane count_nodes(Plane nodes) { return hn::PopulationCount(nodes); }

/// The sum for each lane, or 0 where the queens are not at peace.
HWY_INLINE hn::Vec<SheetCells> sum_by_lane(Plane sums, const Peace& at_peace) {
  return {_mm_sign_epi16(_mm512_cvtepi64_epi16(sums.raw),
                         hn::LoadU(SheetCells(), at_peace.data()).raw)};
}

#else

HWY_INLINE Plane order_of_rows(const std::uint8_t* rows) { return in_each_block(rows); }
HWY_INLINE Plane pick_rows(Plane column, Plane order) { return shuffle(column, order); }

HWY_INLINE hn::Vec<Bytes> count_nodes(Plane nodes) {
#if HWY_ARCH_X86
  alignas(16) static constexpr std::array<std::uint8_t, 16> kBits{0, 1, 1, 2, 1, 2, 2, 3,
                                                                  1, 2, 2, 3, 2, 3, 3, 4};
  return as<std::uint8_t>(shuffle(in_each_block(kBits.data()), nodes));
#else
  return hn::PopulationCount(as<std::uint8_t>(nodes));
#endif
}

template <class Tag>
HWY_INLINE auto sum_of_blocks(Tag tag, hn::Vec<Tag> counts) {
  if constexpr (hn::MaxLanes(tag) == kSheetLanes) {
    return counts;
  } else {
    const hn::Half<Tag> half;
    return sum_of_blocks(half, hn::Add(hn::LowerHalf(half, counts), hn::UpperHalf(half, counts)));
  }
}

/// The sum of each lane's two bytes in all the blocks, or 0 where the queens are not at peace.
HWY_INLINE hn::Vec<SheetCells> sum_by_lane(hn::Vec<Bytes> sums, const Peace& at_peace) {
  const hn::Repartition<Cell, Words> lanes;
  const auto factors = hn::LoadDup128(lanes, at_peace.data());
#if HWY_TARGET == HWY_AVX2
  return sum_of_blocks(lanes,
                       {_mm256_maddubs_epi16(sums.raw, factors.raw)});  // Not in Highway 1.0.3.
#else
  return sum_of_blocks(lanes, hn::ShiftRight<8>(hn::Mul(hn::BitCast(lanes, sums), factors)));
#endif
}

#endif

/// Up to this many words, it is quicker to pick both columns' rows anew for each pair than to keep
/// them.
inline constexpr int kFewWords = 4;

template <int Size>
HWY_INLINE void count_sheet(const VectorArray<Word, Size>& words, Mask free,
                            std::span<const ColumnPair> pairs, const Sheet& sheet,
                            SheetRow* counts) {
  constexpr int kScale = ColumnPair::kColumnScale;
  const Plane rows = order_of_rows(sheet.rows.data());
  const Plane swapped_rows = order_of_rows(sheet.swapped_rows.data());
  VectorArray<Word, Size> swapped;
  for (; Size > kFewWords && free != 0; free = without_first(free)) {
    const unsigned column = first_line(free);
    for (int i = 0; i < Size; ++i) swapped[i][column] = pick_rows(words[i][column], swapped_rows);
  }
  const auto swapped_in = [&](int word, std::size_t column) HWY_ATTR {
    return Size > kFewWords
               ? at_scaled<kScale>(swapped[word].data(), column)
               : pick_rows(at_scaled<kScale>(words[word].data(), column), swapped_rows);
  };
  VectorArray<Plane, Size> own;
  std::size_t held = SIZE_MAX;
  for (const ColumnPair& pair : pairs) {
    const std::size_t one = pair.one;
    const std::size_t two = pair.two;
    if (Size <= kFewWords || one != std::exchange(held, one)) {
      for (int i = 0; i < Size; ++i)
        own[i] = pick_rows(at_scaled<kScale>(words[i].data(), one), rows);
    }
    auto sums = count_nodes(hn::And(own[0], swapped_in(0, two)));
    for (int i = 1; i < Size; ++i) {
      sums = hn::Add(sums, count_nodes(hn::And(own[i], swapped_in(i, two))));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
      asm("" : "+v"(sums.raw));  // Or GCC adds them as a tree, and runs out of registers.
#endif
    }
    Cell* const cells = at_scaled<ColumnPair::kSetScale>(counts, pair.set).data();
    const auto added = sum_by_lane(sums, at_scaled<kScale>(sheet.at_peace.data(), one - two));
    hn::StoreU(hn::Add(hn::LoadU(SheetCells(), cells), added), SheetCells(), cells);
  }
}

template <int Size>
HWY_NOINLINE void count_buckets(const PairNode* nodes, Buckets buckets, const BaseCounts& to) {
  const Mask all_columns = to.query_sets.columns_that_extend(0);
  const FirstNodes& first_nodes = FirstNodes::table();
  const int width = last_line(all_columns) + 1;
  const std::size_t sets = to.query_sets.size();
  const std::span<const Sheet> sheets = to.sheets;
  auto* const first_counts = reinterpret_cast<SheetRow*>(to.counts.data());
  for (const Level::Bucket& bucket : buckets) {
    const Level::Bucket& coming = *std::min(&bucket + 1, &buckets.back());
    prefetch(nodes + coming.first, Size * kWordNodes);
    __builtin_prefetch(to.column_pairs.that_complete(coming.columns).data());
    VectorArray<Word, Size> words;
    slice(nodes + bucket.first, first_nodes.bits[bucket.size % kWordNodes], width, words);
    const std::span<const ColumnPair> pairs = to.column_pairs.that_complete(bucket.columns);
    SheetRow* counts = first_counts;
    for (const Sheet& sheet : sheets) {
      count_sheet<Size>(words, all_columns & ~bucket.columns, pairs, sheet, counts);
      counts += sets;
    }
  }
}

/// Takes from 1 to kMostWords words of each bucket's nodes, which add at most 2 each to a count.
HWY_INLINE void count_last_two(const PairNode* nodes, Buckets buckets, int words,
                               const BaseCounts& to) {
  static constexpr auto kCounters = []<int... Index>(std::integer_sequence<int, Index...>) {
    return std::array{&count_buckets<Index + 1>...};
  }
  (std::make_integer_sequence<int, kMostWords>());
  kCounters[words - 1](nodes, buckets, to);
}

#endif

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
