// Slices the pair join's nodes, so that a byte says which of a few nodes leave one square free.
// Sixteen such bytes are a column. Each 128-bit block of a vector has other nodes.
#if defined(NQUEENS_SPLIT_SLICES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_SLICES_INL
#undef NQUEENS_SPLIT_SLICES_INL
#else
#define NQUEENS_SPLIT_SLICES_INL
#endif

#include "core/split/lists/planes-inl.hpp"
#include "core/split/pairs/pair_join.hpp"

#if HWY_TARGET != HWY_SCALAR

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

using Bytes = hn::Repartition<std::uint8_t, Words>;

/// Without AVX-512's popcount, a shuffle looks up the count, and that reads only four bits.
inline constexpr int kNodesPerByte = HWY_TARGET == HWY_AVX3_DL ? 8 : 4;

/// A word is the nodes that are sliced into one vector for each column.
inline constexpr int kWordNodes = kPlaneBytes / 16 * kNodesPerByte;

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

/// A byte for each diagonal: the nodes of a word that leave it free. A column meets the falling
/// diagonals in descending order, so those are turned round.
struct Diagonals {
  HWY_INLINE Diagonals() {}  // NOLINT(modernize-use-equals-default): as for VectorArray.

  Plane rising_low, rising_high;
  Plane falling_low, falling_high;
};

#if HWY_TARGET == HWY_AVX3_DL

/// The constant of a shuffle, from a function that gives the source of each byte.
class ByteOrder {
 public:
  constexpr ByteOrder(auto source) {
    for (int i = 0; i < kPlaneBytes; ++i) sources_[i] = source(i);
  }

  HWY_INLINE Plane vector() const {
    return hn::BitCast(Words(), hn::Load(Bytes(), sources_.data()));
  }

 private:
  alignas(kPlaneBytes) std::array<std::uint8_t, kPlaneBytes> sources_{};
};

inline constexpr std::uint64_t kLowBitFirst = 0x8040201008040201;
inline constexpr std::uint64_t kHighBitFirst = 0x0102040810204080;

/// Transposes each 64 bits as a square. Each byte of `bits` has one bit, which it takes from all
/// eight bytes, beginning with the last.
HWY_INLINE Plane turn_bits(Plane bytes, std::uint64_t bits) {
  // Every CPU with this instruction set has GFNI, but Highway 1.0.3 does not enable it.
  asm("vgf2p8affineqb $0, %0, %1, %0" : "+v"(bytes.raw) : "v"(hn::Set(Words(), bits).raw));
  return bytes;
}

/// Slices one kind of diagonal. The same byte of eight nodes is gathered into 64 bits, and turned.
HWY_INLINE void slice_kind(const PairNode* nodes, Plane order, std::uint64_t diagonals, Plane& low,
                           Plane& high) {
  const auto of_sixteen = [&](const PairNode* first) HWY_ATTR {
    return turn_bits(
        {_mm512_permutex2var_epi8(load(first).raw, order.raw, load(first + kPlaneWords).raw)},
        diagonals);
  };
  const Plane first = of_sixteen(nodes);
  const Plane second = of_sixteen(nodes + 2 * kPlaneWords);
  low = hn::ConcatLowerLower(Words(), second, first);
  high = hn::ConcatUpperUpper(Words(), second, first);
}

HWY_INLINE Diagonals diagonals_of(const PairNode* nodes) {
  // Each block takes two bytes of eight nodes: bytes 0 and 1 for `low`, and then 2 and 3.
  static constexpr ByteOrder kOrder = [](int i) {
    const int node = i / 16 % 2 * 8 + i % 8;
    return 8 * node + i / 32 * 2 + i / 8 % 2;
  };
  const Plane forwards = kOrder.vector();
  const Plane backwards = hn::Xor(forwards, each_byte(7));
  Diagonals all;
  slice_kind(nodes, forwards, kLowBitFirst, all.rising_low, all.rising_high);
  slice_kind(nodes, backwards, kHighBitFirst, all.falling_low, all.falling_high);
  return all;
}

#else

/// Exchanges the chosen bits of each byte of `b` with those of `a` that are `Distance` higher.
template <int Distance>
HWY_INLINE void exchange_bits(Plane& a, Plane& b, std::uint8_t chosen) {
  const Plane differ = hn::And(hn::Xor(hn::ShiftRight<Distance>(a), b), each_byte(chosen));
  a = hn::Xor(a, hn::ShiftLeft<Distance>(differ));
  b = hn::Xor(b, differ);
}

HWY_INLINE Diagonals diagonals_of(const PairNode* nodes) {
  alignas(16) static constexpr std::array<std::uint8_t, 16> kBackwards{
      15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
  Plane rising = load(nodes);
  Plane falling = load(nodes + kPlaneWords);
  exchange_bits<2>(rising, falling, 0x33);
  interleave_lanes<std::uint64_t>(rising, falling);
  exchange_bits<1>(rising, falling, 0x55);
  interleave_lanes<std::uint8_t>(rising, falling);
  interleave_lanes<std::uint16_t>(rising, falling);
  // Now byte 4a + b has diagonal 8a + b of four nodes in its low bits, and 8a + b + 4 in its high.
  falling = shuffle(falling, in_each_block(kBackwards.data()));

  const Plane low_bits = each_byte(0x0F);
  Diagonals all;
  all.rising_low = hn::And(rising, low_bits);
  all.rising_high = hn::And(hn::ShiftRight<4>(rising), low_bits);
  all.falling_low = hn::And(hn::ShiftRight<4>(falling), low_bits);
  all.falling_high = hn::And(falling, low_bits);
  interleave_lanes<std::uint32_t>(all.rising_low, all.rising_high);
  interleave_lanes<std::uint32_t>(all.falling_low, all.falling_high);
  return all;
}

#endif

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

/// For each count, the bits that the first so many nodes of a word have in a slice.
struct FirstNodes {
  FirstNodes() {
    std::array<PairNode, kWordNodes> nodes{};
    for (int count = 1; count <= kWordNodes; ++count) {
      nodes[count - 1] = ~PairNode{0};
      bits[count % kWordNodes] = diagonals_of(nodes.data()).rising_low;
    }
  }

  static const FirstNodes& table() {
    static const FirstNodes kTable;
    return kTable;
  }

  VectorArray<Plane, kWordNodes> bits;  ///< By the count's remainder in whole words.
};

/// The last word is sliced whole, and then loses the nodes that are not among `last_nodes`.
template <std::size_t Size>
HWY_INLINE void slice(const PairNode* nodes, Plane last_nodes, int width,
                      VectorArray<Word, Size>& words) {
  // In two loops, since one would wait on its long chain of shuffles.
  VectorArray<Diagonals, Size> diagonals;
#pragma GCC unroll 2
  for (std::size_t i = 0; i < Size; ++i) diagonals[i] = diagonals_of(nodes + i * kWordNodes);
  Diagonals& last = diagonals[Size - 1];
  last.rising_low = hn::And(last.rising_low, last_nodes);
  last.rising_high = hn::And(last.rising_high, last_nodes);
#pragma GCC unroll 2
  for (std::size_t i = 0; i < Size; ++i) cut_columns(Diagonals(diagonals[i]), width, words[i]);
}

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
#endif
