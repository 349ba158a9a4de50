#include "parallel/verify/sampler.hpp"

#include <algorithm>
#include <cmath>

namespace nqueens::parallel {
namespace {

constexpr double kShareByCost = 0.1;

}  // namespace

Sampler::Sampler(const core::Engine& engine, const std::vector<Candidate>& candidates,
                 std::uint64_t seed)
    : random_(seed) {
  double solutions = 0;
  double cost = 0;
  for (const auto& [claim, rank] : candidates) {
    solutions += static_cast<double>(claim.count);
    cost += engine.cost(claim.unit);
  }
  entries_.reserve(candidates.size());
  for (const auto& [claim, rank] : candidates) {
    const double length =
        (1 - kShareByCost) * static_cast<double>(claim.count) / std::max(solutions, 1.0) +
        kShareByCost * engine.cost(claim.unit) / cost;
    entries_.push_back({rank, engine.k_of(claim.unit), claim.run, claim.unit, length});
  }
  std::sort(entries_.begin(), entries_.end());
}

std::vector<core::UnitId> Sampler::draw(std::uint64_t size) {
  std::vector<core::UnitId> drawn;
  while (drawn.size() < size && !entries_.empty()) {
    draw_from_lowest_rank(size - drawn.size(), drawn);
  }
  std::sort(drawn.begin(), drawn.end());
  return drawn;
}

/// Draws at least one, and fewer than `size` if a unit is longer than a step.
void Sampler::draw_from_lowest_rank(std::uint64_t size, std::vector<core::UnitId>& drawn) {
  const auto end = std::ranges::upper_bound(entries_, entries_.front().rank, {}, &Entry::rank);
  const bool takes_all = size >= static_cast<std::uint64_t>(end - entries_.begin());
  double length = 0;
  for (auto entry = entries_.begin(); entry != end; ++entry) length += entry->length;
  // Not a distribution of the standard library, whose values for a seed differ between libraries.
  const double start = std::ldexp(static_cast<double>(random_() >> 11), -53);
  double passed = 0;
  double steps_taken = 0;
  auto kept = entries_.begin();
  for (auto entry = entries_.begin(); entry != end; ++entry) {
    passed += entry->length;
    const double steps = std::ceil(passed / length * static_cast<double>(size) - start);
    if (takes_all || steps > steps_taken) {
      drawn.push_back(entry->unit);
    } else {
      *kept++ = *entry;
    }
    steps_taken = steps;
  }
  entries_.erase(kept, end);
}

}  // namespace nqueens::parallel
