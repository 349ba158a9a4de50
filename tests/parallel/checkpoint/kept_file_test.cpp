// A checkpoint that is deleted, replaced or changed under a running count loses no unit.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/inotify.h>
#include <sys/wait.h>

#include <csignal>
#include <regex>
#include <thread>

#include "parallel/checkpoint/journal.hpp"
#include "parallel/count.hpp"
#include "tests/parallel/checkpoint/checkpoints.hpp"
#include "tests/parallel/support.hpp"

namespace nqueens::parallel {
namespace {

namespace fs = std::filesystem;
using core::Board;
using test::contains;
using test::read_file;
using test::true_checkpoint;
using test::write_file;

/// Keeps the file's inode, as cp and a shell's > do.
void overwrite(const std::string& file, const std::string& text) { std::ofstream(file) << text; }

/// A run of n = 8 that has resumed a file with unit 0, and has added units 1 and 2.
struct Writer {
  Writer() {
    Checkpoint start = truth;
    start.claims.resize(1);
    write_file(file, checkpoint_text(start));
    journal.emplace(
        file, [this](auto& text) { warnings.push_back(text); }, std::stop_token());
    journal->resume(truth.identity);
    journal->begin(truth.runs.at(1));
    add(1);
    add(2);
  }

  void add(core::UnitId unit) {
    journal->add_units(std::vector<FinishedUnit>{{unit, truth.claims[unit].count, 0}}, 1);
  }

  bool has_units(const fs::path& path, std::ptrdiff_t units) const {
    return std::ranges::equal(read_checkpoints({path}, {}).claims,
                              std::span(truth.claims).first(units));
  }

