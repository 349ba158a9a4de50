// What a node of the sparse join's search holds, and how a finished node is counted as a pair.
//
// A node is a few 16-bit fields: the free squares of each row that still needs a queen, the next
// row first, and then its key (see PairCounter). Its depth is the number of those rows. With two
// tables, their last rows follow the key instead, since a node must live on while either has room.
//
// Two fields share a 32-bit lane, the narrowest that every instruction set can compress. They are
// paired from the end, so a field stays in its lane as the rows before it are filled. If that
// leaves the next row alone, it takes both fields of the first lane.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/split/sparse/sparse_join.hpp"

namespace nqueens::core::split {

/// How many 32-bit lanes a node of this depth has.
constexpr int lanes_at(int depth, int tables) { return depth / 2 + tables; }

inline constexpr int kMostNodeLanes = lanes_at(kMaxHalfWidth, kMostTables);

class NodeFormat {
 public:
  /// Two multipliers, which shift a queen's square to the squares that she attacks in the two
  /// fields of one lane. In each field, the low half of the product with `low` has her column and
  /// one diagonal, and the high half of the product with `high` has the other diagonal. The
  /// products also have the squares that are too far from her to lie on the same board.
  struct Attack {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
  };

  /// Lines up one direction of a target's diagonals with the squares of a row.
  struct Shift {
    int right = 0;
    int left = 0;
  };

  /// How to find the squares of a row that a target leaves free.
  struct RootField {
    Mask open = 0;  ///< None for the key.
    Shift rising;
    Shift falling;
  };

  explicit NodeFormat(const SparseJoin& join);

  /// The depth of a root, which is a target with no queen of a query yet.
  int root_depth() const { return root_depth_; }
  const RootField& root_field(int field) const { return root_fields_[field]; }

  /// For a queen in the next row of a node of this depth.
  Attack attack(int depth, int lane) const { return attacks_[depth][lane]; }

 private:
  struct Row {
    int board_row;
    Mask open;
  };

  std::optional<Row> row_in(int depth, int field) const;
  void find_attacks(int depth);
  RootField root_field_of(Row row) const;

  const SparseJoin& join_;
  int tables_;
  int root_depth_;
  std::array<RootField, 2 * kMostNodeLanes> root_fields_;
  std::array<std::array<Attack, kMostNodeLanes>, kMaxHalfWidth + 1> attacks_;
};

/// Takes the sparse join's pairs to one table's cells.
///
/// The search names a pair by a 16-bit key: the columns that its query leaves free, and above
/// those, which of a few anchors it has. Finding the key's cell would cost more than finding the
/// pair. So each key has a byte of its own, and the bytes go to the cells when those anchors are
/// done.
class PairCounter {
 public:
  PairCounter(const SparseJoin& join, std::size_t table);

  /// The first few of these anchors: as many as a key can tell apart.
  static std::span<const Anchor> first_few(std::span<const Anchor> anchors);

  /// Clears the bytes, to count the pairs of anchors that `first_few` gave.
  void start(std::span<const Anchor> anchors);

  /// The key of a target of one of those anchors, before any queen of the query is placed.
  std::uint32_t first_key(std::size_t anchor) const {
    return static_cast<std::uint32_t>(anchor) << width_ | anchors_[anchor].query_columns;
  }

  /// Counts a pair for each key.
  void add(std::span<const std::uint32_t> keys);

  /// Moves the bytes to the cells.
  void finish();

 private:
  void add_wrapped_byte(std::uint32_t key);
  void add_to_cells(std::uint32_t first_key, const ImageRow& row);

  const SparseJoin& join_;
  Cell* cells_;
  std::vector<std::uint8_t>& bytes_;
  int lattice_width_;   // of the queries
  std::uint8_t start_;  // of each byte: 0, unless a test wants it to wrap sooner
  std::span<const Anchor> anchors_;
  int width_ = 0;  // of their query columns
};

}  // namespace nqueens::core::split
