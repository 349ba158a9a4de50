// A layout is made in three stages. Every column set is replaced by its representative. The
// representatives' target sets are sorted into 27 kinds, such that those of one kind need much the
// same query sets. Then the kinds are grouped greedily into rectangles.
//
// One rectangle for everything would count many of the cells that representatives are meant to
// save, and one for each kind would pay a join's fixed costs 27 times.
#include "core/split/tables/table_layout.hpp"

#include <algorithm>
#include <cstddef>
#include <tuple>

#include "core/split/lists/targets.hpp"
#include "core/split/tables/moment.hpp"

namespace nqueens::core::split {
namespace {

/// A join has a fixed cost for each target set and each query set. It is modelled as this many more
/// sets on the other side. The CPU's dense join took the same time with any figure from 5 to 40. A
/// GPU's figure is higher, since it packs its targets again for each rectangle.
constexpr std::size_t kIdleSetsOnCpu = 20;
constexpr std::size_t kIdleSetsOnGpu = 100;

/// The sets that any of these kinds need, in ascending order.
std::vector<Mask> sets_needed(const std::vector<Mask>& kinds_by_set, Mask kinds) {
  std::vector<Mask> sets;
  for (Mask set = 0; set < kinds_by_set.size(); ++set) {
    if ((kinds_by_set[set] & kinds) != 0) sets.push_back(set);
  }
  return sets;
}

/// Counts the sets that some kinds need. Many sets are needed by the same kinds, so it keeps one
/// entry for all such sets.
class Census {
 public:
  explicit Census(const std::vector<Mask>& kinds_by_set) {
    for (const Mask kinds : kinds_by_set) {
      if (kinds == 0) continue;
      const auto known = std::ranges::find(entries_, kinds, &Entry::kinds);
      ++(known == entries_.end() ? entries_.emplace_back(Entry{kinds, 0}) : *known).sets;
    }
  }

  std::size_t needed_by(Mask kinds) const {
    std::uint32_t count = 0;
    for (const Entry entry : entries_) count += (entry.kinds & kinds) != 0 ? entry.sets : 0;
    return count;
  }

 private:
  struct Entry {
    Mask kinds;
    std::uint32_t sets;  ///< That just those kinds need.
  };

  std::vector<Entry> entries_;
};

/// Groups the kinds, so that each group makes one rectangle. Two groups are united for as long as
/// that saves more in fixed costs than it adds in needless cells.
std::vector<Mask> group_kinds(const Census& targets, const Census& queries, std::size_t idle_sets) {
  const auto cost = [&](Mask kinds) {
    return (targets.needed_by(kinds) + idle_sets) * (queries.needed_by(kinds) + idle_sets);
  };
  std::vector<Mask> groups;
  for (Mask kind = 1; kind != 0; kind <<= 1) {
    if (targets.needed_by(kind) != 0) groups.push_back(kind);
  }
  while (true) {
    std::array<std::size_t, 32> costs{};
    std::ranges::transform(groups, costs.begin(), cost);
    std::size_t best_gain = 0;
    std::pair<std::size_t, std::size_t> best;
    for (std::size_t second = 0; second < groups.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        const std::size_t apart = costs[first] + costs[second];
        const std::size_t together = cost(groups[first] | groups[second]);
        if (together + best_gain >= apart) continue;
        best_gain = apart - together;
        best = {first, second};
      }
    }
    if (best_gain == 0) return groups;
    groups[best.first] |= groups[best.second];
    groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(best.second));
  }
}

}  // namespace

TableLayout::TableLayout(int n, const std::array<std::vector<Mask>, 2>& halves, int target_parity,
                         Rows rows, bool is_open, const Pulse& pulse)
    : target_parity_(target_parity),
      target_width_(half_width(n, target_parity)),
      query_width_(half_width(n, 1 - target_parity)),
      rows_(rows),
      is_open_(is_open),
      mirror_of_(line_bit(half_width(n, 0))),
      block_of_(line_bit(target_width_)),
      number_of_(line_bit(target_width_)) {
  for (Mask half = 0; half < mirror_of_.size(); ++half) {
    mirror_of_[half] = static_cast<std::uint16_t>(reversed(half, kMaxHalfWidth));
  }
  const Needs needs = find_needs(halves, pulse);
  all_query_sets_ = sets_needed(needs.by_query_set, ~Mask{0});
  const std::size_t idle_sets = rows == Rows::kTargetSets ? kIdleSetsOnCpu : kIdleSetsOnGpu;
  for (const Mask kinds :
       group_kinds(Census(needs.by_target_set), Census(needs.by_query_set), idle_sets))
    add_block(n, sets_needed(needs.by_target_set, kinds), sets_needed(needs.by_query_set, kinds));
}

