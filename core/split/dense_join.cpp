// The dense join: counts compatible pairs without visiting them.
//
// Each byte of a plane holds eight targets of one column set. A table says which targets every two
// squares allow, so a query is a lookup for each two of its queens, ANDed together. The queries of
// one column set are summed with carry-save adders, and one byte-wise popcount then gives a cell's
// share in every byte. On larger boards the head's queens are placed first, and only the targets
// that they allow are sliced.
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/highway.hpp"
#include "core/split/join.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/dense_join.cpp"
#include <hwy/foreach_target.h>

#include "core/split/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {
namespace {

// A pass adds at most 8 * (1 + 2 + 4) = 56 to a byte of counts, so four cannot overflow it. Carries
// worth 8 are rare, and go straight to the cells.
constexpr int kMaxPasses = 4;

HWY_INLINE Plane bits_per_byte(Plane plane) {
#if HWY_TARGET == HWY_SCALAR
  plane = hn::Sub(plane, hn::And(hn::ShiftRight<1>(plane), each_byte(0x55)));
  plane =
      hn::Add(hn::And(plane, each_byte(0x33)), hn::And(hn::ShiftRight<2>(plane), each_byte(0x33)));
  return hn::And(hn::Add(plane, hn::ShiftRight<4>(plane)), each_byte(0x0F));
#else
  const hn::Repartition<std::uint8_t, Words> bytes;
  return hn::BitCast(Words(), hn::PopulationCount(hn::BitCast(bytes, plane)));
#endif
}

/// Adds a and b to `sum` in every bit, and returns the carries.
HWY_INLINE Plane carry_save(Plane& sum, Plane a, Plane b) {
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86
  // Both of these are one ternary-logic instruction.
  const Plane next = hn::Xor3(a, b, sum);
  const Plane carry = hn::IfVecThenElse(hn::Xor(a, b), sum, a);
  sum = next;
#else
  const Plane odd = hn::Xor(a, b);
  const Plane carry = hn::Or(hn::And(a, b), hn::And(odd, sum));
  sum = hn::Xor(sum, odd);
#endif
  return carry;
}

/// Adds a byte each to kCellsPerStep cells, and ORs the sums into `seen`.
template <class Cells>
HWY_INLINE void add_bytes(Cells wide, const std::uint8_t* bytes, Cell* cells,
                          hn::Vec<Cells>& seen) {
  const hn::Rebind<std::uint8_t, Cells> narrow;
  for (std::size_t i = 0; i < kCellsPerStep; i += hn::Lanes(wide)) {
    const auto sum =
        hn::Add(hn::LoadU(wide, cells + i), hn::PromoteTo(wide, hn::LoadU(narrow, bytes + i)));
    hn::StoreU(sum, wide, cells + i);
    seen = hn::Or(seen, sum);
  }
}

template <int Lookups>
class DenseJoin {
 public:
  DenseJoin(const Join& join, const DenseQueries& queries) : join_(join), queries_(queries) {
    table_[0].fill(empty_plane());
    join.scratch.byte_counts.assign(join.row_length * kPlaneWords, 0);
  }

  void run(PackedByHead* memory) {
    for (const DenseQueries::Head& head : queries_.heads) {
      if (!select_runs(head)) continue;
      if (memory == nullptr) {
        pack(head.queens, join_.scratch.packed);
        join_head(join_.scratch.packed);
        continue;
      }
      auto known = memory->heads.find(head.queens.sequence);
      if (known == memory->heads.end()) {
        PackedTargets packed;
        pack(head.queens, packed);
        known = memory->heads.emplace(head.queens.sequence, std::move(packed)).first;
      }
      join_head(known->second);
    }
  }

 private:
  struct Run {
    const std::uint16_t* begin;
    const std::uint16_t* end;
    std::size_t set;
  };

  const TargetList& targets_at(int depth) const {
    return depth == 0 ? join_.targets : join_.scratch.targets[depth];
  }

  HWY_NOINLINE bool select_runs(const DenseQueries::Head& head) {
    runs_.clear();
    is_step_used_.assign(join_.row_length / kCellsPerStep, 0);
    tails_ = 0;
    for (const DenseQueries::Run& run : head.runs) {
      const int set = join_.query_sets.number_of(run.columns);
      if (set == SetIndex::kAbsent) continue;
      const std::uint16_t* begin = head.entries.data() + run.first_entry;
      runs_.push_back({begin, begin + run.tails * Lookups, static_cast<std::size_t>(set)});
      is_step_used_[set / kCellsPerStep] = 1;
      tails_ += run.tails;
    }
    return !runs_.empty();
  }

