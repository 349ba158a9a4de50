// Draws the units that `verify` recounts.
//
// An even draw would spend most of its time on units that hold almost none of the total, and could
// miss a whole machine by chance. So the units are laid end to end, by k and then by run, each as
// long as the solutions that it claims, and the sample is taken at equal steps from a random start.
// Each k and each run then gets its share. A tenth of a unit's length comes from its cost instead,
// since a faulty machine may claim no solutions at all.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "parallel/checkpoint/checkpoint.hpp"

namespace nqueens::parallel {

struct Candidate {
  Claim claim;
  int rank = 0;  ///< None is drawn while one of a lower rank is left.
};

class Sampler {
 public:
  Sampler(const core::Engine& engine, const std::vector<Candidate>& candidates, std::uint64_t seed);

  /// This many that it has not given before, or all that are left, in ascending order.
  std::vector<core::UnitId> draw(std::uint64_t size);

  std::uint64_t left() const { return entries_.size(); }

 private:
  struct Entry {
    int rank;
    int k;
    RunId run;
    core::UnitId unit;
    double length;

    auto operator<=>(const Entry&) const = default;
  };

  void draw_from_lowest_rank(std::uint64_t size, std::vector<core::UnitId>& drawn);

  std::vector<Entry> entries_;
  std::mt19937_64 random_;
};

}  // namespace nqueens::parallel
