// For each step of a tile, fills both colours' tables by backtracking, and multiplies them cell by
// cell.
//
// A row set of a large board takes hours. To tell how far it has got, its two searches are cut into
// branches, which are searched in a random order. The share of them that is done is then the share
// of the time, even in the first second.
#include "core/split/plain.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>
#include <utility>

namespace nqueens::core::split {
namespace {

// The searches are cut until they have this many branches, or a branch has only this many rows
// left.
constexpr std::size_t kEnoughBranches = 1 << 15;
constexpr std::size_t kFewestRowsInBranch = 7;

constexpr std::uint64_t kNodesPerPoll = 1 << 16;

/// Queens in the first `depth` rows of a search, by the lines that they take.
struct Node {
  std::size_t depth = 0;
  std::array<Mask, 2> columns{};
  std::uint64_t rising = 0;
  std::uint64_t falling = 0;
};

/// One colour's counts for a tile's column sets. The search takes a column only if the columns so
/// far can still grow into one of those sets.
class PlainTable {
 public:
  PlainTable(const Board& board, const ColumnSets& columns, bool is_second_colour)
      : board_(board), odd_halves_(columns.halves[1].size()) {
    for (const int parity : {0, 1}) {
      const Mask all = all_lines(half_width(board.size(), parity));
      place_[parity].resize(all + 1);
      usable_[parity].resize(all + 1);
      for (std::size_t place = 0; place < columns.halves[parity].size(); ++place) {
        const Mask half = columns.halves[parity][place].columns ^ (is_second_colour ? all : 0);
        place_[parity][half] = place;
        for (Mask part = half; part != 0;) {
          part = (part - 1) & half;
          usable_[parity][part] |= half & ~part;
        }
      }
    }
    counts_.resize(columns.halves[0].size() * odd_halves_);
  }

  /// Empties the table. Searching from each of the nodes that this returns fills it.
  std::vector<Node> start(RowSet row_set) {
    std::vector<int> rows;
    for (int row = 0; row < board_.size(); ++row) {
      if (has_line(row_set.rows, row)) rows.push_back(row);
    }
    // The middle rows first: they attack the most, so dead ends show early.
    std::stable_sort(rows.begin(), rows.end(), [&](int a, int b) {
      return std::abs(2 * a - board_.size()) < std::abs(2 * b - board_.size());
    });
    rows_.clear();
    for (const int row : rows) {
      const int parity = (row + row_set.parity) % 2;
      rows_.push_back({parity, half_of(board_.open_columns(row), parity), (row + parity) / 2,
                       (parity - row + board_.size()) / 2});
    }
    std::fill(counts_.begin(), counts_.end(), 0);

    std::vector<Node> branches(1);
    for (std::size_t left = rows_.size();
         left > kFewestRowsInBranch && branches.size() < kEnoughBranches; --left) {
      for (const Node& node : std::exchange(branches, {})) {
        for (Mask free = free_squares(node); free != 0; free = without_first(free)) {
          branches.push_back(with_queen(node, first_line(free)));
        }
      }
    }
    return branches;
  }

  void search(const Node& node, const std::function<void()>& pulse) {
    if (++nodes_ % kNodesPerPoll == 0) pulse();
    if (node.depth == rows_.size()) {
      ++counts_[place_[0][node.columns[0]] * odd_halves_ + place_[1][node.columns[1]]];
      return;
    }
    for (Mask free = free_squares(node); free != 0; free = without_first(free)) {
      search(with_queen(node, first_line(free)), pulse);
    }
  }

  std::uint64_t at(std::size_t even, std::size_t odd) const {
    return counts_[even * odd_halves_ + odd];
  }

 private:
  /// A row's squares of one colour, and the two diagonals through the first of them.
  struct Row {
    int parity;
    Mask open;
    int first_rising;
    int first_falling;
  };

  Mask free_squares(const Node& node) const {
    const Row& row = rows_[node.depth];
    return row.open & usable_[row.parity][node.columns[row.parity]] &
           ~(node.rising >> row.first_rising | node.falling >> row.first_falling);
  }

  Node with_queen(const Node& node, int place) const {
    const Row& row = rows_[node.depth];
    const Mask square = line_bit(place);
    const std::array<Mask, 2> added{row.parity == 0 ? square : 0, row.parity == 0 ? 0 : square};
    return {node.depth + 1,
            {node.columns[0] | added[0], node.columns[1] | added[1]},
            node.rising | std::uint64_t{square} << row.first_rising,
            node.falling | std::uint64_t{square} << row.first_falling};
  }

  const Board& board_;
  std::size_t odd_halves_;
  std::array<std::vector<std::size_t>, 2> place_;  // a half's place in the tile
  std::array<std::vector<Mask>, 2> usable_;        // by the columns taken: those that can be added
  std::vector<Row> rows_;
  std::vector<std::uint64_t> counts_;  // raised by one at a time, so they cannot overflow
  std::uint64_t nodes_ = 0;
};

}  // namespace

Count count_plainly(const Board& board, const Tile& tile, const Poll& poll) {
  const auto& [even_halves, odd_halves] = tile.columns->halves;
  PlainTable first(board, *tile.columns, false);
  PlainTable second(board, *tile.columns, true);
  double done = 0;
  const std::function<void()> pulse = [&] { poll(done); };
  std::minstd_rand random;
  Count sum = 0;
  for (std::size_t step = 0; step < tile.steps.size(); ++step) {
    const auto [row_set, weight] = tile.steps[step];
    std::vector<std::pair<PlainTable*, Node>> branches;
    for (const Node& node : first.start(row_set)) branches.emplace_back(&first, node);
    for (const Node& node : second.start(row_set.complement(board.size()))) {
      branches.emplace_back(&second, node);
    }
    std::shuffle(branches.begin(), branches.end(), random);

    const auto steps = static_cast<double>(tile.steps.size());
    done = static_cast<double>(step) / steps;
    pulse();
    for (const auto& [table, node] : branches) {
      table->search(node, pulse);
      done = std::min(done + 1 / (steps * static_cast<double>(branches.size())), 1.0);
    }
    for (std::size_t even = 0; even < even_halves.size(); ++even) {
      for (std::size_t odd = 0; odd < odd_halves.size(); ++odd) {
        sum += Count{first.at(even, odd)} * second.at(even, odd) * weight *
               ColumnSets::weight(even_halves[even], odd_halves[odd]);
      }
    }
  }
  return sum;
}

}  // namespace nqueens::core::split
