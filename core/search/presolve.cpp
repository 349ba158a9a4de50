// Two rules close squares, and take turns until neither finds any. Two tests then look for a reason
// why the queens cannot all be placed. Three of the four rest on matchings. Each queen needs a row,
// a column and two diagonals of her own. So the number of queens that fit on some squares is at
// most the size of the largest matching there, of rows to columns, or of either to diagonals.
//
// Trying each set of rows, to see whether it has enough columns, would take 2^32 tests. A matching
// answers for all the sets at once, in at most 32 * 32 operations on masks.
#include "core/search/presolve.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "core/search/position.hpp"

namespace nqueens::core {
namespace {

constexpr Mask kEvenLines = 0x55555555;

/// For each of 32 lines, the partners that it may take, of up to 64.
using Choices = std::array<std::uint64_t, kMaxSize>;

/// Gives as many lines as possible a partner of their own, by Kuhn's augmenting paths.
class Matching {
 public:
  explicit Matching(const Choices& choices) : choices_(choices) {
    for (int line = 0; line < kMaxSize; ++line) {
      std::uint64_t tried = 0;
      find_partner(line, tried);
    }
  }

  int size() const { return std::popcount(taken_); }
  int owner(int partner) const { return owners_[partner]; }

 private:
  bool find_partner(int line, std::uint64_t& tried) {
    if (const std::uint64_t spare = choices_[line] & ~taken_) {
      taken_ |= spare & -spare;
      owners_[std::countr_zero(spare)] = line;
      return true;
    }
    while (const std::uint64_t untried = choices_[line] & ~tried) {
      tried |= untried & -untried;
      int& owner = owners_[std::countr_zero(untried)];
      if (find_partner(owner, tried)) {
        owner = line;
        return true;
      }
    }
    return false;
  }

  Choices choices_;
  std::uint64_t taken_ = 0;
  std::array<int, 64> owners_{};
};

Matching rows_to_columns(const Board& board) {
  Choices columns{};
  for (int row = 0; row < board.size(); ++row) columns[row] = board.open_columns(row);
  return Matching(columns);
}

/// Closes each square from which a queen would attack all that is open in another line. Where a
/// line has one open square, that fixes a queen there.
void close_squares_that_empty_a_line(Board& board) {
  constexpr int kMostAttackedInALine = 3;
  const Position position(board);
  for (LineSet lines = position.unfilled(); lines != 0; lines &= lines - 1) {
    const Line line = std::countr_zero(lines);
    if (std::popcount(position.open_squares(line)) > kMostAttackedInALine) continue;
    for (int row = 0; row < board.size(); ++row) {
      // A square does not attack itself, so the line's own open squares are spared.
      Mask attackers = ~Mask{0};
      for (Mask left = position.open_squares(line); left != 0; left = without_first(left)) {
        const Square square = square_of(line, first_line(left));
        attackers &= attacked_at(row - square.row, square.column);
      }
      board.keep_columns(row, ~attackers);
    }
  }
}

/// Closes each square that is in no matching of all the rows to columns (Régin's rule). Returns
/// false if there is no such matching. A row can take another's column only if that row takes a
/// third's, and so on, until one takes the column that the first gave up.
bool close_unmatchable_squares(Board& board) {
  const int n = board.size();
  const Matching matching = rows_to_columns(board);
  if (matching.size() < n) return false;

  // By column: the columns that can come to be taken once its owner has to move.
  std::array<Mask, kMaxSize> reach{};
  for (int column = 0; column < n; ++column) {
    reach[column] = board.open_columns(matching.owner(column));
  }
  for (int via = 0; via < n; ++via) {
    for (int column = 0; column < n; ++column) {
      if (has_line(reach[column], via)) reach[column] |= reach[via];
    }
  }
  for (int given_up = 0; given_up < n; ++given_up) {
    Mask usable = 0;
    for (int column = 0; column < n; ++column) {
      if (has_line(reach[column], given_up)) usable |= line_bit(column);
    }
    board.keep_columns(matching.owner(given_up), usable);
  }
  return true;
}

/// An upper bound on the queens that fit: the smallest matching of rows or columns to either kind
/// of diagonal.
int room_on_diagonals(const Board& board) {
  const Position position(board);
  int room = board.size();
  for (const Line first : {0, kMaxSize}) {
    Choices rising{};
    Choices falling{};
    for (int i = 0; i < board.size(); ++i) {
      const std::uint64_t open = position.open_squares(first + i);
      rising[i] = open << i;
      falling[i] = open << (kMaxSize - 1 - i);
    }
    room = std::min({room, Matching(rising).size(), Matching(falling).size()});
  }
  return room;
}

/// The board with only these columns open in its even rows, and those in its odd rows.
Board part_of(Board board, Mask in_even_rows, Mask in_odd_rows) {
  for (int row = 0; row < board.size(); ++row) {
    board.keep_columns(row, row % 2 == 0 ? in_even_rows : in_odd_rows);
  }
  return board;
}

/// The parity law: there are as many even rows as even columns, so if k queens have an even row and
/// an odd column, then k have an odd row and an even column. So the dark squares hold 2k queens and
/// the light ones the rest, each on diagonals of their own colour. Returns whether some k fits.
bool obeys_parity_law(const Board& board) {
  const int n = board.size();
  const auto room = [&](Mask in_even_rows, Mask in_odd_rows) {
    return rows_to_columns(part_of(board, in_even_rows, in_odd_rows)).size();
  };
  const int light = room_on_diagonals(part_of(board, kEvenLines, ~kEvenLines));
  const int dark = room_on_diagonals(part_of(board, ~kEvenLines, kEvenLines));
  const int least_k = std::max(
      {(n + 1) / 2 - room(kEvenLines, 0), n / 2 - room(0, ~kEvenLines), (n - light + 1) / 2});
  const int most_k = std::min({room(~kEvenLines, 0), room(0, kEvenLines), dark / 2});
  return least_k <= most_k;
}

}  // namespace

std::optional<Board> presolve(const Board& board) {
  Board reduced = board;
  for (std::optional<Board> before; before != reduced;) {
    before = reduced;
    close_squares_that_empty_a_line(reduced);
    if (!close_unmatchable_squares(reduced)) return std::nullopt;
  }
  if (room_on_diagonals(reduced) < board.size() || !obeys_parity_law(reduced)) return std::nullopt;
  return reduced;
}

}  // namespace nqueens::core
