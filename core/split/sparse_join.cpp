// The sparse join: finds the few compatible pairs of a crowded colour.
//
// Each queen of a query's head strikes out about three targets in four. What a whole head leaves is
// sliced into planes; a tail is then one AND for each of its queens, and every bit that stays set
// is a pair.
#include <algorithm>

#include "core/highway.hpp"
#include "core/split/join.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/sparse_join.cpp"
#include <hwy/foreach_target.h>

#include "core/split/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {
namespace {

/// Which of a pass's targets a bit of its planes stands for.
constexpr auto kTargetOfBit = [] {
  std::array<std::uint16_t, kPassLayers * kLayerTargets> targets{};
  for (std::size_t bit = 0; bit < targets.size(); ++bit) {
    targets[bit] = bit / kLayerTargets * kLayerTargets + target_of_bit(bit % kLayerTargets);
  }
  return targets;
}();

/// For each set of four words, the places of those that it leaves out, in 16 bits each.
constexpr auto kOtherWords = [] {
  std::array<std::uint64_t, 16> places{};
  for (Mask set = 0; set < 16; ++set) {
    for (int word = 3; word >= 0; --word) {
      if (!has_line(set, word)) places[set] = places[set] << 16 | word;
    }
  }
  return places;
}();

template <int Lookups>
class SparseJoin {
 public:
  SparseJoin(const Join& join, const SparseQueries& queries) : join_(join), queries_(queries) {}

  void run() {
    const int last = queries_.head_queens;
    counts_[0] = join_.targets.starts[live_sets(queries_.greatest_moment)];
    const Placement* previous = nullptr;
    for (const SparseQueries::Head& head : queries_.heads) {
      const std::size_t sets = live_sets(head.greatest_moment);
      if (sets == 0) continue;
      join_.pulse();
      for (int depth = head.queens.queens_shared_with(previous, last); depth < last; ++depth) {
        filter(depth, head.queens.column_of(last - 1 - depth),
               depth + 1 == last ? targets_in_first_sets(depth, sets) : counts_[depth]);
      }
      if (last == 0) std::copy_n(targets_at(0), counts_[0], room_at(0, counts_[0]));
      previous = &head.queens;
      join_head(head, room_at(last, counts_[last]), counts_[last]);
    }
  }

 private:
  static constexpr int kTailEntries = Lookups + 1;
  static constexpr int kPassWords = kPassLayers * kPlaneWords;

  /// How many tails' partners are kept, so that they are still in the level 1 cache when read.
  static constexpr std::size_t kBatch = 128;
  using Places = std::array<std::uint16_t, kBatch * kPassWords + 4>;

  /// How many of the target sets can meet a query set of this moment.
  std::size_t live_sets(int query_moment) const {
    const auto is_live = [&](int moment) { return moment + query_moment >= join_.least_moment; };
    return std::ranges::partition_point(join_.target_moments, is_live) -
           join_.target_moments.begin();
  }

  const Target* targets_at(int depth) const {
    return depth == 0 ? join_.targets.targets.data() : join_.scratch.targets[depth].targets.data();
  }

  Target* room_at(int depth, std::size_t targets) {
    std::vector<Target>& room = join_.scratch.targets[depth].targets;
    if (room.size() < targets + kLayerTargets) room.resize(targets + kLayerTargets);
    return room.data();
  }

  /// Rounded up to whole vectors, which does no harm: the extra targets find no partners.
  std::size_t targets_in_first_sets(int depth, std::size_t sets) const {
    if (depth == 0) return join_.targets.starts[sets];
    if (sets == join_.target_moments.size()) return counts_[depth];
    const int shift = join_.clashes.format().number_shift();
    const std::span targets(targets_at(depth), counts_[depth]);
    return std::ranges::partition_point(targets, [&](Target t) { return t >> shift < sets; }) -
           targets.begin();
  }

  HWY_NOINLINE void filter(int depth, int column, std::size_t count) {
    counts_[depth + 1] =
        keep_disjoint(targets_at(depth), count, join_.clashes.at(depth, column).bits(),
                      room_at(depth + 1, count + kTargetsPerByte));
  }

  void join_head(const SparseQueries::Head& head, Target* targets, std::size_t count) {
    const std::size_t layers = round_up(count, kLayerTargets) / kLayerTargets;
    std::fill(targets + count, targets + layers * kLayerTargets, kPadding);
    std::size_t layer = 0;
    for (; layer + kPassLayers <= layers; layer += kPassLayers) {
      join_pass<kPassLayers>(head, targets + layer * kLayerTargets);
    }
    if (layer < layers) join_pass<1>(head, targets + layer * kLayerTargets);
  }

  template <int Layers>
  void join_pass(const SparseQueries::Head& head, const Target* targets) {
    for (int slot = 0; slot < Layers; ++slot) fill_table(targets + slot * kLayerTargets, slot);
    const std::uint16_t* tail = &queries_.entries[head.first_entry];
    for (std::size_t left = head.tails; left != 0;) {
      const std::size_t tails = std::min(left, kBatch);
      const bool are_pairs_rare = pairs_ * 12 <= vectors_;
      const std::size_t words = are_pairs_rare ? find_partners<Layers, true>(tail, tails)
                                               : find_partners<Layers, false>(tail, tails);
      pairs_ += words;
      vectors_ += tails * Layers;
      if (words != 0) add_pairs(words, tail, targets);
      tail += tails * kTailEntries;
      left -= tails;
    }
    join_.work.vectors += head.tails * Layers;
  }

