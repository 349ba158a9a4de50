// Strikes out of a list the targets that one queen attacks, with no branch on any single target.
#if defined(NQUEENS_SPLIT_FILTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_FILTER_INL
#undef NQUEENS_SPLIT_FILTER_INL
#else
#define NQUEENS_SPLIT_FILTER_INL
#endif

#include <algorithm>

#include "core/split/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

/// Stores first the chosen words, and returns how many they are. They are chosen by bits, so
/// Highway's Compress is used only where bits are what it takes.
HWY_INLINE std::size_t store_chosen(Plane words, Mask chosen, std::uint64_t* out) {
#if HWY_TARGET == HWY_SCALAR
  store(words, out);
#else
  const hn::Repartition<std::uint32_t, Words> halves;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const auto is_chosen = hn::BitCast(
      halves,
      hn::VecFromMask(Words(),
                      hn::LoadMaskBits(Words(), reinterpret_cast<const std::uint8_t*>(&chosen))));
  const auto packed = hn::Compress(hn::BitCast(halves, words), hn::MaskFromVec(is_chosen));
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
  const auto packed = hn::TableLookupLanes(hn::BitCast(halves, words),
                                           hn::SetTableIndices(halves, kOrders[chosen].data()));
#endif
  store(hn::BitCast(Words(), packed), out);
#endif
  return std::popcount(chosen);
}

/// Copies the words that have none of `bits`, pads the copy, and returns how many it kept. `in`
/// must be padded, and `out` needs room for kTargetsPerByte more than `count`.
HWY_INLINE std::size_t keep_disjoint(const std::uint64_t* HWY_RESTRICT in, std::size_t count,
                                     std::uint64_t bits, std::uint64_t* HWY_RESTRICT out) {
  const Plane unwanted = hn::Set(Words(), bits);
  std::size_t kept = 0;
  // In two short loops: one long chain of dependent instructions would fill the CPU's scheduler.
  constexpr std::size_t kChunk = 1024;
  std::array<std::uint8_t, kChunk / kPlaneWords> chosen;
  for (std::size_t start = 0; start < count; start += kChunk) {
    const std::size_t planes =
        round_up(std::min(kChunk, count - start), kTargetsPerByte) / kPlaneWords;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < planes; ++i) {
      chosen[i] = zero_words(hn::And(load(in + start + i * kPlaneWords), unwanted));
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < planes; ++i) {
      kept += store_chosen(load(in + start + i * kPlaneWords), chosen[i], out + kept);
    }
  }
  for (int i = 0; i < kTargetsPerByte; i += kPlaneWords) {
    store(hn::Set(Words(), kPadding), out + kept + i);
  }
  return kept;
}

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