std::uint32_t TableLayout::cell_of(Mask even_half, Mask odd_half) const {
  const Columns columns = representative(even_half, odd_half);
  const Block& block = blocks_[block_of_[columns.targets]];
  return cell_at(block, number_of_[columns.targets], block.query_sets.number_of(columns.queries));
}

/// Slides the columns as far left as they go, and does the same to their mirror image. The image is
/// chosen if it fits on the board and its target set has the lesser shape.
TableLayout::Columns TableLayout::representative(Mask even_half, Mask odd_half) const {
  const auto arranged = [&](Mask even, Mask odd) {
    return target_parity_ == 0 ? Columns{even, odd} : Columns{odd, even};
  };
  if (!is_open_ || (even_half | odd_half) == 0) return arranged(even_half, odd_half);
  const auto slid_left = [&](Mask even, Mask odd) {
    const int gap = first_line(even | odd);
    return arranged(even >> gap, odd >> gap);
  };
  const Columns slid = slid_left(even_half, odd_half);
  // Column c goes to 2 * kMaxHalfWidth - c.
  const Columns mirrored = slid_left(Mask{mirror_of_[even_half]} << 1, mirror_of_[odd_half]);
  const bool fits = mirrored.targets >> target_width_ == 0 && mirrored.queries >> query_width_ == 0;
  const auto key = [](Columns c) { return std::tuple(shape_of(c.targets), c.targets, c.queries); };
  return fits && key(mirrored) < key(slid) ? mirrored : slid;
}

/// Target sets need much the same query sets if they have as much room on the left, as much on the
/// right, and lie the same way round. That makes 27 kinds.
int TableLayout::kind_of(Mask target_set) const {
  if (target_set == 0) return 0;
  const int left = std::min(first_line(target_set), 2);
  const int right = std::min(target_width_ - 1 - last_line(target_set), 2);
  const Mask shape = shape_of(target_set);
  const Mask mirrored = shape_of(mirror_of_[target_set]);
  return left + 3 * right + 9 * (shape < mirrored ? 0 : shape == mirrored ? 1 : 2);
}

TableLayout::Needs TableLayout::find_needs(const std::array<std::vector<Mask>, 2>& halves,
                                           const Pulse& pulse) const {
  Needs needs{std::vector<Mask>(line_bit(target_width_)),
              std::vector<Mask>(line_bit(query_width_))};
  for (const Mask even : halves[0]) {
    pulse();
    for (const Mask odd : halves[1]) {
      const Columns columns = representative(even, odd);
      Mask& kind = needs.by_target_set[columns.targets];
      if (kind == 0) kind = line_bit(kind_of(columns.targets));
      needs.by_query_set[columns.queries] |= kind;
    }
  }
  return needs;
}

void TableLayout::add_block(int n, std::vector<Mask> target_sets,
                            const std::vector<Mask>& query_sets) {
  const auto moments_of = [n](const std::vector<Mask>& sets, int parity) {
    std::vector<int> moments;
    moments.reserve(sets.size());
    for (const Mask set : sets) moments.push_back(moment(set, parity, n));
    return moments;
  };
  std::stable_sort(target_sets.begin(), target_sets.end(), [&](Mask a, Mask b) {
    return moment(a, target_parity_, n) > moment(b, target_parity_, n);
  });
  for (std::size_t number = 0; number < target_sets.size(); ++number) {
    block_of_[target_sets[number]] = static_cast<std::uint8_t>(blocks_.size());
    number_of_[target_sets[number]] = static_cast<std::uint16_t>(number);
  }
  const std::vector<int> target_moments = moments_of(target_sets, target_parity_);
  const std::vector<int> query_moments = moments_of(query_sets, 1 - target_parity_);
  const int greatest =
      target_moments.front() + *std::max_element(query_moments.begin(), query_moments.end());
  greatest_moment_ = std::max(greatest_moment_, greatest);
  std::size_t rows = target_sets.size();
  std::size_t row_length = query_sets.size();
  if (rows_ == Rows::kQuerySets) std::swap(rows, row_length);
  row_length = round_up(row_length, kCellsPerChunk);
  blocks_.push_back({target_sets, target_moments, SetIndex(query_sets, query_width_), greatest,
                     cell_count_, row_length});
  cell_count_ += rows * row_length;
}

}  // namespace nqueens::core::split
