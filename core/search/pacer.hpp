// A search must call its Poll several times a second, but a call at every node, or a look at the
// clock, would cost more than the node. So the search reports each node to a Pacer, which for most
// of them only adds one and tests the sum. A Path works out the share done that the Poll is given.
#pragma once

#include <array>
#include <cstdint>

#include "core/board.hpp"
#include "core/engine.hpp"

namespace nqueens::core {

class Pacer {
 public:
  /// The poll must outlive the pacer. An empty one is never called.
  explicit Pacer(const Poll& poll) : poll_(poll) {}

  void count_node() {
    count_node([this] { return done_; });
  }

  /// For a search that works out its share done only when it is asked.
  template <class ShareDone>
  void count_node(const ShareDone& share_done) {
    if (++nodes_ % kNodesPerPoll == 0 && poll_) poll_(share_done());
  }

  std::uint64_t nodes() const { return nodes_; }

  /// Sets the share done that later polls report.
  void reach(int parts_done, int parts) { done_ = static_cast<double>(parts_done) / parts; }

 private:
  // The slowest nodes, those of forward checking at n = 32, take under a microsecond.
  static constexpr std::uint64_t kNodesPerPoll = 1 << 14;

  const Poll& poll_;
  std::uint64_t nodes_ = 0;
  double done_ = 0;
};

/// Where a depth-first search stands in its tree, at every depth. The root's moves alone would show
/// no progress: on a large board the first of them may take hours.
class Path {
 public:
  void enter(int depth, int moves) { branchings_[depth] = {moves, 0}; }
  void finish_move(int depth) { ++branchings_[depth].finished; }

  /// `depth` is that of the node last entered and not yet left. Takes each node's moves to be
  /// equally long.
  double share_done(int depth) const {
    double done = 0;
    for (; depth >= 0; --depth)
      done = (branchings_[depth].finished + done) / branchings_[depth].moves;
    return done;
  }

 private:
  struct Branching {
    int moves;
    int finished;
  };

  std::array<Branching, kMaxSize> branchings_{};
};

}  // namespace nqueens::core
