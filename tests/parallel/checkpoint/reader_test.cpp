#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>

#include "parallel/checkpoint/lines.hpp"
#include "parallel/checkpoint/total.hpp"
#include "tests/parallel/checkpoint/checkpoints.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

using core::Board;
using core::Count;
using test::contains;

std::string refusal(const std::string& text) {
  return test::message_of<std::invalid_argument>([&] { parse_checkpoint(text); });
}

std::string replace_all(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// As a header, with a good checksum.
std::string sealed(const std::string& text) {
  return text + ' ' + run_name(crc32(text)).substr(4) + '\n';
}

class Reader : public testing::Test {
 protected:
  bool has_only_true_claims(const Checkpoint& read) const {
    return std::includes(truth.claims.begin(), truth.claims.end(), read.claims.begin(),
                         read.claims.end());
  }

  const Checkpoint truth = test::true_checkpoint(Board(7));
  const std::string text = checkpoint_text(truth);
};

TEST(Lines, TheChecksumIsZlibs) {
  EXPECT_EQ(crc32("123456789"), 0xCBF43926);
  EXPECT_EQ(crc32("6789", crc32("12345")), 0xCBF43926);
}

TEST(Lines, EveryBoardComesBackFromItsHeader) {
  for (int n = 0; n <= core::kMaxSize; ++n) {
    Board with_row_set(n);
    with_row_set.keep_row_set(0x9abcdef1 & core::all_lines(n));
    Board with_both = core::random_board(n, n);
    with_both.keep_row_set(0x13572468 & core::all_lines(n));
    for (const Board& board : {Board(n), core::random_board(n, n), with_row_set, with_both}) {
      const Identity identity{board, core::EngineKind::kBitboard, "list-1", 1ULL << 40};
      EXPECT_EQ(parse_checkpoint(LineFormat(identity).header()).checkpoint->identity, identity);
    }
  }
}

TEST_F(Reader, ReadsBackWhatWasWritten) {
  const Reading reading = parse_checkpoint(text);
  EXPECT_EQ(checkpoint_text(*reading.checkpoint), text);
  EXPECT_EQ(reading.checkpoint->sum(), 40);
  EXPECT_EQ(reading.checkpoint->seconds(), 100);
  EXPECT_TRUE(reading.damaged_lines.empty());
}

TEST_F(Reader, ReadsItTheSameHoweverItWasSavedOrJoined) {
  const std::string unended = text.substr(0, text.size() - 1);
  const std::string marked = "\xEF\xBB\xBF" + text;
  for (const std::string& variant :
       {replace_all(text, "\n", "\r\n"), replace_all(text, "\n", " \n\n"), "\n" + text, unended,
        text + text, unended + unended, marked + marked, text + std::string(4096, '\0')}) {
    const Reading reading = parse_checkpoint(variant);
    EXPECT_EQ(checkpoint_text(*reading.checkpoint), text);
    EXPECT_TRUE(reading.damaged_lines.empty());
  }
}

TEST_F(Reader, ACutAtAnyByteLosesOnlyTheLinesAfterItAndSpoilsNoFileJoinedToIt) {
  for (std::size_t size = 0; size <= text.size(); ++size) {
    const Reading cut = parse_checkpoint(text.substr(0, size));
    const auto whole_lines = std::count(text.begin(), text.begin() + size, '\n') +
                             (size < text.size() && text[size] == '\n' ? 1 : 0);
    ASSERT_EQ(cut.checkpoint.has_value(), whole_lines > 0) << size;
    EXPECT_TRUE(cut.damaged_lines.empty()) << size;
    if (cut.checkpoint) {
      EXPECT_EQ(cut.checkpoint->claims.size(), std::max<long>(whole_lines - 3, 0)) << size;
      EXPECT_TRUE(has_only_true_claims(*cut.checkpoint)) << size;
    }
    EXPECT_EQ(checkpoint_text(*parse_checkpoint(text.substr(0, size) + text).checkpoint), text);
  }
}

TEST_F(Reader, NoFlippedBitChangesACountOrGoesUnreported) {
  const std::size_t header_size = text.find('\n') + 1;
  for (std::size_t bit = 0; bit < 8 * (text.size() - 1); ++bit) {
    std::string flipped = text;
    flipped[bit / 8] ^= static_cast<char>(1 << bit % 8);
    if (bit / 8 < header_size) {
      EXPECT_THROW(parse_checkpoint(flipped), std::invalid_argument) << bit;
      continue;
    }
    const Reading reading = parse_checkpoint(flipped);
    EXPECT_TRUE(has_only_true_claims(*reading.checkpoint)) << bit;
    EXPECT_GE(reading.checkpoint->claims.size() + 2, truth.claims.size()) << bit;
    const auto line = std::count(text.begin(), text.begin() + bit / 8, '\n') + 1;
    EXPECT_EQ(reading.damaged_lines.at(0), line) << bit;
  }
}

TEST_F(Reader, NoLineOfAnotherJobPassesWhateverIsLeftOfItsHeader) {
  const std::string own = text.substr(0, text.find("\nunit ") + 8);
  const std::string other = checkpoint_text(test::true_checkpoint(Board(6)));
  EXPECT_TRUE(contains(refusal(own + other), "another job: that job has n = 6"));
  for (std::size_t lost = 1; lost < other.size(); ++lost) {
    EXPECT_TRUE(parse_checkpoint(own + other.substr(lost)).checkpoint->claims.empty()) << lost;
  }
}

TEST_F(Reader, SkipsAUnitThatTheJobDoesNotHave) {
  const std::string line = LineFormat(truth.identity).unit({truth.identity.unit_count, 1, 5});
  const Reading reading = parse_checkpoint(text + line);
  EXPECT_EQ(reading.checkpoint->sum(), 40);
  EXPECT_EQ(reading.damaged_lines.size(), 1);
}

TEST_F(Reader, RefusesWhatItCannotRead) {
  EXPECT_TRUE(contains(refusal("shopping list\n" + text), "not a checkpoint"));
  EXPECT_TRUE(contains(refusal(replace_all(text, "\n", "\r")), "CR alone"));
  EXPECT_TRUE(contains(refusal("92"), "not a checkpoint"));
  EXPECT_TRUE(contains(refusal("nqueens-checkpoint 2 who knows\n"), "newer"));
  EXPECT_TRUE(contains(refusal(text + sealed("nqueens-checkpoint 2 who knows")), "newer"));
  EXPECT_TRUE(contains(refusal(replace_all(text, "n=7", "n=8")), "header is damaged"));
  EXPECT_TRUE(contains(
      refusal(
          sealed("nqueens-checkpoint 1 n=40 open=all row-set=none engine=bitboard list=a units=1")),
      "newer"));
  EXPECT_THROW(read_checkpoint("/dev/zero", {}), std::invalid_argument);

  Checkpoint renumbered = truth;
  renumbered.identity.unit_list = "bitboard-99";
  EXPECT_THROW(summarize(renumbered), std::invalid_argument);
}

TEST_F(Reader, KeepsWideCountsAndRefusesToWrapAround) {
  Checkpoint wide{truth.identity};
  wide.claims = {{0, 1, Count{1} << 100}, {1, 1, (Count{1} << 64) + 1}};
  EXPECT_EQ(core::to_string(parse_checkpoint(checkpoint_text(wide)).checkpoint->sum()),
            "1267650600246676145570412756993");
  wide.claims.push_back({2, 1, ~Count{0}});
  EXPECT_THROW(wide.sum(), std::runtime_error);
}

TEST_F(Reader, KeepsNotesOfAnyKeyInAnyOrderEvenIfTheirRunsLineIsLost) {
  const LineFormat format(truth.identity);
  const std::set<Note> notes{{"label", " rack 2, a=b "}, {"label", ""}, unique_note()};
  const std::string own = format.run({.id = 1, .notes = notes});
  const std::string orphan = format.run({.id = 2, .notes = {{"part", "3"}}});
  Checkpoint joined = *parse_checkpoint(format.header() + orphan + own).checkpoint;
  joined.absorb(truth);
  joined.sort_claims();
  const std::string expected = format.header() + own + format.run(truth.runs.at(1)) + own + orphan;
  const Checkpoint appended = *parse_checkpoint(text + own + orphan + own).checkpoint;
  for (Checkpoint read :
       {joined, appended, *parse_checkpoint(checkpoint_text(joined)).checkpoint}) {
    EXPECT_EQ(read.runs.at(1).notes, notes);
    EXPECT_TRUE(checkpoint_text(read).starts_with(expected));
    read.drop_run(2);
    EXPECT_FALSE(contains(checkpoint_text(read), "part=3"));
  }
  for (const char* key : {"", "two words"}) {
    EXPECT_EQ(parse_checkpoint(text + format.run({.id = 1, .notes = {{key, "1"}}})).damaged, 1);
  }
}

TEST_F(Reader, NoCutAndNoFlippedBitLeavesARunWithoutItsNote) {
  RunInfo run = truth.runs.at(1);
  run.notes = {unique_note()};
  const LineFormat format(truth.identity);
  const std::string lines = format.run(run);
  for (std::size_t bit = 0; bit < 8 * lines.size(); ++bit) {
    std::string flipped = lines;
    flipped[bit / 8] ^= static_cast<char>(1 << bit % 8);
    EXPECT_EQ(parse_checkpoint(format.header() + flipped).checkpoint->runs_with(unique_note()), 1);
    const Checkpoint cut = *parse_checkpoint(format.header() + lines.substr(0, bit / 8)).checkpoint;
    EXPECT_EQ(cut.runs_with(unique_note()), cut.counting_runs()) << bit;
  }
}

TEST_F(Reader, ReadsLinesAcrossBlocksAndNamesOnlyTheFirstDamage) {
  std::string many = text + std::string(200'000, '\0') + '\n';
  for (int copy = 0; copy < 300; ++copy) many += text + "junk\n";
  const test::ScratchFolder folder;
  std::string warning, kept;
  const Reading reading = read_checkpoint(
      LockedFile(test::write_file(folder / "q", many + "unit 3")),
      [&](const std::string& message) { warning = message; }, {},
      [&](std::string_view piece) { kept += piece; });
  EXPECT_EQ(checkpoint_text(*reading.checkpoint), text);
  EXPECT_EQ(kept, many + "unit 3");
  EXPECT_EQ(reading.end_of_tail(), " (torn)\n");
  EXPECT_TRUE(contains(warning, " and 293 more are damaged")) << warning;
}

TEST_F(Reader, HoldsAPipeToTheLimitToo) {
  const auto outcome = [&](std::uint64_t most_bytes) {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe(ends.data()), 0);
    EXPECT_EQ(write(ends[1], text.data(), text.size()), text.size());
    close(ends[1]);
    std::string message = test::message_of<std::invalid_argument>([&] {
      read_in_pieces(
          ends[0], [](std::string_view) {}, {}, most_bytes);
    });
    close(ends[0]);
    return message;
  };
  EXPECT_EQ(outcome(text.size()), "nothing was thrown");
  EXPECT_TRUE(contains(outcome(text.size() - 1), "the limit for a checkpoint"));
}

TEST(Summary, NamesWhatIsMissing) {
  const auto missing_from = [](const Shard& shard) {
    return summarize(test::true_checkpoint(Board(8), core::EngineKind::kBitboard, shard))
        .missing_names;
  };
  EXPECT_EQ(missing_from({3, 5, 1000}), "0-2, 6-20 (in shards 0-2, 6-20 of 1000)");
  EXPECT_EQ(missing_from({1, 1, 2}), "0, 2, 4, 6, 8, 10, 12, 14, ... (in shard 0 of 2)");
  EXPECT_EQ(missing_from({}), "");
  const Summary summary =
      summarize(test::true_checkpoint(Board(8), core::EngineKind::kBitboard, {0, 6, 8}));
  EXPECT_EQ(summary.missing_names, "7, 15 (in shard 7 of 8)");
  EXPECT_EQ(summary.done, 19);
  EXPECT_NEAR(*summary.seconds_left, 100 * (1 - summary.fraction) / summary.fraction, 1e-9);
}

}  // namespace
}  // namespace nqueens::parallel
