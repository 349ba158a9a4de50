#include "core/split/dense/dense_join.hpp"

#include <algorithm>
#include <utility>

#include "core/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/dense/dense_join.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>

#include "core/split/dense/bit_counts-inl.hpp"
#include "core/split/dense/packer-inl.hpp"
#include "core/split/dense/tail_lookup-inl.hpp"
#include "core/split/dense/track_sums-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {
namespace {

constexpr int kDeepestBundle = TailLookup::kMostLayers * TrackSums::kMostPasses;

class DenseKernel {
 public:
  explicit DenseKernel(const DenseJoin& join)
      : join_(join), packer_(join, kDeepestBundle), sums_(join) {}

  void run() {
    for (std::size_t i = 0; i < join_.tables.front().queries->heads.size(); ++i) {
      const PackedTargets* packed = nullptr;
      for (const DenseJoin::Table& table : join_.tables) {
        const DenseQueries::Head& head = table.queries->heads[i];
        if (!select_runs(head)) continue;
        if (packed == nullptr) packed = &targets_under(head.queens);
        join_head(head, *packed, table);
      }
    }
  }

 private:
  static constexpr int kMostLayers = TailLookup::kMostLayers;
  static constexpr std::size_t kPlanesPerLine = sizeof(CacheLine) / kPlaneBytes;

  struct Run {
    const std::array<Entry, 2>* tails;
    std::uint32_t count;
    std::uint32_t set;
  };

  /// The targets that a head allows, packed now unless they are kept.
  const PackedTargets& targets_under(const Placement& head) {
    if (join_.kept != nullptr) return join_.kept->heads[head.sequence];
    packer_.pack(head, join_.scratch.packed);
    return join_.scratch.packed;
  }

  /// Keeps the runs whose column set is in this join. Returns false if there is none.
  HWY_NOINLINE bool select_runs(const DenseQueries::Head& head) {
    runs_.clear();
    sums_.start_head();
    tails_ = 0;
    for (const DenseQueries::Run& run : head.runs) {
      const int set = join_.query_sets.number_of(join_.listed_sets[run.set]);
      if (set == SetIndex::kAbsent) continue;
      runs_.push_back({&head.tails[run.first_tail], run.tails, static_cast<std::uint32_t>(set)});
      sums_.use_set(set);
      tails_ += run.tails;
    }
    sums_.expect_tails(tails_);
    return !runs_.empty();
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
          lookup.fill<1>(join_, table.clashes, head, take(layers, 1));
          sums_.add_eights(count_pass<1>(lookup), 0);
        } else {
          lookup.fill<kMostLayers>(join_, table.clashes, head, take(layers, kMostLayers));
          sums_.add_eights(count_pass<kMostLayers>(lookup), (left - 1) / kMostLayers);
        }
      }
      sums_.finish_bundle();
      join_.work.vectors += tails_ * depth;
    }
  }

  /// Takes the first layers off the span, and prefetches the next. Packed targets that were kept
  /// from an earlier join are no longer in the CPU's cache.
  const Plane* take(std::span<const Plane>& layers, std::size_t count) const {
    const std::size_t layer_planes = planes_per_layer(join_.format);
    const Plane* const first = std::exchange(layers, layers.subspan(count * layer_planes)).data();
    const std::size_t next = std::min(kMostLayers * layer_planes, layers.size());
    for (std::size_t i = 0; i < next; i += kPlanesPerLine) hwy::Prefetch(&layers[i]);
    return first;
  }

  /// Adds up each run's partners, the targets that its tails are compatible with. Returns the end
  /// of the notes of eights that it wrote for TrackSums.
  template <int Layers>
  HWY_NOINLINE const std::uint64_t* count_pass(TailLookup lookup) {
    std::uint64_t* const byte_counts = sums_.byte_counts();
    std::uint64_t* notes = sums_.eights();
    const auto most =
        static_cast<std::uint8_t>(BitCounts::kMostInByte >> (8 - join_.counters.byte_bits));
    for (const Run run : runs_) {
      std::uint64_t* const bytes = byte_counts + run.set * kPlaneWords;
      store(hn::Add(load(bytes), count_run<Layers>(lookup, run, most, notes)), bytes);
    }
    return notes;
  }

  /// How many partners a run has in each track, less the eights that it notes.
  template <int Layers>
  static HWY_INLINE Plane count_run(TailLookup lookup, Run run, [[maybe_unused]] std::uint8_t most,
                                    std::uint64_t*& notes) {
    const auto* const end = run.tails + run.count;
#if HWY_TARGET == HWY_AVX3_DL
    ByteCounts sums;
    for (const auto* two = run.tails; two != end; two += 2) sums.add(lookup.partners<Layers>(two));
    if (HWY_LIKELY(sums.fit(most))) return sums.byte_sums();
#endif
    const auto note = [&](Plane eights)
                          HWY_ATTR { notes = TrackSums::note_eights(eights, run.set, notes); };
    BitCounts counts(lookup.partners<Layers>(run.tails));
    for (const auto* two = run.tails + 2; two != end; two += 2)
      counts.add(lookup.partners<Layers>(two), note);
    return counts.byte_sums();
  }

  const DenseJoin& join_;
  Packer packer_;
  TrackSums sums_;
  std::vector<Run> runs_;    // of the current head
  std::uint64_t tails_ = 0;  // in those runs
};

}  // namespace

void run_dense_join(const DenseJoin& join) { DenseKernel(join).run(); }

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

HWY_EXPORT(run_dense_join);
HWY_EXPORT(pack_every_head);

void dense_join(Simd simd, const DenseJoin& join) { NQUEENS_DISPATCH(run_dense_join, simd)(join); }

PackedByHead pack_by_head(Simd simd, const DenseJoin& join, int query_width) {
  return NQUEENS_DISPATCH(pack_every_head, simd)(join, query_width);
}

}  // namespace nqueens::core::split
#endif
