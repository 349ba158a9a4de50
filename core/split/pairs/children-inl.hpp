// Finds which of 64 of the pair join's nodes have room for a queen, and copies those.
//
// Only about one node in six has room on a given square, so compressing vectors of them would
// mostly move nothing. Instead, vectors find those parents as the bits of a mask.
#if defined(NQUEENS_SPLIT_CHILDREN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_CHILDREN_INL
#undef NQUEENS_SPLIT_CHILDREN_INL
#else
#define NQUEENS_SPLIT_CHILDREN_INL
#endif

#include "core/split/pairs/slices-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

inline constexpr std::uint32_t kNodesPerMask = 64;

// FreeSquares says which of 64 neighbouring nodes leave each square of one row free, among those
// that are `wanted`. ChildWriter copies the chosen ones, with the diagonals that are `left_free`.
// It may write up to kExcess nodes after them.

#if HWY_TARGET == HWY_AVX3_DL

// Highway 1.0.3 has neither a shift for each byte, nor a lookup in two vectors.

class FreeSquares {
 public:
  HWY_INLINE FreeSquares(const PairNode* nodes, int row, std::uint64_t wanted) {
    // Gathers one byte of every node. Each eight are reversed, since turn_bits reverses them again.
    static constexpr ByteOrder kByNode = [](int i) {
      return i / 32 * 64 + (7 - i % 8) * 8 + i / 8 % 4 * 2;
    };
    static constexpr ByteOrder kByColumn = [](int i) { return i % 8 * 8 + i / 8; };
    const Plane first = of_half(nodes, row);
    const Plane second = of_half(nodes + kNodesPerMask / 2, row);
    for (int byte = 0; byte < 2; ++byte) {
      const Plane order = hn::Or(kByNode.vector(), each_byte(byte));
      const Plane turned =
          turn_bits({_mm512_permutex2var_epi8(first.raw, order.raw, second.raw)}, kLowBitFirst);
      const Plane masks{_mm512_permutexvar_epi8(kByColumn.vector().raw, turned.raw)};
      store(hn::And(masks, hn::Set(Words(), wanted)), &masks_[8 * byte]);
    }
  }

  HWY_INLINE std::uint64_t nodes_free_in(std::size_t column) const { return masks_[column]; }

 private:
  /// The free columns of 32 nodes, in lanes of 16 bits. Node 8v + i is in lane 4i + v.
  static HWY_INLINE Plane of_half(const PairNode* nodes, int row) {
    const auto from_bit = [&](int bit) HWY_ATTR {
      const __m512i shifts = _mm512_set1_epi16(static_cast<std::int16_t>(bit * 0x0101 + 0x0800));
      __m512i lanes = _mm512_multishift_epi64_epi8(shifts, load(nodes).raw);
      for (int i = 1; i < 4; ++i) {
        lanes = _mm512_mask_multishift_epi64_epi8(lanes, 0x0303030303030303U << 2 * i, shifts,
                                                  load(nodes + i * kPlaneWords).raw);
      }
      return Plane{lanes};
    };
    return hn::And(from_bit(row), from_bit(kFallingBit - row));
  }

  alignas(kPlaneBytes) std::array<std::uint64_t, kMaxHalfWidth> masks_;
};

class ChildWriter {
 public:
  static constexpr int kExcess = 0;

  /// The parents stay in registers. A lookup reaches 32 lanes, so each is parted into its two kinds
  /// of diagonal.
  HWY_INLINE explicit ChildWriter(const PairNode* parents) {
    for (int i = 0; i < kVectors; ++i) {
      const Halves first = as<std::uint32_t>(load(parents + 2 * i * kPlaneWords));
      const Halves second = as<std::uint32_t>(load(parents + (2 * i + 1) * kPlaneWords));
      rising_[i] = hn::ConcatEven(Tag(), second, first);
      falling_[i] = hn::ConcatOdd(Tag(), second, first);
    }
  }

  HWY_INLINE void write(std::uint64_t chosen, const PairNode& left_free, PairNode* child) const {
    const Plane keep = hn::Set(Words(), left_free);
    // The form that zeroes would wait for its last result, on Zen 5.
    const __m512i all = hn::Iota(Bytes(), 0).raw;
    __m512i places = _mm512_mask_compress_epi8(all, chosen, all);
    const int count = std::popcount(chosen);
    write_burst(places, count, keep, child);
    for (int done = kBurst; HWY_UNLIKELY(done < count); done += kBurst) {
      places = _mm512_alignr_epi32(places, places, kBurst / 4);
      write_burst(places, count - done, keep, child + done);
    }
  }

