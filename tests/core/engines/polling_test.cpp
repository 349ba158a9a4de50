// Units that would take years must poll, and must be fit to go on after being abandoned.
#include <gtest/gtest.h>

#include <vector>

#include "core/bitboard/engine.hpp"
#include "core/engines/engines.hpp"
#include "core/search/symmetric.hpp"
#include "tests/core/support.hpp"

namespace nqueens::core {
namespace {

struct Stop {};

void stop(double done) {
  EXPECT_TRUE(0 <= done && done <= 1) << done;
  throw Stop{};
}

std::vector<std::unique_ptr<Worker>> every_worker(const Engine& engine) {
  std::vector<std::unique_ptr<Worker>> workers;
  for (const Simd& simd : available_simd()) workers.push_back(engine.worker({.simd = simd}));
  workers.push_back(engine.checker());
  return workers;
}

TEST(Polling, StopsEverySearchOnTheWidestBoard) {
  for (const auto& engine :
       {make_engine(EngineKind::kReference, Board(32)), make_bitboard_engine(Board(32)),
        make_bitboard_engine(random_board(32, 1)), make_turn_engine(Board(32), Turn::kHalf),
        make_engine(EngineKind::kTightest, Board(32))}) {
    for (const auto& worker : every_worker(*engine)) {
      EXPECT_THROW(worker->count(engine->unit_count() / 2, stop), Stop) << engine->unit_list();
    }
  }
}

TEST(Polling, AnAbandonedUnitCanBeCountedAgain) {
  const auto expect_recount = [](const Engine& engine, Count solutions) {
    for (const auto& worker : every_worker(engine)) {
      EXPECT_THROW(worker->count(0, stop), Stop);
      EXPECT_EQ(worker->count(0, never_stop), solutions);
    }
  };
  expect_recount(*make_engine(EngineKind::kReference, Board(11)), 2680);
  expect_recount(*make_bitboard_engine(Board(13), {.mirror = false, .split_depth = 0}), 73712);
}

TEST(Polling, BitboardKernelsReportRoughlyHowFarTheyAre) {
  const auto engine = make_bitboard_engine(Board(14), {.mirror = false, .split_depth = 0});
  for (const Simd& simd : {best_simd(), scalar_simd()}) {
    std::vector<double> reports;
    engine->worker({.simd = simd})->count(0, [&](double done) { reports.push_back(done); });
    ASSERT_GT(reports.size(), 10) << simd.name;
    for (std::size_t i = 0; i < reports.size(); ++i) {
      ASSERT_NEAR(reports[i], (i + 1.0) / reports.size(), 0.2) << simd.name;
    }
  }
}

}  // namespace
}  // namespace nqueens::core
