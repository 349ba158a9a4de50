// The bitboard engine's two kernels: one in vector lanes, and at the end a plain recursion.
//
// The recursion spends its time on mispredicted branches, since nothing tells how many moves a node
// will have. Giving each lane a subtree of its own would need a stack for each. Instead, each depth
// keeps a queue of open nodes. A sweep takes the lowest untried square in every lane, compresses
// the children that have a move into the next queue, and compresses the unfinished parents back. No
// branch depends on a single node, and with AVX2 it is over ten times as fast.
//
// The price is that every node goes through memory, in queues of under a megabyte in all. With one
// lane those are pure overhead, so a CPU without vectors gets the recursion. Each is tested against
// the other.
#include <algorithm>
#include <memory>

#include "core/bitboard/tree.hpp"
#include "core/highway.hpp"
#include "core/search/pacer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/bitboard/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::bitboard::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A sweep advances this many nodes. At n = 16 on Zen 3, 64 to 256 are level and 512 is 10% slower.
constexpr std::size_t kNodesPerSweep = 128;
// About a millisecond.
constexpr std::uint64_t kSweepsPerPoll = 1 << 13;

/// Lanes of 32 bits shift their diagonals, which suits rows taken from the top down. Lanes of 64
/// bits rotate them, as Tree does, which suits any order.
template <class Lane>
class LaneSearch {
 public:
  LaneSearch(const Tree& tree, const Node& root) : tree_(tree), root_depth_(root.depth) {
    Queue& queue = queues_[root.depth];
    queue.free_columns[0] = root.free_columns;
    queue.leftward[0] = static_cast<Lane>(root.leftward);
    queue.rightward[0] = static_cast<Lane>(root.rightward);
    queue.untried[0] = tree.moves(root);
    sizes_[root.depth] = tree.moves(root) != 0 ? 1 : 0;
  }

  /// Always sweeps the deepest queue that holds a full sweep's nodes, so no queue grows past two
  /// sweeps' worth. Only the shallowest queue, which nothing will refill, gets smaller sweeps.
  void search(const Poll& poll, Visited& visited) {
    const int last = tree_.height() - 1;
    std::uint64_t sweeps = 0;
    for (int shallowest = root_depth_, depth = root_depth_; shallowest < last;) {
      if (sizes_[depth + 1] >= kNodesPerSweep) {
        ++depth;
      } else if (sizes_[depth] >= kNodesPerSweep || (depth == shallowest && sizes_[depth] > 0)) {
        advance(depth);
        finish_last_row(visited);
        if (++sweeps % kSweepsPerPoll == 0) poll(share_done());
      } else if (depth > shallowest) {
        --depth;
      } else {
        depth = ++shallowest;
      }
    }
    finish_last_row(visited);
    for (const std::uint64_t moves : moves_made_) visited.nodes += moves;
  }

 private:
  using Tag = hn::ScalableTag<Lane>;
  using Vector = hn::Vec<Tag>;

  /// One member of every node in a queue. It has room for the nodes that wait, which are fewer than
  /// a sweep takes, for the children of one sweep, and for one more vector to be stored.
  using Field = std::array<Lane, 2 * kNodesPerSweep + hn::MaxLanes(Tag())>;

  struct Queue {
    Field free_columns, leftward, rightward, untried;
  };

  struct Nodes {
    Vector free_columns, leftward, rightward, untried;
  };

  static HWY_INLINE Nodes load(const Queue& queue, std::size_t at) {
    return {hn::LoadU(Tag(), &queue.free_columns[at]), hn::LoadU(Tag(), &queue.leftward[at]),
            hn::LoadU(Tag(), &queue.rightward[at]), hn::LoadU(Tag(), &queue.untried[at])};
  }

  static HWY_INLINE void store(const Nodes& nodes, Queue& queue, std::size_t at) {
    hn::StoreU(nodes.free_columns, Tag(), &queue.free_columns[at]);
    hn::StoreU(nodes.leftward, Tag(), &queue.leftward[at]);
    hn::StoreU(nodes.rightward, Tag(), &queue.rightward[at]);
    hn::StoreU(nodes.untried, Tag(), &queue.untried[at]);
  }

  /// Stores the nodes that have an untried square, and returns how many they are.
  static HWY_INLINE std::size_t store_open(const Nodes& nodes, Queue& queue, std::size_t at) {
    const auto open = hn::Ne(nodes.untried, hn::Zero(Tag()));
    store({hn::Compress(nodes.free_columns, open), hn::Compress(nodes.leftward, open),
           hn::Compress(nodes.rightward, open), hn::Compress(nodes.untried, open)},
          queue, at);
    return hn::CountTrue(Tag(), open);
  }

  static HWY_INLINE Vector rotate_left(Vector bits, int by) {
    return hn::Or(hn::ShiftLeftSame(bits, by & 63), hn::ShiftRightSame(bits, -by & 63));
  }

