// The search places an orbit at a time, from the centre row outwards. Starting at the edge would
// meet the dead ends later, since central queens attack the most. A node is one test and four ORs,
// and every symmetric solution is visited.
//
// A unit is the first few orbits; docs/units.md specifies the lists.
#include "core/search/symmetric.hpp"

#include <bit>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/search/reference.hpp"

namespace nqueens::core {
namespace {

// Eight units each for 128 cores. It is part of the unit lists' definition: changing it needs new
// names for them.
constexpr std::size_t kEnoughUnits = 1024;

/// The first few orbits of a solution.
struct Unit {
  std::vector<Square> squares;  ///< One of each orbit.
  Lines taken;
  int weight = 1;  ///< 2 once it stands for its mirror image too.
};

/// The first empty row from the centre down. The turn fills the rows above the centre.
int next_row(const Orbits& orbits, const Lines& taken) {
  return first_line(~(taken.rows | all_lines(orbits.size() / 2)));
}

std::vector<Unit> one_orbit_deeper(const Orbits& orbits, const std::vector<Unit>& units,
                                   bool halved) {
  const int n = orbits.size();
  std::vector<Unit> deeper;
  for (const Unit& unit : units) {
    const int row = next_row(orbits, unit.taken);
    Mask moves = orbits.moves(unit.taken, row);
    if (halved && unit.weight == 1) moves &= all_lines((n + 1) / 2);
    for (; moves != 0; moves = without_first(moves)) {
      const Square square{row, first_line(moves)};
      Unit& child = deeper.emplace_back(unit);
      child.squares.push_back(square);
      child.taken = unit.taken | orbits.lines(square);
      if (halved && 2 * square.column != n - 1) child.weight = 2;
    }
  }
  return deeper;
}

class TurnWorker final : public UnitWorker {
 public:
  TurnWorker(const Orbits& orbits, const std::vector<Unit>& units)
      : orbits_(orbits), units_(units) {}

  Count count_unit(UnitId unit, const Poll& poll) override {
    Pacer pacer(poll);
    const Lines& taken = units_.at(unit).taken;
    if (orbits_.is_full(taken)) return units_[unit].weight;
    const int row = next_row(orbits_, taken);
    const Mask moves = orbits_.moves(taken, row);
    Count found = 0;
    for (Mask left = moves; left != 0; left = without_first(left)) {
      pacer.reach(std::popcount(moves ^ left), std::popcount(moves));
      found += complete(taken | orbits_.lines({row, first_line(left)}), pacer);
    }
    return found * units_[unit].weight;
  }

 private:
  /// Each solution is visited, so 64 bits would last for centuries.
  std::uint64_t complete(const Lines& taken, Pacer& pacer) const {
    if (orbits_.is_full(taken)) return 1;
    pacer.count_node();
    const int row = next_row(orbits_, taken);
    std::uint64_t found = 0;
    for (Mask moves = orbits_.moves(taken, row); moves != 0; moves = without_first(moves)) {
      found += complete(taken | orbits_.lines({row, first_line(moves)}), pacer);
    }
    return found;
  }

  const Orbits& orbits_;
  const std::vector<Unit>& units_;
};

/// Fixes the unit's queens on the board, and counts that by forward checking.
class TurnChecker final : public UnitWorker {
 public:
  TurnChecker(const Board& board, Turn turn, const std::vector<Unit>& units)
      : board_(board), turn_(turn), units_(units) {}

  Count count_unit(UnitId unit, const Poll& poll) override {
    Board board = board_;
    for (const Square square : units_.at(unit).squares) board.fix_queen(square.row, square.column);
    Pacer pacer(poll);
    return count_by_forward_checking(board, pacer, turn_) * units_[unit].weight;
  }

 private:
  const Board& board_;
  Turn turn_;
  const std::vector<Unit>& units_;
};

class TurnEngine final : public Engine {
 public:
  TurnEngine(const Board& board, Turn turn)
      : board_(board), turn_(turn), orbits_(board, turn), units_(1) {
    // All the units have the same number of queens, so if the first is a whole solution, all are.
    while (!units_.empty() && units_.size() < kEnoughUnits && !orbits_.is_full(units_[0].taken)) {
      units_ = one_orbit_deeper(orbits_, units_, board.is_own_mirror_image());
    }
  }

  std::string unit_list() const override { return std::string(turn_name(turn_)) + "-turn-1"; }
  UnitId unit_count() const override { return units_.size(); }
  std::size_t worker_bytes() const override { return sizeof(TurnWorker); }

  std::unique_ptr<Worker> worker(const WorkerOptions& /*options*/) const override {
    return std::make_unique<TurnWorker>(orbits_, units_);
  }

  std::unique_ptr<Worker> checker() const override {
    return std::make_unique<TurnChecker>(board_, turn_, units_);
  }

 private:
  Board board_;
  Turn turn_;
  Orbits orbits_;
  std::vector<Unit> units_;
};

}  // namespace

std::unique_ptr<Engine> make_turn_engine(const Board& board, Turn turn) {
  return std::make_unique<TurnEngine>(board, turn);
}

Count unique_count(int n, Count all, Count half_turn, Count quarter_turn) {
  const Count by_reflections = n < 2 ? 4 : 0;
  const Count unchanged = all + half_turn + 2 * quarter_turn + by_reflections;
  if (unchanged % 8 != 0) {
    throw std::logic_error("a count for n = " + std::to_string(n) + " is wrong: all (" +
                           to_string(all) + ") + half turn (" + to_string(half_turn) +
                           ") + 2 * quarter turn (" + to_string(quarter_turn) +
                           ") does not make whole classes of 8");
  }
  return unchanged / 8;
}

}  // namespace nqueens::core
