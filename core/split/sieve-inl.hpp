// Finds the targets that are worth trying under each head of the sparse join.
//
// A target must avoid the head's queens, and must also leave a free square in each of the tail's
// rows. On a crowded board the second test strikes out most of what passes the first. In planes it
// is an OR over the squares that the head's tails use in a row, read from a table of subsets.
#if defined(NQUEENS_SPLIT_SIEVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_SIEVE_INL
#undef NQUEENS_SPLIT_SIEVE_INL
#else
#define NQUEENS_SPLIT_SIEVE_INL
#endif

#include <hwy/cache_control.h>

#include "core/split/bit_queue-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

class Sieve {
 public:
  using Head = SparseQueries::Head;

  Sieve(const Join& join, const SparseQueries& queries, BitQueue& queue)
      : join_(join), queries_(queries), queue_(queue) {}

  /// Calls `use` with a head and at most a pass of the targets that it keeps, until all are used.
  /// There is room after them to pad a layer.
  ///
  /// The heads differ only in their last two queens, and the targets avoid all the others. The
  /// targets ascend by set.
  template <class Use>
  void sift(std::span<const Head> heads, std::span<const Target> targets, const Use& use) {
    std::vector<Target>& bins = join_.scratch.bins;
    bins.resize(std::max(bins.size(), heads.size() * kBinTargets));
    const auto bin = [&](std::size_t head) { return &bins[head * kBinTargets]; };
    for (std::size_t i = 0; i < heads.size(); ++i) ends_[i] = bin(i);
    for (std::size_t first = 0; first < targets.size(); first += kPassTargets) {
      sift_pass(heads, whole_pass(targets.subspan(first)));
      // A bin is emptied as soon as it has a pass, which keeps them all in the level 2 cache.
      for (std::size_t i = 0; i < heads.size(); ++i) {
        if (ends_[i] - bin(i) >= kPassTargets) {
          use(heads[i], std::span(bin(i), kPassTargets));
          ends_[i] = std::copy(bin(i) + kPassTargets, ends_[i], bin(i));
        }
        // The bins are too many for the CPU to follow.
        for (const int ahead : {8, 16, 24}) hwy::Prefetch(ends_[i] + ahead);
      }
    }
    for (std::size_t i = 0; i < heads.size(); ++i) {
      if (ends_[i] != bin(i)) use(heads[i], std::span(bin(i), ends_[i]));
    }
  }

 private:
  static constexpr std::size_t kBatch = BitQueue::kCapacity / kPassLayers;

  /// The odd cache lines keep the bins from competing for the same places in the cache.
  static constexpr std::size_t kBinTargets = 2 * kPassTargets + 24;

  /// The first pass of these targets, padded if they are fewer.
  const Target* whole_pass(std::span<const Target> targets) {
    if (targets.size() >= kPassTargets) return targets.data();
    std::fill(std::copy(targets.begin(), targets.end(), last_pass_.begin()), last_pass_.end(),
              kPadding);
    return last_pass_.data();
  }

  /// Adds to each head's bin what it keeps of one pass of targets.
  void sift_pass(std::span<const Head> heads, const Target* targets) {
    join_.pulse();
    for (int slot = 0; slot < kPassLayers; ++slot) fill_table(targets + slot * kLayerTargets, slot);
    const std::size_t set = *targets >> join_.clashes.format().number_shift();
    const int least_moment = join_.least_moment - join_.target_moments[set];
    for (std::size_t first = 0; first < heads.size(); first += kBatch) {
      const std::size_t count = std::min(kBatch, heads.size() - first);
      test(heads.subspan(first, count), least_moment);
      deal(first, count, targets);
    }
    join_.work.vectors += heads.size() * kPassLayers;
  }

  HWY_NOINLINE void fill_table(const Target* targets, int slot) {
    VectorArray<Plane, 64> layer;
    slice(targets, join_.clashes.format(), layer.data());
    const auto allowed = [&](int queen, int column) HWY_ATTR {
      return hn::Not(attacked_by(join_.clashes.at(queen, column), layer.data()));
    };
    const SieveLayout layout(queries_.width);
    const int width = std::max(queries_.width, 1);
    for (int age = 0; age < 2; ++age) {
      const int queen = std::max(queries_.head_queens - 1 - age, 0);
      for (int column = 0; column < width; ++column) {
        table_[square_entry(age, column)][slot] = allowed(queen, column);
      }
    }
    for (int row = 0; row < SieveLayout::kRows; ++row) {
      for (int part = 0; part < SieveLayout::kParts; ++part) {
        PassPlanes* subsets = &table_[layout.subset_entry(row, part, 0)];
        subsets[0][slot] = empty_plane();
        const int first = part * layout.part_width();
        for (int i = 0; i < std::min(layout.part_width(), width - first); ++i) {
          const Plane square = allowed(queries_.head_queens + row, first + i);
          for (int subset = 0; subset < 1 << i; ++subset) {
            subsets[(1 << i) + subset][slot] = hn::Or(subsets[subset][slot], square);
          }
        }
      }
    }
  }

  /// Puts in the queue what each head keeps.
  HWY_NOINLINE void test(std::span<const Head> heads, int least_moment) {
    std::size_t index = 0;
    for (const Head& head : heads) {
      const bool is_live = head.greatest_moment >= least_moment;
      PassPlanes kept;
      for (int slot = 0; slot < kPassLayers; ++slot)
        kept[slot] = is_live ? kept_by(head, slot) : empty_plane();
      for (int slot = 0; slot < kPassLayers; ++slot) queue_.put(index++, kept[slot]);
    }
  }

  HWY_INLINE Plane kept_by(const Head& head, int slot) const {
    const std::uint16_t* entry = head.sieve.data();
    Plane kept =
        hn::And(look_up(table_.data(), entry[0], slot), look_up(table_.data(), entry[1], slot));
    entry += 2;
    for (int row = 0; row < SieveLayout::kRows; ++row, entry += SieveLayout::kParts) {
      Plane has_square = look_up(table_.data(), entry[0], slot);
      for (int part = 1; part < SieveLayout::kParts; ++part) {
        has_square = hn::Or(has_square, look_up(table_.data(), entry[part], slot));
      }
      kept = hn::And(kept, has_square);
    }
    return kept;
  }

  /// Moves the targets that `test` kept for these heads to their bins.
  HWY_NOINLINE void deal(std::size_t first_head, std::size_t heads, const Target* targets) {
    queue_.drain<kPassLayers>(
        heads, [&](std::size_t entry) { return first_head + entry; },
        [&](FoundBit bit) { return ends_[bit.label]++; },
        [&](FoundBit bit, Target* place) { *place = targets[kTargetOfPlace[bit.place]]; });
  }

  alignas(64) VectorArray<PassPlanes, SieveLayout::kMostEntries> table_;
  std::array<Target*, kMaxHalfWidth * kMaxHalfWidth> ends_;  // of each head's bin
  std::array<Target, kPassTargets> last_pass_;
  const Join& join_;
  const SparseQueries& queries_;
  BitQueue& queue_;
};

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
