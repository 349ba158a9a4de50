// Forward checking comes first, and then the reference engine.
//
// Forward checking that branched on rows alone would miss a column that has no square left. Masks
// for the columns would show that, but position.hpp works that way, and a checker must not share
// its faults. So the columns' squares are counted from the rows' masks, all at once, for one more
// pass over the rows.
#include "core/search/reference.hpp"

#include <array>
#include <bit>
#include <cstdlib>
#include <tuple>
#include <utility>

namespace nqueens::core {
namespace {

/// What is left to fill. Placing a queen copies it, so there is nothing to undo.
struct Position {
  Mask rows;
  Mask columns;
  std::array<Mask, kMaxSize> open;
};

Position start_of(const Board& board) {
  Position start{all_lines(board.size()), all_lines(board.size()), {}};
  for (int row = 0; row < board.size(); ++row) start.open[row] = board.open_columns(row);
  return start;
}

Position with_queen(Position position, int row, int column) {
  const Mask queen = line_bit(column);
  position.rows &= ~line_bit(row);
  position.columns &= ~queen;
  for (Mask rows = position.rows; rows != 0; rows = without_first(rows)) {
    const int distance = std::abs(first_line(rows) - row);
    position.open[first_line(rows)] &= ~(queen | queen << distance | queen >> distance);
  }
  return position;
}

/// A row or a column, and the squares of it that are open.
struct Line {
  bool is_row;
  int index;
  Mask squares;
};

Line tightest_row(const Position& position) {
  int best = 0;
  int fewest = kMaxSize + 1;
  for (Mask rows = position.rows; rows != 0 && fewest > 1; rows = without_first(rows)) {
    const int squares = std::popcount(position.open[first_line(rows)]);
    if (squares < fewest) {
      best = first_line(rows);
      fewest = squares;
    }
  }
  return {true, best, position.open[best]};
}

Line tightest_column(const Position& position) {
  // Counts all the columns at once: digits[k] holds bit k of each one's number of open squares.
  std::array<Mask, 6> digits{};
  for (Mask rows = position.rows; rows != 0; rows = without_first(rows)) {
    Mask carry = position.open[first_line(rows)];
    for (Mask& digit : digits) {
      digit ^= carry;
      carry &= ~digit;
    }
  }
  Mask fewest = position.columns;
  for (auto k = std::ssize(digits) - 1; k >= 0; --k) {
    if ((fewest & ~digits[k]) != 0) fewest &= ~digits[k];
  }
  Line column{false, first_line(fewest), 0};
  for (Mask rows = position.rows; rows != 0; rows = without_first(rows)) {
    if (has_line(position.open[first_line(rows)], column.index)) {
      column.squares |= line_bit(first_line(rows));
    }
  }
  return column;
}

Line tightest_line(const Position& position) {
  const Line row = tightest_row(position);
  if (std::popcount(row.squares) <= 1) return row;
  const Line column = tightest_column(position);
  return std::popcount(column.squares) < std::popcount(row.squares) ? column : row;
}

class ForwardChecking {
 public:
  ForwardChecking(int n, std::optional<Turn> turn, Pacer& pacer)
      : n_(n), turn_(turn), pacer_(pacer) {}

  /// Stops once it has found `enough`.
  Count count_solutions(const Position& position, Count enough, int depth = 0) {
    if (position.rows == 0) return 1;
    pacer_.count_node([this, depth] { return path_.share_done(depth - 1); });
    const Line line = tightest_line(position);
    path_.enter(depth, std::popcount(line.squares));
    Count found = 0;
    for (Mask left = line.squares; left != 0 && found < enough; left = without_first(left)) {
      const int row = line.is_row ? line.index : first_line(left);
      const int column = line.is_row ? first_line(left) : line.index;
      Position next = with_queen(position, row, column);
      if (!turn_ || add_images(next, row, column)) {
        found += count_solutions(next, enough - found, depth + 1);
      }
      path_.finish_move(depth);
    }
    return found;
  }

