// The sparse join's nodes as vectors, and the queues that they wait in.
//
// A queue has an array for each of a node's lanes (see nodes.hpp), so a vector holds the same two
// fields of many nodes. Nodes are kept or dropped by compressing those vectors, so no branch
// depends on any one node.
#if defined(NQUEENS_SPLIT_NODES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_NODES_INL
#undef NQUEENS_SPLIT_NODES_INL
#else
#define NQUEENS_SPLIT_NODES_INL
#endif

#include <algorithm>
#include <functional>
#include <utility>

#include "core/split/lists/planes-inl.hpp"
#include "core/split/sparse/nodes.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

using Lanes = hn::ScalableTag<std::uint32_t>;

/// A low and a high field of each of kLanes nodes.
using Fields = hn::Vec<Lanes>;
inline constexpr std::size_t kLanes = hn::MaxLanes(Lanes());

HWY_INLINE Fields each_node(std::uint32_t low, std::uint32_t high) {
  return hn::Set(Lanes(), low | high << 16);
}
HWY_INLINE Fields low_field(Fields fields) { return hn::And(fields, each_node(0xFFFF, 0)); }

#if HWY_TARGET == HWY_SCALAR
template <class Operation>
HWY_INLINE Fields by_field(Fields a, Fields b, const Operation& operation) {
  const std::uint32_t x = hn::GetLane(a);
  const std::uint32_t y = hn::GetLane(b);
  return each_node(operation(x & 0xFFFF, y & 0xFFFF) & 0xFFFF, operation(x >> 16, y >> 16));
}
HWY_INLINE Fields low_product(Fields a, Fields b) { return by_field(a, b, std::multiplies()); }
HWY_INLINE Fields high_product(Fields a, Fields b) {
  return by_field(a, b, [](std::uint32_t x, std::uint32_t y) { return x * y >> 16; });
}
HWY_INLINE Fields least(Fields a, Fields b) {
  return by_field(a, b, [](std::uint32_t x, std::uint32_t y) { return std::min(x, y); });
}
HWY_INLINE Fields one_if_empty(Fields fields) {
  return by_field(fields, each_node(0, 0), std::equal_to());
}
template <int Field>
HWY_INLINE Fields in_both_fields(Fields fields) {
  const std::uint32_t field = hn::GetLane(fields) >> 16 * Field & 0xFFFF;
  return each_node(field, field);
}
#else
HWY_INLINE auto apart(Fields fields) {
  return hn::BitCast(hn::Repartition<std::uint16_t, Lanes>(), fields);
}
HWY_INLINE Fields low_product(Fields a, Fields b) {
  return hn::BitCast(Lanes(), hn::Mul(apart(a), apart(b)));
}
HWY_INLINE Fields high_product(Fields a, Fields b) {
  return hn::BitCast(Lanes(), hn::MulHigh(apart(a), apart(b)));
}
HWY_INLINE Fields least(Fields a, Fields b) {
  return hn::BitCast(Lanes(), hn::Min(apart(a), apart(b)));
}
HWY_INLINE Fields one_if_empty(Fields fields) {
  return hn::BitCast(Lanes(), hn::SaturatedSub(apart(each_node(1, 1)), apart(fields)));
}
template <int Field>
HWY_INLINE Fields in_both_fields(Fields fields) {
  constexpr std::uint32_t kFirst = 0x01000100 + Field * 0x02020202;
  alignas(16) static constexpr std::array<std::uint32_t, 4> kBytes{
      kFirst, kFirst + 0x04040404, kFirst + 0x08080808, kFirst + 0x0C0C0C0C};
  return hn::TableLookupBytes(fields, hn::LoadDup128(Lanes(), kBytes.data()));
}
#endif

/// Some of a vector's nodes, and the way to move them to its front.
class Selection {
 public:
  static HWY_INLINE Selection where_zero(Fields test) { return select<true>(test); }
  static HWY_INLINE Selection where_not_zero(Fields test) { return select<false>(test); }

  HWY_INLINE std::size_t count() const { return count_; }

