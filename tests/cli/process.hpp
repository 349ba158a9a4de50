// Runs the real command, as a user's shell would. Every wait has a deadline, after which the
// process is killed and the test fails.
#pragma once

#include <gtest/gtest.h>
#include <sys/types.h>

#include <string>
#include <vector>

namespace nqueens::test {

struct Launch {
  std::string input{};                     ///< What stdin holds.
  std::vector<std::string> environment{};  ///< Further "NAME=value" settings.
  std::string stdout_path{};               ///< Send stdout to this file, such as /dev/full.
  bool stdout_terminal = false;            ///< Make stdout a pseudo-terminal.
  bool stderr_terminal = false;
  std::string program = NQUEENS_COMMAND;  ///< Looked up in PATH if it has no slash.
};

struct Outcome {
  int status = -1;  ///< The exit status, or minus the signal that killed the process.
  std::string out;
  std::string err;
};

class Process {
 public:
  explicit Process(const std::vector<std::string>& arguments, const Launch& launch = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  void signal(int number) const;

  /// Read until the stream has shown the text. False if it ends first.
  bool await_out(const std::string& text);
  bool await_err(const std::string& text);

  /// Stops reading stdout, as `head` does.
  void close_out();

  /// Reads both streams to their ends and waits for the exit.
  Outcome finish();

 private:
  bool read_more();

  pid_t id_ = -1;
  int out_ = -1;
  int err_ = -1;
  Outcome outcome_;
};

Outcome run(const std::vector<std::string>& arguments, const Launch& launch = {});

/// The stdout of a run, which must succeed.
std::string output_of(const std::vector<std::string>& arguments, const Launch& launch = {});

/// Holds if the run printed no result, and one line of error that contains `cause`.
testing::AssertionResult is_refusal(const Outcome& outcome, const std::string& cause,
                                    int status = 2);

}  // namespace nqueens::test
