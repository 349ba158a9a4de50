// One count on many machines.
//
// Rank 0, the leader, runs the job just as a lone machine would, and lets the other ranks, its
// followers, draw on the same queue. They ask as they go, so fast and slow nodes finish together.
// What they send back is checkpoint lines, with their checksums and their 128-bit counts. Nothing
// recovers from a lost rank: MPI ends the job, and the checkpoint resumes it.
//
// A rank whose devices have all failed is not lost, but retires. When the others have emptied the
// queue, they go round again for the units that it left unfinished.
#pragma once

#include <optional>
#include <string>

#include "parallel/gpu/choice.hpp"
#include "parallel/job.hpp"
#include "parallel/mpi/channel.hpp"

namespace nqueens::parallel::mpi {

/// What the user chose for every node. Each node makes the other choices for itself.
struct NodeChoices {
  std::optional<std::string> simd;
  std::optional<int> threads;  ///< 0 if only devices count.
};

class Leader {
 public:
  explicit Leader(Channel& channel) : channel_(channel) {}

  JobResult count(const Job& job, const NodeChoices& choices);

  /// Lets the followers go or, if a count failed while they were at work, ends every rank.
  void finish(int status);

 private:
  class Count;

  Channel& channel_;
  int followers_at_work_ = 0;
};

/// Which cards these device numbers give each rank of this node. A launcher such as srun may have
/// bound each rank to its own, under the same numbers. All the node's ranks must call it.
gpu::CardsOnNode compare_cards(Channel& channel, std::span<const int> numbers);

/// Works on the leader's jobs until it is dismissed.
void follow(Channel& channel);

}  // namespace nqueens::parallel::mpi
