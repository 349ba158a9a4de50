#include "core/split/sparse/node_format.hpp"

#include <algorithm>
#include <cstdlib>

namespace nqueens::core::split {

NodeFormat::NodeFormat(const SparseJoin& join)
    : join_(join),
      tables_(static_cast<int>(join.tables.size())),
      root_depth_(join.tables.front().queries->queens() - (tables_ - 1)) {
  for (int depth = 1; depth <= root_depth_; ++depth) find_attacks(depth);
  for (int field = 0; field < 2 * lanes_at(root_depth_, tables_); ++field) {
    if (const auto row = row_in(root_depth_, field)) root_fields_[field] = root_field_of(*row);
  }
}

/// Nothing for the key.
std::optional<NodeFormat::Row> NodeFormat::row_in(int depth, int field) const {
  const int key = 2 * lanes_at(depth, 1) - 1;
  if (field == key) return std::nullopt;
  const Lattice& lattice = *join_.tables[field < key ? 0 : field - key - 1].queries;
  const int queen = field < key ? root_depth_ - std::min(key - field, depth) : root_depth_;
  // The columns beyond the board stay open. Each root is held to its anchor's.
  const Mask closed = all_lines(lattice.width) & ~lattice.rows[queen].open;
  return Row{lattice.board_row(queen), all_lines(kMaxHalfWidth) & ~closed};
}

void NodeFormat::find_attacks(int depth) {
  const int own_row = join_.tables.front().queries->board_row(root_depth_ - depth);
  // A query must fit on one image's board, so a queen also rules out the squares too far from it.
  const int width = join_.tables.front().queries->width;
  const Attack too_far{~all_lines(width), all_lines(kMaxHalfWidth - width + 1)};
  for (int field = 0; field < 2 * lanes_at(depth, tables_); ++field) {
    // At a distance of 0 a queen attacks only its column, which is just what the key loses.
    const std::optional<Row> row = row_in(depth, field);
    const int distance = row ? std::abs(row->board_row - own_row) / 2 : 0;
    const Attack far = row ? too_far : Attack{};
    Attack& attack = attacks_[depth][field / 2];
    attack.low |= ((1U | 1U << distance | far.low) & 0xFFFF) << field % 2 * 16;
    attack.high |= ((0x10000U >> distance | far.high) & 0xFFFF) << field % 2 * 16;
  }
}

NodeFormat::RootField NodeFormat::root_field_of(Row row) const {
  const auto [rising, falling] =
      join_.format.first_diagonals_of(row.board_row, join_.target_lattice);
  const auto starting_at = [](int diagonal) {
    return Shift{std::max(diagonal, 0), std::max(-diagonal, 0)};
  };
  return {row.open, starting_at(rising), starting_at(falling)};
}

}  // namespace nqueens::core::split
