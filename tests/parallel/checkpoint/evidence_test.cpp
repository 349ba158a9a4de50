// What counts as a confirmation, and what each is worth.
#include "parallel/checkpoint/evidence.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tests/parallel/checkpoint/checkpoints.hpp"

namespace nqueens::parallel {
namespace {

using core::Board;
using core::EngineKind;
using test::true_checkpoint;

RunInfo run_on(std::string_view simd, std::set<Note> notes = {}) {
  return {.version = "1.2.0", .simd = std::string(simd), .notes = std::move(notes)};
}

RunInfo recount_on(const std::string& simd, std::set<Note> notes = {}) {
  notes.insert({"simd", simd});
  return run_on(kRecountRun, std::move(notes));
}

TEST(Means, AreNeverStrongerThanWhatBothRunsRecorded) {
  const Note other{"join", "other"};
  const Note dense{"join", "dense"};
  RunInfo of_first_release = run_on("avx2");
  of_first_release.version = "1.0.0";
  const std::vector<std::tuple<RunInfo, RunInfo, Means>> cases{
      {run_on("avx2"), run_on("avx2"), Means::kSameCode},
      {run_on("avx2"), recount_on("avx2"), Means::kSameCode},
      {run_on("avx2"), run_on(kRecountRun), Means::kSameCode},
      {run_on("avx2"), RunInfo{}, Means::kSameCode},
      {run_on("avx2"), run_on("avx2", {dense}), Means::kSameCode},
      {run_on("avx2"), run_on("avx2", {{"join", "pairs"}}), Means::kSameCode},
      {run_on(kDeviceRun), recount_on("opencl"), Means::kSameCode},
      {run_on(kCheckerRun), run_on(kCheckerRun), Means::kSameCode},
      {of_first_release, recount_on("avx2", {other}), Means::kSameCode},
      {run_on("avx2"), recount_on("sse4"), Means::kOtherSimd},
      {run_on("avx2"), recount_on("avx2", {other}), Means::kOtherJoin},
      {run_on("avx2", {dense}), run_on("avx2", {{"join", "sparse"}}), Means::kOtherJoin},
      {run_on(kDeviceRun), recount_on("avx2"), Means::kOtherHardware},
      {run_on(kDeviceRun), run_on(kCheckerRun), Means::kChecker}};
  for (std::size_t number = 0; number < cases.size(); ++number) {
    const auto& [one, another, means] = cases[number];
    EXPECT_EQ(means_between(one, another, EngineKind::kSplit), means) << number;
    EXPECT_EQ(means_between(another, one, EngineKind::kSplit), means) << number;
  }
  EXPECT_EQ(means_between(run_on("avx2"), run_on("sse4"), EngineKind::kReference),
            Means::kSameCode);
}

Checkpoint joined(Checkpoint one, const Checkpoint& other) {
  one.absorb(other);
  one.sort_claims();
  return one;
}

TEST(Evidence, ACopyConfirmsNothingAndASecondRunItsOwnUnits) {
  const Checkpoint first = true_checkpoint(Board(12), EngineKind::kSplit);
  EXPECT_EQ(weigh_evidence(joined(first, first)).confirmed.units, 0);

  const Checkpoint second = true_checkpoint(Board(12), EngineKind::kSplit, {0, 0, 3}, 2);
  const Evidence evidence = weigh_evidence(joined(first, second));
  EXPECT_EQ(evidence.confirmed.units, second.claims.size());
  EXPECT_EQ(evidence.confirmed.solutions, static_cast<double>(second.sum()));
  EXPECT_EQ(evidence.by_means.at(Means::kSameCode).units, second.claims.size());
  EXPECT_EQ(evidence.runs.at(1).checked, second.claims.size());
  EXPECT_EQ(evidence.job.solutions, 14200);
  core::Count total = 0;
  for (const auto& [k, subtotal] : evidence.by_k) total += subtotal.sum;
  EXPECT_EQ(total, 14200);
  EXPECT_EQ(evidence.by_k.begin()->first, 3);
}

TEST(Evidence, AConflictConfirmsNothingAndBlamesTheRunsWithoutAMajority) {
  Checkpoint checkpoint = true_checkpoint(Board(8));
  const core::Count right = checkpoint.claims[4].count;
  checkpoint = joined(checkpoint, {.identity = checkpoint.identity, .claims = {{4, 2, right + 1}}});
  Evidence evidence = weigh_evidence(checkpoint);
  EXPECT_EQ(evidence.runs.at(1).wrong + evidence.runs.at(2).wrong, 2);

  checkpoint = joined(checkpoint, {.identity = checkpoint.identity, .claims = {{4, 3, right}}});
  evidence = weigh_evidence(checkpoint);
  EXPECT_EQ(evidence.runs.at(1).wrong, 0);
  EXPECT_EQ(evidence.runs.at(2).wrong, 1);
  EXPECT_EQ(evidence.confirmed.units, 0);
}

TEST(Evidence, OfTheFilesThatAReleaseWrote) {
  const auto of = [](const std::string& kind) {
    return weigh_evidence(read_checkpoints({FIXTURES "/format-1-split-1-" + kind + ".txt"}, {}));
  };
  const RunInfo part = of("part-labelled-unfinished").runs.begin()->second.info;
  EXPECT_EQ(part.label(), "Zoë 100%");
  EXPECT_EQ(part.share().value().label(), "part 0/2");

  const Evidence confirmed = of("confirmed-finished");
  EXPECT_EQ(confirmed.by_means.at(Means::kChecker).units, 3);
  EXPECT_EQ(confirmed.by_means.at(Means::kOtherJoin).units, 4);
  EXPECT_EQ(of("recounts-only-unfinished").confirmed.units, 0);

  const Evidence repaired = of("repaired-finished");
  core::UnitId wrong = 0;
  for (const auto& [id, run] : repaired.runs) wrong += run.wrong;
  EXPECT_EQ(wrong, 1);
}

TEST(Label, ComesBackFromAFileAsItWasGiven) {
  std::vector<std::string> labels{" two  spaces ", "100%41", "nqueens-checkpoint 1 n=8", "Zoë"};
  std::mt19937 random(1);
  for (int i = 0; i < 200; ++i) {
    std::string& label = labels.emplace_back(1 + random() % kMostLabelBytes, ' ');
    for (char& byte : label)
      byte = static_cast<char>(random() % 2 ? 32 + random() % 95 : 128 + random() % 128);
  }
  Checkpoint checkpoint = true_checkpoint(Board(4));
  for (const std::string& label : labels) {
    checkpoint.runs.at(1).notes = {label_note(label)};
    const Reading reading = parse_checkpoint(checkpoint_text(checkpoint));
    ASSERT_EQ(reading.checkpoint.value().runs.at(1).label(), label);
  }
  for (const std::string& bad : {std::string(), std::string("a\nb"), std::string(101, 'a')}) {
    EXPECT_THROW(label_note(bad), std::invalid_argument);
  }
}

}  // namespace
}  // namespace nqueens::parallel
