// A share of a job that needs no coordination, so that machines can count on their own.
//
// Shard I of K is the units whose number mod K is I. That is even and simple, but it scatters the
// neighbours that the pair join and a GPU count together. Part I of K keeps them together: it is
// made of whole groups of chains, which are dealt out by their sizes. On a board or an engine that
// has no groups, a part is the same as a shard. docs/units.md defines both, and they never change.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/engine.hpp"

namespace nqueens::parallel {

/// Shards or parts `first` to `last`, of `modulus`. The default is the whole job.
struct Shard {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::uint64_t modulus = 1;
  bool is_part = false;

  /// Whether it surely has every unit of a job of this many.
  bool is_whole(core::UnitId units) const;

  /// "shard" or "part".
  std::string kind() const { return is_part ? "part" : "shard"; }

  /// As `--shard` and `--part` take it: "3/8", or "0-3/8".
  std::string name() const;

  /// As in "part 3/8".
  std::string label() const { return kind() + ' ' + name(); }

  bool operator==(const Shard&) const = default;
};

/// Empty unless the text is I/K or I-J/K, with I <= J < K.
std::optional<Shard> parse_shard(std::string_view text, bool is_part = false);

/// Visits each of the engine's units, with the number of the shard or part that has it, when the
/// job is divided as it is for `shard`. No such number is as large as the number of units.
void for_each_owner(const Shard& shard, const core::Engine& engine,
                    const std::function<void(core::UnitId unit, std::uint64_t owner)>& visit);

using UnitFilter = std::function<bool(core::UnitId)>;

inline bool any_unit(core::UnitId /*unit*/) { return true; }

UnitFilter units_of(const Shard& shard, const core::Engine& engine);

}  // namespace nqueens::parallel
