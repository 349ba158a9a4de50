// What a node of the sparse join's search holds, and where.
//
// A node is a few 16-bit fields: the free squares of each row that still needs a queen, the next
// row first, and then its key (see pair_counter.hpp). Its depth is the number of those rows. With
// two tables, their last rows follow the key instead, since a node must live on while either has
// room.
//
// Two fields share a 32-bit lane, the narrowest that every instruction set can compress. They are
// paired from the end, so a field stays in its lane as the rows before it are filled. If that
// leaves the next row alone, it takes both fields of the first lane.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/split/sparse/sparse_task.hpp"

namespace nqueens::core::split {

constexpr int lanes_at(int depth, int tables) { return depth / 2 + tables; }

inline constexpr int kMostNodeLanes = lanes_at(kMaxHalfWidth, kMostTables);

class NodeFormat {
 public:
  /// Multiply a queen's square by these to get what it attacks in one lane. The low halves of the
  /// first products have its column and one diagonal, and the high halves of the second the other.
  /// Both also have the squares that are too far away to share a board with it.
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

  /// A root is a target with no queen of a query yet.
  int root_depth() const { return root_depth_; }
  const RootField& root_field(int field) const { return root_fields_[field]; }

  /// Of a queen in a node's next row.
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

}  // namespace nqueens::core::split
