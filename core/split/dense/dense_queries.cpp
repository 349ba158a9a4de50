// Searching for the tails again under each head would repeat nearly the same search thousands of
// times. Instead the placements on the tail's rows are listed once, and each queen of a head
// strikes out those that it attacks. Heads come in depth-first order, so most cost one filter, for
// their last queen.
//
// Each head's tails are then sorted into groups by their columns, and written as entries of its
// lookup.
#include "core/split/dense/dense_queries.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace nqueens::core::split {
namespace {

constexpr Word column_bit(int column) { return Word{line_bit(column)} << kTailSetShift; }

constexpr Word column_byte(int queen, int column) {
  return static_cast<Word>(column * kEntryScale) << 8 * queen;
}

/// The test for the tails on these rows that a queen attacks. Her column is a bit. Each of her two
/// diagonals is a word with a byte for each row: the column where the diagonal crosses it.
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

namespace {

/// Gives each way to place `Queens` queens of the tails an entry, when it is first met.
template <std::size_t Queens>
class Dictionary {
 public:
  Dictionary(int first_queen, int first_index, std::vector<std::array<Entry, Queens>>& squares)
      : first_queen_(first_queen), first_index_(first_index), squares_(squares) {}

  Entry entry_for(Tail tail) {
    std::size_t key = 0;
    for (std::size_t i = 0; i < Queens; ++i)
      key = key * kMaxHalfWidth + column_in(tail, first_queen_ + i);
    if (entries_[key] == 0) entries_[key] = add(tail);
    return entries_[key];
  }

 private:
  Entry add(Tail tail) {
    const std::size_t index = first_index_ + squares_.size();
    int queen = first_queen_;
    for (Entry& square : squares_.emplace_back()) {
      square = static_cast<Entry>(square_index(queen, column_in(tail, queen)) * kEntryScale);
      ++queen;
    }
    return static_cast<Entry>(index * kEntryScale);
  }

  int first_queen_;
  int first_index_;
  std::vector<std::array<Entry, Queens>>& squares_;
  std::array<Entry, std::size_t{1} << 4 * Queens> entries_{};
};

/// Makes a group for each column set that the head's tails have. Returns where each set's first
/// tail goes.
std::vector<std::uint32_t> lay_out_groups(std::span<const Tail> tails, int sets,
                                          DenseQueries::Head& head) {
  std::vector<std::uint32_t> by_set(sets);
  for (const Tail tail : tails) ++by_set[set_of(tail)];
  head.groups.reserve(sets - std::ranges::count(by_set, 0U));
  for (int set = 0; set < sets; ++set) {
    const auto padded = static_cast<std::uint16_t>(round_up(by_set[set], 2));
    if (padded != 0) head.groups.push_back({0, padded, static_cast<std::uint16_t>(set)});
  }
  std::ranges::stable_sort(head.groups, {}, &DenseQueries::Group::tails);

  std::uint32_t end = 0;
  for (DenseQueries::Group& group : head.groups) {
    group.first_tail = by_set[group.set] = end;
    end += group.tails;
  }
  head.tails.resize(end);
  return by_set;
}

template <class First>
void add_tails(std::span<const Tail> tails, int sets, First first, Dictionary<2> second,
               DenseQueries::Head& head) {
  std::vector<std::uint32_t> next = lay_out_groups(tails, sets, head);
  for (const Tail tail : tails)
    head.tails[next[set_of(tail)]++] = {first.entry_for(tail), second.entry_for(tail)};
}

template <class Item>
std::size_t bytes_of(const std::vector<Item>& items) {
  return items.capacity() * sizeof(Item);
}

}  // namespace

std::size_t DenseQueries::bytes() const {
  std::size_t total = bytes_of(heads);
  for (const Head& head : heads) {
    total += bytes_of(head.pairs) + bytes_of(head.triples) + bytes_of(head.groups) +
             bytes_of(head.tails);
  }
  return total;
}

DenseQueries list_dense_queries(const Lattice& lattice, const SetIndex& sets, int head_queens,
                                TailLister& lister, const Pulse& pulse) {
  DenseQueries list;
  const auto add_head = [&](const Placement& queens, const FreeColumns& free_columns,
                            std::span<const Tail> tails) {
    DenseQueries::Head& head = list.heads.emplace_back();
    head.queens = queens;
    head.free_columns = free_columns;
    if (lattice.queens() - head_queens == kLongestTail) {
      add_tails(tails, sets.size(), Dictionary(0, kFirstTriple, head.triples),
                {3, kFirstPair, head.pairs}, head);
    } else {
      add_tails(tails, sets.size(), Dictionary(0, kFirstPair, head.pairs),
                {2, kFirstPair, head.pairs}, head);
    }
  };
  lister.for_each_head(lattice, head_queens, sets, pulse, add_head);
  return list;
}

}  // namespace nqueens::core::split
