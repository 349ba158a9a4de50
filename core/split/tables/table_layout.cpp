#include "core/split/tables/table_layout.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <tuple>

#include "core/split/lists/cells.hpp"
#include "core/split/tables/moment.hpp"

namespace nqueens::core::split {
namespace {

/// kind_of tells apart three amounts of room on each side, and three ways round.
constexpr int kKinds = 3 * 3 * 3;

/// A join pays for each set of either side as if it had this many more cells. The CPU's dense join,
/// with a row for each target set, timed alike from 5 to 40. A GPU packs its targets again for each
/// rectangle.
constexpr std::size_t kIdleSetsOnCpu = 20;
constexpr std::size_t kIdleSetsOnGpu = 100;

std::vector<Mask> either(const std::vector<Mask>& a, const std::vector<Mask>& b) {
  std::vector<Mask> sets;
  sets.reserve(a.size() + b.size());
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(sets));
  return sets;
}

/// The size of `either`, without making it.
std::size_t count_either(const std::vector<Mask>& a, const std::vector<Mask>& b) {
  std::size_t common = 0;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const Mask least = std::min(a[i], b[j]);
    common += a[i] == b[j] ? 1 : 0;
    i += a[i] == least ? 1 : 0;
    j += b[j] == least ? 1 : 0;
  }
  return a.size() + b.size() - common;
}

Rectangle united(const Rectangle& a, const Rectangle& b) {
  return {either(a.target_sets, b.target_sets), either(a.query_sets, b.query_sets)};
}

/// Unites rectangles for as long as fewer, larger joins cost less than the needless cells they add.
/// A join costs as much as if each side had `idle_sets` more sets.
void simplify(std::vector<Rectangle>& rectangles, std::size_t idle_sets) {
  const auto cost = [idle_sets](std::size_t target_sets, std::size_t query_sets) {
    return (target_sets + idle_sets) * (query_sets + idle_sets);
  };
  while (true) {
    std::size_t best_gain = 0;
    std::pair<std::size_t, std::size_t> best;
    for (std::size_t second = 0; second < rectangles.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        const Rectangle& a = rectangles[first];
        const Rectangle& b = rectangles[second];
        const std::size_t apart = cost(a.target_sets.size(), a.query_sets.size()) +
                                  cost(b.target_sets.size(), b.query_sets.size());
        // A target set is in one rectangle only.
        const std::size_t together = cost(a.target_sets.size() + b.target_sets.size(),
                                          count_either(a.query_sets, b.query_sets));
        if (together + best_gain >= apart) continue;
        best_gain = apart - together;
        best = {first, second};
      }
    }
    if (best_gain == 0) return;
    rectangles[best.first] = united(rectangles[best.first], rectangles[best.second]);
    rectangles.erase(rectangles.begin() + static_cast<std::ptrdiff_t>(best.second));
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
  std::vector<Rectangle> rectangles = rectangles_by_kind(halves, pulse);
  simplify(rectangles, rows == Rows::kTargetSets ? kIdleSetsOnCpu : kIdleSetsOnGpu);
  for (Rectangle& rectangle : rectangles) add_block(n, std::move(rectangle));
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
/// right, and lie the same way round.
int TableLayout::kind_of(Mask target_set) const {
  if (target_set == 0) return 0;
  const int left = std::min(first_line(target_set), 2);
  const int right = std::min(target_width_ - 1 - last_line(target_set), 2);
  const Mask shape = shape_of(target_set);
  const Mask mirrored = shape_of(mirror_of_[target_set]);
  return left + 3 * right + 9 * (shape < mirrored ? 0 : shape == mirrored ? 1 : 2);
}

/// A rectangle for each kind of target set, with every query set that any of them needs.
std::vector<Rectangle> TableLayout::rectangles_by_kind(
    const std::array<std::vector<Mask>, 2>& halves, const Pulse& pulse) const {
  std::vector<Mask> kind_if_needed(line_bit(target_width_));  // as a bit
  std::vector<Mask> kinds_that_need(line_bit(query_width_));
  for (const Mask even : halves[0]) {
    pulse();
    for (const Mask odd : halves[1]) {
      const Columns columns = representative(even, odd);
      Mask& kind = kind_if_needed[columns.targets];
      if (kind == 0) kind = line_bit(kind_of(columns.targets));
      kinds_that_need[columns.queries] |= kind;
    }
  }
  std::vector<Rectangle> rectangles(kKinds);
  for (Mask set = 0; set < kind_if_needed.size(); ++set) {
    if (kind_if_needed[set] != 0) rectangles[kind_of(set)].target_sets.push_back(set);
  }
  for (Mask set = 0; set < kinds_that_need.size(); ++set) {
    for (Mask kinds = kinds_that_need[set]; kinds != 0; kinds = without_first(kinds)) {
      rectangles[first_line(kinds)].query_sets.push_back(set);
    }
  }
  std::erase_if(rectangles,
                [](const Rectangle& rectangle) { return rectangle.target_sets.empty(); });
  return rectangles;
}

void TableLayout::add_block(int n, Rectangle rectangle) {
  whole_ = united(whole_, rectangle);
  const auto moments_of = [n](const std::vector<Mask>& sets, int parity) {
    std::vector<int> moments;
    moments.reserve(sets.size());
    for (const Mask set : sets) moments.push_back(moment(set, parity, n));
    return moments;
  };
  std::vector<Mask>& target_sets = rectangle.target_sets;
  std::stable_sort(target_sets.begin(), target_sets.end(), [&](Mask a, Mask b) {
    return moment(a, target_parity_, n) > moment(b, target_parity_, n);
  });
  for (std::size_t number = 0; number < target_sets.size(); ++number) {
    block_of_[target_sets[number]] = static_cast<std::uint8_t>(blocks_.size());
    number_of_[target_sets[number]] = static_cast<std::uint16_t>(number);
  }
  const std::vector<int> target_moments = moments_of(target_sets, target_parity_);
  const std::vector<int> query_moments = moments_of(rectangle.query_sets, 1 - target_parity_);
  const int greatest =
      target_moments.front() + *std::max_element(query_moments.begin(), query_moments.end());
  greatest_moment_ = std::max(greatest_moment_, greatest);
  std::size_t rows = target_sets.size();
  std::size_t row_length = rectangle.query_sets.size();
  if (rows_ == Rows::kQuerySets) std::swap(rows, row_length);
  row_length = round_up(row_length, kCellsPerStep);
  blocks_.push_back({target_sets, target_moments, SetIndex(rectangle.query_sets, query_width_),
                     greatest, cell_count_, row_length});
  cell_count_ += rows * row_length;
}

}  // namespace nqueens::core::split
