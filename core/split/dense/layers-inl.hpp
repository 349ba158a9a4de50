// Targets turned on their side. A plane has one bit for each target, which says whether it uses one
// diagonal, and a layer is a plane for each diagonal.
//
// As a list of words, an AVX2 vector holds four targets. As a layer it holds 256, and a queen is
// tested against them all by reading two planes. The price is slicing, the transposition of a
// matrix of bits that makes a layer, so a layer must serve many queries.
//
// Byte shuffles stay within 16-byte blocks, so the targets come out in a shuffled order. Restoring
// it would take time and gain nothing; word_of_byte describes it. The scalar code has one 64-bit
// lane and no shuffles, and moves its bytes one by one.
#if defined(NQUEENS_SPLIT_LAYERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_LAYERS_INL
#undef NQUEENS_SPLIT_LAYERS_INL
#else
#define NQUEENS_SPLIT_LAYERS_INL
#endif

#include <numeric>
#include <utility>

#include "core/split/dense/dense_join.hpp"
#include "core/split/lists/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

inline constexpr int kLayerTargets = 8 * kPlaneBytes;
inline constexpr std::size_t kPlanesPerLine = sizeof(CacheLine) / kPlaneBytes;

/// The targets of a layer that a query's queen attacks, padding included.
HWY_INLINE Plane attacked_by(Clash queen, const Plane* layer) {
  return hn::Or(layer[queen.rising], layer[queen.falling]);
}

using EightPlanes = VectorArray<Plane, 8>;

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

/// Eight planes hold 8 * kPlaneWords words. words_to_bytes spreads each word over the same byte of
/// all eight planes; this says which word went to a given byte.
constexpr int word_of_byte(int byte) {
  const int block = byte / (8 * kBlockWords);
  const int within = byte % (8 * kBlockWords);
  return within / kBlockWords * kPlaneWords + block * kBlockWords + within % kBlockWords;
}

/// Byte j of word word_of_byte(b) becomes byte b of plane j.
HWY_INLINE void words_to_bytes(EightPlanes& planes) { riffle_bytes<2 + kBlockWords>(planes); }

/// The reverse of words_to_bytes.
HWY_INLINE void bytes_to_words(EightPlanes& planes) { riffle_bytes<3>(planes); }

/// One of the three rounds that transpose, in every byte, the 8 by 8 bits of eight planes.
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

/// How many planes `slice` writes.
constexpr int planes_per_layer(TargetFormat format) { return format.padding_bit() / 8 * 8 + 8; }

/// Turns kLayerTargets targets into a layer: the bytes are transposed first, and then their bits.
HWY_NOINLINE inline void slice(const Target* targets, TargetFormat format, Plane* layer) {
  VectorArray<Plane, 64> by_byte;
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

/// Makes the PackedTargets for each head: filters the targets, deals them into bundles, and slices
/// those.
///
/// Packing the whole list once would be simpler, but each queen of a head attacks two targets in
/// three, and every tail would then be tested against those too. The price is one slicing for each
/// head.
class Packer {
 public:
  Packer(const DenseJoin& join, int max_depth) : join_(join), max_depth_(max_depth) {}

  HWY_NOINLINE void pack(const Placement& head, PackedTargets& packed) {
    AllowedTargets& allowed = join_.scratch.allowed;
    if (!std::exchange(has_targets_, true)) {
      const TargetList& list = join_.targets();
      allowed.start(list.targets.words(), list.starts, join_.tables.front().clashes);
    }
    Bundles bundles = make_bundles(allowed.under(head, join_.head_queens), kPlaneBytes, max_depth_);
    const int layer_planes = planes_per_layer(join_.format);
    const std::size_t layers = std::accumulate(bundles.depths.begin(), bundles.depths.end(), 0);
    const std::size_t lines = layers * layer_planes * kPlaneBytes / sizeof(CacheLine);
    if (packed.planes.size() < lines) packed.planes.resize(lines);

    auto* layer = reinterpret_cast<Plane*>(packed.planes.data());
    const Strip* strips = bundles.strips.data();
    for (const int depth : bundles.depths) {
      for (int i = 0; i < depth; ++i, layer += layer_planes) slice_strips(strips, i, layer);
      strips += kPlaneBytes;
    }
    packed.depths = std::move(bundles.depths);
    packed.sets.resize(bundles.strips.size());
    for (std::size_t i = 0; i < packed.sets.size(); ++i) packed.sets[i] = bundles.strips[i].set;
  }

 private:
  /// Makes one layer of a bundle.
  void slice_strips(const Strip* strips, int depth, Plane* layer) const {
    static constexpr std::array<Target, kTargetsPerByte> kIdle{
        kPadding, kPadding, kPadding, kPadding, kPadding, kPadding, kPadding, kPadding};
    std::array<Target, kLayerTargets> targets;
    for (int track = 0; track < kPlaneBytes; ++track) {
      const Strip& strip = strips[track];
      const Target* eight =
          depth < strip.layers ? strip.targets + depth * kTargetsPerByte : kIdle.data();
      for (int bit = 0; bit < 8; ++bit) targets[bit * kPlaneBytes + track] = eight[bit];
    }
    slice(targets.data(), join_.format, layer);
  }

  const DenseJoin& join_;
  int max_depth_;
  bool has_targets_ = false;
};

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
