#include "core/count.hpp"

#include <gtest/gtest.h>

namespace nqueens::core {
namespace {

TEST(Count, PrintsAndReadsAllOf128Bits) {
  const std::string largest = "340282366920938463463374607431768211455";
  EXPECT_EQ(to_string(0), "0");
  EXPECT_EQ(to_string(Count{1} << 64), "18446744073709551616");
  EXPECT_EQ(to_string(~Count{0}), largest);
  EXPECT_EQ(parse_count(largest), ~Count{0});
}

TEST(Count, RefusesWhatIsNotANumberThatFits) {
  for (const char* text :
       {"", "-1", "+1", "1 ", "1e3", "340282366920938463463374607431768211456"}) {
    EXPECT_FALSE(parse_count(text)) << text;
  }
}

}  // namespace
}  // namespace nqueens::core
