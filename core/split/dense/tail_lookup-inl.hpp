// The dense join's lookup, for one head and one pass: the targets that each entry's squares allow.
//
// An entry for a single square is made from two planes of a layer, and one for a pair or a triple
// is the AND of its squares' entries. The lookup is filled again for every pass, so it has entries
// only for the pairs and triples that some tail of this head uses.
#if defined(NQUEENS_SPLIT_TAIL_LOOKUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_TAIL_LOOKUP_INL
#undef NQUEENS_SPLIT_TAIL_LOOKUP_INL
#else
#define NQUEENS_SPLIT_TAIL_LOOKUP_INL
#endif

#include <bit>

#include "core/split/dense/dense_join.hpp"
#include "core/split/dense/layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

/// An entry is at most a cache line. So with AVX-512 the lookup is in two parts, a layer in each.
inline constexpr int kEntryLayers = kPlaneBytes >= 64 ? 1 : 2;
using EntryPlanes = VectorArray<Plane, kEntryLayers>;

/// `entry` is an index times kEntryScale, and `slot` says which of its planes is wanted.
HWY_INLINE Plane look_up(const EntryPlanes* part, std::size_t entry, int slot) {
  const auto* first = reinterpret_cast<const char*>(&part[0][slot]);
  return *reinterpret_cast<const Plane*>(first + entry * (sizeof(EntryPlanes) / kEntryScale));
}

class TailLookup {
 public:
  /// A pass takes this many layers. More save no time.
  static constexpr int kMostLayers = 2;

  /// It lives in the join's scratch, so there can be only one at a time.
  TailLookup(const DenseJoin& join, const DenseQueries::Head& head) {
    const std::size_t entries = kFirstTriple + head.triples.size();
    std::vector<CacheLine>& memory = join.scratch.tail_lookup;
    memory.resize(
        std::max(memory.size(), divide_up(entries * kMostLayers * kPlaneBytes, sizeof(CacheLine))));
    for (int part = 0; part < kParts; ++part) {
      parts_[part] = reinterpret_cast<EntryPlanes*>(memory.data()) + part * entries;
      for (Plane& padding : parts_[part][0]) padding = empty_plane();
    }
  }

  template <int Layers>
  HWY_NOINLINE void fill(const DenseJoin& join, const Clashes& clashes,
                         const DenseQueries::Head& head, const Plane* layers) const {
    // A copy stays in registers; a vector store might alias *this.
    const TailLookup lookup = *this;
    const int layer_planes = planes_per_layer(join.format);
    for (int queen = 0; queen < kLongestTail; ++queen) {
      for (Mask free = head.free_columns[queen]; free != 0; free = without_first(free)) {
        const Clash clash = clashes.at(join.head_queens + queen, first_line(free));
        for (int layer = 0; layer < Layers; ++layer) {
          lookup.at(square_index(queen, first_line(free)), layer) =
              hn::Not(attacked_by(clash, layers + layer * layer_planes));
        }
      }
    }
    lookup.combine<Layers>(std::span(head.pairs), kFirstPair);
    lookup.combine<Layers>(std::span(head.triples), kFirstTriple);
  }

  /// The targets of each layer that each of some tails is compatible with.
  template <int Layers, int Tails>
  HWY_INLINE VectorArray<Plane, Tails * Layers> partners(const TwoEntries* tails) const {
    VectorArray<Plane, Tails * Layers> planes;
    for (int i = 0; i < Tails; ++i) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
      // With AVX-512 the loop is limited by its loads, so one load and a shift beat two loads.
      const auto both = std::bit_cast<std::uint32_t>(tails[i]);
      const std::array<std::size_t, 2> entries{both & 0xFFFF, both >> 16};
#else
      const TwoEntries& entries = tails[i];
#endif
      for (int layer = 0; layer < Layers; ++layer)
        planes[i * Layers + layer] = allowed_by(entries, layer);
    }
    return planes;
  }

 private:
  static constexpr int kParts = kMostLayers / kEntryLayers;

  HWY_INLINE Plane& at(std::size_t index, int layer) const {
    return parts_[layer / kEntryLayers][index][layer % kEntryLayers];
  }

  template <class Entries>
  HWY_INLINE Plane allowed_by(const Entries& entries, int layer) const {
    const EntryPlanes* part = parts_[layer / kEntryLayers];
    Plane allowed = look_up(part, entries[0], layer % kEntryLayers);
    for (std::size_t i = 1; i < entries.size(); ++i)
      allowed = hn::And(allowed, look_up(part, entries[i], layer % kEntryLayers));
    return allowed;
  }

  template <int Layers, class Squares>
  HWY_INLINE void combine(std::span<const Squares> entries, std::size_t index) const {
    for (const Squares& squares : entries) {
      VectorArray<Plane, Layers> allowed;
      for (int layer = 0; layer < Layers; ++layer) allowed[layer] = allowed_by(squares, layer);
      for (int layer = 0; layer < Layers; ++layer) at(index, layer) = allowed[layer];
      ++index;
    }
  }

  std::array<EntryPlanes*, kParts> parts_;  // each with kEntryLayers of the layers
};

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
