// Takes the dense join's sums from bytes to cells.
//
// The tracks of a plane belong to different target sets, so adding a plane straight to the cells
// would take a scattered write for each byte. Instead each query set has a plane of byte sums while
// a bundle is joined. At its end these are transposed, which gives each track the sums of 16
// neighbouring cells, and are added as whole vectors. That costs as much for a shallow bundle as
// for a deep one.
#if defined(NQUEENS_SPLIT_TRACK_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_TRACK_SUMS_INL
#undef NQUEENS_SPLIT_TRACK_SUMS_INL
#else
#define NQUEENS_SPLIT_TRACK_SUMS_INL
#endif

#include <vector>

#include "core/split/dense/bit_counts-inl.hpp"
#include "core/split/dense/dense_join.hpp"
#include "core/split/dense/layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

/// Adds a byte each to kCellsPerChunk cells, and ORs the sums into `seen`.
template <class Cells>
HWY_INLINE void add_bytes(Cells wide, const std::uint8_t* bytes, Cell* cells,
                          hn::Vec<Cells>& seen) {
  const hn::Rebind<std::uint8_t, Cells> narrow;
  for (std::size_t i = 0; i < kCellsPerChunk; i += hn::Lanes(wide)) {
    const auto sum =
        hn::Add(hn::LoadU(wide, cells + i), hn::PromoteTo(wide, hn::LoadU(narrow, bytes + i)));
    hn::StoreU(sum, wide, cells + i);
    seen = hn::Or(seen, sum);
  }
}

class TrackSums {
 public:
  /// The most passes that a bundle may have. Each adds at most 56 to a byte, so four cannot
  /// overflow it. finish_bundle then adds at most 64 tracks * 255 to a cell below 2^15, which fits
  /// in 16 bits.
  static constexpr int kMostPasses = 4;

  explicit TrackSums(const DenseJoin& join) : join_(join) {
    join.scratch.byte_counts.assign(join.row_length / kPlanesPerLine, {});
  }

  /// Forgets which query sets are in use. Only those that are then named with `use_set` may be
  /// added to.
  void start_head() { is_chunk_used_.assign(join_.row_length / kCellsPerChunk, 0); }
  void use_set(std::size_t set) { is_chunk_used_[set / kCellsPerChunk] = 1; }

  void start_bundle(Cell* cells, const std::uint16_t* target_sets) {
    for (Cell*& row : rows_) row = cells + *target_sets++ * join_.row_length;
  }

  /// A plane for each query set, for the passes to add to.
  std::uint64_t* byte_counts() const {
    return reinterpret_cast<std::uint64_t*>(join_.scratch.byte_counts.data());
  }

  /// Where a pass writes a note whenever a count in BitCounts passes 7, and so loses 8. That is
  /// rare, but handling it on the spot would put a call in the inner loop.
  std::uint64_t* eights() const { return join_.scratch.eights.data(); }

  /// Makes room for the notes of a pass, which are at most one for each tail.
  void expect_tails(std::size_t tails) {
    std::vector<std::uint64_t>& notes = join_.scratch.eights;
    notes.resize(std::max(notes.size(), tails * kNoteWords));
  }

  static HWY_INLINE std::uint64_t* note_eights(Plane eights, std::size_t set, std::uint64_t* note) {
    store(eights, note);
    note[kPlaneWords] = set;
    return note + kNoteWords;
  }

  /// Adds what was noted to the bytes where they have room, and otherwise straight to the cells.
  void add_eights(const std::uint64_t* end, int passes_left) {
    const Plane high_bits =
        each_byte(static_cast<std::uint8_t>(0xFF << (join_.counters.byte_bits - 2)));
    for (const std::uint64_t* note = eights(); note != end; note += kNoteWords) {
      const std::size_t set = note[kPlaneWords];
      std::uint64_t* const bytes = byte_counts() + set * kPlaneWords;
      // The byte is below 64 and gains at most 8 * 8, which leaves room for two more passes of 56.
      if (passes_left <= 2 && is_empty(hn::And(load(bytes), high_bits))) {
        store(hn::Add(load(bytes), bits_per_byte<8>(load(note))), bytes);
      } else {
        add_eights_to_cells(note, set);
      }
    }
  }

  /// Moves the bytes to the cells.
  HWY_NOINLINE void finish_bundle() {
    const hn::CappedTag<Cell, kCellsPerChunk> wide;
    auto seen = hn::Zero(wide);
    const std::array<Cell*, kPlaneBytes> rows = rows_;
    for (std::size_t chunk = 0; chunk < is_chunk_used_.size(); ++chunk) {
      if (is_chunk_used_[chunk] == 0) continue;
      alignas(64) std::array<std::uint64_t, 2 * kPlaneBytes> by_track;
      take_chunk(byte_counts() + chunk * kCellsPerChunk * kPlaneWords, by_track.data());
#pragma GCC unroll 32
      for (int track = 0; track < kPlaneBytes; ++track) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(&by_track[place_of_track(track)]);
        add_bytes(wide, bytes, rows[track] + chunk * kCellsPerChunk, seen);
      }
    }
    if (hn::AllTrue(wide,
                    hn::Eq(hn::ShiftRightSame(seen, join_.counters.cell_bits), hn::Zero(wide))))
      return;
    for (Cell* row : rows) {
      for (Cell& cell : std::span(row, join_.row_length)) join_.counters.carry_from(cell);
    }
  }

 private:
  static constexpr int kNoteWords = kPlaneWords + 1;

  void add_eights_to_cells(const std::uint64_t* eights, std::size_t set) {
    for (int word = 0; word < kPlaneWords; ++word) {
      for (std::uint64_t bits = eights[word]; bits != 0; bits &= bits - 1) {
        Cell& cell = rows_[word_of_byte(8 * word + std::countr_zero(bits) / 8)][set];
        cell += 8;
        join_.counters.carry_from(cell);
      }
    }
  }

  /// Empties the planes of kCellsPerChunk query sets into two words for each track.
  static HWY_INLINE void take_chunk(std::uint64_t* counts, std::uint64_t* by_track) {
    VectorArray<EightPlanes, 2> sets;
    for (EightPlanes& eight : sets) {
      for (Plane& plane : eight) {
        plane = load(counts);
        store(empty_plane(), counts);
        counts += kPlaneWords;
      }
      bytes_to_words(eight);
    }
    for (int i = 0; i < 8; ++i, by_track += 2 * kPlaneWords) {
#if HWY_TARGET == HWY_SCALAR
      store(sets[0][i], by_track);
      store(sets[1][i], by_track + 1);
#else
      store(hn::InterleaveLower(Words(), sets[0][i], sets[1][i]), by_track);
      store(hn::InterleaveUpper(Words(), sets[0][i], sets[1][i]), by_track + kPlaneWords);
#endif
    }
  }

  /// Where take_chunk puts a track's two words.
  static constexpr int place_of_track(int track) {
    const int word = track % kPlaneWords;
    return 2 * (track - word) + word % kBlockWords * kPlaneWords + word / kBlockWords * kBlockWords;
  }

  const DenseJoin& join_;
  std::vector<std::uint8_t> is_chunk_used_;  // by kCellsPerChunk query sets
  std::array<Cell*, kPlaneBytes> rows_;      // of the cells of the bundle's tracks
};

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
