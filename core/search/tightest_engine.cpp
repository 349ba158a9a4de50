// Cuts the tightest-line search into units. docs/units.md specifies the list. Threads that stole
// branches from one search would need no list, but could not be checkpointed or sharded.
//
// The nodes at one depth would make poor units: a forced queen takes up a depth without branching,
// so they differ by orders of magnitude. Instead the position with the most open squares is split
// again and again, until there are enough. That gives some tens of thousands of units at most, in
// about 10 ms.
//
// The list is made from the board as given. Only the workers use the presolve, which keeps it out
// of the checkpoint format, and lets the checker test it too.
#include "core/search/tightest.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "core/search/presolve.hpp"
#include "core/search/reference.hpp"

namespace nqueens::core {
namespace {

// These two are part of the unit list's definition: changing one needs a new name for the list.
constexpr int kSquaresPerDoubling = 20;
constexpr int kMostDoublings = 15;

class Units {
 public:
  explicit Units(const Board& board) {
    const Position root(board);
    // Each leaf is its open squares and minus its number, so the top is the oldest of those with
    // the most.
    std::priority_queue<std::pair<int, int>> leaves;
    const auto add_leaf = [&](int parent, Square queen, const Position& position) {
      const Room room = room_in(position);
      leaves.emplace(room.squares, -std::ssize(nodes_));
      nodes_.push_back({parent, queen, std::sqrt(room.ways)});
    };
    add_leaf(0, {}, root);

    const int doublings = std::min(leaves.top().first / kSquaresPerDoubling, kMostDoublings);
    while (!leaves.empty() && std::ssize(nodes_) < 1 << doublings && leaves.top().first > 0) {
      const int node = -leaves.top().second;
      leaves.pop();
      Position position = root;
      for (const Square queen : queens_at(node)) position.place_queen(queen);
      const Line line = position.tightest_line();
      for (Mask moves = position.open_squares(line); moves != 0; moves = without_first(moves)) {
        const Square queen = square_of(line, first_line(moves));
        Position child = position;
        child.place_queen(queen);
        add_leaf(node, queen, child);
      }
    }
    for (; !leaves.empty(); leaves.pop()) units_.push_back(-leaves.top().second);
    std::ranges::sort(units_);
  }

  UnitId size() const { return units_.size(); }
  std::vector<Square> queens(UnitId unit) const { return queens_at(units_.at(unit)); }
  double cost(UnitId unit) const { return nodes_[units_.at(unit)].cost; }

 private:
  /// A position, as its parent's queens and one more. Node 0 has no queen.
  struct Node {
    int parent;
    Square queen;
    double cost;
  };

  /// What is open in the unfilled rows.
  struct Room {
    int squares = 0;
    double ways = 1;  ///< To fill them, if their queens did not attack each other.
  };

  static Room room_in(const Position& position) {
    Room room;
    for (auto rows = static_cast<Mask>(position.unfilled()); rows != 0;
         rows = without_first(rows)) {
      const int squares = std::popcount(position.open_squares(first_line(rows)));
      room.squares += squares;
      room.ways *= std::max(1, squares);
    }
    return room;
  }

  std::vector<Square> queens_at(int node) const {
    std::vector<Square> queens;
    for (; node != 0; node = nodes_[node].parent) queens.push_back(nodes_[node].queen);
    return queens;
  }

  std::vector<Node> nodes_;  ///< In the order that they were made.
  std::vector<int> units_;   ///< The nodes that were not split.
};

class TightestWorker final : public UnitWorker {
 public:
  TightestWorker(const std::optional<Position>& presolved, const Units& units,
                 const WorkerOptions& options)
      : presolved_(presolved), units_(units), options_(options) {}

  Count count_unit(UnitId unit, const Poll& poll) override {
    if (!presolved_) return 0;
    Position position = *presolved_;
    for (const Square queen : units_.queens(unit)) {
      if (!position.is_open(queen)) return 0;
      position.place_queen(queen);
    }
    Pacer pacer(poll);
    constexpr auto kAll = std::numeric_limits<std::uint64_t>::max();
    const Findings findings = search_tightest_first(options_.simd, position, kAll, pacer);
    if (options_.count_nodes) work_.nodes += pacer.nodes();
    return findings.solutions;
  }

  Work work() const override { return work_; }

 private:
  const std::optional<Position>& presolved_;
  const Units& units_;
  WorkerOptions options_;
  Work work_;
};

/// Fixes the unit's queens on the board as it was given, and counts that by forward checking.
class TightestChecker final : public UnitWorker {
 public:
  TightestChecker(const Board& board, const Units& units) : board_(board), units_(units) {}

  Count count_unit(UnitId unit, const Poll& poll) override {
    Board board = board_;
    for (const Square queen : units_.queens(unit)) board.fix_queen(queen.row, queen.column);
    Pacer pacer(poll);
    return count_by_forward_checking(board, pacer);
  }

 private:
  const Board& board_;
  const Units& units_;
};

class TightestEngine final : public Engine {
 public:
  explicit TightestEngine(const Board& board) : board_(board), units_(board) {
    if (const std::optional<Board> reduced = presolve(board)) presolved_.emplace(*reduced);
  }

  std::string unit_list() const override { return "tightest-1"; }
  UnitId unit_count() const override { return units_.size(); }
  double cost(UnitId unit) const override { return units_.cost(unit); }

  /// The search keeps a few hundred bytes on the stack for each queen.
  std::size_t worker_bytes() const override { return std::size_t{64} << 10; }

  std::unique_ptr<Worker> worker(const WorkerOptions& options) const override {
    return std::make_unique<TightestWorker>(presolved_, units_, options);
  }

  std::unique_ptr<Worker> checker() const override {
    return std::make_unique<TightestChecker>(board_, units_);
  }

 private:
  Board board_;
  Units units_;
  std::optional<Position> presolved_;  ///< Empty if the board is hopeless.
};

}  // namespace

std::unique_ptr<Engine> make_tightest_engine(const Board& board) {
  return std::make_unique<TightestEngine>(board);
}

}  // namespace nqueens::core
