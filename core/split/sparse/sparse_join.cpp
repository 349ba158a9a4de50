// The sparse join's search. A recursion would mispredict a branch at nearly every node. Instead
// each depth has a queue. A sweep puts one queen on each of its nodes, a vector of them at a time,
// and adds the children that live to the next queue. A queue is swept only when it is full enough
// to fill many vectors, until the anchors have no more targets and all are drained.
//
// The size of a node depends on its depth, so each depth has code of its own, in which a node stays
// in registers. The price is the time to compile it.
#include "core/split/sparse/sparse_join.hpp"

#include <algorithm>
#include <utility>

#include "core/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/sparse/sparse_join.cpp"
#include <hwy/foreach_target.h>

#include "core/split/sparse/nodes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {
namespace {

template <int Tables>
class SparseKernel {
 public:
  explicit SparseKernel(const SparseJoin& join)
      : join_(join), format_(join), roots_(format_, join.format) {
    counters_.reserve(Tables);
    for (int table = 0; table < Tables; ++table) counters_.emplace_back(join, table);
    lay_out_queues();
  }

  void join_all() {
    for (std::size_t first = 0; first < join_.anchors.size();) {
      if (!join_.has_room(join_.anchors[first])) {
        ++first;
        continue;
      }
      const std::span anchors = PairCounter::first_few(join_.anchors.subspan(first));
      for (PairCounter& counter : counters_) counter.start(anchors);
      for (std::size_t i = 0; i < anchors.size(); ++i) {
        if (join_.has_room(anchors[i])) add_targets(first + i, counters_.front().first_key(i));
      }
      finish_search();
      for (PairCounter& counter : counters_) counter.finish();
      first += anchors.size();
    }
  }

 private:
  /// The code for nodes of one depth, whose loops over the lanes are unrolled.
  struct DepthCode {
    void (Roots::*add_roots)(NodeQueue&);
    void (SparseKernel::*place_next)();
  };

  static const DepthCode& code_at(int depth) {
    static constexpr auto kCode = []<int... Index>(std::integer_sequence<int, Index...>) {
      return std::array{
          DepthCode{&Roots::move_to<lanes_at(Index + 1, Tables), lanes_at(Index + 1, 1) - 1>,
                    &SparseKernel::place_next<Index + 1>}...};
    }
    (std::make_integer_sequence<int, kMostSearchedRows + 1 - Tables>());
    return kCode[depth - 1];
  }

  void lay_out_queues() {
    std::size_t arrays = 1 + Tables;
    for (int depth = 1; depth <= format_.root_depth(); ++depth) arrays += lanes_at(depth, Tables);
    std::vector<CacheLine>& memory = join_.scratch.nodes;
    memory.resize(
        std::max(memory.size(), arrays * kQueueStride * sizeof(std::uint32_t) / sizeof(CacheLine)));
    auto* next = reinterpret_cast<std::uint32_t*>(memory.data());
    const auto take = [&](int lanes) {
      std::uint32_t* const first = std::exchange(next, next + lanes * kQueueStride);
      return NodeQueue{first, first};
    };
    keys_ = take(1).begin;
    for (NodeQueue& queue : last_rows_) queue = take(1);
    for (int depth = 1; depth <= format_.root_depth(); ++depth)
      queues_[depth] = take(lanes_at(depth, Tables));
  }

  void add_targets(std::size_t set, std::uint32_t key) {
    for (auto targets = join_.targets.unpadded(set); !targets.empty();) {
      roots_.take(targets, key, join_.anchors[set].query_columns);
      if (roots_.is_full()) search_from_roots();
    }
  }

  void search_from_roots() {
    const int depth = format_.root_depth();
    (roots_.*code_at(depth).add_roots)(queues_[depth]);
    search(depth, kNodesPerSweep);
  }

  /// Sweeps a queue for as long as it has at least `least` nodes, and the queues after it as they
  /// fill up.
  void search(int depth, std::size_t least) {
    while (queues_[depth].size() >= least) {
      if (depth >= kPulseDepth || depth == format_.root_depth()) join_.pulse();
      (this->*code_at(depth).place_next)();
      if (depth > 1) search(depth - 1, kNodesPerSweep);
    }
  }

  void finish_search() {
    search_from_roots();
    for (int depth = format_.root_depth(); depth > 0; --depth) search(depth, 1);
    count_last_rows(1);
  }