  HWY_NOINLINE void fill_table(const Target* targets, int slot) {
    std::array<Plane, 64> layer;
    slice(targets, join_.clashes.format(), layer.data());
    const int width = std::max(queries_.width, 1);
    for (int queen = 0; queen < Lookups; ++queen) {
      const auto& clashes = join_.clashes.row(queries_.head_queens + queen);
      for (int column = 0; column < width; ++column) {
        allowed_[queen * kMaxHalfWidth + column][slot] =
            hn::Not(attacked_by(clashes[column], layer.data()));
      }
    }
  }

  /// Fills partners_, lists in found_ its words that are not zero, and returns how many they are.
  /// Skipping the tails that have none
  /// is a gain only when the CPU can predict it.
  template <int Layers, bool SkipEmpty>
  HWY_NOINLINE std::size_t find_partners(const std::uint16_t* tail, std::size_t tails) {
    constexpr std::uint64_t kEachPlace = 0x0001000100010001;
    constexpr int kStep = std::min(kPlaneWords, 4);
    std::size_t found = 0;
    std::uint64_t first_word = 0;  // in each of four places
    for (std::size_t i = 0; i < tails;
         ++i, tail += kTailEntries, first_word += kPassWords * kEachPlace) {
      std::array<Plane, Layers> partners;
      for (int slot = 0; slot < Layers; ++slot) {
        partners[slot] = allowed_by(tail[0], slot);
        for (int queen = 1; queen < Lookups; ++queen) {
          partners[slot] = hn::And(partners[slot], allowed_by(tail[queen], slot));
        }
      }
      if (SkipEmpty && HWY_LIKELY(is_empty(hn::Or(partners[0], partners[Layers - 1])))) continue;
      for (int slot = 0; slot < Layers; ++slot) {
        store(partners[slot], &partners_[i * kPassWords + slot * kPlaneWords]);
        const Mask zeros = zero_words(partners[slot]);
        for (int word = 0; word < kPlaneWords; word += kStep) {
          const std::size_t some_zeros =
              kPlaneWords == kStep ? zeros : zeros >> word & all_lines(kStep);
          const std::uint64_t places =
              kOtherWords[some_zeros] + first_word + (slot * kPlaneWords + word) * kEachPlace;
          std::memcpy(&found_[found], &places, sizeof(places));
          found += kStep - std::popcount(some_zeros);
        }
      }
    }
    return found;
  }

  HWY_INLINE Plane allowed_by(std::size_t entry, int slot) const {
    const auto* table = reinterpret_cast<const char*>(&allowed_[0][slot]);
    return *reinterpret_cast<const Plane*>(table + entry * (sizeof(allowed_[0]) / kEntryScale));
  }

  /// Each round takes one bit from every word that has any, so there is no branch to mispredict.
  void add_pairs(std::size_t words, const std::uint16_t* tails, const Target* targets) {
    words = add_one_pair_each<true>(found_, words, unfinished_, tails, targets);
    while (words != 0)
      words = add_one_pair_each<false>(unfinished_, words, unfinished_, tails, targets);
  }

  /// The first round has code of its own, because the short later rounds read what was just
  /// written, and teach the CPU to hold back these loads.
  template <bool IsFirstRound>
  HWY_NOINLINE std::size_t add_one_pair_each(const Places& places, std::size_t words,
                                             Places& unfinished, const std::uint16_t* tails,
                                             const Target* targets) {
    const int number_shift = join_.clashes.format().number_shift();
    const std::size_t row_length = join_.row_length;
    const Cell full = 1 << join_.cell_bits;
    Cell* const cells = join_.cells;
    join_.work.pairs += words;
    std::size_t left = 0;
    for (std::size_t i = 0; i < words; ++i) {
      const std::size_t place = places[i];
      const std::uint64_t word = partners_[place];
      const Target target = targets[kTargetOfBit[place % kPassWords * 64 + std::countr_zero(word)]];
      const std::size_t cell = (target >> number_shift) * row_length +
                               tails[place / kPassWords * kTailEntries + Lookups];
      cells_[i] = cell;
      const std::uint64_t rest = word & (word - 1);
      partners_[place] = rest;
      unfinished[left] = static_cast<std::uint16_t>(place);
      left += rest != 0 ? 1 : 0;
    }
    for (std::size_t i = 0; i < words; ++i) {
      Cell& cell = cells[cells_[i]];
      if (HWY_UNLIKELY(++cell == full)) carry(cell);
    }
    asm volatile("" ::"i"(IsFirstRound));
    return left;
  }

  HWY_NOINLINE void carry(Cell& cell) { join_.carry_from(cell); }

  alignas(64) std::array<std::array<Plane, kPassLayers>, Lookups * kMaxHalfWidth> allowed_;
  alignas(64) std::array<std::uint64_t, kBatch * kPassWords> partners_;
  Places found_, unfinished_;
  std::array<std::uint32_t, kBatch * kPassWords> cells_;
  const Join& join_;
  const SparseQueries& queries_;
  std::array<std::size_t, kMaxHalfWidth + 1> counts_{};  // of targets_at
  std::size_t pairs_ = 0, vectors_ = 0;
};

}  // namespace

void run_sparse_join(const Join& join, const SparseQueries& queries) {
  switch (queries.lookups) {
    case kLeastSparseLookups:
      return SparseJoin<kLeastSparseLookups>(join, queries).run();
    case 4:
      return SparseJoin<4>(join, queries).run();
    case 5:
      return SparseJoin<5>(join, queries).run();
    default:
      return SparseJoin<kMostSparseLookups>(join, queries).run();
  }
}

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core::split {

HWY_EXPORT(run_sparse_join);

void sparse_join(Simd simd, const Join& join, const SparseQueries& queries) {
  NQUEENS_DISPATCH(run_sparse_join, simd)(join, queries);
}

}  // namespace nqueens::core::split
#endif
