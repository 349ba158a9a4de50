// Fills one colour's tables on a card by the sparse join: sends it the anchors' targets, and
// launches the kernel until every search has been made from every anchor that the moment bound
// leaves it.
#pragma once

#include <map>
#include <vector>

#include "parallel/gpu/opencl/filler.hpp"
#include "parallel/gpu/plan/sparse_launch.hpp"

namespace nqueens::parallel::gpu {

class SparseFiller {
 public:
  SparseFiller(Queue& queue, TargetLists& lists, DeviceWork& work)
      : queue_(queue), lists_(lists), work_(work) {}

  /// Returns a number for each table, which is 0 if all its cells are. `poll` is told the share
  /// that is done. Throws StartAgain, or DeviceFailure if a launch cannot prove that it did all its
  /// work.
  std::vector<cl_uint> fill(const ColourRound& round, const AnchorRecords& anchors,
                            const SparseShape& shape, const core::Poll& poll);

 private:
  class Filling;

  Queue& queue_;
  TargetLists& lists_;
  DeviceWork& work_;
  std::map<std::pair<int, int>, Pace> paces_;  // by colour and targets' queens

  Buffer<kernel::SearchTicket> tickets_{queue_};
  Buffer<kernel::Search> searches_{queue_};
  Buffer<kernel::Image> images_{queue_};
  Buffer<cl_uint> query_sets_{queue_};
  Buffer<kernel::SlotNumbers> numbers_{queue_};
  Buffer<cl_uint> has_pairs_{queue_};
  Buffer<kernel::Report> report_{queue_};
  Buffer<cl_uint> laps_{queue_};
};

}  // namespace nqueens::parallel::gpu
