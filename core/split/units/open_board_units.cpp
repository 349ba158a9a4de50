// The open board's units: chains of row sets.
//
// Row sets taken in any order would cost two tables each. But take the top row off the board and
// put it back at the bottom. One colour did not have that row. Its rows have all moved up by one,
// which leaves its counts unchanged, so its table is used again, and the new row set costs one
// table. A chain repeats this. On an odd board the rows must go round two at a time, and a table is
// saved only when one colour has both.
//
// A mirror image of a chain is another chain with as many solutions, so only one of them is
// counted, with a weight. Transposing swaps rows with columns, so column sets of a higher class
// than the rows' are left out, and those of a lower class count twice.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <tuple>
#include <vector>

#include "core/bits.hpp"
#include "core/split/units/units.hpp"

namespace nqueens::core::split {
namespace {

/// Halves seen as rings of beads. A necklace is a half up to rotation; a class is one up to
/// reflection as well, and, where the two colours are interchangeable, up to complement.
///
/// A chain rotates its halves, and a mirror reflects them, so these name the chains that need
/// counting only once. The unit list asks for the least rotation of each half many times, so that
/// is tabulated, in six bytes for each of at most 65,536 halves.
class Necklaces {
 public:
  explicit Necklaces(int width) : width_(width), facts_(line_bit(width)) {
    for (Mask half = 0; half <= all_lines(width); ++half) {
      Facts& facts = facts_[half];
      facts.mirrored = static_cast<std::uint16_t>(reversed(half, width));
      facts.least = static_cast<std::uint16_t>(half);
      for (facts.period = 1; facts.period < width; ++facts.period) {
        const Mask image = rotated(half, facts.period);
        if (image == half) break;
        if (image >= facts.least) continue;
        facts.least = static_cast<std::uint16_t>(image);
        facts.places_to_least = facts.period;
      }
    }
  }

  /// Each line moves down by `places`, from 0 to the width, and the lowest go round to the top.
  Mask rotated(Mask half, int places) const {
    return (half | half << width_) >> places & all_lines(width_);
  }
  Mask mirrored(Mask half) const { return facts_[half].mirrored; }
  Mask complement(Mask half) const { return half ^ all_lines(width_); }

  Mask least_rotation(Mask half) const { return facts_[half].least; }
  int places_to_least(Mask half) const { return facts_[half].places_to_least; }

  /// The fewest places, at least one, that rotate the half into itself.
  int period(Mask half) const { return facts_[half].period; }

  /// The least half of its class.
  Mask class_of(Mask half, bool with_complement) const {
    const auto either_way_round = [&](Mask ring) {
      return std::min(least_rotation(ring), least_rotation(mirrored(ring)));
    };
    return std::min(either_way_round(half),
                    either_way_round(with_complement ? complement(half) : half));
  }

  /// The halves with this many lines, by class, then by necklace, then by value.
  std::vector<Mask> sorted_halves(int lines, bool with_complement) const {
    std::vector<Mask> halves;
    for (Mask half = 0; half <= all_lines(width_); ++half) {
      if (std::popcount(half) == lines) halves.push_back(half);
    }
    const auto key = [&](Mask half) {
      return std::tuple(class_of(half, with_complement), least_rotation(half), half);
    };
    std::sort(halves.begin(), halves.end(), [&](Mask a, Mask b) { return key(a) < key(b); });
    return halves;
  }

 private:
  struct Facts {
    std::uint16_t mirrored;
    std::uint16_t least;
    std::uint8_t places_to_least;
    std::uint8_t period;
  };

  int width_;
  std::vector<Facts> facts_;
};

class OpenBoardUnits : public UnitList {
 public:
  explicit OpenBoardUnits(int n)
      : n_(n),
        is_odd_(n % 2 == 1),
        rings_{Necklaces(half_width(n, 0)), Necklaces(half_width(n, 1))} {
    // On an even board the first colour is the one with more queens; on an odd one, the even
    // colour.
    const int odd_lines = half_width(n, 1);
    halves_.resize(odd_lines + 1);
    for (int queens = is_odd_ ? 0 : (odd_lines + 1) / 2; queens <= odd_lines; ++queens) {
      halves_[queens] = {rings_[0].sorted_halves(queens + n % 2, is_balanced(queens)),
                         rings_[1].sorted_halves(queens, is_balanced(queens))};
      for (const Mask odd_rows : halves_[queens][1]) {
        if (class_of(odd_rows) == odd_rows) add_class(queens, odd_rows);
      }
    }
  }

  ColumnSets columns(const Family& family) const override {
    ColumnSets sets;
    for (const int parity : {0, 1}) {
      for (const Mask half : within_cut(family.odd_rows, parity)) {
        sets.halves[parity].push_back({half, is_cut(parity) && class_of(half) == family.odd_rows});
      }
    }
    keep_part(family, sets.halves[1]);
    return sets;
  }

  StepsAt steps(const Family& family) const override {
    return [this, chains = chains_of(family.odd_rows)](UnitId place) {
      return steps_of(chains[place]);
    };
  }

  std::vector<Group> groups(const Family& family) const override {
    constexpr std::size_t kMostChains = 128;
    const std::vector<Chain> chains = chains_of(family.odd_rows);
    Group places(chains.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, [&](std::size_t place) { return chains[place].start.even; });
    std::vector<Group> groups;
    for (const auto some : parts_of<std::uint16_t>(places, kMostChains))
      groups.emplace_back(some.begin(), some.end());
    return groups;
  }

 private:
  /// The two halves of a chain's first row set. In that step the first colour has the even squares.
  struct Start {
    Mask odd;
    Mask even;
    auto operator<=>(const Start&) const = default;
  };

