// Which units a part has. tests/docs/ compares that with the manual's definition.
#include "parallel/schedule/shard.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/engines/engines.hpp"

namespace nqueens::parallel {
namespace {

using core::Board;
using core::EngineKind;
using core::UnitId;

/// Each unit's part. A unit that is visited twice or never fails the test.
std::vector<std::uint64_t> owners(const core::Engine& engine, std::uint64_t parts) {
  constexpr std::uint64_t kNobody = -1;
  std::vector<std::uint64_t> found(engine.unit_count(), kNobody);
  UnitId visits = 0;
  for_each_owner({.modulus = parts, .is_part = true}, engine, [&](UnitId unit, auto owner) {
    found.at(unit) = owner;
    ++visits;
  });
  EXPECT_EQ(visits, found.size());
  EXPECT_TRUE(std::ranges::all_of(
      found, [&](std::uint64_t owner) { return owner < std::min(parts, found.size()); }));
  return found;
}

TEST(Parts, CoverEachUnitOnceHoweverManyTheyAre) {
  for (int n = 0; n <= 22; ++n) {
    const auto engine = core::make_engine(EngineKind::kSplit, Board(n));
    for (const std::uint64_t parts : {1ULL, 2ULL, 7ULL, 1ULL << 63}) {
      const std::vector<std::uint64_t> owner = owners(*engine, parts);
      const UnitFilter is_in_range = units_of({parts / 2, parts - 1, parts, true}, *engine);
      for (UnitId unit = 0; unit < owner.size(); ++unit) {
        ASSERT_EQ(is_in_range(unit), owner[unit] >= parts / 2) << n;
      }
    }
  }
}

TEST(Parts, AreShardsWhereThereAreNoGroups) {
  Board blocked(12);
  blocked.block(3, 4);
  for (const auto& engine : {core::make_engine(EngineKind::kSplit, blocked),
                             core::make_engine(EngineKind::kBitboard, Board(12))}) {
    const std::vector<std::uint64_t> owner = owners(*engine, 5);
    for (UnitId unit = 0; unit < owner.size(); ++unit) ASSERT_EQ(owner[unit], unit % 5);
  }
}

TEST(Parts, OfLargeBoardsCostTheSameWithinATenth) {
  for (int n = 26; n <= 28; ++n) {
    const auto engine = core::make_engine(EngineKind::kSplit, Board(n));
    for (const std::uint64_t parts : {3, 48, 64}) {
      std::vector<double> costs(parts);
      const std::vector<std::uint64_t> owner = owners(*engine, parts);
      for (UnitId unit = 0; unit < owner.size(); ++unit) costs[owner[unit]] += engine->cost(unit);
      EXPECT_LT(std::ranges::max(costs), 1.1 * std::ranges::min(costs)) << n << ' ' << parts;
    }
  }
}

// The manual's program gives this digest, in a minute. At n = 26 a class has several families.
TEST(Parts, NeverChange) {
  std::uint64_t digest = 0;
  for (const auto owner : owners(*core::make_engine(EngineKind::kSplit, Board(26)), 64)) {
    digest = digest * 1'000'003 + owner;
  }
  EXPECT_EQ(digest, 17519333707895235339U);
}

}  // namespace
}  // namespace nqueens::parallel