  /// Brings targets_at up to date, from the first queen that differs from the previous head's.
  HWY_NOINLINE void filter_targets(const Placement& head) {
    const int last = queries_.head_queens;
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
  }

  HWY_NOINLINE void pack(const Placement& head, PackedTargets& packed) {
    filter_targets(head);
    filtered_for_ = &head;
    Bundles bundles =
        make_bundles(targets_at(queries_.head_queens), kPlaneBytes, kMaxPasses * kPassLayers);
    const TargetFormat format = join_.clashes.format();
    const std::size_t layers = std::accumulate(bundles.depths.begin(), bundles.depths.end(), 0);
    const std::size_t lines =
        layers * planes_per_layer(format) * kPlaneBytes / sizeof(PackedTargets::CacheLine);
    if (packed.planes.size() < lines) packed.planes.resize(lines);
    auto* layer = reinterpret_cast<Plane*>(packed.planes.data());
    const Strip* strips = bundles.strips.data();
    for (const int depth : bundles.depths) {
      for (int i = 0; i < depth; ++i, layer += planes_per_layer(format)) {
        std::array<Target, kLayerTargets> targets;
        for (int lane = 0; lane < kPlaneBytes; ++lane) {
          const Target* eight =
              i < strips[lane].layers ? strips[lane].targets + i * kTargetsPerByte : kIdle.data();
          for (int bit = 0; bit < 8; ++bit) targets[bit * kPlaneBytes + lane] = eight[bit];
        }
        slice(targets.data(), format, layer);
      }
      strips += kPlaneBytes;
    }
    packed.depths = std::move(bundles.depths);
    packed.sets.resize(bundles.strips.size());
    std::ranges::transform(bundles.strips, packed.sets.begin(), &Strip::set);
  }

  void join_head(const PackedTargets& packed) {
    const int layer_planes = planes_per_layer(join_.clashes.format());
    const auto* layer = reinterpret_cast<const Plane*>(packed.planes.data());
    const std::uint16_t* sets = packed.sets.data();
    for (const int depth : packed.depths) {
      join_.pulse();
      for (Cell*& row : rows_) row = join_.cells + *sets++ * join_.row_length;
      for (int left = depth; left > 0; left -= kPassLayers) {
        const int layers = std::min(left, kPassLayers);
        for (int slot = 0; slot < layers; ++slot, layer += layer_planes) fill_table(layer, slot);
        if (layers == 1) {
          count_pass<1>();
        } else {
          count_pass<kPassLayers>();
        }
      }
      move_counts_to_cells();
      join_.work.vectors += tails_ * depth;
    }
  }

  HWY_NOINLINE void fill_table(const Plane* layer, int slot) {
    const int width = queries_.width;
    for (int lookup = 0; lookup < Lookups; ++lookup) {
      const int queen = queries_.head_queens + 2 * lookup;
      std::array<Plane, kMaxHalfWidth> allowed;
      for (int first = 0; first < std::max(width, 1); ++first) {
        allowed[first] = hn::Not(attacked_by(join_.clashes.at(queen, first), layer));
      }
      const bool has_second = 2 * lookup + 1 < queries_.tail_queens;
      for (int second = 0; second < (has_second ? width : 1); ++second) {
        const Plane attacked = attacked_by(join_.clashes.at(queen + 1, second), layer);
        auto* row = &table_[table_entry(lookup, 0, second, width)];
        for (int first = 0; first < std::max(width, 1); ++first) {
          row[first][slot] = hn::AndNot(attacked, allowed[first]);
        }
      }
    }
  }

  /// The targets of one layer that a tail is compatible with.
  HWY_INLINE Plane partners(const std::uint16_t* tail, int slot) const {
    Plane allowed = look_up(table_.data(), tail[0], slot);
    for (int i = 1; i < Lookups; ++i)
      allowed = hn::And(allowed, look_up(table_.data(), tail[i], slot));
    return allowed;
  }

  template <int Layers>
  HWY_NOINLINE void count_pass() {
    std::uint64_t* const byte_counts = join_.scratch.byte_counts.data();
    for (const Run& run : runs_) {
      Plane ones = empty_plane();
      Plane twos = empty_plane();
      Plane fours = empty_plane();
      const std::uint16_t* tail = run.begin;
      do {
        const Plane first = carry_save(ones, partners(tail, 0), partners(tail + Lookups, 0));
        const Plane second = Layers == 1 ? empty_plane()
                                         : carry_save(ones, partners(tail, Layers - 1),
                                                      partners(tail + Lookups, Layers - 1));
        const Plane eights = carry_save(fours, carry_save(twos, first, second), empty_plane());
        if (HWY_UNLIKELY(!is_empty(eights))) add_eights(eights, run.set);
        tail += 2 * Lookups;
      } while (tail != run.end);
      Plane sum = bits_per_byte(fours);
      sum = hn::Add(hn::Add(sum, sum), bits_per_byte(twos));
      sum = hn::Add(hn::Add(sum, sum), bits_per_byte(ones));
      std::uint64_t* const counts = byte_counts + run.set * kPlaneWords;
      store(hn::Add(load(counts), sum), counts);
    }
  }

