// The dense join's inner loops: in each pass, adds up the partners of every run of one head.
//
// Counters that cope with any run cost a tenth more than those that most runs need. So a pass
// starts with the quick ones, and counts a run again if it overflows them. Runs come by ascending
// length, so once several have overflowed, the pass gives up on the quick counters.
#if defined(NQUEENS_SPLIT_RUN_COUNTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_RUN_COUNTER_INL
#undef NQUEENS_SPLIT_RUN_COUNTER_INL
#else
#define NQUEENS_SPLIT_RUN_COUNTER_INL
#endif

#include <hwy/cache_control.h>

#include <span>
#include <vector>

#include "core/split/dense/bit_counts-inl.hpp"
#include "core/split/dense/tail_lookup-inl.hpp"
#include "core/split/dense/track_sums-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

class RunCounter {
 public:
  RunCounter(const DenseJoin& join, TrackSums& sums) : join_(join), sums_(sums) {}

  /// Keeps the head's runs whose column set is in this join. Returns false if there is none.
  HWY_NOINLINE bool start_head(const DenseQueries::Head& head) {
    // A branch on each run's set would be mispredicted half the time.
    runs_.resize(head.runs.size());
    std::size_t kept = 0;
    for (const DenseQueries::Run& run : head.runs) {
      const int set = join_.query_sets.number_of(join_.listed_sets[run.set]);
      runs_[kept] = {&head.tails[run.first_tail], run.tails, static_cast<std::uint32_t>(set)};
      kept += set == SetIndex::kAbsent ? 0 : 1;
    }
    runs_.resize(kept);
    overflowed_.resize(1 + most_overflows(kept));
    sums_.start_head();
    tails_ = 0;
    for (const Run& run : runs_) {
      sums_.use_set(run.set);
      tails_ += run.count;
    }
    sums_.expect_tails(tails_);
    return kept != 0;
  }

  /// In the runs that were kept.
  std::uint64_t tails() const { return tails_; }

  /// Adds each run's partners, the targets that its tails are compatible with, to its byte sums.
  /// Meanwhile it prefetches `coming`: packed targets that were kept from an earlier join are no
  /// longer in the CPU's cache.
  template <int Layers>
  void count_pass(TailLookup lookup, int passes_left, std::span<const Plane> coming) {
    const auto [overflowed, untried] = count_quickly<Layers>(lookup, coming);
    std::uint64_t* const notes = count_surely<Layers>(lookup, overflowed, sums_.eights());
    sums_.add_eights(count_surely<Layers>(lookup, untried, notes), passes_left);
  }

 private:
  struct Run {
    const TwoEntries* tails;
    std::uint32_t count;
    std::uint32_t set;
  };

  struct RunsLeft {
    std::span<const Run> overflowed;
    std::span<const Run> untried;
  };

  /// How many of a pass's first runs may overflow the quick counters. One more ends their use.
  static constexpr std::size_t most_overflows(std::size_t runs) { return 1 + runs / 64; }

  template <int Layers>
  HWY_NOINLINE RunsLeft count_quickly(TailLookup lookup, std::span<const Plane> coming) {
    std::uint64_t* const byte_counts = sums_.byte_counts();
    const auto most =
        static_cast<std::uint8_t>(BitCounts::kMostInByte >> (8 - join_.counters.byte_bits));
    std::size_t fetched = 0;
    std::size_t overflows = 0;
    const Run* run = runs_.data();
    const Run* const end = run + runs_.size();
    while (run != end) {
      // A line for each run, since prefetching them all at once would stall.
      if (fetched < coming.size()) {
        hwy::Prefetch(&coming[fetched]);
        fetched += kPlanesPerLine;
      }
      const auto counts = count_run<QuickCounts, Layers>(lookup, *run);
      if (HWY_LIKELY(counts.fit(most))) {
        add_to(byte_counts, *run++, counts.byte_sums());
      } else {
        overflowed_[overflows++] = *run++;
        if (overflows > most_overflows(run - runs_.data())) break;
      }
    }
    for (; fetched < coming.size(); fetched += kPlanesPerLine) hwy::Prefetch(&coming[fetched]);
    return {{overflowed_.data(), overflows}, {run, end}};
  }

  /// Writes notes of eights for TrackSums, and returns their end.
  template <int Layers>
  HWY_NOINLINE std::uint64_t* count_surely(TailLookup lookup, std::span<const Run> runs,
                                           std::uint64_t* notes) {
    std::uint64_t* const byte_counts = sums_.byte_counts();
    for (const Run run : runs) {
      const auto note = [&](Plane eights)
                            HWY_ATTR { notes = TrackSums::note_eights(eights, run.set, notes); };
      add_to(byte_counts, run, count_run<BitCounts, Layers>(lookup, run, note).byte_sums());
    }
    return notes;
  }

  /// Adds up a run's planes four at a time. Only with one layer can two be left over.
  template <class Counts, int Layers, class... Spill>
  static HWY_INLINE Counts count_run(TailLookup lookup, Run run, const Spill&... spill) {
    constexpr int kTails = 4 / Layers;
    const bool has_two_over = run.count % kTails != 0;
    // NOLINTNEXTLINE(bugprone-branch-clone): the two differ with one layer.
    Counts counts = has_two_over ? Counts(lookup.partners<Layers, 2>(run.tails))
                                 : Counts(lookup.partners<Layers, kTails>(run.tails));
    const TwoEntries* const end = run.tails + run.count;
    for (const auto* some = run.tails + (has_two_over ? 2 : kTails); some != end; some += kTails)
      counts.add(lookup.partners<Layers, kTails>(some), spill...);
    return counts;
  }

  static HWY_INLINE void add_to(std::uint64_t* byte_counts, const Run& run, Plane sums) {
    std::uint64_t* const bytes = byte_counts + run.set * kPlaneWords;
    store(hn::Add(load(bytes), sums), bytes);
  }

  const DenseJoin& join_;
  TrackSums& sums_;
  std::vector<Run> runs_;
  std::vector<Run> overflowed_;  // in the current pass
  std::uint64_t tails_ = 0;
};

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
