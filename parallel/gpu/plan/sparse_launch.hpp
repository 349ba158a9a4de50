// One launch of the sparse join, put together on the host, and the anchors in the form that its
// kernel reads.
//
// A ticket is one search from one anchor, since that is what fills a work-group's slots. It is cut
// into ranges of targets only if it alone would be too long for a launch, or would overflow a slot.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/split/tables/colour_view.hpp"
#include "parallel/gpu/plan/pace.hpp"
#include "parallel/gpu/plan/settings.hpp"

namespace nqueens::parallel::gpu {

/// The anchors of one colour of a family: see core/split/tables/anchors.hpp.
struct AnchorRecords {
  struct Anchor {
    core::Mask query_columns;
    int greatest_moment;
    std::uint32_t first_image;
    std::uint32_t images;
  };

  /// The view must have a row of cells for each target set.
  explicit AnchorRecords(const core::split::ColourView& view);

  std::vector<Anchor> anchors;
  std::vector<core::Mask> target_sets;  ///< Of each anchor.
  std::vector<kernel::Image> images;
  std::vector<core::Mask> query_sets;  ///< That the images refer to.
};

/// Some targets in the buffer of lists.
struct TargetRange {
  std::uint32_t first;
  std::uint32_t count;
};

class SparseLaunch {
 public:
  /// It is full when `groups` work-groups each have the pace's work.
  SparseLaunch(const SparseShape& shape, const Pace& pace, std::size_t groups);

  /// Adds the tickets of one search from one anchor. Whenever the launch is full it calls `send`,
  /// which must clear it.
  void add(std::uint32_t search, const AnchorRecords::Anchor& anchor, TargetRange targets,
           const std::function<void()>& send);

  void clear();

  std::span<const kernel::SearchTicket> tickets() const { return tickets_; }
  std::size_t items() const { return items_; }

  /// That of the busiest work-group, if the tickets are shared out well.
  double work_of_a_group() const { return std::max(work_ / groups_, longest_ticket_); }

  /// The laps that warps of 32 threads would run, given those of each item. Each thread takes the
  /// next item when it is free, and a warp goes on until its last thread has finished.
  std::uint64_t warp_laps(std::span<const std::uint32_t> laps_by_item) const;

 private:
  const SparseShape& shape_;
  const Pace& pace_;
  double groups_;
  double work_of_a_target_;

  std::vector<kernel::SearchTicket> tickets_;
  std::size_t items_ = 0;
  double work_ = 0;
  double longest_ticket_ = 0;
};

}  // namespace nqueens::parallel::gpu