  static HWY_INLINE Nodes children(const Nodes& parents, Vector queens, int stride, Vector open) {
    Vector leftward = hn::Or(parents.leftward, queens);
    Vector rightward = hn::Or(parents.rightward, queens);
    if constexpr (sizeof(Lane) == sizeof(Mask)) {
      leftward = hn::ShiftRight<1>(leftward);
      rightward = hn::ShiftLeft<1>(rightward);
    } else {
      leftward = rotate_left(leftward, -stride);
      rightward = rotate_left(rightward, stride);
    }
    const Vector free_columns = hn::Xor(parents.free_columns, queens);
    return {free_columns, leftward, rightward,
            hn::AndNot(hn::Or(leftward, rightward), hn::And(free_columns, open))};
  }

  /// One sweep: makes a move from each of the newest nodes of a queue.
  void advance(int depth) {
    Queue& queue = queues_[depth];
    Queue& next = queues_[depth + 1];
    const int stride = tree_.stride(depth);
    const Vector open = hn::Set(Tag(), tree_.open_columns(depth + 1));
    const Vector zero = hn::Zero(Tag());
    const std::size_t end = sizes_[depth];
    const std::size_t begin = end - std::min(end, kNodesPerSweep);
    // Pads the last vector with nodes that have no move and no free column, so they make no child.
    store({zero, zero, zero, zero}, queue, end);

    std::size_t size = begin;
    std::size_t next_size = sizes_[depth + 1];
    for (std::size_t at = begin; at < end; at += hn::Lanes(Tag())) {
      Nodes parents = load(queue, at);
      const Vector queens = hn::And(parents.untried, hn::Sub(zero, parents.untried));
      parents.untried = hn::Xor(parents.untried, queens);
      next_size += store_open(children(parents, queens, stride, open), next, next_size);
      size += store_open(parents, queue, size);
    }
    sizes_[depth] = size;
    sizes_[depth + 1] = next_size;
    moves_made_[depth] += end - begin;
  }

  /// The last row has one free column, so each node that has a move there is one solution.
  void finish_last_row(Visited& visited) {
    const int last = tree_.height() - 1;
    visited.solutions += sizes_[last];
    moves_made_[last] += sizes_[last];
    sizes_[last] = 0;
  }

  /// The product, over the depths, of the share of the moves found there that have been made.
  double share_done() const {
    double done = 1;
    for (int depth = root_depth_; depth < tree_.height(); ++depth) {
      std::uint64_t found = moves_made_[depth];
      for (std::size_t i = 0; i < sizes_[depth]; ++i)
        found += std::popcount(queues_[depth].untried[i]);
      if (found > 0) done *= static_cast<double>(moves_made_[depth]) / static_cast<double>(found);
    }
    return done;
  }

  const Tree& tree_;
  int root_depth_;
  std::array<std::size_t, kMaxSize> sizes_{};
  std::array<std::uint64_t, kMaxSize> moves_made_{};
  std::array<Queue, kMaxSize> queues_;  // Clearing would take longer than a small unit.
};

static_assert(sizeof(LaneSearch<std::uint64_t>) <= kLanesBytes);

}  // namespace

void search(const Tree& tree, const Node& root, const Poll& poll, Visited& visited) {
  if (tree.is_top_down()) {
    std::make_unique<LaneSearch<std::uint32_t>>(tree, root)->search(poll, visited);
  } else {
    std::make_unique<LaneSearch<std::uint64_t>>(tree, root)->search(poll, visited);
  }
}

}  // namespace nqueens::core::bitboard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core::bitboard {
namespace {

std::uint64_t solutions_from(const Tree& tree, const Node& node, Pacer& pacer) {
  pacer.count_node();
  if (node.depth == tree.height()) return 1;
  std::uint64_t solutions = 0;
  for (Mask moves = tree.moves(node); moves != 0; moves = without_first(moves)) {
    solutions += solutions_from(tree, tree.child(node, first_line(moves)), pacer);
  }
  return solutions;
}

}  // namespace

void search_scalar(const Tree& tree, const Node& root, const Poll& poll, Visited& visited) {
  Pacer pacer(poll);
  const Mask moves = tree.moves(root);
  for (Mask left = moves; left != 0; left = without_first(left)) {
    pacer.reach(std::popcount(moves ^ left), std::popcount(moves));
    visited.solutions += solutions_from(tree, tree.child(root, first_line(left)), pacer);
  }
  visited.nodes += pacer.nodes();
}

HWY_EXPORT(search);

void search_in_lanes(Simd simd, const Tree& tree, const Node& root, const Poll& poll,
                     Visited& visited) {
  NQUEENS_DISPATCH(search, simd)(tree, root, poll, visited);
}

}  // namespace nqueens::core::bitboard
#endif
