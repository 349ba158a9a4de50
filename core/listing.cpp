#include "core/listing.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace nqueens::core {
namespace {

bool visit_rows(const Board& board, bool attacks, int row, std::array<int, kMaxSize>& columns,
                const Visitor& visit, const Poll& poll) {
  if (row == board.size()) return visit(Placement(columns).first(row));
  if (poll && board.size() - row == 10) poll(0);
  Mask open = board.open_columns(row);
  for (; open != 0; open = without_first(open)) {
    columns[row] = first_line(open);
    bool safe = true;
    for (int r = 0; attacks && r < row; ++r)
      safe &= columns[r] != columns[row] && std::abs(columns[r] - columns[row]) != row - r;
    if (safe && !visit_rows(board, attacks, row + 1, columns, visit, poll)) return false;
  }
  return true;
}

bool is_first_of_its_class(Placement solution) {
  const int n = static_cast<int>(solution.size());
  std::array<int, kMaxSize> image{};
  for (int symmetry = 1; symmetry < 8; ++symmetry) {
    for (int row = 0; row < n; ++row) {
      const int r = (symmetry & 1) != 0 ? n - 1 - row : row;
      const int c = (symmetry & 2) != 0 ? n - 1 - solution[row] : solution[row];
      const bool transposed = (symmetry & 4) != 0;
      image[transposed ? c : r] = transposed ? r : c;
    }
    if (std::ranges::lexicographical_compare(Placement(image).first(n), solution)) return false;
  }
  return true;
}

}  // namespace

bool visit_solutions(const Board& board, const Visitor& visit, const Poll& poll) {
  std::array<int, kMaxSize> columns{};
  return visit_rows(board, true, 0, columns, visit, poll);
}

bool visit_unique_solutions(int n, const Visitor& visit, const Poll& poll) {
  return visit_solutions(
      Board(n),
      [&](Placement solution) { return !is_first_of_its_class(solution) || visit(solution); },
      poll);
}

bool visit_all_placements(const Board& board, const Visitor& visit, const Poll& poll) {
  std::array<int, kMaxSize> columns{};
  return visit_rows(board, false, 0, columns, visit, poll);
}

}  // namespace nqueens::core