 private:
  using Tag = hn::Repartition<std::uint32_t, Words>;
  using Halves = hn::Vec<Tag>;
  static constexpr int kVectors = 4;
  static constexpr int kBurst = 16;

  /// The stores are masked, so that buckets need no gaps and more of a level stays in the cache.
  HWY_INLINE void write_burst(__m512i places, int count, Plane keep, PairNode* child) const {
    // In this order, since interleaving takes two lanes from each block for each result.
    const __m512i order = _mm512_setr_epi32(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
    const __m512i some = _mm512_permutexvar_epi8(order, places);
    Plane first = look_up(rising_, some);
    Plane second = look_up(falling_, some);
    interleave_lanes<std::uint32_t>(first, second);
    const unsigned lanes = _bzhi_u32(~0U, count);
    _mm512_mask_storeu_epi64(child, lanes, hn::And(first, keep).raw);
    _mm512_mask_storeu_epi64(child + kPlaneWords, lanes >> kPlaneWords, hn::And(second, keep).raw);
  }

  /// Only the low six bits of each place count. Each of two lookups replaces the places that it
  /// reaches, and leaves the others.
  static HWY_INLINE Plane look_up(const VectorArray<Halves, kVectors>& all, __m512i places) {
    const __mmask16 is_low = _mm512_testn_epi32_mask(places, _mm512_set1_epi32(32));
    const __mmask16 is_high = _mm512_test_epi32_mask(places, _mm512_set1_epi32(32));
    places = _mm512_mask2_permutex2var_epi32(all[0].raw, places, is_low, all[1].raw);
    return {_mm512_mask2_permutex2var_epi32(all[2].raw, places, is_high, all[3].raw)};
  }

  VectorArray<Halves, kVectors> rising_;
  VectorArray<Halves, kVectors> falling_;
};

#else

class FreeSquares {
 public:
#if HWY_TARGET == HWY_SCALAR
  FreeSquares(const PairNode* nodes, int row, std::uint64_t wanted)
      : nodes_(nodes), row_(row), wanted_(wanted) {}

  std::uint64_t nodes_free_in(int column) const {
    std::uint64_t bits = 0;
    for (std::uint32_t i = 0; i < kNodesPerMask; ++i)
      bits |= std::uint64_t{has_line(free_columns(nodes_[i], row_), column)} << i;
    return bits & wanted_;
  }

 private:
  const PairNode* nodes_;
  int row_;
#else
  HWY_INLINE FreeSquares(const PairNode* nodes, int row, std::uint64_t wanted) : wanted_(wanted) {
    const auto of_two = [&](int first) HWY_ATTR {
      const auto free_in = [&](int vector) HWY_ATTR {
        const Plane some = load(nodes + vector * kPlaneWords);
        return hn::And(hn::ShiftRightSame(some, row), hn::ShiftRightSame(some, kFallingBit - row));
      };
      return low_halves<std::uint32_t>(free_in(first), free_in(first + 1));
    };
    for (int i = 0; i < kVectors; ++i) {
      const auto of_four = [&](int first) HWY_ATTR {
        return as<std::uint8_t>(low_halves<std::uint16_t>(of_two(first), of_two(first + 2)));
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
    return bits & wanted_;
  }

 private:
  static constexpr int kVectors = kNodesPerMask / kPlaneBytes;

  /// The even lanes of one vector, and then those of another.
  template <class Lane>
  static HWY_INLINE Plane low_halves(Plane first, Plane second) {
    const hn::Repartition<Lane, Words> lanes;
    return hn::BitCast(Words(), hn::ConcatEven(lanes, as<Lane>(second), as<Lane>(first)));
  }

  VectorArray<hn::Vec<Bytes>, 2 * kVectors> bytes_;  // a byte a node: columns 0 to 7, then 8 to 15
#endif
  std::uint64_t wanted_;
};

class ChildWriter {
 public:
  /// Children are written this many at a time, even if there are fewer. 4 and 8 timed alike.
  static constexpr int kBurst = 4;
  static constexpr int kExcess = kBurst;

  HWY_INLINE explicit ChildWriter(const PairNode* parents) {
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
  const PairNode* parents_;
};

#endif

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
