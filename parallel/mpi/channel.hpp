// Text messages between MPI ranks. The only part of the project that calls MPI.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace nqueens::parallel::mpi {

inline constexpr int kLeader = 0;

enum class Tag {
  // To a follower.
  kCompare,  ///< Device numbers. The ranks of each node compare the cards that these give them.
  kJob,      ///< A checkpoint header, an instruction set, a shard, threads and devices.
  kUnits,    ///< Their numbers, a line for each stretch, or none if none is left.
  kAgain,    ///< The queue has units of the same job again.
  kDismiss,  ///< There are no more jobs.

  // To the leader.
  kAsk,      ///< The four numbers of a Request.
  kLines,    ///< Checkpoint lines, all of one run.
  kWarning,  ///< For the user.

  // To the leader, as the last word after kJob or kAgain.
  kDone,     ///< All its lines have been sent. The text is the Audit.
  kRetired,  ///< Why it has no worker left. Some units that it drew are unfinished.
  kRecount,  ///< A unit line with the CPU's count, and which device had another.
  kRefused,  ///< Why it cannot start, which is the user's mistake.
  kFailed,   ///< Any other error.
};

struct Message {
  int sender;
  Tag tag;
  std::string text;
};

/// A rank's place among the ranks on its own machine.
struct NodeShare {
  int rank = 0;
  int ranks = 1;
  int threads = 1;  ///< Its part of the machine's CPUs.
};

/// Starts and ends MPI, so a process has one. Any thread may use it, but only one at a time.
class Channel {
 public:
  Channel();
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  int rank() const { return rank_; }
  int ranks() const { return ranks_; }
  const NodeShare& node() const { return node_; }

  /// What each rank of this node passes, in their order. They must all call it.
  std::vector<std::string> gather_on_node(const std::string& own);

  void send(int rank, Tag tag, const std::string& text = "");

  /// The next message, or nothing after a short sleep. MPI's own wait would spin on a whole core.
  std::optional<Message> poll();
  Message receive();

  /// Ends every rank, with this exit status.
  [[noreturn]] void abort(int status);

 private:
  int rank_ = 0;
  int ranks_ = 1;
  NodeShare node_;
};

}  // namespace nqueens::parallel::mpi
