// The subcommands. Each is defined in the file of its name, or `report` beside `status`, and listed
// in cli/main.cpp. A command reads its options, calls parallel/ or core/, and prints. None of them
// counts by itself.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/args/command.hpp"
#include "core/board.hpp"
#include "core/count.hpp"

namespace nqueens::cli {

Command count_command();
Command resume_command();
Command list_command();
Command estimate_command();
Command status_command();
Command merge_command();
Command verify_command();
Command report_command();
Command bench_command();
Command selftest_command();
Command info_command();

using BoardCounter = std::function<core::Count(const core::Board&)>;

/// The core of `selftest`. Checks a way of counting against the published values for n = 0 to
/// `largest`, and on boards with a fixed queen. Describes the first count that is wrong.
std::optional<std::string> first_wrong_count(const BoardCounter& count, int largest);

/// Parses, runs the command and reports any error. Returns the exit status.
int run_program(const Program& program, int argc, char** argv);

/// Call it in a catch block. Prints the exception as one line and returns its exit status:
/// kBadInput for std::invalid_argument, and kFailed for anything else. A closed pipe prints
/// nothing, and gives the status of a program that SIGPIPE ended.
int report_current_exception();

}  // namespace nqueens::cli
