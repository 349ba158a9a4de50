// The dense join's inner loops, which test the tails of one head against its packed targets. A tail
// costs two loads from a lookup and one AND for each layer, and then its share of an adder.
#if defined(NQUEENS_SPLIT_TAILS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_TAILS_INL
#undef NQUEENS_SPLIT_TAILS_INL
#else
#define NQUEENS_SPLIT_TAILS_INL
#endif

#include <hwy/cache_control.h>

#include <bit>
#include <span>
#include <vector>

#include "core/split/dense/bit_counts-inl.hpp"
#include "core/split/dense/dense_join.hpp"
#include "core/split/dense/layers-inl.hpp"
#include "core/split/dense/track_sums-inl.hpp"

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

/// For one head and one pass: the targets that each entry's squares allow.
///
/// An entry for a single square is made from two planes of a layer, and one for a pair or a triple
/// is the AND of its squares' entries. The lookup is filled again for every pass, so it has entries
/// only for the pairs and triples that some tail of this head uses.
class TailLookup {
 public:
  /// A pass takes this many layers. More save no time.
  static constexpr int kMostLayers = 2;

  /// The lookup is kept in the join's scratch memory, so there can be only one at a time.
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

/// In each pass, adds up the partners of every tail group of one head.
///
/// Counters that cope with any group cost a tenth more than those that most groups need. So a pass
/// starts with the quick ones, and counts a group again if it overflows them. Groups come by
/// ascending length, so once several have overflowed, the pass gives up on the quick counters.
class GroupCounter {
 public:
  GroupCounter(const DenseJoin& join, TrackSums& sums) : join_(join), sums_(sums) {}

  /// Keeps the head's groups whose column set is in this join. Returns false if there is none.
  HWY_NOINLINE bool start_head(const DenseQueries::Head& head) {
    // A branch on each group's set would be mispredicted half the time.
    groups_.resize(head.groups.size());
    std::size_t kept = 0;
    for (const DenseQueries::Group& group : head.groups) {
      const int set = join_.query_sets.number_of(join_.listed_sets[group.set]);
      groups_[kept] = {&head.tails[group.first_tail], group.tails, static_cast<std::uint32_t>(set)};
      kept += set == SetIndex::kAbsent ? 0 : 1;
    }
    groups_.resize(kept);
    overflowed_.resize(1 + most_overflows(kept));
    sums_.start_head();
    tails_ = 0;
    for (const Group& group : groups_) {
      sums_.use_set(group.set);
      tails_ += group.count;
    }
    sums_.expect_tails(tails_);
    return kept != 0;
  }

  /// How many tails there are in the groups that were kept.
  std::uint64_t tails() const { return tails_; }

  /// Adds each group's partners, the targets that its tails are compatible with, to its byte sums.
  /// Meanwhile it prefetches `coming`: packed targets that were kept from an earlier join are no
  /// longer in the CPU's cache.
  template <int Layers>
  void count_pass(TailLookup lookup, int passes_left, std::span<const Plane> coming) {
    const auto [overflowed, untried] = count_quickly<Layers>(lookup, coming);
    std::uint64_t* const notes = count_surely<Layers>(lookup, overflowed, sums_.eights());
    sums_.add_eights(count_surely<Layers>(lookup, untried, notes), passes_left);
  }

 private:
  struct Group {
    const TwoEntries* tails;
    std::uint32_t count;
    std::uint32_t set;
  };

  struct GroupsLeft {
    std::span<const Group> overflowed;
    std::span<const Group> untried;
  };

  /// The quick counters are given up for the rest of a pass once more than this many of its first
  /// `groups` groups have overflowed them.
  static constexpr std::size_t most_overflows(std::size_t groups) { return 1 + groups / 64; }

  template <int Layers>
  HWY_NOINLINE GroupsLeft count_quickly(TailLookup lookup, std::span<const Plane> coming) {
    std::uint64_t* const byte_counts = sums_.byte_counts();
    const auto most =
        static_cast<std::uint8_t>(BitCounts::kMostInByte >> (8 - join_.counters.byte_bits));
    std::size_t fetched = 0;
    std::size_t overflows = 0;
    const Group* group = groups_.data();
    const Group* const end = group + groups_.size();
    while (group != end) {
      // One cache line is prefetched for each group, since prefetching them all at once would
      // stall.
      if (fetched < coming.size()) {
        hwy::Prefetch(&coming[fetched]);
        fetched += kPlanesPerLine;
      }
      const auto counts = count_group<QuickCounts, Layers>(lookup, *group);
      if (HWY_LIKELY(counts.fit(most))) {
        add_to(byte_counts, *group++, counts.byte_sums());
      } else {
        overflowed_[overflows++] = *group++;
        if (overflows > most_overflows(group - groups_.data())) break;
      }
    }
    for (; fetched < coming.size(); fetched += kPlanesPerLine) hwy::Prefetch(&coming[fetched]);
    return {{overflowed_.data(), overflows}, {group, end}};
  }

  /// Counts with the counters that cope with any group. Each count that passes 7 leaves a note for
  /// TrackSums. Returns the end of the notes.
  template <int Layers>
  HWY_NOINLINE std::uint64_t* count_surely(TailLookup lookup, std::span<const Group> groups,
                                           std::uint64_t* notes) {
    std::uint64_t* const byte_counts = sums_.byte_counts();
    for (const Group group : groups) {
      const auto note = [&](Plane eights)
                            HWY_ATTR { notes = TrackSums::note_eights(eights, group.set, notes); };
      add_to(byte_counts, group, count_group<BitCounts, Layers>(lookup, group, note).byte_sums());
    }
    return notes;
  }

  /// Adds up a group's planes four at a time. With one layer those are four tails. Groups are
  /// padded only to an even length, so two may be left over, and they are added first.
  template <class Counts, int Layers, class... Spill>
  static HWY_INLINE Counts count_group(TailLookup lookup, Group group, const Spill&... spill) {
    constexpr int kTails = 4 / Layers;
    const bool has_two_over = group.count % kTails != 0;
    // NOLINTNEXTLINE(bugprone-branch-clone): the two differ with one layer.
    Counts counts = has_two_over ? Counts(lookup.partners<Layers, 2>(group.tails))
                                 : Counts(lookup.partners<Layers, kTails>(group.tails));
    const TwoEntries* const end = group.tails + group.count;
    for (const auto* some = group.tails + (has_two_over ? 2 : kTails); some != end; some += kTails)
      counts.add(lookup.partners<Layers, kTails>(some), spill...);
    return counts;
  }

  static HWY_INLINE void add_to(std::uint64_t* byte_counts, const Group& group, Plane sums) {
    std::uint64_t* const bytes = byte_counts + group.set * kPlaneWords;
    store(hn::Add(load(bytes), sums), bytes);
  }

  const DenseJoin& join_;
  TrackSums& sums_;
  std::vector<Group> groups_;
  std::vector<Group> overflowed_;  // in the current pass
  std::uint64_t tails_ = 0;
};

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
