// The parts of the sparse join that use no vectors, and so are compiled only once. A NodeFormat is
// worked out once for each join, so that the kernel needs only to multiply and mask. A PairCounter
// costs one increment of a byte for each pair.
#include "core/split/sparse/nodes.hpp"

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

/// The row that a field holds in a node of this depth, or nothing if the field is the key.
std::optional<NodeFormat::Row> NodeFormat::row_in(int depth, int field) const {
  const int key = 2 * lanes_at(depth, 1) - 1;
  if (field == key) return std::nullopt;
  const Lattice& lattice = *join_.tables[field < key ? 0 : field - key - 1].queries;
  const int queen = field < key ? root_depth_ - std::min(key - field, depth) : root_depth_;
  // The columns beyond the board stay open here. Roots closes those that an anchor does not use.
  const Mask closed = all_lines(lattice.width) & ~lattice.rows[queen].open;
  return Row{lattice.board_row(queen), all_lines(kMaxHalfWidth) & ~closed};
}

void NodeFormat::find_attacks(int depth) {
  const int own_row = join_.tables.front().queries->board_row(root_depth_ - depth);
  // A query must fit on one image's board, so a queen also rules out the squares too far from it.
  const int width = join_.tables.front().queries->width;
  const Attack too_far{~all_lines(width), all_lines(kMaxHalfWidth - width + 1)};
  for (int field = 0; field < 2 * lanes_at(depth, tables_); ++field) {
    // The key is treated as a row at distance 0. There a queen attacks only her column, which is
    // just what the key must lose.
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

namespace {

/// How many anchors are searched from together. The queues must be emptied in short, slow sweeps
/// after each such set of anchors. More would save little of that time, and need more cache.
constexpr std::size_t kMostAtOnce = 8;

int width_of(const Anchor& anchor) { return last_line(anchor.query_columns) + 1; }

}  // namespace

PairCounter::PairCounter(const SparseJoin& join, std::size_t table)
    : join_(join),
      cells_(join.tables[table].cells),
      bytes_(join.scratch.pair_counts[table]),
      lattice_width_(join.tables[table].queries->width),
      start_(static_cast<std::uint8_t>(256 - (1 << join.counters.byte_bits))) {}

std::span<const Anchor> PairCounter::first_few(std::span<const Anchor> anchors) {
  std::size_t count = std::min(anchors.size(), kMostAtOnce);
  while (count << width_of(anchors[count - 1]) > 1 << 16) --count;
  return anchors.first(count);
}

void PairCounter::start(std::span<const Anchor> anchors) {
  assert(std::ranges::is_sorted(anchors, {}, width_of));
  anchors_ = anchors;
  width_ = width_of(anchors.back());
  bytes_.assign(anchors.size() << width_, start_);
}

void PairCounter::add(std::span<const std::uint32_t> keys) {
  std::uint8_t* const bytes = bytes_.data();
#pragma GCC unroll 4
  for (const std::uint32_t key : keys) {
    if (++bytes[key] == 0) [[unlikely]]
      add_wrapped_byte(key);
  }
}

void PairCounter::add_wrapped_byte(std::uint32_t key) {
  bytes_[key] = start_;
  const Anchor& anchor = anchors_[key >> width_];
  const Mask columns = anchor.query_columns & ~key;
  for (const ImageRow& row : anchor.rows) {
    // A query that is not wholly on this image's board loses a column, and so matches no set.
    const int query_set =
        row.query_sets->number_of(columns >> row.shift & all_lines(lattice_width_));
    if (query_set == SetIndex::kAbsent) continue;
    Cell& cell = cells_[row.first_cell + query_set];
    cell += 256 - start_;
    join_.counters.carry_from(cell);
  }
}

void PairCounter::finish() {
  for (std::size_t i = 0; i < anchors_.size(); ++i) {
    if (!join_.has_room(anchors_[i])) continue;
    for (const ImageRow& row : anchors_[i].rows) add_to_cells(first_key(i), row);
  }
}

void PairCounter::add_to_cells(std::uint32_t first_key, const ImageRow& row) {
  const std::span<const Mask> query_sets = row.query_sets->sets();
  const std::span cells(cells_ + row.first_cell, query_sets.size());
  // A query's key is the first key without its columns, so its byte lies that far before the first
  // key's.
  const std::uint8_t* const last = &bytes_[first_key];
  const std::size_t scale = line_bit(row.shift);
  const std::uint8_t start = start_;
  Cell seen = 0;
  for (std::size_t i = 0; i < cells.size(); ++i)
    seen |= cells[i] += *(last - query_sets[i] * scale) - start;
  if (seen >> join_.counters.cell_bits == 0) return;
  for (Cell& cell : cells) join_.counters.carry_from(cell);
}

}  // namespace nqueens::core::split
