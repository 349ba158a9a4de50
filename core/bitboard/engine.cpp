// Joins the tree, its units and the two kernels into an Engine.
//
// A checker that walked the same tree would repeat any fault in the tree's order of rows or its
// forced queens. So it takes only the unit's queens from there, and counts the board as given by
// another search. That makes it many times slower than a worker.
#include "core/bitboard/engine.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/bitboard/tree.hpp"
#include "core/bitboard/units.hpp"
#include "core/search/reference.hpp"

namespace nqueens::core {
namespace bitboard {
namespace {

class BitboardWorker final : public UnitWorker {
 public:
  BitboardWorker(const Tree& tree, const Units& units, const WorkerOptions& options)
      : tree_(tree), units_(units), options_(options) {}

  Count count_unit(UnitId id, const Poll& poll) override {
    const Unit unit = units_.at(id);
    Visited visited{.nodes = 1};
    if (unit.node.depth == tree_.height()) {
      visited.solutions = 1;
    } else if (options_.simd.is_scalar()) {
      search_scalar(tree_, unit.node, poll, visited);
    } else {
      search_in_lanes(options_.simd, tree_, unit.node, poll, visited);
    }
    if (options_.count_nodes) work_.nodes += visited.nodes;
    return Count{visited.solutions} * unit.weight;
  }

  Work work() const override { return work_; }

 private:
  const Tree& tree_;
  const Units& units_;
  WorkerOptions options_;
  Work work_;
};

/// Fixes the unit's queens on the board as it was given, and counts that by forward checking.
class BitboardChecker final : public UnitWorker {
 public:
  BitboardChecker(const Board& board, const Tree& tree, const Units& units)
      : board_(board), tree_(tree), units_(units) {}

  Count count_unit(UnitId id, const Poll& poll) override {
    const Unit unit = units_.at(id);
    Board board = board_;
    for (int depth = 0; depth < unit.node.depth; ++depth) {
      board.fix_queen(tree_.row(depth), unit.path[depth]);
    }
    Pacer pacer(poll);
    return count_by_forward_checking(board, pacer) * unit.weight;
  }

 private:
  const Board& board_;
  const Tree& tree_;
  const Units& units_;
};

class BitboardEngine final : public Engine {
 public:
  BitboardEngine(const Board& board, const BitboardOptions& options)
      : board_(board),
        options_(options),
        tree_(board),
        units_(tree_, options.mirror, options.split_depth) {}

  std::string unit_list() const override {
    std::string name = "bitboard-1";
    if (!options_.mirror) name += "-unmirrored";
    if (options_.split_depth) name += "-depth-" + std::to_string(*options_.split_depth);
    return name;
  }

  UnitId unit_count() const override { return units_.size(); }

  /// The square root of the number of ways to fill the remaining rows, if their queens did not
  /// attack each other. A unit's nodes grow as that number to a power of 0.4 to 0.7, as fitted at n
  /// = 16 and on random boards of n = 17.
  double cost(UnitId id) const override {
    const Node node = units_.at(id).node;
    double ways = 1;
    for (int depth = node.depth; depth < tree_.height(); ++depth) {
      ways *= std::max(1, std::popcount(tree_.moves_at(node, depth)));
    }
    return std::sqrt(ways);
  }

  std::size_t worker_bytes() const override { return sizeof(BitboardWorker) + kLanesBytes; }

  std::unique_ptr<Worker> worker(const WorkerOptions& options) const override {
    return std::make_unique<BitboardWorker>(tree_, units_, options);
  }

  std::unique_ptr<Worker> checker() const override {
    return std::make_unique<BitboardChecker>(board_, tree_, units_);
  }

 private:
  Board board_;
  BitboardOptions options_;
  Tree tree_;
  Units units_;
};

}  // namespace
}  // namespace bitboard

std::unique_ptr<Engine> make_bitboard_engine(const Board& board, const BitboardOptions& options) {
  return std::make_unique<bitboard::BitboardEngine>(board, options);
}

}  // namespace nqueens::core
