// Lists the set bits of many sparse planes with no branch to mispredict.
//
// A loop over a word's bits ends at a random time, and costs more than the bits do. Instead the
// 32-bit words that are not zero are packed into a queue. Each step takes one bit from a whole
// vector of them, and puts back at the end the words that have more.
#if defined(NQUEENS_SPLIT_BIT_QUEUE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_BIT_QUEUE_INL
#undef NQUEENS_SPLIT_BIT_QUEUE_INL
#else
#define NQUEENS_SPLIT_BIT_QUEUE_INL
#endif

#include <span>

#include "core/split/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

/// One set bit: its place, as BitQueue::bit_of decodes it, and the label of its plane.
struct FoundBit {
  std::uint16_t place;
  std::uint16_t label;
};

class BitQueue {
 public:
  static constexpr int kLanes = 2 * kPlaneWords;
  static constexpr int kPassLanes = kPassLayers * kLanes;
  static constexpr int kPlaces = 32 * kPassLanes;

  /// How many planes may be pushed between two drains; few enough to stay in the level 1 cache.
  static constexpr std::size_t kCapacity = 1024 / kLanes;

  /// Which bit of a pass's planes, one after another, a place stands for.
  static constexpr int bit_of(int place) {
    return place % kPassLanes * 32 + (place / kPassLanes + 1) % 32;
  }

  /// Adds a plane, which lies in `slot` of its pass, to a queue of `size` planes, unless it is
  /// empty. Returns the new size.
  HWY_INLINE std::size_t push(std::size_t size, Plane plane, int slot, std::uint32_t label) {
    planes_[size] = plane;
    plane_tags_[size] = label << 16 | slot * kLanes;
    return size + (is_empty(plane) ? 0 : 1);
  }

  /// Empties the queue, and calls `use` with its bits, some at a time.
  template <class Use>
  HWY_INLINE void drain(std::size_t planes, const Use& use) {
    std::size_t size = queue_words(planes);
    std::size_t found = 0;
    while (size != 0) {
      const std::size_t left = take_one_bit_each(size, &found_[found]);
      found += size;
      size = left;
      if (size != 0 && found + size <= kWords) continue;
      use(std::span<const FoundBit>(found_.data(), found));
      found = 0;
    }
  }

 private:
  static constexpr std::size_t kWords = kCapacity * kLanes;

#if HWY_TARGET == HWY_SCALAR
  std::size_t queue_words(std::size_t planes) {
    std::size_t size = 0;
    for (std::size_t i = 0; i < planes * kLanes; ++i) {
      words_[size] =
          static_cast<std::uint32_t>(hn::GetLane(planes_[i / kLanes]) >> 32 * (i % kLanes));
      tags_[size] = plane_tags_[i / kLanes] | i % kLanes;
      size += words_[size] != 0 ? 1 : 0;
    }
    return size;
  }

  std::size_t take_one_bit_each(std::size_t size, FoundBit* out) {
    std::size_t left = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint32_t tag = tags_[i] | (first_line(words_[i]) + 31) % 32 * kPassLanes;
      out[i] = {static_cast<std::uint16_t>(tag), static_cast<std::uint16_t>(tag >> 16)};
      words_[left] = without_first(words_[i]);
      tags_[left] = tags_[i];
      left += words_[left] != 0 ? 1 : 0;
    }
    return left;
  }
#else
  using Halves = hn::Repartition<std::uint32_t, Words>;

  /// The lanes of a vector that are not zero.
  struct Selection {
    hn::Vec<Halves> lanes;
    std::size_t count;

    HWY_INLINE hn::Vec<Halves> from(hn::Vec<Halves> vector) const {
      return hn::TableLookupLanes(vector, hn::IndicesFromVec(Halves(), lanes));
    }
  };

  static HWY_INLINE Selection select_nonzero(hn::Vec<Halves> words) {
    const auto is_zero = hn::Eq(words, hn::Zero(Halves()));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    return {hn::CompressNot(hn::Iota(Halves(), 0), is_zero),
            kLanes - hn::CountTrue(Halves(), is_zero)};
#else
    alignas(64) static constexpr auto kOtherLanes = [] {
      std::array<std::array<std::uint32_t, kLanes>, 1 << kLanes> lanes{};
      for (Mask set = 0; set < lanes.size(); ++set) {
        for (int lane = 0, next = 0; lane < kLanes; ++lane) {
          if (!has_line(set, lane)) lanes[set][next++] = lane;
        }
      }
      return lanes;
    }();
    std::array<std::uint8_t, 8> zeros{};
    hn::StoreMaskBits(Halves(), is_zero, zeros.data());
    return {hn::Load(Halves(), kOtherLanes[zeros[0]].data()),
            static_cast<std::size_t>(kLanes - std::popcount(Mask{zeros[0]}))};
#endif
  }

  HWY_INLINE std::size_t queue_words(std::size_t planes) {
    std::size_t size = 0;
    for (std::size_t i = 0; i < planes; ++i) {
      const auto words = hn::BitCast(Halves(), planes_[i]);
      const Selection nonzero = select_nonzero(words);
      hn::StoreU(nonzero.from(words), Halves(), &words_[size]);
      hn::StoreU(hn::Or(nonzero.lanes, hn::Set(Halves(), plane_tags_[i])), Halves(), &tags_[size]);
      size += nonzero.count;
    }
    return size;
  }

  HWY_INLINE std::size_t take_one_bit_each(std::size_t size, FoundBit* out) {
    const Halves halves;
    const hn::RebindToSigned<Halves> integers;
    const hn::RebindToFloat<Halves> floats;
    constexpr int kShift = std::countr_zero(unsigned{kPassLanes});
    hn::StoreU(hn::Zero(halves), halves, &words_[size]);
    std::size_t left = 0;
    for (std::size_t i = 0; i < size; i += kLanes) {
      const auto words = hn::Load(halves, &words_[i]);
      const auto tags = hn::Load(halves, &tags_[i]);
      const auto rest = hn::And(words, hn::Sub(words, hn::Set(halves, 1)));
      // As a float, bit b has the exponent 127 + b, whose low five bits serve as its number.
      const auto bit =
          hn::BitCast(halves, hn::ConvertTo(floats, hn::BitCast(integers, hn::Xor(words, rest))));
      const auto number = hn::And(hn::ShiftRight<23 - kShift>(bit), hn::Set(halves, 31 << kShift));
      hn::StoreU(hn::Or(tags, number), halves, reinterpret_cast<std::uint32_t*>(out + i));
      const Selection unfinished = select_nonzero(rest);
      hn::StoreU(unfinished.from(rest), halves, &words_[left]);
      hn::StoreU(unfinished.from(tags), halves, &tags_[left]);
      left += unfinished.count;
    }
    return left;
  }
#endif

  alignas(64) VectorArray<Plane, kCapacity> planes_;
  std::array<std::uint32_t, kCapacity> plane_tags_;
  alignas(64) std::array<std::uint32_t, kWords + kLanes> words_;
  alignas(64) std::array<std::uint32_t, kWords + kLanes> tags_;
  std::array<FoundBit, kWords + kLanes> found_;
};

/// Which of a pass's targets a found bit stands for.
inline constexpr auto kTargetOfPlace = [] {
  std::array<std::uint16_t, BitQueue::kPlaces> targets{};
  for (int place = 0; place < BitQueue::kPlaces; ++place) {
    const int bit = BitQueue::bit_of(place);
    targets[place] = bit / kLayerTargets * kLayerTargets + target_of_bit(bit % kLayerTargets);
  }
  return targets;
}();

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
