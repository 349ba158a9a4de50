#include "core/split/pairs/cover.hpp"

#include <algorithm>
#include <climits>
#include <random>
#include <unordered_map>
#include <utility>

#include "core/split/tables/moment.hpp"

namespace nqueens::core::split {
namespace {

/// Making and slicing a base's nodes takes as long as counting this many sheets of them. 2.2
/// timed 2% slower.
constexpr double kSearchCost = 1.5;

/// How many bases one attempt of the local search gives up.
constexpr int kBasesDropped = 3;

/// The board's rows that a half of the other parity than the targets' stands for.
Mask rows_between(Mask target_rows, Mask half) {
  return spread_out(half) << (1 - first_line(target_rows) % 2);
}

/// Roughly how many nodes a base makes of one target. Two queens of one colour that are d rows
/// apart share a diagonal in about 4 (n - d) / n^2 of their placements.
double likely_nodes(int n, Mask target_rows, Mask base_rows) {
  double nodes = 1;
  for (int columns = n / 2 + 1; base_rows != 0; base_rows = without_first(base_rows), --columns) {
    nodes *= columns;
    for (Mask rest = target_rows | without_first(base_rows); rest != 0; rest = without_first(rest))
      nodes *=
          1 - 4.0 * std::max(n - std::abs(first_line(base_rows) - first_line(rest)), 0) / n / n;
  }
  return nodes;
}

struct Base {
  Mask rows;
  double nodes;
  std::vector<int> sets{};  ///< All that it could serve.
  std::size_t served = 0;
  std::size_t loose = 0;  ///< Of its sets, those that no base serves.

  double cost_of(std::size_t count) const {
    return count == 0 ? 0
                      : nodes * (kSearchCost + static_cast<double>(divide_up(count, kSheetLanes)));
  }
};

/// Gives each row set a base.
class Assignment {
 public:
  Assignment(std::span<const Mask> sets, const auto& nodes_of)
      : choices_(sets.size()), base_of_(sets.size(), kNone) {
    std::unordered_map<Mask, int> numbers;
    for (int set = 0; set < std::ssize(sets); ++set) {
      for (Mask one = sets[set]; one != 0; one = without_first(one)) {
        for (Mask two = without_first(one); two != 0; two = without_first(two)) {
          const Mask rows = sets[set] ^ line_bit(first_line(one)) ^ line_bit(first_line(two));
          const auto [known, is_new] = numbers.try_emplace(rows, bases_.size());
          if (is_new) bases_.push_back({rows, nodes_of(rows)});
          bases_[known->second].sets.push_back(set);
          ++bases_[known->second].loose;
          choices_[set].push_back(known->second);
        }
      }
      loose_.push_back(set);
    }
    serve_loose_sets();
  }

  /// Gives up a few bases with sets in common, and keeps what the greedy rule makes of their sets
  /// if that costs no more.
  void try_to_improve() {
    const double before = cost_;
    std::vector<std::pair<int, int>> undo;
    for (int dropped = 0; dropped < kBasesDropped; ++dropped) {
      const int near = loose_.empty() ? static_cast<int>(random_() % base_of_.size())
                                      : any_of(bases_[any_of(choices_[any_of(loose_)])].sets);
      const int base = base_of_[near];
      if (base == kNone) continue;
      for (const int set : bases_[base].sets) {
        if (base_of_[set] != base) continue;
        undo.emplace_back(set, base);
        loose_.push_back(set);
        move(set, kNone);
      }
    }
    serve_loose_sets();
    if (cost_ <= before * (1 + 1e-9)) return;
    for (const auto& [set, base] : undo) move(set, base);
  }

  const std::vector<Base>& bases() const { return bases_; }
  int base_of(int set) const { return base_of_[set]; }
  double cost() const { return cost_; }

 private:
  static constexpr int kNone = -1;

  int any_of(const std::vector<int>& items) { return items[random_() % items.size()]; }

  void move(int set, int to) {
    const int from = std::exchange(base_of_[set], to);
    for (const auto& [number, change] : {std::pair(from, -1), std::pair(to, 1)}) {
      if (number == kNone) {
        for (const int choice : choices_[set]) bases_[choice].loose += change;
      } else {
        Base& base = bases_[number];
        cost_ += base.cost_of(base.served + change) - base.cost_of(base.served);
        base.served += change;
      }
    }
  }

  /// Greedily: again and again, takes the sets that cost least each.
  void serve_loose_sets() {
    for (std::size_t i = 1; i < loose_.size(); ++i) std::swap(loose_[i], loose_[random_() % i]);
    while (!loose_.empty()) {
      auto [base, count] = best_offer();
      std::erase_if(loose_, [&, chosen = base, left = count](int set) mutable {
        if (left == 0 || std::ranges::count(choices_[set], chosen) == 0) return false;
        --left;
        move(set, chosen);
        return true;
      });
    }
  }

