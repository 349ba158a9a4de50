// Fills one colour's tables on a card by the dense join: sends it the targets, and launches the
// kernel until every ticket is done.
#pragma once

#include <map>

#include "parallel/gpu/opencl/filler.hpp"
#include "parallel/gpu/plan/dense_launch.hpp"

namespace nqueens::parallel::gpu {

class DenseFiller {
 public:
  DenseFiller(Queue& queue, TargetLists& lists, DeviceWork& work)
      : queue_(queue), lists_(lists), work_(work) {}

  /// The view must have a row of cells for each query set. `poll` is told the share that is done.
  /// Throws StartAgain, or DeviceFailure if a launch cannot prove that it did all its work.
  void fill(const ColourRound& round, const DenseShape& shape, const core::Poll& poll);

 private:
  class Filling;

  Queue& queue_;
  TargetLists& lists_;
  DeviceWork& work_;
  std::map<std::pair<int, int>, Pace> paces_;  // by colour and targets' queens

  Buffer<cl_uint> query_sets_{queue_};
  Buffer<cl_uint> scratch_{queue_};
  Buffer<kernel::Ticket> tickets_{queue_};
  Buffer<kernel::Task> tasks_{queue_};
  Buffer<kernel::Queries> queries_{queue_};
  Buffer<kernel::Report> report_{queue_};
};

}  // namespace nqueens::parallel::gpu