  HWY_INLINE void add_eights(Plane eights, std::size_t set) {
    std::array<std::uint64_t, kPlaneWords> words;
    store(eights, words.data());
    for (Mask rest = zero_words(eights) ^ all_lines(kPlaneWords); rest != 0;
         rest = without_first(rest)) {
      const int word = first_line(rest);
      for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1) {
        Cell& cell = rows_[word_of_byte(8 * word + std::countr_zero(bits) / 8)][set];
        cell += 8;
        join_.carry_from(cell);
      }
    }
  }

  HWY_NOINLINE void move_counts_to_cells() {
    const hn::CappedTag<Cell, kCellsPerStep> wide;
    auto seen = hn::Zero(wide);
    const std::array<Cell*, kPlaneBytes> rows = rows_;
    for (std::size_t step = 0; step < is_step_used_.size(); ++step) {
      if (is_step_used_[step] == 0) continue;
      std::uint64_t* counts = &join_.scratch.byte_counts[step * kCellsPerStep * kPlaneWords];
      std::array<EightPlanes, 2> sets;
      for (EightPlanes& eight : sets) {
        for (Plane& plane : eight) {
          plane = load(counts);
          store(empty_plane(), counts);
          counts += kPlaneWords;
        }
        bytes_to_words(eight);
      }
      alignas(64) std::array<std::uint64_t, 2 * kPlaneBytes> by_lane;
      for (int i = 0; i < 8; ++i) {
#if HWY_TARGET == HWY_SCALAR
        store(sets[0][i], &by_lane[2 * i]);
        store(sets[1][i], &by_lane[2 * i + 1]);
#else
        store(hn::InterleaveLower(Words(), sets[0][i], sets[1][i]), &by_lane[2 * i * kPlaneWords]);
        store(hn::InterleaveUpper(Words(), sets[0][i], sets[1][i]),
              &by_lane[(2 * i + 1) * kPlaneWords]);
#endif
      }
#pragma GCC unroll 32
      for (int lane = 0; lane < kPlaneBytes; ++lane) {
        const int word = lane % kPlaneWords;
        const int at =
            2 * (lane - word) + word % kBlockWords * kPlaneWords + word / kBlockWords * kBlockWords;
        add_bytes(wide, reinterpret_cast<const std::uint8_t*>(&by_lane[at]),
                  rows[lane] + step * kCellsPerStep, seen);
      }
    }
    if (!hn::AllTrue(wide, hn::Eq(hn::ShiftRightSame(seen, join_.cell_bits), hn::Zero(wide))))
      carry();
  }

  void carry() {
    for (Cell* row : rows_) {
      for (Cell& cell : std::span(row, join_.row_length)) join_.carry_from(cell);
    }
  }

  static constexpr std::array<Target, kTargetsPerByte> kIdle{
      kPadding, kPadding, kPadding, kPadding, kPadding, kPadding, kPadding, kPadding};

  alignas(64) std::array<PassPlanes, table_entry(Lookups, 0, 0, kMaxHalfWidth)> table_;
  const Join& join_;
  const DenseQueries& queries_;
  std::vector<Run> runs_;
  std::uint64_t tails_ = 0;
  std::vector<std::uint8_t> is_step_used_;  // by kCellsPerStep query sets
  const Placement* filtered_for_ = nullptr;
  std::array<Cell*, kPlaneBytes> rows_;  // of the cells of the bundle's lanes
};

}  // namespace

void run_dense_join(const Join& join, const DenseQueries& queries, PackedByHead* packed) {
  switch (queries.lookups()) {
    case 1:
      return DenseJoin<1>(join, queries).run(packed);
    case 2:
      return DenseJoin<2>(join, queries).run(packed);
    default:
      return DenseJoin<kMostDenseLookups>(join, queries).run(packed);
  }
}

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core::split {

HWY_EXPORT(run_dense_join);

void dense_join(Simd simd, const Join& join, const DenseQueries& queries, PackedByHead* packed) {
  NQUEENS_DISPATCH(run_dense_join, simd)(join, queries, packed);
}

}  // namespace nqueens::core::split
#endif