  /// A base, and how many loose sets it should take.
  std::pair<int, std::size_t> best_offer() const {
    std::pair<int, std::size_t> best{kNone, 0};
    double best_cost = 0;
    for (const int set : loose_) {
      for (const int number : choices_[set]) {
        const Base& base = bases_[number];
        if (base.served % kSheetLanes != 0)
          return {number, round_up(base.served, kSheetLanes) - base.served};
        for (const std::size_t count : {base.loose, base.loose - base.loose % kSheetLanes}) {
          const double cost = base.cost_of(base.served + count) - base.cost_of(base.served);
          if (best.first != kNone && cost * best.second >= best_cost * count) continue;
          best = {number, count};
          best_cost = cost;
        }
      }
    }
    return best;
  }

  std::vector<Base> bases_;
  std::vector<std::vector<int>> choices_;  // each set's bases
  std::vector<int> base_of_;
  std::vector<int> loose_;
  double cost_ = 0;
  std::mt19937 random_;  // Always the same seed, so the work is the same each time.
};

/// Lays out the bases in use as a trie, with their sheets.
class TrieMaker {
 public:
  TrieMaker(Mask target_rows, std::span<const Mask> sets, const Assignment& assignment,
            Cover& cover)
      : target_rows_(target_rows), sets_(sets), assignment_(assignment), cover_(cover) {}

  /// For some bases that all have the rows `placed`.
  Cover::Branch branch_for(std::span<int> bases, Mask placed) {
    if (rows_of(bases.front()) == placed) return add_sheets(bases.front());
    Cover::Branch branch{.least_moment = INT_MAX};
    while (!bases.empty()) {
      const int row = commonest_row(bases, placed);
      const auto others = std::stable_partition(
          bases.begin(), bases.end(), [&](int base) { return has_line(rows_of(base), row); });
      Cover::Branch& next =
          branch.branches.emplace_back(branch_for({bases.begin(), others}, placed | line_bit(row)));
      next.row = row;
      branch.least_moment = std::min(branch.least_moment, next.least_moment);
      bases = {others, bases.end()};
    }
    return branch;
  }

 private:
  Mask rows_of(int base) const { return assignment_.bases()[base].rows; }

  /// Rows near the targets count for a little more, since they leave fewer nodes.
  int commonest_row(std::span<const int> bases, Mask placed) const {
    const int middle = (first_line(target_rows_) + last_line(target_rows_)) / 2;
    std::array<int, kMaxHalfWidth> votes{};
    for (const int base : bases) {
      for (Mask rest = rows_of(base) & ~placed; rest != 0; rest = without_first(rest))
        votes[first_line(rest)] += 64 - std::abs(2 * first_line(rest) - middle);
    }
    return static_cast<int>(std::ranges::max_element(votes) - votes.begin());
  }

  Cover::Branch add_sheets(int base) {
    Cover::Branch leaf{.least_moment = INT_MAX, .first_sheet = cover_.sheets.size()};
    std::size_t lane = 0;
    for (const int set : assignment_.bases()[base].sets) {
      if (assignment_.base_of(set) != base) continue;
      Sheet& sheet = lane == 0 ? cover_.sheets.emplace_back() : cover_.sheets.back();
      const Mask last_two = sets_[set] ^ rows_of(base);
      sheet.rows[2 * lane] = sheet.swapped_rows[2 * lane + 1] = first_line(last_two);
      sheet.rows[2 * lane + 1] = sheet.swapped_rows[2 * lane] = last_line(last_two);
      for (auto& lanes : sheet.at_peace) lanes[lane] = 0x0101;
      sheet.at_peace[last_line(last_two) - first_line(last_two)][lane] = 0;
      cover_.lanes[set] = (cover_.sheets.size() - 1) * kSheetLanes + lane;
      lane = (lane + 1) % kSheetLanes;
      const Mask rows = target_rows_ | rows_between(target_rows_, sets_[set]);
      leaf.least_moment = std::min(leaf.least_moment, least_moment(rows));
    }
    leaf.sheets = cover_.sheets.size() - leaf.first_sheet;
    return leaf;
  }

  Mask target_rows_;
  std::span<const Mask> sets_;
  const Assignment& assignment_;
  Cover& cover_;
};

}  // namespace

Cover find_cover(int n, Mask target_rows, std::span<const Mask> query_rows, int attempts) {
  Assignment assignment(query_rows, [&](Mask half) {
    return likely_nodes(n, target_rows, rows_between(target_rows, half));
  });
  for (int attempt = 0; attempt < attempts; ++attempt) assignment.try_to_improve();

  Cover cover;
  cover.lanes.resize(query_rows.size());
  cover.cost = assignment.cost();
  std::vector<int> in_use;
  for (int number = 0; number < std::ssize(assignment.bases()); ++number) {
    if (assignment.bases()[number].served != 0) in_use.push_back(number);
  }
  cover.trie = TrieMaker(target_rows, query_rows, assignment, cover).branch_for(in_use, 0);
  return cover;
}

}  // namespace nqueens::core::split