  struct Chain {
    Start start;
    int images;  ///< How many different chains its mirror images are, itself included.
  };

  std::vector<Chain> chains_of(Mask odd_rows) const {
    std::vector<Chain> chains;
    for (const Mask even_rows : within_cut(odd_rows, 0)) {
      const int images = count_images({odd_rows, even_rows});
      if (images != 0) chains.push_back({{odd_rows, even_rows}, images});
    }
    return chains;
  }

  std::vector<Tile::Step> steps_of(Chain chain) const {
    const auto [start, images] = chain;
    // Where both colours have n / 2 queens, either can be the first, so every solution is met twice
    // and the weight is halved. A chain that equals all its images has weight 1, which cannot be
    // halved. Its odd steps mirror its even steps, so the odd steps are left out instead.
    const bool is_met_twice = is_balanced(std::popcount(start.odd));
    const bool has_odd_steps = !is_odd_ && !(is_met_twice && images == 1);
    const int weight = is_met_twice ? (images + 1) / 2 : images;
    std::vector<Tile::Step> steps;
    steps.reserve(n_);
    for (int turn = 0; turn < rings_[1].period(start.odd); ++turn) {
      const Mask odd = rings_[1].rotated(start.odd, turn);
      const Mask rows = interleave(rings_[0].rotated(start.even, turn), odd);
      if (is_odd_ && images == 1) {
        // This cycle is its own mirror image, so of each row set and its image only one is counted.
        const Mask image = reversed(rows, n_);
        if (rows <= image) steps.push_back({{rows, 0}, rows == image ? 1 : 2});
        continue;
      }
      steps.push_back({{rows, 0}, weight});
      if (has_odd_steps) {
        steps.push_back({{interleave(odd, rings_[0].rotated(start.even, turn + 1)), 1}, weight});
      }
    }
    return steps;
  }

  void add_class(int queens, Mask odd_rows) {
    const std::size_t even_halves = within_cut(odd_rows, 0).size();
    const std::size_t odd_halves = within_cut(odd_rows, 1).size();
    const double steps = rings_[1].period(odd_rows) * (is_odd_ ? 1 : 2);
    const auto column_sets = static_cast<double>(even_halves * odd_halves);
    add_families({queens, odd_rows, 0, 1, chains_of(odd_rows).size(), steps, column_sets},
                 odd_halves);
  }

  /// Whether both colours have n / 2 queens.
  bool is_balanced(int odd_queens) const { return 4 * odd_queens == n_; }

  /// Whether transposing cuts off halves of this parity. An odd board's even halves are wider than
  /// its odd rows, and so cannot be ranked against them.
  bool is_cut(int parity) const { return parity == 1 || !is_odd_; }

  Mask class_of(Mask half) const {
    return rings_[1].class_of(half, is_balanced(std::popcount(half)));
  }

  /// The even or odd halves, of rows or columns, that are counted with these odd rows. Those of a
  /// higher class than the rows' are cut off, and left to their transposes.
  std::span<const Mask> within_cut(Mask odd_rows, int parity) const {
    const std::vector<Mask>& all = halves_[std::popcount(odd_rows)][parity];
    return {all.begin(), std::partition_point(all.begin(), all.end(), [&](Mask half) {
              return !is_cut(parity) || class_of(half) <= odd_rows;
            })};
  }

  /// Names a chain, whichever of its row sets it starts from. Moving the top row to the bottom
  /// again and again goes round a cycle of starts, and the name is the least of them.
  Start cycle_of(Start start) const {
    const Mask odd = rings_[1].least_rotation(start.odd);
    // On an odd board the halves' widths differ by one, so the cycle pairs every rotation of one
    // half with every rotation of the other.
    if (is_odd_) return {odd, rings_[0].least_rotation(start.even)};
    Mask even = all_lines(kMaxHalfWidth);
    for (int places = rings_[1].places_to_least(start.odd); places < std::max(n_ / 2, 1);
         places += rings_[1].period(start.odd)) {
      even = std::min(even, rings_[0].rotated(start.even, places));
    }
    return {odd, even};
  }

  /// How many different chains the mirrors make of this one, itself included. It is 0 if one of the
  /// others is counted in its place.
  int count_images(Start start) const {
    const auto down_one = [&](Mask half) { return is_odd_ ? half : rings_[1].rotated(half, 1); };
    std::array<Start, 8> images{start};
    std::size_t count = 1;
    const auto add_images = [&](const auto& mirror) {
      for (std::size_t i = 0; i < count; ++i) images[count + i] = mirror(images[i]);
      count *= 2;
    };
    add_images([&](Start s) {  // upside down
      return Start{down_one(rings_[1].mirrored(s.odd)), rings_[0].mirrored(s.even)};
    });
    if (!is_odd_)
      add_images([&](Start s) { return Start{down_one(s.even), s.odd}; });  // left to right
    if (is_balanced(std::popcount(start.odd))) {
      add_images([&](Start s) {
        return Start{rings_[1].complement(s.odd), rings_[0].complement(s.even)};
      });
    }

    const Start cycle = cycle_of(start);
    std::size_t fixed = 0;
    for (const Start image : std::span(images).first(count)) {
      const Start other = cycle_of(image);
      if (other < cycle && class_of(other.odd) == start.odd) return 0;
      if (other == cycle) ++fixed;
    }
    return static_cast<int>(count / fixed);
  }

  int n_;
  bool is_odd_;
  std::array<Necklaces, 2> rings_;
  std::vector<std::array<std::vector<Mask>, 2>> halves_;  // by odd queens and parity, sorted
};

}  // namespace

std::unique_ptr<UnitList> open_board_units(int n) { return std::make_unique<OpenBoardUnits>(n); }

}  // namespace nqueens::core::split