  HWY_INLINE Fields from(Fields fields) const {
#if HWY_TARGET == HWY_SCALAR
    return fields;
#else
    return hn::TableLookupLanes(fields, hn::IndicesFromVec(Lanes(), order_));
#endif
  }

 private:
  HWY_INLINE Selection(Fields order, std::size_t count) : order_(order), count_(count) {}

  template <bool IsZero>
  static HWY_INLINE Selection select(Fields test) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    const __mmask16 chosen = IsZero ? _mm512_testn_epi32_mask(test.raw, test.raw)
                                    : _mm512_test_epi32_mask(test.raw, test.raw);
    return {{_mm512_mask_compress_epi32(test.raw, chosen, hn::Iota(Lanes(), 0).raw)},
            hwy::PopCount(chosen)};
#else
    // Both tables are indexed by the mask of the lanes that are zero. Looking the count up saves
    // inverting that mask.
    struct Tables {
      std::array<std::array<std::uint32_t, kLanes>, 1 << kLanes> orders;
      std::array<std::size_t, 1 << kLanes> counts;
    };
    alignas(64) static constexpr Tables kTables = [] {
      Tables tables{};
      for (Mask zeros = 0; zeros < tables.counts.size(); ++zeros) {
        for (int lane = 0; lane < int{kLanes}; ++lane) {
          if (has_line(zeros, lane) == IsZero) tables.orders[zeros][tables.counts[zeros]++] = lane;
        }
      }
      return tables;
    }();
    std::array<std::uint8_t, 8> zeros{};
    hn::StoreMaskBits(Lanes(), hn::Eq(test, hn::Zero(Lanes())), zeros.data());
    return {hn::Load(Lanes(), kTables.orders[zeros[0]].data()), kTables.counts[zeros[0]]};
#endif
  }

  Fields order_;
  std::size_t count_;
};

/// A queue is swept once it has this many nodes. With more, the queues outgrow the L1 cache.
inline constexpr std::size_t kNodesPerSweep = 192;

/// The distance between a queue's arrays. A queue has under kNodesPerSweep nodes whenever it gains
/// more, and gains no more than the queue before it holds. So each has fewer than kNodesPerSweep *
/// (rows + 1). The rest is for padding, and spreads the arrays over the sets of the cache.
inline constexpr std::size_t kQueueStride = kNodesPerSweep * (kMostSearchedRows + 1) + 208;
static_assert(kNodesPerSweep % kLanes == 0 &&
              kQueueStride * sizeof(std::uint32_t) % sizeof(CacheLine) == 0);

/// kLanes nodes of this many lanes each.
template <int Size>
struct Nodes : VectorArray<Fields, Size> {
  static HWY_INLINE Nodes at(const std::uint32_t* place) {
    Nodes nodes;
    for (int i = 0; i < Size; ++i) nodes[i] = hn::LoadU(Lanes(), place + i * kQueueStride);
    return nodes;
  }

  /// The nodes that have a bit in both fields of each of their first `Tested` lanes.
  template <int Tested>
  HWY_INLINE Selection with_no_empty_field() const {
    Fields emptiest = (*this)[0];
    for (int i = 1; i < Tested; ++i) emptiest = least(emptiest, (*this)[i]);
    return Selection::where_zero(one_if_empty(emptiest));
  }

  /// Writes the chosen nodes, and returns their end. It overwrites up to kLanes places.
  HWY_INLINE std::uint32_t* copy(Selection chosen, std::uint32_t* place) const {
    for (int i = 0; i < Size; ++i)
      hn::StoreU(chosen.from((*this)[i]), Lanes(), place + i * kQueueStride);
    return place + chosen.count();
  }
};

struct NodeQueue {
  std::uint32_t* begin = nullptr;
  std::uint32_t* end = nullptr;

  std::size_t size() const { return end - begin; }

