// Makes the dense join's PackedTargets for each head: filters the targets, deals them into
// bundles, and slices those.
#if defined(NQUEENS_SPLIT_PACKER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_PACKER_INL
#undef NQUEENS_SPLIT_PACKER_INL
#else
#define NQUEENS_SPLIT_PACKER_INL
#endif

#include <numeric>

#include "core/split/filter-inl.hpp"
#include "core/split/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

class Packer {
 public:
  Packer(const Join& join, int head_queens, int max_depth)
      : join_(join), head_queens_(head_queens), max_depth_(max_depth) {}

  /// `head` must last until the next call.
  HWY_NOINLINE void pack(const Placement& head, PackedTargets& packed) {
    filter_targets(head);
    Bundles bundles = make_bundles(targets_at(head_queens_), kPlaneBytes, max_depth_);
    const int layer_planes = planes_per_layer(join_.clashes.format());
    const std::size_t layers = std::accumulate(bundles.depths.begin(), bundles.depths.end(), 0);
    const std::size_t lines =
        layers * layer_planes * kPlaneBytes / sizeof(PackedTargets::CacheLine);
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
  /// The targets that this many of the head's first queens allow.
  const TargetList& targets_at(int depth) const {
    return depth == 0 ? join_.targets : join_.scratch.targets[depth];
  }

  /// Brings targets_at up to date, from the first queen that differs from the previous head's.
  HWY_NOINLINE void filter_targets(const Placement& head) {
    const int last = head_queens_;
    for (int depth = head.queens_shared_with(filtered_for_, last); depth < last; ++depth) {
      const int age = last - 1 - depth;
      const Target attacked = join_.clashes.at(depth, head.column_of(age)).bits();
      const TargetList& in = targets_at(depth);
      TargetList& out = join_.scratch.targets[depth + 1];
      out.targets.resize(
          std::max<std::size_t>(out.targets.size(), in.starts.back() + kTargetsPerByte));
      out.starts.assign(in.starts.size(), 0);
      for (std::size_t set = 0; set + 1 < in.starts.size(); ++set) {
        const std::size_t kept =
            keep_disjoint(in.targets.data() + in.starts[set], in.starts[set + 1] - in.starts[set],
                          attacked, out.targets.data() + out.starts[set]);
        out.starts[set + 1] = out.starts[set] + round_up(kept, kTargetsPerByte);
      }
    }
    filtered_for_ = &head;
  }

  /// Makes one layer of a bundle.
  void slice_strips(const Strip* strips, int depth, Plane* layer) const {
    static constexpr std::array<Target, kTargetsPerByte> kIdle{
        kPadding, kPadding, kPadding, kPadding, kPadding, kPadding, kPadding, kPadding};
    std::array<Target, kLayerTargets> targets;
    for (int lane = 0; lane < kPlaneBytes; ++lane) {
      const Strip& strip = strips[lane];
      const Target* eight =
          depth < strip.layers ? strip.targets + depth * kTargetsPerByte : kIdle.data();
      for (int bit = 0; bit < 8; ++bit) targets[bit * kPlaneBytes + lane] = eight[bit];
    }
    slice(targets.data(), join_.clashes.format(), layer);
  }

  const Join& join_;
  int head_queens_;
  int max_depth_;
  const Placement* filtered_for_ = nullptr;
};

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
