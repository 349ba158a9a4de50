// A round takes steps in order until its tables fill the memory. Its tables are then grouped, first
// by their targets and then by their heads. The fewest heads that serve all the tables would be a
// set cover, so they are chosen greedily: the tables vote, and those that can take the winner
// leave.
#include "core/split/tables/planner.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/split/tables/moment.hpp"

namespace nqueens::core::split {
namespace {

/// Numbers one colour's tables in the order in which they are first asked for.
class TableNumbers {
 public:
  explicit TableNumbers(const ColourView& colour) : colour_(colour) {}

  std::size_t cells_to_add(RowSet row_set) const {
    return numbers_.contains(key_of(row_set)) ? 0 : colour_.cell_count();
  }

  std::size_t number_of(RowSet row_set, std::vector<RowSet>& tables) {
    const auto [known, is_new] = numbers_.try_emplace(key_of(row_set), tables.size());
    if (is_new) tables.push_back(colour_.canonical(row_set));
    return known->second;
  }

 private:
  std::pair<Mask, int> key_of(RowSet row_set) const {
    const RowSet canonical = colour_.canonical(row_set);
    return {canonical.rows, canonical.parity};
  }

  const ColourView& colour_;
  std::map<std::pair<Mask, int>, std::size_t> numbers_;
};

/// A head's rows, from the top: how far each lies below the targets' top, and its open columns.
using HeadRows = std::vector<std::pair<int, Mask>>;

/// A table that has no group yet.
struct Candidate {
  TableGroup::Member member;
  std::vector<HeadRows> heads;  // that it could take, the most central first
};

std::vector<HeadRows> possible_heads(const Lattice& queries, int targets_top, Sharing sharing) {
  const int rows = std::min(sharing.head_queens + sharing.spare_rows, queries.queens());
  std::vector<HeadRows> heads;
  for (Mask chosen = 0; chosen <= all_lines(rows); ++chosen) {
    if (std::popcount(chosen) != sharing.head_queens) continue;
    HeadRows& head = heads.emplace_back();
    for (Mask rest = chosen; rest != 0; rest = without_first(rest)) {
      const int queen = first_line(rest);
      head.emplace_back(queries.board_row(queen) - targets_top, queries.rows[queen].open);
    }
    std::sort(head.begin(), head.end());
  }
  return heads;
}

/// The head that the most tables could take. A table's vote counts for less, down to a half, the
/// less central the head is for it.
HeadRows most_wanted_head(const std::vector<Candidate>& candidates) {
  std::map<HeadRows, int> votes;
  for (const Candidate& candidate : candidates) {
    for (int rank = 0; rank < std::ssize(candidate.heads); ++rank) {
      votes[candidate.heads[rank]] += 32 - std::min(rank, 16);
    }
  }
  const auto has_fewer = [](const auto& a, const auto& b) { return a.second < b.second; };
  return std::max_element(votes.begin(), votes.end(), has_fewer)->first;
}

void put_head_first(Lattice& queries, int targets_top, const HeadRows& head) {
  auto next = queries.rows.begin();
  for (const auto& [depth, open] : head) {
    const Lattice::Row row{(depth + targets_top - queries.top) / 2, open};
    const auto found = std::find(next, queries.rows.end(), row);
    std::rotate(next++, found, found + 1);
  }
}

std::vector<TableGroup> group_by_head(std::vector<Candidate> left, int targets_top,
                                      std::size_t most_tables) {
  std::vector<TableGroup> groups;
  while (!left.empty()) {
    const HeadRows head = most_wanted_head(left);
    const auto takers = std::stable_partition(left.begin(), left.end(), [&](const Candidate& c) {
      return std::ranges::count(c.heads, head) == 0;
    });
    // The groups get equal sizes, so that a GPU takes about as long over each.
    const auto count = static_cast<std::size_t>(left.end() - takers);
    const std::size_t first_group = groups.size();
    const std::size_t new_groups = divide_up(count, most_tables);
    groups.resize(first_group + new_groups);
    for (std::size_t i = 0; i < count; ++i) {
      TableGroup::Member& member = takers[static_cast<std::ptrdiff_t>(i)].member;
      put_head_first(member.queries, targets_top, head);
      groups[first_group + i * new_groups / count].members.push_back(std::move(member));
    }
    left.erase(takers, left.end());
  }
  return groups;
}

}  // namespace

Round plan_round(std::span<const Tile> tiles, StepPlace start,
                 const std::array<const ColourView*, 2>& colours, std::size_t most_cells) {
  Round round{.tables = {}, .steps = {}, .end = start};
  std::array numbers{TableNumbers(*colours[0]), TableNumbers(*colours[1])};
  std::size_t cells = 0;
  for (StepPlace& at = round.end; at.tile < tiles.size(); at = {at.tile + 1, 0}) {
    for (; at.step < tiles[at.tile].steps.size(); ++at.step) {
      const auto [first, weight] = tiles[at.tile].steps[at.step];
      const RowSet second = first.complement(colours[0]->board().size());
      if (!colours[0]->has_room_for(first) || !colours[1]->has_room_for(second)) continue;
      cells += numbers[0].cells_to_add(first) + numbers[1].cells_to_add(second);
      if (cells > most_cells && !round.steps.empty()) return round;
      round.steps.push_back({at.tile,
                             weight,
                             {numbers[0].number_of(first, round.tables[0]),
                              numbers[1].number_of(second, round.tables[1])}});
    }
  }
  return round;
}

std::vector<SameTargets> group_tables(const ColourView& colour, std::span<const RowSet> tables,
                                      Sharing sharing) {
  std::vector<SameTargets> all;
  std::vector<std::vector<Candidate>> candidates;  // for each of those
  std::map<std::vector<Lattice::Row>, std::size_t> numbers;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    const Lattice targets(colour.board(), tables[table], colour.target_parity());
    const auto [known, is_new] = numbers.try_emplace(targets.rows, all.size());
    if (is_new) {
      all.push_back({targets, {}});
      candidates.emplace_back();
    }
    const int top = all[known->second].targets.top;
    Lattice queries(colour.board(), tables[table], 1 - colour.target_parity());
    queries.top += top - targets.top;
    queries.sort_middle_first();
    candidates[known->second].push_back({{table, queries, least_moment(tables[table].rows)},
                                         possible_heads(queries, top, sharing)});
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].groups =
        group_by_head(std::move(candidates[i]), all[i].targets.top, sharing.most_tables);
  }
  return all;
}

}  // namespace nqueens::core::split
