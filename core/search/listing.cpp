// The order forces a search from the top row down, which by itself would not notice a hopeless
// bottom row until it had tried everything above. So the board is presolved, and before entering a
// large branch the listing has the tightest-line search find a solution in it. That would cost a
// search for each large branch. But the solution is kept, as a witness, and proves every smaller
// branch that it lies in, which saves most of the searches.
#include "core/search/listing.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/search/pacer.hpp"
#include "core/search/presolve.hpp"
#include "core/search/reference.hpp"
#include "core/search/symmetric.hpp"
#include "core/search/tightest.hpp"

namespace nqueens::core {
namespace {

// A branch with at most this many rows left is entered without looking for a witness. It takes 10
// ms at worst, as the empty 12 by 12 board does.
constexpr int kBlindRows = 12;
// The same limit for symmetric solutions, where the turn places half of the queens or more.
constexpr int kBlindSymmetricRows = 18;

using Columns = std::array<int, kMaxSize>;

/// The squares of one row that the queens above it attack.
struct Attacks {
  Mask down = 0;
  Mask leftward = 0;
  Mask rightward = 0;

  Mask all() const { return down | leftward | rightward; }
  Attacks below(Mask queen) const {
    return {down | queen, (leftward | queen) >> 1, (rightward | queen) << 1};
  }
};

class Listing {
 public:
  Listing(const Board& board, const Visitor& visit, const Poll& poll)
      : board_(board), visit_(visit), pacer_(poll) {}

  bool visit_solutions(int row, Attacks attacks) {
    pacer_.count_node();
    if (row == board_.size()) return visit_(Placement(columns_).first(row));
    if (board_.size() - row > kBlindRows && !can_be_completed(row)) return true;
    for (Mask safe = board_.open_columns(row) & ~attacks.all(); safe != 0;
         safe = without_first(safe)) {
      columns_[row] = first_line(safe);
      if (!visit_solutions(row + 1, attacks.below(line_bit(columns_[row])))) return false;
    }
    return true;
  }

  bool visit_placements(int row) {
    pacer_.count_node();
    if (row == board_.size()) return visit_(Placement(columns_).first(row));
    for (Mask open = board_.open_columns(row); open != 0; open = without_first(open)) {
      columns_[row] = first_line(open);
      if (!visit_placements(row + 1)) return false;
    }
    return true;
  }

 private:
  bool can_be_completed(int rows_placed) {
    const int last = rows_placed - 1;
    if (rows_placed > 0 && witnesses_[last][last] == columns_[last]) {
      witnesses_[rows_placed] = witnesses_[last];
      return true;
    }
    Position position(board_);
    for (int row = 0; row < rows_placed; ++row) position.place_queen({row, columns_[row]});
    const Findings findings = search_tightest_first(simd_, position, 1, pacer_);
    witnesses_[rows_placed] = findings.columns;
    return findings.solutions != 0;
  }

  const Board& board_;
  const Visitor& visit_;
  Pacer pacer_;
  Simd simd_ = best_simd();
  Columns columns_{};
  /// By the number of rows placed: a solution that begins with them.
  std::array<Columns, kMaxSize> witnesses_{};
};

/// Lists the symmetric solutions. It always fills the first empty row, so all the rows above that
/// are settled, and the order is kept.
class SymmetricListing {
 public:
  SymmetricListing(const Board& board, Turn turn, const Visitor& visit, const Poll& poll)
      : board_(board), turn_(turn), orbits_(board, turn), visit_(visit), pacer_(poll) {}

  bool visit_solutions(const Lines& taken) {
    pacer_.count_node();
    if (orbits_.is_full(taken)) return visit_(Placement(columns_).first(board_.size()));
    const int rows_left = board_.size() - std::popcount(taken.rows);
    if (rows_left > kBlindSymmetricRows && !can_be_completed(taken.rows)) return true;
    const int row = first_line(~taken.rows);
    for (Mask moves = orbits_.moves(taken, row); moves != 0; moves = without_first(moves)) {
      const Square first{row, first_line(moves)};
      columns_[row] = first.column;
      for (Square next = orbits_.turned(first); next != first; next = orbits_.turned(next)) {
        columns_[next.row] = next.column;
      }
      if (!visit_solutions(taken | orbits_.lines(first))) return false;
    }
    return true;
  }

 private:
  bool can_be_completed(Mask rows_placed) {
    Board rest = board_;
    for (int row = 0; row < rest.size(); ++row) {
      rest.keep_columns(row, orbits_.moves({}, row));
      if (has_line(rows_placed, row)) rest.fix_queen(row, columns_[row]);
    }
    const std::optional<Board> reduced = presolve(rest);
    return reduced && has_symmetric_solution(*reduced, turn_, pacer_);
  }

  const Board& board_;
  Turn turn_;
  Orbits orbits_;
  const Visitor& visit_;
  Pacer pacer_;
  Columns columns_{};
};

bool is_first_of_its_class(Placement solution) {
  enum : int { kFlipRows = 1, kFlipColumns = 2, kTranspose = 4 };
  const int n = static_cast<int>(solution.size());
  Columns image{};
  for (int symmetry = 1; symmetry < 8; ++symmetry) {
    for (int row = 0; row < n; ++row) {
      int r = (symmetry & kFlipRows) != 0 ? n - 1 - row : row;
      int c = (symmetry & kFlipColumns) != 0 ? n - 1 - solution[row] : solution[row];
      if ((symmetry & kTranspose) != 0) std::swap(r, c);
      image[r] = c;
    }
    if (std::ranges::lexicographical_compare(Placement(image).first(n), solution)) return false;
  }
  return true;
}

}  // namespace

bool visit_solutions(const Board& board, const Visitor& visit, const Poll& poll) {
  const std::optional<Board> reduced = presolve(board);
  return !reduced || Listing(*reduced, visit, poll).visit_solutions(0, {});
}

bool visit_symmetric_solutions(const Board& board, Turn turn, const Visitor& visit,
                               const Poll& poll) {
  return SymmetricListing(board, turn, visit, poll).visit_solutions({});
}

bool visit_unique_solutions(Board board, const Visitor& visit, const Poll& poll) {
  // A solution that starts in the right half comes after its mirror image.
  const int n = board.size();
  for (int column = (n + 1) / 2; column < n; ++column) board.block(0, column);
  return visit_solutions(
      board,
      [&](Placement solution) { return !is_first_of_its_class(solution) || visit(solution); },
      poll);
}

bool visit_all_placements(const Board& board, const Visitor& visit, const Poll& poll) {
  for (int row = 0; row < board.size(); ++row) {
    if (board.open_columns(row) == 0) return true;
  }
  return Listing(board, visit, poll).visit_placements(0);
}

}  // namespace nqueens::core
