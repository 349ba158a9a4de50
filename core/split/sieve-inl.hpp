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

  /// The heads differ only in their last two queens, and the targets avoid all the others. The
  /// targets ascend by set, and are padded to whole passes.
  void sift(std::span<const Head> heads, std::span<const Target> targets) {
    std::vector<std::vector<Target>>& lists = join_.scratch.sifted;
    lists.resize(std::max(lists.size(), heads.size()));
    for (std::size_t i = 0; i < heads.size(); ++i) ends_[i] = lists[i].data();
    for (std::size_t first = 0; first < targets.size(); first += kPassTargets) {
      join_.pulse();
      for (std::size_t i = 0; i < heads.size(); ++i) make_room(i);
      for (int slot = 0; slot < kPassLayers; ++slot)
        fill_table(&targets[first + slot * kLayerTargets], slot);
      const std::size_t set = targets[first] >> join_.clashes.format().number_shift();
      const int least_moment = join_.least_moment - join_.target_moments[set];
      for (std::size_t head = 0; head < heads.size(); head += kBatch) {
        const std::size_t queued =
            test(heads, head, std::min(head + kBatch, heads.size()), least_moment);
        deal(queued, &targets[first]);
      }
      join_.work.vectors += heads.size() * kPassLayers;
    }
  }

  /// What the last `sift` kept for one of its heads. There is room after it to pad a layer.
  std::span<Target> kept(std::size_t head) const {
    return {join_.scratch.sifted[head].data(), ends_[head]};
  }

 private:
  static constexpr std::size_t kBatch = BitQueue::kCapacity / kPassLayers;

  void make_room(std::size_t head) {
    std::vector<Target>& list = join_.scratch.sifted[head];
    const std::size_t size = ends_[head] - list.data();
    // The lists are too many for the CPU to follow.
    for (const int ahead : {8, 16, 24}) hwy::Prefetch(ends_[head] + ahead);
    if (size + kPassTargets + kLayerTargets <= list.size()) return;
    list.resize(size + size / 4 + 2 * kPassTargets);
    ends_[head] = list.data() + size;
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

  HWY_NOINLINE std::size_t test(std::span<const Head> heads, std::size_t first, std::size_t end,
                                int least_moment) {
    std::size_t queued = 0;
    for (std::size_t i = first; i < end; ++i) {
      if (heads[i].greatest_moment < least_moment) continue;
      const std::uint16_t* entry = heads[i].sieve.data();
      PassPlanes kept;
      for (int slot = 0; slot < kPassLayers; ++slot) {
        kept[slot] =
            hn::And(look_up(table_.data(), entry[0], slot), look_up(table_.data(), entry[1], slot));
      }
      entry += 2;
      for (int row = 0; row < SieveLayout::kRows; ++row, entry += SieveLayout::kParts) {
        for (int slot = 0; slot < kPassLayers; ++slot) {
          Plane has_square = look_up(table_.data(), entry[0], slot);
          for (int part = 1; part < SieveLayout::kParts; ++part) {
            has_square = hn::Or(has_square, look_up(table_.data(), entry[part], slot));
          }
          kept[slot] = hn::And(kept[slot], has_square);
        }
      }
      for (int slot = 0; slot < kPassLayers; ++slot)
        queued = queue_.push(queued, kept[slot], slot, i);
    }
    return queued;
  }

  HWY_NOINLINE void deal(std::size_t queued, const Target* targets) {
    queue_.drain(queued, [&](std::span<const FoundBit> bits) {
#pragma GCC unroll 4
      for (const FoundBit& bit : bits) *ends_[bit.label]++ = targets[kTargetOfPlace[bit.place]];
    });
  }

  alignas(64) VectorArray<PassPlanes, SieveLayout::kMostEntries> table_;
  std::array<Target*, kMaxHalfWidth * kMaxHalfWidth> ends_;  // of each head's list
  const Join& join_;
  const SparseQueries& queries_;
  BitQueue& queue_;
};

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
