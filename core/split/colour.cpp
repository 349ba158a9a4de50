#include "core/split/colour.hpp"

#include "core/split/moment.hpp"

namespace nqueens::core::split {
namespace {

using Halves = std::array<std::vector<Mask>, 2>;

Halves flipped(const ColumnSets& columns, std::array<Mask, 2> flips) {
  Halves halves;
  for (const int parity : {0, 1}) {
    for (const HalfSet half : columns.halves[parity])
      halves[parity].push_back(half.columns ^ flips[parity]);
  }
  return halves;
}

std::array<int, 2> queens_by_parity(const Halves& halves) {
  return {std::popcount(halves[0].front()), std::popcount(halves[1].front())};
}

/// The board as one colour sees it: the open board, unless a square that it might use is closed.
/// A fixed queen, for one, does no more to the other colour than take a row and a column from it.
/// On a constrained board the first colour is always the even one.
Board board_for_colour(const Board& board, int colour, const Halves& halves) {
  std::array<Mask, 2> usable{};
  for (const int parity : {0, 1}) {
    for (const Mask half : halves[parity]) usable[parity] |= half;
  }
  for (int row = 0; row < board.size(); ++row) {
    const int parity = (row + colour) % 2;
    const Mask open = half_of(board.open_columns(row), parity);
    const bool may_take_row = open != 0;
    if (may_take_row && (usable[parity] & ~open) != 0) return board;
  }
  return Board(board.size());
}

RowSet slid_to_top(RowSet row_set) {
  const int gap = row_set.rows == 0 ? 0 : first_line(row_set.rows);
  return {row_set.rows >> gap, (row_set.parity + gap) % 2};
}

}  // namespace

Colour::Colour(const Board& board, const ColumnSets& columns, int colour, Workspace& workspace,
               const Pulse& pulse)
    : flips_{all_lines(colour * half_width(board.size(), 0)),
             all_lines(colour * half_width(board.size(), 1))},
      halves_(flipped(columns, flips_)),
      queens_(std::popcount(interleave(halves_[0].front(), halves_[1].front()))),
      board_(board_for_colour(board, colour, halves_)),
      is_open_(!board_.is_constrained()),
      strategy_(
          choose_strategy(board.size(), queens_by_parity(halves_), colour, workspace.overrides)),
      layout_(board.size(), halves_, strategy_.target_parity, is_open_, pulse),
      all_query_sets_(layout_.all_query_sets()),
      cache_(strategy_.cache_bytes),
      workspace_(workspace),
      cells_(layout_.cell_count()) {}

bool Colour::holds(RowSet row_set) const {
  return filled_ == (is_open_ ? slid_to_top(row_set) : row_set);
}

void Colour::fill(RowSet row_set, const Pulse& pulse) {
  if (holds(row_set)) return;
  if (is_open_) row_set = slid_to_top(row_set);
  filled_.reset();  // in case the pulse throws
  if (!is_empty_) std::fill(cells_.begin(), cells_.end(), 0);
  is_empty_ = true;
  carries_.clear();

  Lattice queries(board_, row_set, 1 - strategy_.target_parity);
  queries.sort_middle_first();
  Lattices part{queries, {board_, row_set, strategy_.target_parity}};
  const int least = least_moment(row_set.rows);
  const int fixed = strategy_.fixed_queens;
  const auto join_part = [&](const Placement& placed) {
    for (int i = 0; i < fixed; ++i)
      part.queries.rows[i].open = line_bit(placed.column_of(fixed - 1 - i));
    for (const TableLayout::Block& block : layout_.blocks()) {
      if (block.greatest_moment >= least) join_block(part, block, least, pulse);
    }
  };
  for_each_placement(std::span(queries.rows).first(fixed), all_query_sets_, {}, pulse, join_part);
  filled_ = row_set;
}

void Colour::join_block(const Lattices& lattices, const TableLayout::Block& block, int least_moment,
                        const Pulse& pulse) {
  is_empty_ = false;
  const TargetFormat format(board_.size());
  const Clashes clashes(lattices.queries, lattices.targets, format);
  const std::size_t joins = divide_up(block.target_sets.size(), strategy_.sets_per_join);
  for (std::size_t i = 0; i < joins; ++i) {
    const std::size_t first = i * block.target_sets.size() / joins;
    const std::size_t count = (i + 1) * block.target_sets.size() / joins - first;
    const auto sets = std::span(block.target_sets).subspan(first, count);
    cache_.trim();
    const TargetList& targets = cache_.get({lattices.targets.rows, sets.front()}, [&] {
      return list_targets(lattices.targets, SetIndex(sets, lattices.targets.width), format, pulse);
    });
    const Join join{.targets = targets,
                    .target_moments = std::span(block.target_moments).subspan(first, count),
                    .least_moment = least_moment,
                    .query_sets = block.query_sets,
                    .clashes = clashes,
                    .cells = &cells_[block.first_cell + first * block.row_length],
                    .row_length = block.row_length,
                    .cell_bits = workspace_.overrides.cell_bits,
                    .carries = carries_,
                    .scratch = workspace_.scratch,
                    .work = workspace_.work,
                    .pulse = pulse};
    if (strategy_.join == JoinKind::kDense) {
      join_densely(join, lattices, sets.front());
      continue;
    }
    const SparseQueries& queries =
        cache_.get({lattices.queries.rows, block.target_sets.front()}, [&] {
          return list_sparse_queries(lattices.queries, block.query_sets, block.query_moments,
                                     strategy_.head_queens, pulse);
        });
    sparse_join(workspace_.simd, join, queries);
  }
}

void Colour::join_densely(const Join& join, const Lattices& lattices, Mask first_set) {
  const DenseQueries& queries = cache_.get({lattices.queries.rows}, [&] {
    return list_dense_queries(lattices.queries, all_query_sets_, strategy_.head_queens, join.pulse);
  });
  // Longer heads lie in too many ways for their packed targets to be met again.
  if (strategy_.head_queens > 1) return dense_join(workspace_.simd, join, queries, nullptr);

  const int head_row =
      strategy_.head_queens == 0 ? 0 : lattices.queries.board_row(0) - lattices.targets.top;
  PackedByHead& packed =
      cache_.get({lattices.targets.rows, first_set, head_row}, [] { return PackedByHead(); });
  const std::size_t before = packed.bytes();
  dense_join(workspace_.simd, join, queries, &packed);
  cache_.add_bytes(packed.bytes() - before);
}

}  // namespace nqueens::core::split