  /// Puts a queen on the first free square of each node's next row. A node stays in its queue for
  /// as long as that row has more.
  template <int Depth>
  HWY_NOINLINE void place_next() {
    NodeQueue& queue = queues_[Depth];
    if constexpr (Depth == 1 && Tables == 1) {
      place_last(queue, counters_[0]);
    } else {
      constexpr int kSize = lanes_at(Depth, Tables);
      constexpr int kChildSize = lanes_at(Depth - 1, Tables);
      constexpr int kSkipped = kSize - kChildSize;  // The first lane, if it has only the next row.
      VectorArray<Fields, kChildSize> low;
      VectorArray<Fields, kChildSize> high;
      for (int i = 0; i < kChildSize; ++i) {
        low[i] = hn::Set(Lanes(), format_.attack(Depth, kSkipped + i).low);
        high[i] = hn::Set(Lanes(), format_.attack(Depth, kSkipped + i).high);
      }
      join_.work.nodes += queue.size();
      Ends ends = ends_after<Depth>();
      queue.take_first_squares<kSize>([&](const Nodes<kSize>& nodes, Fields square) HWY_ATTR {
        const Fields queen = in_both_fields<0>(square);
        Nodes<kChildSize> children;
        for (int i = 0; i < kChildSize; ++i) {
          children[i] = hn::AndNot(high_product(queen, high[i]),
                                   hn::AndNot(low_product(queen, low[i]), nodes[kSkipped + i]));
        }
        add_children<Depth>(children, ends);
      });
      set_ends_after<Depth>(ends);
      if constexpr (Depth == 1) count_last_rows(kNodesPerSweep);
    }
  }

  /// Where children go: to the next queue, or after depth 1 to each table's last rows. A copy of
  /// these stays in registers, whereas a vector's store might alias the queues.
  using Ends = std::array<std::uint32_t*, 2>;

  template <int Depth>
  Ends ends_after() const {
    if constexpr (Depth == 1) return {last_rows_.front().end, last_rows_.back().end};
    return {queues_[Depth - 1].end};
  }

  template <int Depth>
  void set_ends_after(Ends ends) {
    if constexpr (Depth == 1) {
      for (int table = 0; table < Tables; ++table) last_rows_[table].end = ends[table];
    } else {
      queues_[Depth - 1].end = ends[0];
    }
  }

  template <int Depth, int Size>
  static HWY_INLINE void add_children(Nodes<Size>& children, Ends& ends) {
    if constexpr (Depth == 1) {
      const Fields key = hn::And(children[0], each_node(0, 0xFFFF));
      for (int table = 0; table < Tables; ++table) {
        const Fields row = table == 0 ? low_field(children[1]) : hn::ShiftRight<16>(children[1]);
        Nodes<1> last;
        last[0] = hn::Or(key, row);
        ends[table] = last.copy(Selection::where_not_zero(row), ends[table]);
      }
    } else {
      if constexpr (Depth % 2 == 1) children[0] = in_both_fields<1>(children[0]);
      const Selection alive = children.template with_no_empty_field<lanes_at(Depth - 1, 1)>();
      ends[0] = children.copy(alive, ends[0]);
    }
  }

  void count_last_rows(std::size_t least) {
    for (int table = 0; table < Tables; ++table) {
      while (last_rows_[table].size() >= least) place_last(last_rows_[table], counters_[table]);
    }
  }

  /// Here a node is its last row and its key, and each free square makes a pair.
  HWY_NOINLINE void place_last(NodeQueue& queue, PairCounter& counter) {
    const std::size_t pairs = queue.size();
    std::uint32_t* keys = keys_;
    queue.take_first_squares<1>([&](const Nodes<1>& nodes, Fields square) HWY_ATTR {
      hn::StoreU(hn::Xor(hn::ShiftRight<16>(nodes[0]), square), Lanes(), keys);
      keys += kLanes;
    });
    counter.add({keys_, pairs});
    join_.work.pairs += pairs;
  }

  /// The search pulses before each sweep of this depth or more. All that follows from one takes
  /// some milliseconds at most.
  static constexpr int kPulseDepth = 6;

  const SparseJoin& join_;
  NodeFormat format_;
  Roots roots_;
  std::array<NodeQueue, kMostSearchedRows + 1> queues_;  // by depth
  std::array<NodeQueue, Tables> last_rows_;              // used with two tables only
  std::uint32_t* keys_ = nullptr;                        // of the pairs that are being counted
  std::vector<PairCounter> counters_;                    // by table
};

}  // namespace

void compiled_sparse_join(const SparseJoin& join) {
  if (join.tables.size() == 1) return SparseKernel<1>(join).join_all();
  SparseKernel<2>(join).join_all();
}

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core::split {

HWY_EXPORT(compiled_sparse_join);

void sparse_join(Simd simd, const SparseJoin& join) {
  NQUEENS_DISPATCH(compiled_sparse_join, simd)(join);
}

}  // namespace nqueens::core::split
#endif