  /// Takes the first free square out of each node's next row, and drops the nodes that have no
  /// more. `visit` gets each vector of nodes with those squares. The last vector is filled up with
  /// nodes whose fields are all empty.
  template <int Size, class Visit>
  HWY_INLINE void take_first_squares(const Visit& visit) {
    const std::uint32_t* const old_end = end;
    for (int i = 0; i < Size; ++i) hn::StoreU(hn::Zero(Lanes()), Lanes(), end + i * kQueueStride);
    std::uint32_t* kept = begin;
    for (const std::uint32_t* next = begin; next < old_end; next += kLanes) {
      auto nodes = Nodes<Size>::at(next);
      const Fields first = nodes[0];
      nodes[0] = hn::And(first, hn::Sub(first, each_node(1, 0)));
      kept = nodes.copy(Selection::where_not_zero(low_field(nodes[0])), kept);
      visit(nodes, hn::Xor(first, nodes[0]));
    }
    end = kept;
  }
};

/// Starts the search: makes each target a node, with the squares that it leaves free. A set has too
/// few targets to fill many vectors, so those of several sets wait here together.
class Roots {
 public:
  Roots(const NodeFormat& nodes, TargetFormat targets) : nodes_(nodes), targets_(targets) {}

  bool is_full() const { return count_ == kNodesPerSweep; }

  /// Takes as many targets off the front of the span as there is room for.
  void take(std::span<const Target>& targets, std::uint32_t key, Mask query_columns) {
    const std::size_t first = count_;
    const std::size_t count = std::min(targets.size(), kNodesPerSweep - first);
    const int diagonals = targets_.diagonals();
    for (std::size_t i = 0; i < count; ++i) {
      rising_[first + i] = static_cast<Mask>(targets[i]) & all_lines(diagonals);
      falling_[first + i] = static_cast<Mask>(targets[i] >> diagonals);
      keys_[first + i] = key << 16 | query_columns;
    }
    count_ += count;
    targets = targets.subspan(count);
  }

  /// Queues those that leave a square in every row. The nodes have `Size` lanes, and the key is in
  /// lane `KeyLane`.
  template <int Size, int KeyLane>
  HWY_NOINLINE void move_to(NodeQueue& queue) {
    const std::size_t count = std::exchange(count_, 0);
    std::fill_n(&keys_[count], kLanes, 0);  // An empty field drops the rest of the last vector.
    std::uint32_t* end = queue.end;
    for (std::size_t i = 0; i < count; i += kLanes) {
      const Fields rising = hn::LoadU(Lanes(), &rising_[i]);
      const Fields falling = hn::LoadU(Lanes(), &falling_[i]);
      const Fields keys = hn::LoadU(Lanes(), &keys_[i]);
      const Fields columns = in_both_fields<0>(keys);
      Nodes<Size> roots;
      for (int lane = 0; lane < Size; ++lane) {
        const Fields low = free_squares(2 * lane, rising, falling);
        if (lane == KeyLane) {
          roots[lane] = hn::And(hn::Or(low, each_node(0, 0xFFFF)), keys);
        } else {
          const Fields high = hn::ShiftLeft<16>(free_squares(2 * lane + 1, rising, falling));
          roots[lane] = hn::And(hn::Or(low, high), columns);
        }
      }
      end = roots.copy(roots.template with_no_empty_field<KeyLane + 1>(), end);
    }
    queue.end = end;
  }

 private:
  HWY_INLINE Fields free_squares(int field, Fields rising, Fields falling) const {
    const NodeFormat::RootField& row = nodes_.root_field(field);
    const Fields attacked = hn::Or(shifted(rising, row.rising), shifted(falling, row.falling));
    return hn::AndNot(attacked, hn::Set(Lanes(), row.open));
  }

  static HWY_INLINE Fields shifted(Fields diagonals, NodeFormat::Shift shift) {
    return hn::Shl(hn::Shr(diagonals, hn::Set(Lanes(), shift.right)), hn::Set(Lanes(), shift.left));
  }

  const NodeFormat& nodes_;
  TargetFormat targets_;
  std::size_t count_ = 0;
  std::array<std::uint32_t, kNodesPerSweep> rising_{};
  std::array<std::uint32_t, kNodesPerSweep> falling_{};
  std::array<std::uint32_t, kNodesPerSweep + kLanes> keys_{};  // each above its query columns
};

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
