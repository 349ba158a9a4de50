// nqueens bench: its answers, its arithmetic and its files. No test depends on a speed.
#include <gtest/gtest.h>

#include <atomic>
#include <cmath>

#include "score/timing.hpp"
#include "tests/cli/process.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::score {
namespace {

using test::contains;
using test::is_refusal;
using test::run;

const std::string kReleased = FIXTURES "/standard-1.json";
constexpr Schedule kBrief{.rounds = 2, .slice_seconds = 0.001};

/// Its second worker is wrong on one pass only, the one with this number.
Subject faulty(bool is_device, int wrong_pass) {
  const auto prepare = [=] {
    const auto passes = std::make_shared<std::atomic<int>>(0);
    return std::vector<Pass>{[](const core::Poll&) { return 92; },
                             [=](const core::Poll&) { return ++*passes == wrong_pass ? 93 : 92; }};
  };
  return {"device 3 (Planted)", is_device, {{"split/n:8", 92, prepare}}};
}

TEST(Score, OneWrongAnswerEndsItAndNamesTheThreadOrDevice) {
  const auto failure = test::message_of<std::runtime_error>;
  const auto burn = [](const Subject& subject) { burn_in({subject}, 600, [](const Lap&) {}, {}); };
  EXPECT_TRUE(failure([] {
                time_cpu(faulty(false, 2), kBrief, {});
              }).starts_with("wrong answer: thread 1 "));
  EXPECT_TRUE(failure([&] { burn(faulty(false, 5000)); }).starts_with("wrong answer: thread 1 "));
  const std::string of_device = "wrong answer: device 3 (Planted) counted 93 for split/n:8, not 92";
  EXPECT_EQ(failure([] { time_device(faulty(true, 2), "gpu:0", kBrief, {}); }), of_device);
  EXPECT_EQ(failure([&] { burn(faulty(true, 5000)); }), of_device);
  EXPECT_EQ(time_cpu(faulty(false, -1), kBrief, {}).at(1).rates.size(), 2);
}

TEST(Score, IsTheGeometricMeanOfTheMediansButForTheReference) {
  const std::string one(kOneThread);
  const Results results{.series = {{"reference/n:8", one, 92, {1, 1, 1}},
                                   {"bitboard/n:8", one, 92, {100, 100, 100}},
                                   {"split/n:8", one, 92, {100, 10'000, 1'000'000}}}};
  const Score score = score_of(results, kOneThread).value();
  EXPECT_NEAR(score.value, 1000, 1e-6);
  EXPECT_NEAR(score.spread.value(), std::log(10), 1e-9);
  EXPECT_FALSE(score_of(results, kAllThreads));
  EXPECT_TRUE(contains(results_text(results), " 10000x\n")) << results_text(results);
}

TEST(Score, WarnsOfABusyMachine) {
  EXPECT_TRUE(contains(busy_warning(1, 2).value(), "1.0 CPUs"));
  EXPECT_FALSE(busy_warning(0.02, 2));
  EXPECT_FALSE(busy_warning(1, 128));
}

// If this fails, the work has changed, and needs a new name.
TEST(Score, OnTheRecordBoardsAndTheSmallItCountsTheWorkOfTheReleasedFile) {
  Results results = results_here(core::best_simd().name, 2);
  results.series = time_cpu({"", false, cpu_pieces(core::best_simd(), 2)}, {1, 0}, {});
  const test::ScratchFolder folder;
  const Results saved = read_results(test::write_file(folder / "a.json", results_json(results)));
  EXPECT_EQ(results_text(saved), results_text(results));
  EXPECT_TRUE(contains(comparison_text(read_results(kReleased), saved), "split/n:26/pairs"));
}

class Compare : public testing::Test {
 protected:
  test::Outcome with(const std::string& text) const {
    return run({"bench", "--compare", kReleased, test::write_file(folder / "b.json", text)});
  }

  std::string changed(const std::function<void(Results&)>& change) const {
    Results results = read_results(kReleased);
    for (Series& series : results.series) series.other_loads.resize(series.rates.size());
    change(results);
    return results_json(results);
  }

  test::ScratchFolder folder;
};

TEST_F(Compare, GivesTheSecondOverTheFirst) {
  const test::Outcome outcome = with("\xEF\xBB\xBF" + changed([](Results& results) {
                                       results.cpu = "other\x1b[31m";
                                       for (Series& series : results.series) {
                                         for (double& rate : series.rates)
                                           rate *= series.workers == kOneThread ? 2 : 3;
                                       }
                                     }));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(contains(outcome.out, " 2.00x\n\nall threads") && outcome.out.ends_with(" 3.00x\n"))
      << outcome.out;
  EXPECT_FALSE(contains(outcome.out, "\x1b"));
}

TEST_F(Compare, RefusesOtherWorkAndOtherFiles) {
  EXPECT_TRUE(is_refusal(with(changed([](Results& own) { own.work = "standard-2"; })),
                         "different sets of work"));
  EXPECT_TRUE(
      is_refusal(with(changed([](Results& own) { own.series.pop_back(); })), "different pieces"));
  EXPECT_TRUE(
      is_refusal(with(changed([](Results& own) { own.series[0].rates[0] = -1; })), "its row"));
  EXPECT_TRUE(is_refusal(with(R"({"context": {}, "benchmarks": []})"), "names no set of work"));
  EXPECT_TRUE(is_refusal(with(test::read_file(kReleased).substr(0, 900)), "not the JSON"));
  EXPECT_TRUE(is_refusal(with(std::string(1'000'000, '[')), "not the JSON"));
  EXPECT_TRUE(is_refusal(run({"bench", "--compare", kReleased, "/dev/zero"}), "limit"));
  EXPECT_TRUE(is_refusal(run({"bench", "--compare", kReleased}), "two"));
}

TEST(BurnIn, OnTheRecordBoardsShowsThePaceAndHowMuchWasChecked) {
  const std::string text = test::output_of({"bench", "--minutes", "0.001", "-t", "2"});
  EXPECT_TRUE(contains(text, "100.0% of the first  2 threads\n") &&
              text.ends_with(" answers were right.\n"))
      << text;
}

}  // namespace
}  // namespace nqueens::score
