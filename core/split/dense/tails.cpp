#include "core/split/dense/tails.hpp"

#include <optional>
#include <utility>

namespace nqueens::core::split {
namespace {

constexpr Word column_bit(int column) { return Word{line_bit(column)} << kTailSetShift; }

constexpr Word column_byte(int queen, int column) {
  return static_cast<Word>(column * kEntryScale) << 8 * queen;
}

/// The test that strikes out the tails on these rows that a queen attacks: its column as a bit, and
/// for each of its two diagonals, the square where that crosses each row as a byte.
Filters::Unwanted attacked_by(Lattice::Row row, int column,
                              std::span<const Lattice::Row> tail_rows) {
  // A byte of all ones matches no tail. It stays where a diagonal misses the row.
  Filters::Unwanted marks{column_bit(column), {~Word{0}, ~Word{0}}};
  for (int queen = 0; queen < std::ssize(tail_rows); ++queen) {
    const int distance = tail_rows[queen].index - row.index;
    for (const int side : {0, 1}) {
      const int attacked = side == 0 ? column - distance : column + distance;
      if (attacked < 0 || attacked >= kMaxHalfWidth) continue;
      marks.bytes[side] ^= Word{0xFF} << 8 * queen ^ column_byte(queen, attacked);
    }
  }
  return marks;
}

FreeColumns free_columns(const Lattice& lattice, int head_queens, const SetIndex& sets,
                         const Placement& head) {
  FreeColumns columns;
  columns.fill(line_bit(0));
  for (int queen = head_queens; queen < lattice.queens(); ++queen) {
    columns[queen - head_queens] = static_cast<std::uint16_t>(
        head.free_columns(lattice.rows[queen]) & sets.columns_that_extend(head.columns));
  }
  return columns;
}

}  // namespace

void TailLister::for_each_head(const Lattice& lattice, int head_queens, const SetIndex& sets,
                               const Pulse& pulse, const Visit& visit) {
  assert(head_queens <= lattice.queens() && lattice.queens() <= head_queens + kLongestTail);
  list_all_tails(lattice, head_queens, sets.columns_that_extend(0));
  const std::span rows(lattice.rows);
  std::optional<Placement> previous;
  for_each_placement(rows.first(head_queens), sets, {}, [&](const Placement& head) {
    pulse();
    for (int queen = head.queens_shared_with(previous, head_queens); queen < head_queens; ++queen) {
      const int column = head.column_of(head_queens - 1 - queen);
      left_[queen + 1].clear();
      filters_.by_bytes(left_[queen].words(),
                        attacked_by(rows[queen], column, rows.subspan(head_queens)), 0,
                        left_[queen + 1]);
    }
    previous = head;
    visit(head, free_columns(lattice, head_queens, sets, head),
          tails_that_complete(sets, head.columns, left_[head_queens].words()));
  });
}

/// Fills left_[0] a row at a time: each square of the next row is added to the shorter tails that
/// it does not attack.
void TailLister::list_all_tails(const Lattice& lattice, int head_queens, Mask columns) {
  const auto rows = std::span(lattice.rows).subspan(head_queens);
  WordList& longer = left_[0];
  WordList& shorter = left_[1];
  longer.clear();
  longer.push_back(0);
  for (int queen = 0; queen < std::ssize(rows); ++queen) {
    std::swap(shorter, longer);
    longer.clear();
    for (Mask open = rows[queen].open & columns; open != 0; open = without_first(open)) {
      const int column = first_line(open);
      filters_.by_bytes(shorter.words(), attacked_by(rows[queen], column, rows.first(queen)),
                        column_byte(queen, column) | column_bit(column), longer);
    }
  }
}

/// Keeps the candidates whose columns, with the head's, are one of the sets, and gives each the
/// number of that set.
std::span<const Tail> TailLister::tails_that_complete(const SetIndex& sets, Mask head_columns,
                                                      std::span<const Word> candidates) {
  Tail* const tails = tails_.room_for(candidates.size());
  std::size_t count = 0;
  for (const Word candidate : candidates) {
    const int set = sets.number_of(head_columns | static_cast<Mask>(candidate >> kTailSetShift));
    tails[count] = (candidate & (column_bit(0) - 1)) | static_cast<Word>(set) << kTailSetShift;
    count += set >= 0 ? 1 : 0;
  }
  return {tails, count};
}

}  // namespace nqueens::core::split
