#include "tests/cli/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <system_error>

namespace nqueens::test {
namespace {

constexpr int kLongestSilenceMs = 180'000;  // Generous, for sanitizers on a busy machine.

int checked(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

struct Channel {
  int ours = -1;
  int theirs = -1;
};

Channel open_channel(bool terminal) {
  std::array<int, 2> ends{};
  if (terminal) {
    termios raw{};  // So that a newline stays a newline.
    cfmakeraw(&raw);
    winsize size{.ws_row = 24, .ws_col = 100, .ws_xpixel = 0, .ws_ypixel = 0};
    checked(openpty(&ends[0], &ends[1], nullptr, &raw, &size));
  } else {
    checked(pipe(ends.data()));
  }
  for (const int end : ends) checked(fcntl(end, F_SETFD, FD_CLOEXEC));
  return {ends[0], ends[1]};
}

int file_holding(const std::string& text) {
  const int file = checked(memfd_create("stdin", MFD_CLOEXEC));
  checked(static_cast<int>(pwrite(file, text.data(), text.size(), 0)));
  return file;
}

void close_stream(int& descriptor) {
  if (descriptor >= 0) close(descriptor);
  descriptor = -1;
}

void read_into(std::string& text, int& descriptor) {
  std::array<char, 1 << 16> buffer;
  const ssize_t length = read(descriptor, buffer.data(), buffer.size());
  if (length > 0) {
    text.append(buffer.data(), length);
  } else {
    close_stream(descriptor);
  }
}

[[noreturn]] void become(std::vector<std::string> words, std::vector<std::string> environment) {
  // A test runner in the background ignores some of these, and its children would too.
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(number, SIG_DFL);
  setenv("TERM", "xterm", 1);
  unsetenv("NO_COLOR");
  for (std::string& setting : environment) putenv(setting.data());
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  execvp(argv.front(), argv.data());
  _exit(127);
}

}  // namespace

Process::Process(const std::vector<std::string>& arguments, const Launch& launch) {
  std::vector<std::string> words{launch.program};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const int input = file_holding(launch.input);
  const Channel out = launch.stdout_path.empty()
                          ? open_channel(launch.stdout_terminal)
                          : Channel{-1, checked(creat(launch.stdout_path.c_str(), 0600))};
  const Channel err = open_channel(launch.stderr_terminal);

  id_ = checked(fork());
  if (id_ == 0) {
    dup2(input, STDIN_FILENO);
    dup2(out.theirs, STDOUT_FILENO);
    dup2(err.theirs, STDERR_FILENO);
    become(words, launch.environment);
  }
  for (const int theirs : {input, out.theirs, err.theirs}) close(theirs);
  out_ = out.ours;
  err_ = err.ours;
}

Process::~Process() {
  if (id_ > 0) {
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  close_stream(out_);
  close_stream(err_);
}

void Process::signal(int number) const {
  if (id_ > 0) kill(id_, number);
}

bool Process::read_more() {
  if (out_ < 0 && err_ < 0) return false;
  std::array<pollfd, 2> streams{{{out_, POLLIN, 0}, {err_, POLLIN, 0}}};
  if (poll(streams.data(), streams.size(), kLongestSilenceMs) == 0) {
    throw std::runtime_error("the command hangs; its stderr so far: " + outcome_.err);
  }
  if (streams[0].revents != 0) read_into(outcome_.out, out_);
  if (streams[1].revents != 0) read_into(outcome_.err, err_);
  return true;
}

bool Process::await_out(const std::string& text) {
  while (outcome_.out.find(text) == std::string::npos) {
    if (!read_more()) return false;
  }
  return true;
}

bool Process::await_err(const std::string& text) {
  while (outcome_.err.find(text) == std::string::npos) {
    if (!read_more()) return false;
  }
  return true;
}

void Process::close_out() { close_stream(out_); }

Outcome Process::finish() {
  while (read_more()) {
  }
  int status = 0;
  checked(waitpid(id_, &status, 0));
  id_ = -1;
  outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  return outcome_;
}

Outcome run(const std::vector<std::string>& arguments, const Launch& launch) {
  return Process(arguments, launch).finish();
}

std::string output_of(const std::vector<std::string>& arguments, const Launch& launch) {
  const Outcome outcome = run(arguments, launch);
  EXPECT_EQ(outcome.status, 0) << testing::PrintToString(arguments) << ": " << outcome.err;
  return outcome.out;
}

testing::AssertionResult is_refusal(const Outcome& outcome, const std::string& cause, int status) {
  const bool one_line =
      outcome.err.starts_with("nqueens: ") && outcome.err.find('\n') == outcome.err.size() - 1;
  if (outcome.status == status && outcome.out.empty() && one_line &&
      outcome.err.find(cause) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "expected status " << status << " and one line with \"" << cause << "\", got status "
         << outcome.status << ", stdout \"" << outcome.out << "\", stderr \"" << outcome.err << '"';
}

}  // namespace nqueens::test
