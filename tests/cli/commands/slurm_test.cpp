// scripts/slurm-count, started as Slurm would start each task of an array.
#include "tests/cli/process.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::test {
namespace {

class Slurm : public testing::Test {
 protected:
  Outcome task(int number, const std::vector<std::string>& arguments) const {
    std::vector<std::string> words{"-C", folder.path(), SLURM_SCRIPT};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return run(words, {.environment = {"SLURM_ARRAY_TASK_ID=" + std::to_string(number),
                                       "NQUEENS=" NQUEENS_COMMAND},
                       .program = "env"});
  }

  ScratchFolder folder;
};

TEST_F(Slurm, TheLastTaskWritesTheTotalInAFolderOfAnyName) {
  for (const std::string name : {"q8", "-q8", "--q8", "-", "q 8*"}) {
    const std::string total = folder / (name + "/total.txt");
    EXPECT_EQ(task(1, {"2", name, "8"}).status, 0) << name;
    EXPECT_FALSE(std::filesystem::exists(total)) << name;
    for (const int number : {0, 1}) {  // The second is a task that was submitted again.
      EXPECT_EQ(task(number, {"2", name, "8"}).status, 0) << name;
      EXPECT_EQ(read_file(total), "92\n") << name;
    }
  }
}

TEST_F(Slurm, CountsPartsInANewFolderAndGoesOnWithTheShardsOfAnOldOne) {
  EXPECT_EQ(task(0, {"2", "new", "8"}).out.substr(0, 9), "part 0/2:");
  std::filesystem::create_directory(folder / "old");
  output_of({"8", "--shard", "0/2", "--checkpoint", folder / "old/shard-0-of-2.txt"});
  EXPECT_EQ(task(1, {"2", "old", "8"}).out.substr(0, 10), "shard 1/2:");
  EXPECT_EQ(read_file(folder / "old/total.txt"), "92\n");
}

TEST_F(Slurm, LeavesNoTotalOfAnEarlierJob) {
  for (const std::string shards : {"1", "2"}) {  // Refused by the count, and by the merge.
    EXPECT_EQ(task(0, {"1", shards, "8"}).status, 0);
    ASSERT_EQ(read_file(folder / (shards + "/total.txt")), "92\n");
    EXPECT_EQ(task(0, {shards, shards, "9"}).status, 2);
    EXPECT_FALSE(std::filesystem::exists(folder / (shards + "/total.txt")));
    EXPECT_EQ(output_of({"merge", folder / (shards + "/merged.txt")}), "92\n");
  }
}

}  // namespace
}  // namespace nqueens::test