  const Checkpoint truth = true_checkpoint(Board(8));
  test::ScratchFolder folder;
  const std::string file = folder / "work/q8.txt";
  std::vector<std::string> warnings;
  std::optional<Journal> journal;
};

using Mishap = std::function<void(const std::string& file, const std::string& text)>;

const std::map<std::string, Mishap> kMishaps{
    {"deleted", [](auto& file, auto&) { fs::remove(file); }},
    {"folder deleted", [](auto& file, auto&) { fs::remove_all(fs::path(file).parent_path()); }},
    {"renamed", [](auto& file, auto&) { fs::rename(file, file + ".old"); }},
    {"replaced by a copy", [](auto& file, auto& text) { write_file(file, text); }},
    {"by an older copy",
     [](auto& file, auto& text) { write_file(file, text.substr(0, text.find("unit 1"))); }},
    {"by an editor's",
     [](auto& file, auto& text) {
       write_file(file, std::regex_replace(text, std::regex("\n"), "\r\n") + "unit");
     }},
    {"emptied", [](auto& file, auto&) { overwrite(file, ""); }},
    {"emptied by echo", [](auto& file, auto&) { overwrite(file, "\n"); }},
    {"emptied just before a write",
     [](auto& file, auto& text) { overwrite(file, text.substr(text.find("unit 2"))); }},
    {"cut in a line",
     [](auto& file, auto& text) { overwrite(file, text.substr(0, text.size() - 9)); }},
    {"cut in the header", [](auto& file, auto& text) { overwrite(file, text.substr(0, 30)); }},
};

TEST(KeptFile, IsWrittenAgainByTheNextUnitOrAtTheEnd) {
  for (const auto& [name, mishap] : kMishaps) {
    for (const bool is_end : {false, true}) {
      SCOPED_TRACE(name + (is_end ? ", at the end" : ""));
      Writer writer;
      mishap(writer.file, read_file(writer.file));
      is_end ? writer.journal->save() : writer.add(3);
      EXPECT_TRUE(writer.has_units(writer.file, is_end ? 3 : 4));
      EXPECT_THROW(LockedFile{writer.file}, std::runtime_error);
      writer.journal->save();
      ASSERT_EQ(writer.warnings.size(), 1);
      EXPECT_TRUE(contains(writer.warnings[0], "written there again"));
      EXPECT_TRUE(parse_checkpoint(read_file(writer.file)).damaged_lines.empty());
    }
  }
}

TEST(KeptFile, IsWrittenAgainWhileNoUnitFinishes) {
  Writer writer;
  fs::remove(writer.file);
  for (const Stopwatch waiting; !fs::exists(writer.file) && waiting.seconds() < 60;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    writer.journal->add_units({}, 1);
  }
  EXPECT_TRUE(writer.has_units(writer.file, 3));
}

TEST(KeptFile, AChangeThatKeepsTheSizeIsFoundAtTheEnd) {
  Writer writer;
  std::string text = read_file(writer.file);
  text[text.find("unit 1")] = '#';
  overwrite(writer.file, text);
  writer.journal->save();
  EXPECT_TRUE(writer.has_units(writer.file, 3));
}

TEST(KeptFile, GoesBesideWhateverElseNowLivesThere) {
  std::optional<LockedFile> other_run;
  const std::vector<Mishap> intruders{
      [](auto& file, auto&) { write_file(file, "my thesis\n"); },
      [](auto& file, auto&) { overwrite(file, "1"); },
      [](auto& file, auto&) { write_file(file, checkpoint_text(true_checkpoint(Board(7)))); },
      [&](auto& file, auto& text) { other_run.emplace(write_file(file, text)); },
      [](auto& file, auto&) { fs::remove(file) && fs::create_directory(file); }};
  for (const Mishap& intrude : intruders) {
    Writer writer;
    intrude(writer.file, read_file(writer.file));
    const std::string intruder = read_file(writer.file);
    writer.add(3);
    writer.add(4);
    const fs::path& rescued = writer.journal->path();
    EXPECT_TRUE(std::regex_match(rescued.string(), std::regex(R"(.*/work/q8\.rescued-\d+\.txt)")));
    EXPECT_TRUE(writer.has_units(rescued, 5));
    EXPECT_EQ(read_file(writer.file), intruder);
    ASSERT_EQ(writer.warnings.size(), 1);
    EXPECT_TRUE(contains(writer.warnings[0], rescued));
  }
}

TEST(KeptFile, FailsForGoodIfNothingCanBeWritten) {
  Writer writer;
  fs::remove_all(writer.folder / "work");
  write_file(writer.folder / "work", "a file, where the folder was");
  EXPECT_THROW(writer.add(3), std::system_error);
  EXPECT_THROW(writer.journal->save(), std::system_error);
}

TEST(KeptFile, AReplacementThatDisagreesIsAConflict) {
  const test::ScratchFolder folder;
  const std::string file = folder / "q.txt";
  Checkpoint other = true_checkpoint(core::random_board(8, 3));
  ++other.claims[0].count;
  const Job job{.board = other.identity.board,
                .engine = other.identity.engine,
                .checkpoint = file,
                .on_progress = [&](auto&) { write_file(file, checkpoint_text(other)); }};
  EXPECT_TRUE(contains(test::message_of<std::runtime_error>([&] { count(job); }), "conflict"));
  EXPECT_EQ(read_checkpoints({file}, {}).conflicts(), std::vector<core::UnitId>{0});
}

// On SMB a second descriptor could not read the locked file.
TEST(LockedFile, IsReadOnlyThroughTheDescriptorThatLockedIt) {
  const test::ScratchFolder folder;
  const Checkpoint half = true_checkpoint(Board(8), core::EngineKind::kBitboard, {0, 0, 2});
  const std::string file = write_file(folder / "q8.txt", checkpoint_text(half));
  const int events = inotify_init1(IN_NONBLOCK);
  ASSERT_GE(inotify_add_watch(events, file.c_str(), IN_CLOSE_NOWRITE), 0);
  const auto was_opened_to_read = [&] {
    inotify_event event{};
    return read(events, &event, sizeof event) > 0 && event.mask == IN_CLOSE_NOWRITE;
  };
  read_file(file);
  EXPECT_TRUE(was_opened_to_read());
  EXPECT_EQ(count({.board = Board(8), .checkpoint = file}).sum, 92);
  write_copy(file, true_checkpoint(Board(8)), {});
  EXPECT_FALSE(was_opened_to_read());
  close(events);
}

TEST(LockedFile, AskingForItsWriterNeverTurnsOneAway) {
  const test::ScratchFolder folder;
  const std::string file = write_file(folder / "q.txt", "");
  const std::jthread asker([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) has_writer(file);
  });
  for (int start = 0; start < 3000; ++start) {
    const LockedFile writer(file);
    ASSERT_EQ(has_writer(file), true);
  }
  EXPECT_NE(has_writer(file), true);
  EXPECT_EQ(has_writer("/proc/version"), std::nullopt);  // Not known to be a local disk.
}

/// A forked child that does a task, and then lives for as long as this object.
class Child {
 public:
  explicit Child(const std::function<bool()>& task) {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe(ends.data()), 0);
    id_ = fork();
    if (id_ == 0) {
      const bool success = task();
      if (write(ends[1], &success, 1) == 1) sleep(120);
      _exit(0);
    }
    close(ends[1]);
    EXPECT_EQ(read(ends[0], &has_succeeded, 1), 1);
    close(ends[0]);
  }
  ~Child() {
    if (id_ > 0) kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  bool has_succeeded = false;

 private:
  pid_t id_;
};

TEST(LockedFile, AForkedChildHasNoCopyThatCouldKeepTheLock) {
  const test::ScratchFolder folder;
  std::optional<LockedFile> parent(folder / "q.txt");
  const int descriptor = parent->descriptor();
  const Child child([&] { return fcntl(descriptor, F_GETFD) < 0; });
  EXPECT_TRUE(child.has_succeeded);  // So it is free even if the parent is killed.

  const int copy = dup(descriptor);  // As a child has that has not yet been scheduled.
  parent.reset();
  EXPECT_NE(has_writer(folder / "q.txt"), true);
  EXPECT_NO_THROW(LockedFile{folder / "q.txt"});
  close(copy);
}

TEST(KeptFile, AForkedChildNeitherWritesNorUnlocks) {
  Writer writer;
  const std::string before = read_file(writer.file);
  const Child child([&] {
    const auto refuses = [](const std::function<void()>& write) {
      return contains(test::message_of<std::runtime_error>(write), "forked");
    };
    const bool is_refused =
        refuses([&] { writer.add(3); }) && refuses([&] { writer.journal->save(); });
    writer.journal.reset();
    return is_refused && LockedFile(writer.folder / "its own").is_locked();
  });
  EXPECT_TRUE(child.has_succeeded);
  EXPECT_EQ(read_file(writer.file), before);
  EXPECT_EQ(std::distance(fs::directory_iterator(writer.folder / "work"), {}), 1);
  EXPECT_THROW(LockedFile{writer.file}, std::runtime_error);
  EXPECT_EQ(has_writer(writer.file), true);
  writer.add(3);
  EXPECT_TRUE(writer.has_units(writer.file, 4));
}

}  // namespace
}  // namespace nqueens::parallel
