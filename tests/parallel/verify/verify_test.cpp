// What a check draws, by what means it recounts, and what it records.
#include "parallel/verify/verify.hpp"

#include <gtest/gtest.h>

#include "parallel/count.hpp"
#include "tests/parallel/checkpoint/checkpoints.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::Board;
using core::EngineKind;
using core::UnitId;
using test::read_file;
using test::true_checkpoint;

class Verify : public testing::Test {
 protected:
  void save(const Checkpoint& checkpoint) const {
    test::write_file(file, checkpoint_text(checkpoint));
  }
  Verdict check(const VerifyOptions& options) const {
    return verify(read_inputs({file}, {}), options);
  }

  static Evidence evidence_in(const std::vector<std::filesystem::path>& files) {
    return weigh_evidence(read_checkpoints(files, {}));
  }

  static std::vector<UnitId> recounted(const Verdict& verdict) {
    std::vector<UnitId> units;
    for (const Claim& claim : verdict.checkpoint.claims) {
      if (verdict.runs.contains(claim.run)) units.push_back(claim.unit);
    }
    return units;
  }

  test::ScratchFolder folder;
  const std::string file = folder / "count.txt";
  const std::string other = folder / "other.txt";
  const Checkpoint nine = true_checkpoint(Board(9));
  const UnitId units = nine.identity.unit_count;
};

TEST_F(Verify, PrefersWhatNobodyHasCheckedYetItsSeedRepeatsASample) {
  save(nine);
  const std::vector<UnitId> first = recounted(check({.sample = 5, .seed = 1}));
  EXPECT_EQ(first.size(), 5);
  EXPECT_EQ(recounted(check({.sample = 5, .seed = 1})), first);
  check({.sample = 5, .seed = 2});
  EXPECT_EQ(evidence_in({file}).confirmed.units, 10);

  const Verdict rest = check({.sample = std::nullopt, .seed = 3});
  EXPECT_EQ(rest.units_passed_over, 10);
  EXPECT_EQ(rest.units_recounted, units - 10);
  EXPECT_EQ(evidence_in({file}).by_means.at(Means::kChecker).units, units);
  EXPECT_EQ(read_checkpoints({file}, {}).seconds(), 100) << "checking is not counting";
}

TEST_F(Verify, DrawsOnlyFromTheUnitsRunsAndShardThatAreNamed) {
  Checkpoint halves = true_checkpoint(Board(9), EngineKind::kBitboard, {0, 0, 2}, 1);
  halves.absorb(true_checkpoint(Board(9), EngineKind::kBitboard, {1, 1, 2}, 2));
  halves.sort_claims();
  save(halves);
  EXPECT_EQ(recounted(check({.units = {{1, 9}, {15, 15}}, .runs = {2}, .shard = {0, 0, 3}})),
            (std::vector<UnitId>{3, 9, 15}));

  const std::string before = read_file(file);
  EXPECT_THROW(check({.units = {{0, units}}}), std::invalid_argument);
  EXPECT_THROW(check({.runs = {3}}), std::invalid_argument);
  EXPECT_EQ(read_file(file), before);
}

TEST_F(Verify, IntoAFileLeavesTheInputsAloneAndGoesByThatFileOnly) {
  save(nine);
  check({.sample = std::nullopt});
  const std::string published = read_file(file);
  check({.sample = 4, .into = other});
  EXPECT_EQ(check({.sample = std::nullopt, .into = other}).units_recounted, units - 4);
  EXPECT_EQ(read_file(file), published);
  EXPECT_EQ(read_checkpoints({other}, {}).claims.size(), units);

  save(true_checkpoint(Board(8)));
  EXPECT_THROW(check({.into = other}), std::invalid_argument);
  EXPECT_THROW(check({.into = test::write_file(other, "my thesis\n")}), std::invalid_argument);
  EXPECT_EQ(read_file(other), "my thesis\n");
}

TEST_F(Verify, ACopyKeepsTheConfirmationsOfTheFileThatItReplaces) {
  save(nine);
  check({.sample = 6});
  write_copy(file, nine, {});
  EXPECT_EQ(evidence_in({file}).confirmed.units, 6);
}

