// Which target sets the sparse join searches from, and which rows of cells each search fills.
//
// A search finds a target's partners in every query set, wanted or not. Searching from each row of
// a table would find many pairs twice, since on an open board most target sets are slid or mirrored
// images of each other. So one of those is searched from: their anchor. Its queries get a few more
// columns, beyond the right edge of the board, and each image reads its cells from the columns that
// lie on its own board. On an even board that takes 40% of the targets, and 75 to 80% of the nodes.
//
// An image that would need more columns than a node has becomes an anchor itself. So does every
// target set of a colour that meets a closed square.
#pragma once

#include <span>
#include <vector>

#include "core/split/sparse/sparse_join.hpp"
#include "core/split/tables/colour_view.hpp"

namespace nqueens::core::split {

class Anchors {
 public:
  Anchors() = default;

  /// The view must outlive it.
  explicit Anchors(const ColourView& view);

  // The anchors point into `mirrored_`, which a move leaves in place.
  Anchors(Anchors&&) = default;
  Anchors& operator=(Anchors&&) = default;

  /// The anchors, sorted by their last query column, and then by descending moment. Each row of the
  /// table is in exactly one.
  std::span<const Anchor> all() const { return anchors_; }

 private:
  std::vector<SetIndex> mirrored_;  // each block's query sets, in the same order
  std::vector<Anchor> anchors_;
};

}  // namespace nqueens::core::split