 private:
  /// Adds the queens that the turn makes of this one. Returns false if one has no room.
  bool add_images(Position& position, int row, int column) const {
    for (int r = row, c = column;;) {
      std::tie(r, c) =
          turn_ == Turn::kHalf ? std::pair(n_ - 1 - r, n_ - 1 - c) : std::pair(n_ - 1 - c, r);
      if (r == row && c == column) return true;
      if (!has_line(position.rows, r) || !has_line(position.open[r], c)) return false;
      position = with_queen(position, r, c);
    }
  }

  int n_;
  std::optional<Turn> turn_;
  Pacer& pacer_;
  Path path_;
};

}  // namespace

Count count_by_forward_checking(const Board& board, Pacer& pacer, std::optional<Turn> turn) {
  return ForwardChecking(board.size(), turn, pacer).count_solutions(start_of(board), ~Count{0});
}

bool has_symmetric_solution(const Board& board, Turn turn, Pacer& pacer) {
  return ForwardChecking(board.size(), turn, pacer).count_solutions(start_of(board), 1) != 0;
}

namespace {

// About 10 ms of search at n = 32, where a node is slowest.
constexpr std::uint64_t kNodesPerPoll = 1 << 14;

class ReferenceWorker final : public UnitWorker {
 public:
  ReferenceWorker(const Board& board, bool count_nodes)
      : board_(board), n_(board.size()), count_nodes_(count_nodes) {}

  Count count_unit(UnitId /*unit*/, const Poll& poll) override {
    has_queen_ = {};
    return fill_from(0, poll);
  }

  Work work() const override { return {.nodes = count_nodes_ ? nodes_ : 0}; }

 private:
  Count fill_from(int row, const Poll& poll) {
    if (++nodes_ % kNodesPerPoll == 0) poll(share_done(row));
    if (row == n_) return 1;
    Count solutions = 0;
    for (int column = 0; column < n_; ++column) {
      if (!board_.is_open(row, column) || is_attacked(row, column)) continue;
      has_queen_[row][column] = true;
      solutions += fill_from(row + 1, poll);
      has_queen_[row][column] = false;
    }
    return solutions;
  }

  bool is_attacked(int row, int column) const {
    for (int r = row - 1; r >= 0; --r) {
      if (has_queen_[r][column]) return true;
    }
    for (int r = row - 1, c = column - 1; r >= 0 && c >= 0; --r, --c) {
      if (has_queen_[r][c]) return true;
    }
    for (int r = row - 1, c = column + 1; r >= 0 && c < n_; --r, ++c) {
      if (has_queen_[r][c]) return true;
    }
    return false;
  }

  /// A guess, which takes all the choices in a row to need the same time.
  double share_done(int rows) const {
    double done = 0;
    double share = 1;
    for (int row = 0; row < rows; ++row) {
      int choices = 0;
      int finished = 0;
      for (int column = 0; column < n_; ++column) {
        if (has_queen_[row][column]) finished = choices;
        if (board_.is_open(row, column) && !is_attacked(row, column)) ++choices;
      }
      share /= choices;
      done += share * finished;
    }
    return done;
  }

  Board board_;
  int n_;
  bool count_nodes_;
  std::uint64_t nodes_ = 0;
  std::array<std::array<bool, kMaxSize>, kMaxSize> has_queen_{};
};

class ReferenceChecker final : public UnitWorker {
 public:
  explicit ReferenceChecker(const Board& board) : board_(board) {}

  Count count_unit(UnitId /*unit*/, const Poll& poll) override {
    Pacer pacer(poll);
    return count_by_forward_checking(board_, pacer);
  }

 private:
  Board board_;
};

class ReferenceEngine final : public Engine {
 public:
  explicit ReferenceEngine(const Board& board) : board_(board) {}

  std::string unit_list() const override { return "reference-1"; }
  UnitId unit_count() const override { return 1; }
  std::size_t worker_bytes() const override { return sizeof(ReferenceWorker); }

  std::unique_ptr<Worker> worker(const WorkerOptions& options) const override {
    return std::make_unique<ReferenceWorker>(board_, options.count_nodes);
  }

  std::unique_ptr<Worker> checker() const override {
    return std::make_unique<ReferenceChecker>(board_);
  }

 private:
  Board board_;
};

}  // namespace

std::unique_ptr<Engine> make_reference_engine(const Board& board) {
  return std::make_unique<ReferenceEngine>(board);
}

}  // namespace nqueens::core
