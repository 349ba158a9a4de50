#include "core/split/lists/lattice.hpp"

#include <algorithm>
#include <cmath>

namespace nqueens::core::split {

Lattice::Lattice(const Board& board, RowSet row_set, int parity_of_columns)
    : column_parity(parity_of_columns), width(half_width(board.size(), parity_of_columns)) {
  for (int row = (row_set.parity + column_parity) % 2; row < board.size(); row += 2) {
    if (!has_line(row_set.rows, row)) continue;
    if (rows.empty()) top = row;
    rows.push_back({(row - top) / 2, half_of(board.open_columns(row), column_parity)});
  }
}

void Lattice::sort_middle_first() {
  int sum = 0;
  for (const Row& row : rows) sum += row.index;
  const auto key = [&](Row row) {
    return std::pair(std::abs(row.index * queens() - sum), row.index);
  };
  std::sort(rows.begin(), rows.end(), [&](Row a, Row b) { return key(a) < key(b); });
}

SetIndex::SetIndex(std::span<const Mask> sets, int width)
    : sets_(sets.begin(), sets.end()),
      numbers_(line_bit(width), kAbsent),
      extensions_(line_bit(width)) {
  for (int number = 0; number < size(); ++number) {
    numbers_[sets[number]] = static_cast<std::int16_t>(number);
  }
  // In descending order, so that a set's extensions are complete before its subsets are visited.
  for (Mask set = all_lines(width); set != 0; --set) {
    if (numbers_[set] == kAbsent && extensions_[set] == 0) continue;
    for (Mask rest = set; rest != 0; rest = without_first(rest)) {
      const Mask column = line_bit(first_line(rest));
      extensions_[set ^ column] |= column;
    }
  }
}

double typical_placements(int queens, int width) {
  // The chance that two queens share no diagonal; fits lists of 5 to 8 queens at n = 20 to 26 to
  // within 15%.
  const double at_peace = std::max(1 - 1.55 / std::max(width, 1), 0.5);
  double placements = 1;
  for (int placed = 0; placed < queens; ++placed) {
    placements *= (placed + 1) * std::pow(at_peace, placed);
  }
  return std::max(placements, 1.0);
}

}  // namespace nqueens::core::split
