// Boards with many blocked squares or fixed queens, of the kinds that scripts/board-trials draws.
// Their times depend on the presolve and on the choice of engine, which no empty board exercises.
#include <bit>
#include <random>

#include "bench/case.hpp"
#include "core/search/listing.hpp"
#include "parallel/count.hpp"
#include "parallel/schedule/runner.hpp"

namespace nqueens::bench {
namespace {

using core::Board;

struct KnownBoard {
  std::string constraint;
  Board board;
  core::Count solutions;  ///< From nqueens-plain.
};

KnownBoard blocked(int n, unsigned percent, core::Count solutions) {
  std::mt19937 random(n);
  Board board(n);
  for (int square = 0; square < n * n; ++square) {
    if (random() % 100 < percent) board.block(square / n, square % n);
  }
  return {"blocked:" + std::to_string(percent), board, solutions};
}

KnownBoard with_queens(int n, int queens, core::Count solutions) {
  std::mt19937 random(n);
  Board board(n);
  for (core::Mask rows = 0; std::popcount(rows) < queens;) {
    const int square = static_cast<int>(random() % (n * n));
    if (!board.is_open(square / n, square % n)) continue;
    board.fix_queen(square / n, square % n);
    rows |= core::line_bit(square / n);
  }
  return {"queens:" + std::to_string(queens), board, solutions};
}

/// Two columns are open only in a 2 by 2 corner, which cannot hold two queens.
KnownBoard with_tight_corner(int n) {
  Board board(n);
  for (int row = 0; row < n - 2; ++row) board.keep_columns(row, ~core::all_lines(2));
  return {"corner", board, 0};
}

Outcome count(const Board& board) {
  const parallel::JobResult result = parallel::count({.board = board, .threads = 1});
  return {result.sum, result.work};
}

Outcome list(const Board& board) {
  Outcome outcome;
  core::visit_solutions(board, [&](core::Placement) {
    ++outcome.answer;
    return true;
  });
  return outcome;
}

}  // namespace

std::vector<Case> board_cases() {
  std::vector<Case> cases;
  for (const KnownBoard& known :
       {blocked(20, 50, 35'534), blocked(24, 62, 4'987), blocked(28, 70, 5), blocked(32, 75, 586),
        with_queens(24, 8, 16'878), with_queens(28, 10, 177'144), with_tight_corner(24)}) {
    const std::string name = "n:" + std::to_string(known.board.size()) + "/" + known.constraint;
    const auto add = [&](const char* prefix, Outcome (*solve)(const Board&)) {
      const Run run = [solve, board = known.board](bool) { return solve(board); };
      cases.push_back({prefix + name, known.solutions, [run] { return Run(run); }});
    };
    add("board/count/", count);
    add("board/list/", list);
  }
  return cases;
}

Case tightest_case(core::Simd simd) {
  const KnownBoard known = blocked(28, 69, 99);
  const Run run = [simd, board = known.board](bool count_nodes) {
    const parallel::RunResult result = parallel::run(
        *make_engine(core::EngineKind::kTightest, board), {.worker = {simd, count_nodes}});
    return Outcome{result.sum, result.work};
  };
  return {describe("tightest", simd, known.board.size()) + "/" + known.constraint, known.solutions,
          [run] { return Run(run); }};
}

}  // namespace nqueens::bench
