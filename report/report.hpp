// The page to publish beside a count's checkpoints: the result, the evidence for it, how a reader
// can check that, and what no check here has proved.
//
// Its facts are gathered once, so that the Markdown and the JSON say the same.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/status.hpp"

namespace nqueens::report {

struct FileFacts {
  std::string name;  ///< From the folder that holds all the files, since readers have no other.
  std::uint64_t bytes = 0;
  std::string sha256{};
  std::uint64_t damaged_lines = 0;
};

struct Check {
  std::string what;
  bool has_passed;
};

struct ShellCommand {
  std::string purpose;
  std::string line;  ///< It names the files as "$@".
};

struct Report {
  Status status;
  std::vector<FileFacts> files{};
  std::vector<Check> checks{};

  /// By k, for the split engine. Only those that are complete, in a count with no known fault.
  std::map<int, core::Count> subtotals{};

  std::map<std::string, std::uint64_t>
      builds{};  ///< The runs of each, as in "1.2.0 (0123abcd4567)".
  std::vector<ShellCommand> commands{};
  std::vector<std::string> unproved{};  ///< Sentences, with no text of the user's in them.
};

Report read_report(const Files& files, const parallel::Warn& warn,
                   const std::stop_token& stop = {});

/// Whether its units have a k.
bool has_subtotals(const Report& report);

std::string report_markdown(const Report& report);
std::string report_json(const Report& report);

}  // namespace nqueens::report
