// Adds up planes bit by bit, with carry-save adders.
//
// The dense join wants the number of set bits in each byte, summed over many planes. Before Ice
// Lake and Zen 4 a byte-wise popcount takes about seven instructions. So the planes are first added
// as one-bit numbers into two or three planes, the ones, twos and fours, at four or five
// instructions each, and only those need a popcount. A count that passes seven is rare, and is
// handed to the caller.
#if defined(NQUEENS_SPLIT_BIT_COUNTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_BIT_COUNTS_INL
#undef NQUEENS_SPLIT_BIT_COUNTS_INL
#else
#define NQUEENS_SPLIT_BIT_COUNTS_INL
#endif

#include <array>
#include <bit>

#include "core/split/lists/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

/// How many bits each byte has, times 1, 2, 4 or 8.
template <int Weight>
HWY_INLINE Plane bits_per_byte(Plane plane) {
  constexpr int kDoublings = std::countr_zero(unsigned{Weight});
#if HWY_TARGET == HWY_SCALAR
  plane = hn::Sub(plane, hn::And(hn::ShiftRight<1>(plane), each_byte(0x55)));
  plane =
      hn::Add(hn::And(plane, each_byte(0x33)), hn::And(hn::ShiftRight<2>(plane), each_byte(0x33)));
  return hn::ShiftLeft<kDoublings>(
      hn::And(hn::Add(plane, hn::ShiftRight<4>(plane)), each_byte(0x0F)));
#elif HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3_DL
  // With no popcount instruction, each half of a byte is looked up, and the weight costs nothing.
  alignas(16) static constexpr std::array<std::uint64_t, 2> kByHalf{
      0x0302020102010100 << kDoublings, 0x0403030203020201 << kDoublings};
  const Plane table = hn::LoadDup128(Words(), kByHalf.data());
  return hn::Add(hn::TableLookupBytes(table, hn::And(plane, each_byte(0x0F))),
                 hn::TableLookupBytes(table, hn::And(hn::ShiftRight<4>(plane), each_byte(0x0F))));
#else
  const hn::Repartition<std::uint8_t, Words> bytes;
  const Plane bits = hn::BitCast(Words(), hn::PopulationCount(hn::BitCast(bytes, plane)));
  return Weight == 1 ? bits : hn::ShiftLeft<kDoublings>(bits);
#endif
}

HWY_INLINE bool overlap(Plane a, Plane b) {
#if HWY_TARGET == HWY_AVX2
  return _mm256_testz_si256(a.raw, b.raw) == 0;  // Highway 1.0 would take three instructions.
#else
  return !is_empty(hn::And(a, b));
#endif
}

/// A count from 0 to 3 in every bit.
class TwoBits {
 public:
  HWY_INLINE TwoBits() : ones_(empty_plane()), twos_(empty_plane()) {}

  /// Adds two or four planes, with full adders. Returns the carry into the fours.
  template <std::size_t N>
  HWY_INLINE Plane add_by_threes(const VectorArray<Plane, N>& planes) {
    const Plane first = carry_save(ones_, planes[0], planes[1]);
    Plane second = empty_plane();
    if constexpr (N == 4) second = carry_save(ones_, planes[2], planes[3]);
    return carry_save(twos_, first, second);
  }

  /// Adds four planes, and returns the same carry. It is the quicker of the two, except for the
  /// first planes, where the compiler knows that the counts are 0.
  HWY_INLINE Plane add(const VectorArray<Plane, 4>& planes) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    return add_by_threes(planes);
#else
    // This saves one instruction over three full adders. It is the circuit of Demenkov, Kojevnikov,
    // Kulikov and Yaroslavtsev (2010), which passes on two carries as one of them and their
    // difference.
    const Plane first_odd = hn::Xor(planes[0], planes[1]);
    const Plane second_odd = hn::Xor(planes[2], planes[3]);
    const Plane halfway = hn::Xor(ones_, first_odd);
    // Each of these two is a carry into the twos, XORed with `halfway`.
    const Plane first = hn::Or(hn::Xor(ones_, planes[0]), first_odd);
    const Plane second = hn::AndNot(second_odd, hn::Xor(halfway, planes[2]));
    ones_ = hn::Xor(halfway, second_odd);

