#include "cli/commands/commands.hpp"
#include "core/engines/engines.hpp"
#include "parallel/count.hpp"
#include "tests/cli/process.hpp"

namespace nqueens::test {
namespace {

core::Count right_count(const core::Board& board) {
  return parallel::count_units(*core::make_engine(core::EngineKind::kReference, board), 1).sum;
}

TEST(Selftest, PassesOnEveryEngineAndInstructionSet) {
  const std::string report = output_of({"selftest"});
  for (const core::EngineKind engine : core::kEngineKinds) {
    EXPECT_NE(report.find(core::engine_name(engine)), std::string::npos);
  }
  for (const core::Simd simd : core::available_simd()) {
    EXPECT_NE(report.find(simd.name), std::string::npos);
  }
  EXPECT_NE(report.find("pair join"), std::string::npos);
  EXPECT_TRUE(report.ends_with("ok\nAll checks passed.\n")) << report;
}

TEST(Selftest, NamesAWrongCount) {
  const auto off_at_seven = [](const core::Board& board) {
    return right_count(board) + (board.size() == 7 ? 1 : 0);
  };
  const auto ignores_constraints = [](const core::Board& board) {
    return right_count(core::Board(board.size()));
  };
  EXPECT_EQ(cli::first_wrong_count(right_count, 8), std::nullopt);
  EXPECT_EQ(cli::first_wrong_count(off_at_seven, 8),
            "n = 7 gave 41, but the published count is 40");
  EXPECT_EQ(cli::first_wrong_count(ignores_constraints, 8),
            "n = 5 with fixed queens gave 50, but the published count is 10");
}

}  // namespace
}  // namespace nqueens::test
