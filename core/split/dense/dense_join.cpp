// The dense join's outer loops, from the outside in: each head, each sibling's table, each bundle
// of the targets that the head allows, and each pass over one or two of its layers.
//
//     layers-inl.hpp      packs the targets into layers
//     tails-inl.hpp       tests the head's tails against those, in one pass
//     bit_counts-inl.hpp  adds up the planes of partners that result
//     track_sums-inl.hpp  takes a bundle's sums to the cells
#include "core/split/dense/dense_join.hpp"

#include <algorithm>

#include "core/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/dense/dense_join.cpp"
#include <hwy/foreach_target.h>

#include "core/split/dense/layers-inl.hpp"
#include "core/split/dense/tails-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {
namespace {

constexpr int kDeepestBundle = TailLookup::kMostLayers * TrackSums::kMostPasses;

class DenseKernel {
 public:
  explicit DenseKernel(const DenseJoin& join)
      : join_(join), packer_(join, kDeepestBundle), sums_(join), groups_(join, sums_) {}

  void join_all() {
    for (std::size_t i = 0; i < join_.tables.front().queries->heads.size(); ++i) {
      const PackedTargets* packed = nullptr;
      for (const DenseJoin::Table& table : join_.tables) {
        const DenseQueries::Head& head = table.queries->heads[i];
        if (!groups_.start_head(head)) continue;
        if (packed == nullptr) packed = &targets_under(head.queens);
        join_head(head, *packed, table);
      }
    }
  }

 private:
  static constexpr int kMostLayers = TailLookup::kMostLayers;

  /// The targets that a head allows, packed now unless they are kept.
  const PackedTargets& targets_under(const Placement& head) {
    if (join_.kept != nullptr) return join_.kept->heads[head.sequence];
    packer_.pack(head, join_.scratch.packed);
    return join_.scratch.packed;
  }

  /// Tests all the tails of one head against each bundle in turn, in passes of one or two layers.
  void join_head(const DenseQueries::Head& head, const PackedTargets& packed,
                 const DenseJoin::Table& table) {
    const TailLookup lookup(join_, head);
    std::span layers(reinterpret_cast<const Plane*>(packed.planes.data()),
                     packed.planes.size() * kPlanesPerLine);
    const std::uint16_t* sets = packed.sets.data();
    for (const int depth : packed.depths) {
      join_.pulse();
      sums_.start_bundle(table.cells, sets);
      sets += kPlaneBytes;
      for (int left = depth; left > 0; left -= kMostLayers) {
        if (left == 1) {
          join_pass<1>(head, table, lookup, layers, 0);
        } else {
          join_pass<kMostLayers>(head, table, lookup, layers, (left - 1) / kMostLayers);
        }
      }
      sums_.finish_bundle();
      join_.work.vectors += groups_.tails() * depth;
    }
  }

  /// Takes its layers off the front of the span.
  template <int Layers>
  void join_pass(const DenseQueries::Head& head, const DenseJoin::Table& table, TailLookup lookup,
                 std::span<const Plane>& layers, int passes_left) {
    const std::size_t layer_planes = planes_per_layer(join_.format);
    lookup.fill<Layers>(join_, table.clashes, head, layers.data());
    layers = layers.subspan(Layers * layer_planes);
    groups_.count_pass<Layers>(lookup, passes_left,
                               layers.first(std::min(kMostLayers * layer_planes, layers.size())));
  }

  const DenseJoin& join_;
  Packer packer_;
  TrackSums sums_;
  GroupCounter groups_;
};

}  // namespace

void compiled_dense_join(const DenseJoin& join) { DenseKernel(join).join_all(); }

PackedByHead pack_every_head(const DenseJoin& join, int query_width) {
  assert(join.head_queens <= 1);
  Packer packer(join, kDeepestBundle);
  PackedByHead packed{std::vector<PackedTargets>(join.head_queens == 0 ? 1 : query_width)};
  for (std::uint64_t column = 0; column < packed.heads.size(); ++column) {
    join.pulse();
    packer.pack({.sequence = column}, packed.heads[column]);
  }
  return packed;
}

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core::split {

HWY_EXPORT(compiled_dense_join);
HWY_EXPORT(pack_every_head);

void dense_join(Simd simd, const DenseJoin& join) {
  NQUEENS_DISPATCH(compiled_dense_join, simd)(join);
}

PackedByHead pack_by_head(Simd simd, const DenseJoin& join, int query_width) {
  return NQUEENS_DISPATCH(pack_every_head, simd)(join, query_width);
}

}  // namespace nqueens::core::split
#endif
