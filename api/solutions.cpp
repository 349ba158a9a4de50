// The public functions that list solutions.
//
// A search cannot be paused, but it can be taken up again from any placement. The solutions that
// come later share its first k rows, for some k, and lie further right in the next. So they are the
// solutions of n smaller boards, which the ordinary search lists in turn, from the largest k down.
#include <algorithm>

#include "api/constraints.hpp"
#include "core/search/listing.hpp"
#include "nqueens/nqueens.hpp"
#include "parallel/schedule/cancel.hpp"

namespace nqueens {
namespace {

/// Returns false if the visitor stopped it.
using Search = std::function<bool(const core::Board&, const core::Visitor&, const core::Poll&)>;

std::vector<core::Board> boards_after(core::Board board, std::span<const int> after) {
  if (after.empty()) return {board};
  const int n = board.size();
  const auto is_column = [n](int column) { return 0 <= column && column < n; };
  if (std::ssize(after) != n || !std::ranges::all_of(after, is_column)) {
    throw std::invalid_argument("after must have a column of the board for each of its " +
                                std::to_string(n) + " rows");
  }
  std::vector<core::Board> boards;
  for (int row = 0; row < n; ++row) {
    boards.push_back(board);
    boards.back().keep_columns(row, ~core::all_lines(after[row] + 1));
    board.keep_columns(row, core::line_bit(after[row]));
  }
  std::ranges::reverse(boards);
  return boards;
}

void visit_after(const Search& search, const core::Board& board, const Visitor& visit,
                 const std::stop_token& stop, std::span<const int> after) {
  const auto visit_unless_stopped = [&](core::Placement columns) {
    parallel::throw_if_stopped(stop);
    return visit(columns);
  };
  for (const core::Board& part : boards_after(board, after)) {
    if (!search(part, visit_unless_stopped, [&](double) { parallel::throw_if_stopped(stop); })) {
      return;
    }
  }
}

}  // namespace

void for_each_solution(int n, const Visitor& visit, const Constraints& constraints,
                       const std::stop_token& stop, std::span<const int> after) {
  const auto search = [turn = turn_of(constraints.symmetric)](
                          const core::Board& part, const Visitor& each, const core::Poll& poll) {
    return turn ? core::visit_symmetric_solutions(part, *turn, each, poll)
                : core::visit_solutions(part, each, poll);
  };
  visit_after(search, make_board(n, constraints), visit, stop, after);
}

void for_each_unique_solution(int n, const Visitor& visit, const std::stop_token& stop,
                              std::span<const int> after) {
  visit_after(core::visit_unique_solutions, core::Board(n), visit, stop, after);
}

}  // namespace nqueens
