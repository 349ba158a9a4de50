// Makes the dense join's PackedTargets for each head: filters the targets, deals them into bundles,
// and slices those.
//
// Packing the whole list once would be simpler, but each queen of a head attacks two targets in
// three, and every tail would then be tested against those too. The price is one slicing for each
// head.
#if defined(NQUEENS_SPLIT_PACKER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_PACKER_INL
#undef NQUEENS_SPLIT_PACKER_INL
#else
#define NQUEENS_SPLIT_PACKER_INL
#endif

#include <numeric>
#include <utility>

#include "core/split/dense/dense_join.hpp"
#include "core/split/dense/layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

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
