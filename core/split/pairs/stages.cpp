#include "core/split/pairs/stages.hpp"

#include <algorithm>
#include <map>

namespace nqueens::core::split {
namespace {

/// One chain's step.
struct Entry {
  std::size_t chain;
  Tile::Step step;
};

/// The steps that have the same targets.
using Phase = std::vector<Entry>;

Mask target_rows_of(RowSet row_set, int colour) {
  const int parity = (row_set.parity + shared_target_parity(colour)) % 2;
  return row_set.rows & spread_out(all_lines(kMaxHalfWidth)) << parity;
}

/// In the order of the longest chain. One that is its own mirror image leaves some steps out.
std::vector<Phase> phases_of(std::span<const Chain> chains) {
  std::vector<Phase> phases;
  std::map<Mask, std::size_t> numbers;
  const auto phase_of = [&](const Tile::Step& step) -> Phase& {
    const auto [known, is_new] =
        numbers.try_emplace(target_rows_of(step.row_set, 0), phases.size());
    return is_new ? phases.emplace_back() : phases[known->second];
  };
  for (const Tile::Step& step : *std::ranges::max_element(chains, {}, &Chain::size)) phase_of(step);
  for (std::size_t chain = 0; chain < chains.size(); ++chain) {
    for (const Tile::Step& step : chains[chain]) phase_of(step).push_back({chain, step});
  }
  return phases;
}

/// Keeps track of which tables one colour holds.
class Places {
 public:
  Places(int n, int colour, std::size_t chains) : n_(n), colour_(colour), held_(chains) {}

  /// kPlaces if the chain does not hold that table.
  std::size_t place_of(const Entry& entry) const { return place_of(entry.chain, own_rows(entry)); }

  bool holds(const Phase& phase) const {
    return std::ranges::all_of(phase, [&](const Entry& one) { return place_of(one) < kPlaces; });
  }

  /// A join for the first of these phases, and for as much of the next as there is room for.
  Filling fill(std::span<const Phase> phases) {
    Filling filling{colour_, target_rows_of(own_rows(phases.front().front()), colour_)};
    const std::vector<std::vector<RowSet>> wanted = coming_rows(phases, filling.target_rows);
    std::map<Mask, std::uint32_t> numbers;
    for (std::size_t chain = 0; chain < held_.size(); ++chain) {
      Mask taken = 0;
      for (const RowSet row_set : wanted[chain]) taken |= Mask{1} << place_of(chain, row_set);
      for (const RowSet row_set : wanted[chain]) {
        if (place_of(chain, row_set) < kPlaces) continue;
        const int place = first_line(~taken);
        taken |= line_bit(place);
        held_[chain][place] = row_set.slid_to_top();
        const Mask half = half_of(row_set.rows, 1 - first_line(filling.target_rows) % 2);
        const auto [known, is_new] = numbers.try_emplace(half, filling.query_rows.size());
        if (is_new) filling.query_rows.push_back(half);
        filling.tables.push_back(
            {static_cast<std::uint32_t>(place * held_.size() + chain), known->second});
      }
    }
    std::ranges::sort(filling.tables, {}, &Filling::Table::number);
    return filling;
  }

 private:
  RowSet own_rows(const Entry& entry) const {
    return colour_ == 0 ? entry.step.row_set : entry.step.row_set.complement(n_);
  }

  std::size_t place_of(std::size_t chain, RowSet row_set) const {
    return std::ranges::find(held_[chain], row_set.slid_to_top()) - held_[chain].begin();
  }

  /// Each chain's next few row sets, for as long as their targets have only moved up. They are
  /// moved back down, so their queries may lie below the board.
  std::vector<std::vector<RowSet>> coming_rows(std::span<const Phase> phases,
                                               Mask target_rows) const {
    std::vector<std::vector<RowSet>> coming(held_.size());
    for (const Phase& phase : phases) {
      const Mask own_targets = target_rows_of(own_rows(phase.front()), colour_);
      const int moved = first_line(target_rows) - first_line(own_targets);
      if (moved < 0 || n_ + moved > 2 * kMaxHalfWidth || own_targets << moved != target_rows) break;
      for (const Entry& entry : phase) {
        const RowSet back{own_rows(entry).rows << moved, (own_rows(entry).parity + moved) % 2};
        std::vector<RowSet>& list = coming[entry.chain];
        if (list.size() < kPlaces && std::ranges::count(list, back) == 0) list.push_back(back);
      }
    }
    return coming;
  }

  int n_;
  int colour_;
  std::vector<std::array<RowSet, kPlaces>> held_;  // by chain, slid to the top
};

}  // namespace

std::vector<Stage> stages_of(int n, std::span<const Chain> chains) {
  const std::vector<Phase> phases = phases_of(chains);
  std::array colours{Places(n, 0, chains.size()), Places(n, 1, chains.size())};
  std::vector<Stage> stages;
  for (std::span rest(phases); !rest.empty(); rest = rest.subspan(1)) {
    std::vector<Filling> fillings;
    for (Places& colour : colours) {
      if (!colour.holds(rest.front())) fillings.push_back(colour.fill(rest));
    }
    if (!fillings.empty())
      stages.push_back({std::move(fillings), decltype(Stage::weights)(chains.size())});
    for (const Entry& entry : rest.front()) {
      const std::size_t places = colours[0].place_of(entry) * kPlaces + colours[1].place_of(entry);
      stages.back().weights[entry.chain][places] += entry.step.weight;
    }
  }
  return stages;
}

}  // namespace nqueens::core::split
