// A filler fills one colour's tables on a card by one join: it sends the targets, and launches the
// kernel until every ticket is done. dense_filler.cpp and sparse_filler.cpp have the two.
//
// A list of targets serves hundreds of tables, so it stays on the card for as long as its family
// lasts. All of a family's lists can take far more than a card has, though. So they are made a few
// hundred column sets at a time, and when their buffer is full it is simply emptied.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "core/split/tables/colour_view.hpp"
#include "parallel/gpu/opencl/queue.hpp"
#include "parallel/gpu/plan/dense_launch.hpp"
#include "parallel/gpu/plan/sparse_launch.hpp"

namespace nqueens::parallel::gpu {

/// What the joins did.
struct DeviceWork {
  std::uint64_t dense_tables = 0;
  std::uint64_t sparse_tables = 0;
  std::uint64_t skipped_tables = 0;  ///< All their partners were empty.
  std::uint64_t launches = 0;
  std::uint64_t restarts = 0;  ///< Of a round, after a ticket proved too large.
  std::uint64_t tickets = 0;   ///< Of the dense join.
  std::uint64_t searches = 0;  ///< Each fills one table, or two siblings.

  // These are filled in only under Settings::counts_work.
  std::uint64_t bundles = 0;
  std::uint64_t tail_steps = 0;  ///< Each tests a tail of every team against a bundle.
  std::uint64_t atomic_adds = 0;
  std::uint64_t items = 0;
  std::uint64_t laps = 0;       ///< Of the sparse join's loop, summed over its threads.
  std::uint64_t warp_laps = 0;  ///< See SparseLaunch::warp_laps.
};

/// One colour's share of a round. Its tables lie one after another, and start as zeros.
struct ColourRound {
  int colour;
  const core::split::ColourView& view;
  std::span<const core::split::RowSet> tables;
  const cl::Buffer& cells;
  std::size_t first_cell;
};

/// Thrown when a ticket was too large. Others have already added to the cells, so the round must
/// start again. The filler has by then made more room, or will make smaller tickets.
struct StartAgain {};

/// Throws DeviceFailure unless a launch of so many tickets and threads proves that it did all its
/// work, and that no cell overflowed.
void require_sound(const kernel::Report& report, std::size_t tickets_drawn, std::size_t threads);

class TargetLists {
 public:
  /// The targets on a lattice, in some of one colour's sets.
  struct Request {
    int colour;
    const core::split::Lattice& lattice;
    std::span<const core::Mask> sets;
    const Pulse& pulse;
    std::function<void()> before_emptying;  ///< Must launch the tickets that use older lists.
  };

  explicit TargetLists(Queue& queue) : queue_(queue) {}

  /// How many sets to ask for at once. Most such lists then fit in one of the dense join's parts.
  static std::size_t sets_in_a_list(const core::split::Lattice& lattice);

  /// For the dense join. Like `starts`, it sends the list to the card if it is not there, and its
  /// result holds until the next request.
  const std::vector<TargetPart>& parts(const Request& request);

  /// For the sparse join: the number in the buffer of each set's first target, and of the end.
  const std::vector<std::uint32_t>& starts(const Request& request);

  const cl::Buffer& memory() const { return words_.memory(); }

  /// Must be called when the family or a colour's join changes.
  void forget();

 private:
  /// The colour, the targets' rows, and the first of their column sets.
  using Key = std::tuple<int, std::vector<core::split::Lattice::Row>, core::Mask>;

  std::uint32_t send(std::span<const std::uint32_t> words, const Request& request);

  Queue& queue_;
  Buffer<cl_uint> words_{queue_};
  std::size_t used_ = 0;
  std::map<Key, std::vector<TargetPart>> parts_;
  std::map<Key, std::vector<std::uint32_t>> starts_;
};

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

/// It makes every search from every anchor that the moment bound leaves it.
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