TEST_F(Verify, AFastRecountTakesTheOtherJoinAndCatchesEveryWrongUnit) {
  count({.board = Board(15), .engine = EngineKind::kSplit, .checkpoint = file});
  Checkpoint faulty = read_checkpoints({file}, {});
  for (const int place : {2, 40}) ++faulty.claims.at(place).count;
  save(faulty);
  const Verdict verdict = check({.sample = std::nullopt, .recount = Recount::kFast});
  EXPECT_EQ(verdict.by_means, (UnitsByMeans{{Means::kOtherJoin, faulty.claims.size()}}));
  ASSERT_EQ(verdict.wrong.size(), 2);
  EXPECT_EQ(verdict.wrong[1].claim, faulty.claims[40]);
  EXPECT_EQ(verdict.wrong[1].recount, faulty.claims[40].count - 1);

  EXPECT_EQ(check({.sample = 1, .recount = Recount::kFast, .repaired = other}).checkpoint.sum(),
            2279184);
  EXPECT_EQ(evidence_in({other}).runs.at(faulty.claims[2].run).wrong, 2)
      << "a repair hides nothing";
}

TEST_F(Verify, AFastRecountOfADevicesWorkIsOnTheCpu) {
  Checkpoint by_device = true_checkpoint(Board(10), EngineKind::kSplit);
  by_device.runs.at(1).simd = kDeviceRun;
  save(by_device);
  EXPECT_EQ(check({.sample = 3, .recount = Recount::kFast}).by_means,
            (UnitsByMeans{{Means::kOtherHardware, 3}}));
}

TEST_F(Verify, TheDefaultIsFastWhereTheCheckerWouldBeSlowAndATimeLimitIsNoError) {
  Checkpoint large = test::blank_checkpoint(Board(28), EngineKind::kSplit);
  large.add_run(new_run({}, "avx2", 1));
  const auto engine = engine_for(large.identity);
  for (UnitId position = 0; position < 4; ++position) {
    large.claims.push_back({engine->unit_at(position), large.runs.begin()->first, 1});
  }
  large.sort_claims();
  save(large);
  struct Enough {};
  const auto expect_fast = [](const UnitsByMeans& means, std::optional<double> /*seconds*/) {
    EXPECT_EQ(means, (UnitsByMeans{{Means::kOtherJoin, 4}}));
    throw Enough();
  };
  EXPECT_THROW(check({.on_forecast = expect_fast}), Enough);
  EXPECT_EQ(check({.seconds = 0.01, .recount = Recount::kSlow}).units_recounted, 0);
}

TEST_F(Verify, ConflictsAreAlwaysInTheSample) {
  Checkpoint in_conflict = nine;
  in_conflict.claims.push_back({4, 2, 1000});
  in_conflict.sort_claims();
  save(in_conflict);
  EXPECT_EQ(check({.units = {{9, 9}}, .repaired = other}).checkpoint.sum(), 352);
}

TEST_F(Verify, ARepairTrustsNothingThatOnlyAWrongRunCounted) {
  // Run 2 has the odd units, and every one of them is wrong. Only the first is in conflict.
  Checkpoint faulty = nine;
  for (Claim& claim : faulty.claims) {
    if (claim.unit % 2 == 1) claim = {claim.unit, 2, claim.count + 1};
  }
  faulty.claims.push_back(nine.claims[1]);
  faulty.sort_claims();

  save(faulty);
  check({.sample = 0, .repaired = other, .follow_up_seconds = 1000});
  EXPECT_EQ(read_checkpoints({other}, {}).sum(), 352);

  save(faulty);
  check({.sample = 0, .repaired = folder / "thinned.txt", .follow_up_seconds = -1});
  const Checkpoint thinned = read_checkpoints({folder / "thinned.txt"}, {});
  for (const Claim& claim : nine.claims) {
    const bool is_kept = claim.unit % 2 == 0 || claim.unit == 1;
    EXPECT_EQ(thinned.claims_for(claim.unit).empty(), !is_kept) << claim.unit;
  }
}

}  // namespace
}  // namespace nqueens::parallel
