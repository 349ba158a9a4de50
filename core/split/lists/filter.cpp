// The filters' kernel. Both filters are one loop, which is given a test. It copies four vectors at
// a time, each with its passing words moved to the front, and advances by the number that passed.
// So it writes up to a vector past the end of the list, which WordList leaves room for.
#include "core/split/lists/filter.hpp"

#include <algorithm>

#include "core/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/lists/filter.cpp"
#include <hwy/foreach_target.h>

#include "core/split/lists/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {
namespace {

constexpr int kPlanesAtOnce = 4;
constexpr std::size_t kWordsAtOnce = kPlanesAtOnce * kPlaneWords;
static_assert(kWordsAtOnce <= WordList::kSlack);

/// Moves the chosen words to the front.
HWY_INLINE Plane chosen_first(Plane words, [[maybe_unused]] Mask chosen) {
#if HWY_TARGET == HWY_SCALAR
  return words;
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // Highway 1.0 compresses 64-bit lanes through a table.
  return Plane{_mm512_maskz_compress_epi64(static_cast<__mmask8>(chosen), words.raw)};
#else
  alignas(64) static constexpr auto kOrders = [] {
    std::array<std::array<std::uint32_t, 2 * kPlaneWords>, 1 << kPlaneWords> orders{};
    for (Mask set = 0; set < orders.size(); ++set) {
      for (int half = 0, next = 0; half < 2 * kPlaneWords; ++half) {
        if (has_line(set, half / 2)) orders[set][next++] = half;
      }
    }
    return orders;
  }();
  const hn::Repartition<std::uint32_t, Words> halves;
  const auto order = hn::SetTableIndices(halves, kOrders[chosen].data());
  return hn::BitCast(Words(), hn::TableLookupLanes(hn::BitCast(halves, words), order));
#endif
}

/// The result is zero in the words where no byte of `a` equals that of `b`.
HWY_INLINE Plane equal_bytes(Plane a, Plane b) {
#if HWY_TARGET == HWY_SCALAR
  const Plane differ = hn::Xor(a, b);
  return hn::And(hn::AndNot(differ, hn::Sub(differ, each_byte(1))), each_byte(0x80));
#else
  const hn::Repartition<std::uint8_t, Words> bytes;
  const auto is_equal = hn::Eq(hn::BitCast(bytes, a), hn::BitCast(bytes, b));
  return hn::BitCast(Words(), hn::VecFromMask(bytes, is_equal));
#endif
}

/// Copies those of kWordsAtOnce words that are in `valid`, and for which `faults` gives zero.
/// Returns the end of the copy.
///
/// All the loads come before the stores. Many cloud machines disable speculative store bypass, and
/// there no load starts until the address of every earlier store is known.
template <class Faults>
HWY_INLINE Word* copy_passing(const Word* in, Mask valid, const Faults& faults, Plane added,
                              Word* out) {
  VectorArray<Plane, kPlanesAtOnce> kept;
  std::array<Mask, kPlanesAtOnce> chosen;
  for (int i = 0; i < kPlanesAtOnce; ++i) {
    const Plane words = load(in + i * kPlaneWords);
    chosen[i] = zero_words(faults(words)) & valid >> i * kPlaneWords;
    kept[i] = chosen_first(hn::Or(words, added), chosen[i]);
  }
  for (int i = 0; i < kPlanesAtOnce; ++i) {
    store(kept[i], out);
    out += hwy::PopCount(chosen[i]);
  }
  return out;
}

template <class Faults>
HWY_INLINE void append_faultless(std::span<const Word> in, const Faults& faults, Word added,
                                 WordList& out) {
  constexpr std::size_t kChunk = 4096;  // Words. Reserving room for all at once wastes memory.
  const Plane added_plane = hn::Set(Words(), added);
  while (!in.empty()) {
    const std::size_t count = std::min(kChunk, in.size());
    Word* const room = out.room_for(count);
    Word* end = room;
    std::size_t done = 0;
    for (; done + kWordsAtOnce < count; done += kWordsAtOnce) {
      end = copy_passing(&in[done], ~Mask{0}, faults, added_plane, end);
    }
    end = copy_passing(&in[done], all_lines(static_cast<int>(count - done)), faults, added_plane,
                       end);
    out.grow(end - room);
    in = in.subspan(count);
  }
}

void filter_by_bits(std::span<const Word> in, Word unwanted, Word added, WordList& out) {
  const auto faults = [unwanted](Plane words)
                          HWY_ATTR { return hn::And(words, hn::Set(Words(), unwanted)); };
  append_faultless(in, faults, added, out);
}

void filter_by_bytes(std::span<const Word> in, const Filters::Unwanted& unwanted, Word added,
                     WordList& out) {
  const auto faults = [unwanted](Plane words) HWY_ATTR {
    return hn::Or3(hn::And(words, hn::Set(Words(), unwanted.bits)),
                   equal_bytes(words, hn::Set(Words(), unwanted.bytes[0])),
                   equal_bytes(words, hn::Set(Words(), unwanted.bytes[1])));
  };
  append_faultless(in, faults, added, out);
}

}  // namespace

Filters compiled_filters() { return {filter_by_bits, filter_by_bytes}; }

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core::split {

HWY_EXPORT(compiled_filters);

Filters filters_for(Simd simd) { return NQUEENS_DISPATCH(compiled_filters, simd)(); }

}  // namespace nqueens::core::split
#endif
