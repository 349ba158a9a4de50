// --part, from the count to the merge.
#include "tests/cli/process.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::test {
namespace {

class Part : public testing::Test {
 protected:
  std::string count(const std::string& flag, const std::string& share, const std::string& file) {
    return output_of({"15", "--engine", "split", flag, share, "--checkpoint", folder / file});
  }

  ScratchFolder folder;
};

std::uint64_t sum_in(const std::string& line) {
  return std::stoull(line.substr(line.find(':') + 1));
}

TEST_F(Part, SumsAddUpAndDifferFromAShards) {
  const std::string first = count("--part", "0/3", "a");
  EXPECT_TRUE(first.starts_with("part 0/3: ")) << first;
  EXPECT_EQ(sum_in(first) + sum_in(count("--part", "1-2/3", "b")), 2279184);
  EXPECT_EQ(output_of({"merge", folder / "a", folder / "b"}), "2279184\n");
  EXPECT_NE(sum_in(count("--shard", "0/3", "c")), sum_in(first));
}

TEST_F(Part, ItsFileRemembersIt) {
  const std::string line = count("--part", "1/3", "a");
  const std::string sum = std::to_string(sum_in(line));
  EXPECT_TRUE(contains(read_file(folder / "a"), " shard=0/1 "));
  EXPECT_EQ(output_of({"resume", folder / "a"}), line);
  EXPECT_TRUE(contains(output_of({"resume", folder / "a", "--json"}),
                       R"("part":"1/3","part_sum":")" + sum + '"'));
  const std::string status = output_of({"status", folder / "a"});
  for (const std::string& text :
       {"its sum is " + sum, std::string(", part 1/3, "), std::string("(in parts 0, 2 of 3)")}) {
    EXPECT_TRUE(contains(status, text)) << status;
  }
  EXPECT_TRUE(contains(output_of({"status", folder / "a", "--json"}), R"("part":{"name":"1/3")"));
}

TEST_F(Part, MergesWithShardsAndThenMustBeChosen) {
  count("--part", "0/2", "a");
  count("--shard", "0/2", "b");
  EXPECT_EQ(run({"merge", folder / "a", folder / "b", "-o", folder / "both"}).status, 3);
  EXPECT_TRUE(is_refusal(run({"resume", folder / "both"}), "(0/2, part 0/2)"));
  output_of({"resume", folder / "both", "--part", "1/2"});
  EXPECT_EQ(output_of({"merge", folder / "both"}), "2279184\n");
}

TEST_F(Part, IsRefusedWhereAShardIs) {
  EXPECT_TRUE(is_refusal(run({"8", "--part", "2/2"}), "--part takes"));
  EXPECT_TRUE(is_refusal(run({"8", "--part", "0/2", "--shard", "0/2"}), "--part"));
  EXPECT_TRUE(is_refusal(run({"8", "--part", "0/2", "--unique"}), "--part"));
  EXPECT_TRUE(is_refusal(run({"4..8", "--part", "0/2"}), "--part"));
  output_of({"8", "--engine", "tightest", "--checkpoint", folder / "a"});
  EXPECT_TRUE(is_refusal(run({"resume", folder / "a", "--part", "0/2"}), "tightest to every part"));
}

}  // namespace
}  // namespace nqueens::test