    const Plane carries_odd = hn::Xor(first, second);
    const Plane not_all_alike = hn::Or(hn::Xor(twos_, hn::Xor(first, halfway)), carries_odd);
    twos_ = hn::Xor(twos_, carries_odd);
    return hn::Xor(not_all_alike, twos_);
#endif
  }

  /// The sum of each byte's eight counts.
  HWY_INLINE Plane byte_sums() const {
    return hn::Add(bits_per_byte<1>(ones_), bits_per_byte<2>(twos_));
  }

 private:
  /// Adds a and b to `sum`, and returns the carries.
  static HWY_INLINE Plane carry_save(Plane& sum, Plane a, Plane b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    constexpr int kMajority = 0xE8;
    const Plane carry{_mm512_ternarylogic_epi64(a.raw, b.raw, sum.raw, kMajority)};
    sum = hn::Xor3(sum, a, b);
#else
    const Plane odd = hn::Xor(a, b);
    const Plane carry = hn::Or(hn::And(a, b), hn::And(odd, sum));
    sum = hn::Xor(sum, odd);
#endif
    return carry;
  }

  Plane ones_;
  Plane twos_;
};

/// A count from 0 to 7 in every bit. It copes with any number of planes.
class BitCounts {
 public:
  static constexpr int kMostInByte = 8 * 7;

  /// Here and in QuickCounts, N is 2 or 4.
  template <std::size_t N>
  HWY_INLINE explicit BitCounts(const VectorArray<Plane, N>& planes)
      : fours_(low_.add_by_threes(planes)) {}

  /// Calls `spill` with the bits whose count passes 7, if there are any. Those lose 8.
  template <class Spill>
  HWY_INLINE void add(const VectorArray<Plane, 4>& planes, const Spill& spill) {
    const Plane fours = low_.add(planes);
    if (HWY_UNLIKELY(overlap(fours_, fours))) spill(hn::And(fours_, fours));
    fours_ = hn::Xor(fours_, fours);
  }

  HWY_INLINE Plane byte_sums() const { return hn::Add(low_.byte_sums(), bits_per_byte<4>(fours_)); }

 private:
  TwoBits low_;
  Plane fours_;
};

// QuickCounts takes fewer instructions than BitCounts, but holds less. `fit` says whether it has
// lost no carry and has no byte sum above `most`. If not, the planes must be added again with
// BitCounts.
#if HWY_TARGET == HWY_AVX3_DL
/// Where a byte's popcount is one instruction, it is quickest to take that of every plane.
class QuickCounts {
 public:
  template <std::size_t N>
  HWY_INLINE explicit QuickCounts(const VectorArray<Plane, N>& planes) : sums_(sum_of(planes)) {}

  HWY_INLINE void add(const VectorArray<Plane, 4>& planes) {
    sums_ = hn::SaturatedAdd(sums_, sum_of(planes));
  }

  HWY_INLINE bool fit(std::uint8_t most) const {
    return hn::AllFalse(Bytes(), hn::Gt(sums_, hn::Set(Bytes(), most)));
  }
  HWY_INLINE Plane byte_sums() const { return hn::BitCast(Words(), sums_); }

 private:
  using Bytes = hn::Repartition<std::uint8_t, Words>;

  template <std::size_t N>
  static HWY_INLINE hn::Vec<Bytes> sum_of(const VectorArray<Plane, N>& planes) {
    Plane sum = bits_per_byte<1>(planes[0]);
    for (std::size_t i = 1; i < N; ++i) sum = hn::Add(sum, bits_per_byte<1>(planes[i]));
    return hn::BitCast(Bytes(), sum);
  }

  hn::Vec<Bytes> sums_;
};
#else
/// Two bits do for most tail groups of the colour with more queens, where few pairs are compatible.
class QuickCounts {
 public:
  template <std::size_t N>
  HWY_INLINE explicit QuickCounts(const VectorArray<Plane, N>& planes)
      : lost_(counts_.add_by_threes(planes)) {}

  HWY_INLINE void add(const VectorArray<Plane, 4>& planes) {
    lost_ = hn::Or(lost_, counts_.add(planes));
  }

  /// A byte of eight two-bit counts sums to 24 at most, which is above `most` only in tests.
  /// `overlap` is the quickest way to test a plane for any bit.
  HWY_INLINE bool fit(std::uint8_t most) const { return 8 * 3 <= most && !overlap(lost_, lost_); }
  HWY_INLINE Plane byte_sums() const { return counts_.byte_sums(); }

 private:
  TwoBits counts_;
  Plane lost_;
};
#endif

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
