// A file that is too large to be a checkpoint is refused in one line, with little memory.
#include "tests/cli/process.hpp"
#include "tests/parallel/checkpoint/checkpoints.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::test {
namespace {

class Limits : public testing::Test {
 protected:
  void SetUp() override {
    if (shell(R"("$0" 8)").status != 0) GTEST_SKIP() << "a sanitizer needs more memory";
  }

  /// In the script, $0 is the command and $1 the file.
  Outcome shell(const std::string& script, int kilobytes = 2'000'000) const {
    const std::string limit = "ulimit -v " + std::to_string(kilobytes) + "; ";
    return run({"-c", limit + script, NQUEENS_COMMAND, file}, {.program = "bash"});
  }

  ScratchFolder folder;
  const std::string file =
      write_file(folder / "q8.txt", parallel::checkpoint_text(true_checkpoint(core::Board(8))));
};

TEST_F(Limits, EveryCommandRefusesAGoodHeaderAndGigabytesOfZeros) {
  for (const auto& [bytes, cause] :
       {std::pair(std::uint64_t{3} << 30, "one of its lines is over 16 MB"),
        std::pair(parallel::kMostCheckpointBytes + 1, "its size is over 16.0 GB")}) {
    std::filesystem::resize_file(file, bytes);  // The zeros take no room on the disk.
    for (const std::string command : {"status", "merge", "verify", "resume", "8 --checkpoint"}) {
      EXPECT_TRUE(is_refusal(shell(R"("$0" )" + command + R"( "$1")"), cause)) << command;
    }
    EXPECT_TRUE(
        is_refusal(shell(R"(head -n 1 "$1" >"$1.in"; "$0" merge "$1.in" -o "$1")"), "lost"));
    EXPECT_EQ(std::filesystem::file_size(file), bytes);
  }
}

TEST_F(Limits, PipesAndDevicesAreReadButNotForEver) {
  EXPECT_EQ(shell(R"("$0" merge <(cat "$1"))").out, "92\n");
  EXPECT_TRUE(is_refusal(shell(R"("$0" status <(cat "$1" /dev/zero 2>&-))"), "over 16 MB"));
  EXPECT_TRUE(is_refusal(shell(R"("$0" status <(yes "" 2>&-))"), "not a checkpoint"));
  EXPECT_TRUE(is_refusal(shell(R"("$0" status /dev/zero)"), "not a checkpoint"));
}

TEST_F(Limits, AFileThatDoesNotFitInMemoryIsNamed) {
  const std::string endless = R"sh(<(cat "$1"; yes "$(tail -n 1 "$1")" 2>&-))sh";
  EXPECT_TRUE(
      is_refusal(shell(R"("$0" status )" + endless, 50'000), "not enough memory to read", 1));
}

}  // namespace
}  // namespace nqueens::test
