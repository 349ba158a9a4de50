// Targets turned on their side. A plane is a vector with one bit for each target, and a layer is a
// plane for each diagonal. One AND then tests a whole vector of targets against a queen.
//
// Highway includes this file once for each vector target, hence the unusual guard. The portable
// target has a single 64-bit lane and no byte shuffles, so the functions that move bytes have a
// plain version too.
#if defined(NQUEENS_SPLIT_PLANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_PLANES_INL
#undef NQUEENS_SPLIT_PLANES_INL
#else
#define NQUEENS_SPLIT_PLANES_INL
#endif

#include <array>
#include <cstring>

#include "core/highway.hpp"
#include "core/split/join.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::ScalableTag<std::uint64_t>;
using Plane = hn::Vec<Words>;

inline constexpr int kPlaneWords = hn::MaxLanes(Words());
inline constexpr int kPlaneBytes = 8 * kPlaneWords;
inline constexpr int kLayerTargets = 8 * kPlaneBytes;

/// The joins take this many layers at once, to share the cost of reading a query. With more, their
/// tables would leave the level 1 cache.
inline constexpr int kPassLayers = kPlaneBytes >= 64 ? 1 : 2;
inline constexpr int kPassTargets = kPassLayers * kLayerTargets;

/// One entry of a table: a plane for each layer of a pass.
using PassPlanes = std::array<Plane, kPassLayers>;

/// `entry` is an index times kEntryScale.
HWY_INLINE Plane look_up(const PassPlanes* table, std::size_t entry, int slot) {
  const auto* first = reinterpret_cast<const char*>(&table[0][slot]);
  return *reinterpret_cast<const Plane*>(first + entry * (sizeof(PassPlanes) / kEntryScale));
}

HWY_INLINE Plane load(const std::uint64_t* words) { return hn::LoadU(Words(), words); }
HWY_INLINE void store(Plane plane, std::uint64_t* words) { hn::StoreU(plane, Words(), words); }
HWY_INLINE Plane empty_plane() { return hn::Zero(Words()); }
HWY_INLINE Plane each_byte(std::uint8_t byte) {
  return hn::Set(Words(), byte * 0x0101010101010101U);
}
HWY_INLINE bool is_empty(Plane plane) { return hn::AllTrue(Words(), hn::Eq(plane, empty_plane())); }

/// Bit i says whether word i is zero.
HWY_INLINE Mask zero_words(Plane plane) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(Words(), hn::Eq(plane, empty_plane()), bits.data());
  return bits[0];
}

/// Stores first the words where `test` is zero, and returns how many they are. Highway's Compress
/// is used only where it is one instruction: elsewhere GCC copies its table at every call.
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

/// Copies the words that have none of `bits`, pads the copy, and returns how many it kept. `count`
/// includes padding, and `out` needs room for kTargetsPerByte more.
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

using EightPlanes = std::array<Plane, 8>;

/// Sees eight planes as one array of bytes, within each 16-byte block, and deals its two halves
/// into each other `Rounds` times. Each round rotates the bits of a byte's index left by one.
template <int Rounds>
HWY_INLINE void riffle_bytes(EightPlanes& planes) {
  EightPlanes dealt;
  for (int i = 0; i < 4; ++i) {
#if HWY_TARGET == HWY_SCALAR
    std::uint64_t halves[2] = {};
    for (int byte = 0; byte < 16; ++byte) {
      const std::uint64_t source = hn::GetLane(planes[i + 4 * (byte % 2)]);
      halves[byte / 8] |= (source >> 8 * (byte / 2) & 0xFF) << 8 * (byte % 8);
    }
    dealt[2 * i] = load(&halves[0]);
    dealt[2 * i + 1] = load(&halves[1]);
#else
    const hn::Repartition<std::uint8_t, Words> bytes;
    const auto low = hn::BitCast(bytes, planes[i]);
    const auto high = hn::BitCast(bytes, planes[i + 4]);
    dealt[2 * i] = hn::BitCast(Words(), hn::InterleaveLower(bytes, low, high));
    dealt[2 * i + 1] = hn::BitCast(Words(), hn::InterleaveUpper(bytes, low, high));
#endif
  }
  for (int i = 0; i < 8; ++i) planes[i] = dealt[i];
  if constexpr (Rounds > 1) riffle_bytes<Rounds - 1>(planes);
}

/// A shuffle stays within a block of this many words.
inline constexpr int kBlockWords = kPlaneWords == 1 ? 1 : 2;

/// Between eight planes, seen as 8 * kPlaneWords words, and the same with their bytes transposed:
/// which word corresponds to this byte of a plane.
constexpr int word_of_byte(int byte) {
  const int block = byte / (8 * kBlockWords);
  const int within = byte % (8 * kBlockWords);
  return within / kBlockWords * kPlaneWords + block * kBlockWords + within % kBlockWords;
}

/// Byte j of word word_of_byte(b) becomes byte b of plane j.
HWY_INLINE void words_to_bytes(EightPlanes& planes) { riffle_bytes<2 + kBlockWords>(planes); }

/// The reverse of words_to_bytes.
HWY_INLINE void bytes_to_words(EightPlanes& planes) { riffle_bytes<3>(planes); }

/// One of the three steps that transpose, in every byte, the 8 by 8 bits of eight planes.
template <int Distance>
HWY_INLINE void swap_bits(EightPlanes& planes, std::uint8_t low_bits) {
  for (int pair = 0; pair < 4; ++pair) {
    const int i = pair / Distance * 2 * Distance + pair % Distance;
    const Plane differ = hn::And(hn::Xor(hn::ShiftRight<Distance>(planes[i]), planes[i + Distance]),
                                 each_byte(low_bits));
    planes[i + Distance] = hn::Xor(planes[i + Distance], differ);
    planes[i] = hn::Xor(planes[i], hn::ShiftLeft<Distance>(differ));
  }
}

/// Which of a layer's targets a bit of its planes stands for.
constexpr int target_of_bit(int bit) { return bit % 8 * kPlaneBytes + word_of_byte(bit / 8); }

/// How many planes `slice` writes.
constexpr int planes_per_layer(TargetFormat format) { return format.padding_bit() / 8 * 8 + 8; }

/// Turns kLayerTargets targets into a layer: the bytes are transposed first, and then their bits.
HWY_NOINLINE inline void slice(const Target* targets, TargetFormat format, Plane* layer) {
  std::array<Plane, 64> by_byte;
  for (int bit = 0; bit < 8; ++bit) {
    EightPlanes group;
    for (int i = 0; i < 8; ++i) group[i] = load(targets + bit * kPlaneBytes + i * kPlaneWords);
    words_to_bytes(group);
    for (int byte = 0; byte < 8; ++byte) by_byte[8 * byte + bit] = group[byte];
  }
  for (int first = 0; first < planes_per_layer(format); first += 8) {
    EightPlanes group;
    for (int i = 0; i < 8; ++i) group[i] = by_byte[first + i];
    swap_bits<4>(group, 0x0F);
    swap_bits<2>(group, 0x33);
    swap_bits<1>(group, 0x55);
    for (int i = 0; i < 8; ++i) layer[first + i] = group[i];
  }
}

/// The targets of a layer that a query's queen attacks, padding included.
HWY_INLINE Plane attacked_by(Clash queen, const Plane* layer) {
  return hn::Or(layer[queen.rising], layer[queen.falling]);
}

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
