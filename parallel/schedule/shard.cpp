#include "parallel/schedule/shard.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <memory>
#include <queue>
#include <utility>
#include <vector>

#include "core/split/engine.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;
using core::split::SplitEngine;

/// A group of chains, with its units in all the families of its class.
struct WeighedGroup {
  std::size_t first_family;
  core::split::Group places;
  std::uint64_t weight;
};

/// About a chain's time, in whole numbers so that every machine agrees. A larger table costs less
/// for each cell, since more of its cells share a search.
std::uint64_t weight_of_chain(const core::split::Family& family) {
  // On the open board the steps and cells are whole, and far too few for a double to round them.
  const auto root = [](double number) { return std::floor(std::sqrt(number)); };
  const double cells = std::round(family.column_sets * family.parts);
  return std::llround(family.steps * root(cells * root(cells)));
}

/// By k, and heaviest first.
std::map<int, std::vector<WeighedGroup>> groups_of(const SplitEngine& engine) {
  std::map<int, std::vector<WeighedGroup>> groups;
  for (std::size_t number = 0; number < engine.families().size(); ++number) {
    const core::split::Family& family = engine.families()[number];
    if (family.part != 0) continue;
    for (core::split::Group& places : engine.groups_of(number)) {
      const std::uint64_t weight = places.size() * weight_of_chain(family);
      groups[family.odd_queens].push_back({number, std::move(places), weight});
    }
  }
  for (auto& [odd_queens, some] : groups) {
    std::ranges::stable_sort(some, std::greater(), &WeighedGroup::weight);
  }
  return groups;
}

/// Each group goes to the part that has least so far. The groups of each k are dealt by themselves,
/// since a cell's time differs widely from one k to another, and from one machine to another.
void deal_groups(const SplitEngine& engine, std::uint64_t parts,
                 const std::function<void(UnitId, std::uint64_t)>& visit) {
  for (const auto& [odd_queens, groups] : groups_of(engine)) {
    using Load = std::pair<std::uint64_t, std::uint64_t>;  // a weight, and the part that has it
    std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
    while (loads.size() < std::min<std::uint64_t>(parts, groups.size())) {
      loads.emplace(0, loads.size());
    }
    for (const auto& [first_family, places, weight] : groups) {
      const auto [load, part] = loads.top();
      loads.pop();
      loads.emplace(load + weight, part);
      for (int family = 0; family < engine.families()[first_family].parts; ++family) {
        const UnitId first_unit = engine.first_unit_of(first_family + family);
        for (const UnitId place : places) visit(first_unit + place, part);
      }
    }
  }
}

}  // namespace

bool Shard::is_whole(UnitId units) const {
  return first == 0 && last + 1 >= std::min(modulus, units);
}

std::string Shard::name() const {
  return std::to_string(first) + (first == last ? "" : "-" + std::to_string(last)) + "/" +
         std::to_string(modulus);
}

std::optional<Shard> parse_shard(std::string_view text, bool is_part) {
  const auto read = [](std::string_view digits, std::uint64_t& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end();
  };
  const std::size_t slash = text.find('/');
  const std::string_view range = text.substr(0, slash);
  const std::size_t dash = range.find('-');
  Shard shard{.is_part = is_part};
  const bool is_read = slash != text.npos && read(range.substr(0, dash), shard.first) &&
                       read(dash == text.npos ? range : range.substr(dash + 1), shard.last) &&
                       read(text.substr(slash + 1), shard.modulus);
  if (!is_read || shard.first > shard.last || shard.last >= shard.modulus) return std::nullopt;
  return shard;
}

void for_each_owner(const Shard& shard, const core::Engine& engine,
                    const std::function<void(UnitId, std::uint64_t)>& visit) {
  const auto* const split = dynamic_cast<const SplitEngine*>(&engine);
  if (shard.is_part && split != nullptr && !split->board().is_constrained()) {
    return deal_groups(*split, shard.modulus, visit);
  }
  const UnitId units = engine.unit_count();
  for (UnitId unit = 0; unit < units; ++unit) visit(unit, unit % shard.modulus);
}

UnitFilter units_of(const Shard& shard, const core::Engine& engine) {
  if (shard.is_whole(engine.unit_count())) return any_unit;
  const auto is_own = std::make_shared<std::vector<bool>>(engine.unit_count());
  for_each_owner(shard, engine, [&](UnitId unit, std::uint64_t owner) {
    (*is_own)[unit] = shard.first <= owner && owner <= shard.last;
  });
  return [is_own](UnitId unit) -> bool { return (*is_own)[unit]; };
}

}  // namespace nqueens::parallel
