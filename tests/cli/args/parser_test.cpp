#include "cli/args/command.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

namespace nqueens::cli {
namespace {

using Words = std::vector<std::string>;

constexpr Option kOne{"N", "", "One word"};
constexpr Option kMany{"FILE", "", "Any number of words", "", true};
constexpr Option kValued{"--output", "FILE", "Takes a value", "-o"};
constexpr Option kRepeated{"--queen", "SQUARE", "Takes many", "", true};
constexpr Option kOptional{.name = "--cards", .value = "LIST", .help = "", .needs_equals = true};

Request parse(const Words& words) {
  static const Program program{
      "program",
      "Tests the parser",
      {{"one", "The default", {kOne, kValued, kRepeated, kOptional}, "  program 8", nullptr},
       {"many", "Another", {kMany, kValued}, "  program many a b", nullptr}},
      "  program"};
  return parse_command_line(program, words);
}

std::string refusal_of(const Words& words) {
  try {
    parse(words);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Parser, HandsOverEveryValueAsItWasTyped) {
  for (const std::string text : {"[c]", "[a,b]", "[]", "[[aa]]", "{}", "%%", "++", "one", "many",
                                 "help", "a=b", "a b", "\"a\"", "true", "-", "-1", "many.x", ""}) {
    SCOPED_TRACE(text);
    EXPECT_EQ(parse({"one", text}).arguments.value(kOne), text);
    EXPECT_EQ(parse({"many", text, "b", text}).arguments.values(kMany), (Words{text, "b", text}));
    EXPECT_EQ(parse({"--output", text, "8"}).arguments.value(kValued), text);
    EXPECT_EQ(parse({"--output=" + text, "8"}).arguments.value(kValued), text);
    EXPECT_EQ(parse({"--queen", text, "--queen", text}).arguments.values(kRepeated),
              (Words{text, text}));
    if (text.empty()) continue;
    EXPECT_EQ(parse({"-o" + text, "8"}).arguments.value(kValued), text);
    EXPECT_EQ(parse({"--cards=" + text}).arguments.value(kOptional), text);
  }
}

TEST(Parser, TakesNoOptionAfterTwoDashes) {
  EXPECT_EQ(parse({"many", "a", "--", "-o", "--help", "--version", "--"}).arguments.values(kMany),
            (Words{"a", "-o", "--help", "--version", "--"}));
  EXPECT_EQ(refusal_of({"8", "--", "9"}), "unexpected argument '9'; see 'program one --help'");
  EXPECT_EQ(refusal_of({"many", "-o", "--", "a"}), "--output needs a value before '--'");
}

TEST(Parser, TakesAnOptionalValueOnlyAfterAnEqualsSign) {
  const Arguments bare = parse({"--cards", "26"}).arguments;
  EXPECT_EQ(bare.value(kOptional), "");
  EXPECT_EQ(bare.value(kOne), "26");
  EXPECT_EQ(parse({"--cards=0,2", "26"}).arguments.value(kOptional), "0,2");
  EXPECT_FALSE(parse({"26"}).arguments.has(kOptional));
  EXPECT_EQ(refusal_of({"--cards=", "26"}), "--cards needs a value after the =");
  EXPECT_EQ(refusal_of({"--cards", "--cards=1"}), "--cards is given more than once");
}

TEST(Parser, ShowsInTheHelpOnlyWhatWasDeclared) {
  const std::string help = parse({"one", "--help"}).reply;
  EXPECT_NE(help.find("program one [OPTIONS] [N]\n"), std::string::npos) << help;
  EXPECT_NE(help.find("[=LIST]"), std::string::npos) << help;
}

}  // namespace
}  // namespace nqueens::cli
