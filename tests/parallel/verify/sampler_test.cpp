#include "parallel/verify/sampler.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

constexpr UnitId kUnits = 3000;

/// Its k is a unit's thousands.
struct EngineWithK : test::FakeEngine {
  EngineWithK() : FakeEngine(kUnits, {}) {}
  int k_of(UnitId unit) const override { return static_cast<int>(unit / 1000); }
};

std::vector<Candidate> candidates(const std::function<Candidate(UnitId)>& make) {
  std::vector<Candidate> all;
  for (UnitId unit = 0; unit < kUnits; ++unit) all.push_back(make(unit));
  return all;
}

TEST(Sampler, GivesEachKAndEachRunItsShareWithEverySeed) {
  // The k have 0, a quarter and three quarters of the solutions. Run 0 has a fifth of each.
  const auto all = candidates([](UnitId unit) {
    return Candidate{{unit, unit % 5 == 0 ? 0U : 1U, unit < 1000 ? 0U : unit < 2000 ? 1U : 3U}};
  });
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const std::vector<UnitId> drawn = Sampler(EngineWithK(), all, seed).draw(120);
    ASSERT_EQ(drawn.size(), 120);
    const auto those = [&](auto is_counted) { return std::ranges::count_if(drawn, is_counted); };
    EXPECT_NEAR(those([](UnitId unit) { return unit < 1000; }), 4, 1) << "by their cost alone";
    EXPECT_NEAR(those([](UnitId unit) { return unit >= 2000; }), 85, 1);
    EXPECT_NEAR(those([](UnitId unit) { return unit % 5 == 0; }), 24, 3);
  }
}

TEST(Sampler, GivesEachUnitOnceAndTheLowestRankFirst) {
  const auto all = candidates([](UnitId unit) {
    return Candidate{{unit, 1, unit == 7 ? 1'000'000U : 1U}, unit % 100 == 7 ? -1 : 2};
  });
  Sampler sampler(EngineWithK(), all, 5);
  std::set<UnitId> seen;
  for (const std::uint64_t size : {10, 20, 1000, 1000}) {
    for (const UnitId unit : sampler.draw(size)) {
      EXPECT_EQ(unit % 100 == 7, seen.size() < 30) << unit;
      EXPECT_TRUE(seen.insert(unit).second) << unit;
    }
  }
  EXPECT_EQ(seen.size(), 2030);
  EXPECT_EQ(sampler.draw(5000).size(), kUnits - 2030);
}

}  // namespace
}  // namespace nqueens::parallel
