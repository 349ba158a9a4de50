// From the words of a command line to a command and its arguments.
//
// A command describes itself as plain data, and gets back what the user typed as text. So only
// parser.cpp sees CLI11, which costs ten seconds of compiling in every file that includes it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nqueens::cli {

struct Option {
  std::string_view name;     ///< "--threads", or without dashes a positional argument: "FILE".
  std::string_view value;    ///< What the help calls its value. Empty for a flag or a positional.
  std::string_view help;     ///< One short line.
  std::string_view alias{};  ///< The short form, as in "-t".
  bool repeatable = false;

  /// The value is optional, and reads as "" if it is left out. It must be joined on, as in
  /// "--gpu=0,2", or "--gpu 26" would take the board's size for a device.
  bool needs_equals = false;

  bool is_positional() const { return !name.starts_with('-'); }
  bool is_flag() const { return !is_positional() && value.empty(); }
};

/// What was typed for each of a command's options.
class Arguments {
 public:
  void add(const Option& option, std::string value);

  bool has(const Option& option) const;
  std::optional<std::string> value(const Option& option) const;
  std::vector<std::string> values(const Option& option) const;

  /// Throws std::invalid_argument, naming both, if `option` was given with one of `others`.
  void refuse_together(const Option& option, const std::vector<Option>& others) const;

 private:
  std::map<std::string_view, std::vector<std::string>> values_;
};

/// An interrupted command exits with 128 plus the signal's number instead.
enum ExitStatus : int {
  kDone = 0,
  kFailed = 1,      ///< A check failed, or I/O or memory did.
  kBadInput = 2,    ///< Bad arguments or input.
  kIncomplete = 3,  ///< The checkpoints lack some units.
};

struct Command {
  std::string_view name;
  std::string_view summary;  ///< One line, with no full stop.
  std::vector<Option> options;
  std::string_view examples;  ///< Lines for the end of the help, each indented by two spaces.

  /// Returns the exit status, or throws: run_program() turns an exception into a status.
  int (*run)(const Arguments& arguments);
};

struct Program {
  std::string_view name;
  std::string_view summary;
  std::vector<Command> commands;  ///< The first runs when the command line names none.
  std::string_view examples;
};

/// A command to run or, for --help and --version, no command and a reply to print.
struct Request {
  const Command* command = nullptr;
  Arguments arguments{};
  std::string reply{};
};

/// `words` leaves out the program's name. Throws std::invalid_argument if they make no sense.
Request parse_command_line(const Program& program, std::vector<std::string> words);

}  // namespace nqueens::cli
