// The units are the tree's nodes at one depth, numbered from left to right, without those that are
// the mirror image of an earlier one. docs/units.md specifies the list, and checkpoints depend on
// it.
//
// A fixed depth would give a board with fixed queens one unit, and an open board millions. So the
// depth is found by counting each depth's nodes in turn, which costs a walk of the top of the tree
// when the engine is made.
//
// A large board has too many units to store whole in every process. So only every 32nd is kept, as
// a bookmark, and finding a unit costs a walk past fewer than 32 others.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/bitboard/tree.hpp"
#include "core/engine.hpp"

namespace nqueens::core::bitboard {

/// The column of the queen at each depth.
using Path = std::array<std::uint8_t, kMaxSize>;

struct Unit {
  Path path;
  Node node;
  int weight;  ///< 2 if it stands for its mirror image too, else 1.
};

class Units {
 public:
  /// The tree must outlive the list. The other two are as in BitboardOptions. Throws
  /// std::invalid_argument for a negative depth, or one with too many units.
  Units(const Tree& tree, bool mirror, std::optional<int> split_depth)
      : tree_(tree),
        halved_(mirror && tree.board().is_own_mirror_image()),
        depth_(split_depth ? std::min(*split_depth, tree.height()) : natural_depth()) {
    if (depth_ < 0) throw std::invalid_argument("the split depth cannot be negative");
    walk(kRoot, depth_, nullptr, [&](const Unit& unit) {
      if (size_ % kUnitsPerBookmark == 0) bookmarks_.push_back(unit.path);
      return ++size_ <= kMostUnits;
    });
    if (size_ > kMostUnits) {
      throw std::invalid_argument("a split depth of " + std::to_string(depth_) +
                                  " gives more than " + std::to_string(kMostUnits) + " units");
    }
  }

  UnitId size() const { return size_; }

  /// Throws std::out_of_range if there is no such unit.
  Unit at(UnitId id) const {
    if (id >= size_) throw std::out_of_range("there is no unit " + std::to_string(id));
    Unit found = kRoot;
    UnitId to_skip = id % kUnitsPerBookmark;
    walk(kRoot, depth_, &bookmarks_[id / kUnitsPerBookmark], [&](const Unit& unit) {
      if (to_skip-- > 0) return true;
      found = unit;
      return false;
    });
    return found;
  }

 private:
  // These three are part of the unit list's definition: changing one needs a new name for the list.
  static constexpr int kLeastDepth = 2;
  static constexpr UnitId kMostUnits = 1 << 20;
  static constexpr int kSquaresPerDoubling = 32;

  // A megabyte of bookmarks at most, and a walk of under a microsecond.
  static constexpr UnitId kUnitsPerBookmark = 32;

  static constexpr Unit kRoot{.path = {}, .node = {}, .weight = 1};

  /// The node's moves, without those that only mirror another. While every queen is in the centre
  /// column, a move in the right half of the board mirrors one in the left half.
  Mask distinct_moves(const Unit& unit) const {
    const Mask moves = tree_.moves(unit.node);
    return halved_ && unit.weight == 1 ? moves & all_lines((tree_.height() + 1) / 2) : moves;
  }

  /// Visits the nodes at `depth` below `unit`, in order, from the path `from` on, until `visit`
  /// returns false. Returns whether it reached the end.
  template <class Visit>
  bool walk(const Unit& unit, int depth, const Path* from, const Visit& visit) const {
    const int here = unit.node.depth;
    if (here == depth) return visit(unit);
    Mask moves = distinct_moves(unit);
    if (from != nullptr) moves &= ~all_lines((*from)[here]);
    for (Unit child = unit; moves != 0; moves = without_first(moves), from = nullptr) {
      const int column = first_line(moves);
      child.path[here] = column;
      child.node = tree_.child(unit.node, column);
      child.weight = halved_ && 2 * column != tree_.height() - 1 ? 2 : unit.weight;
      if (!walk(child, depth, from, visit)) return false;
    }
    return true;
  }

  /// The number of nodes at a depth. It stops counting just past kMostUnits.
  UnitId count_at(int depth) const {
    UnitId count = 0;
    walk(kRoot, depth, nullptr, [&](const Unit&) { return ++count <= kMostUnits; });
    return count;
  }

  /// The more squares are open, the longer the count, and the more units it is cut into.
  int natural_depth() const {
    int open_squares = 0;
    for (int depth = 0; depth < tree_.height(); ++depth) {
      open_squares += std::popcount(tree_.open_columns(depth));
    }
    const UnitId enough = UnitId{1} << (open_squares / kSquaresPerDoubling);
    int depth = std::min(kLeastDepth, tree_.height());
    for (UnitId count = count_at(depth); depth < tree_.height() && count < enough; ++depth) {
      count = count_at(depth + 1);
      if (count > kMostUnits) break;
    }
    return depth;
  }

  const Tree& tree_;
  bool halved_;  // by the mirror
  int depth_;
  UnitId size_ = 0;
  std::vector<Path> bookmarks_;
};

}  // namespace nqueens::core::bitboard
