#include "tests/cli/process.hpp"

namespace nqueens::test {
namespace {

TEST(CommandLine, PrintsItsVersion) { EXPECT_EQ(output_of({"--version"}), "nqueens 1.0.0\n"); }

TEST(CommandLine, FailsWhenTheDiskIsFull) {
  EXPECT_TRUE(is_refusal(run({"--version"}, {.stdout_path = "/dev/full"}), "No space left", 1));
}

}  // namespace
}  // namespace nqueens::test
