// From the words of a command line to an exit status.
//
// A command reports trouble by throwing. Only here does an exception become a line on stderr and a
// status, so every command fails in the same way.
#pragma once

#include "cli/args/command.hpp"

namespace nqueens::cli {

/// Parses, runs the command and reports any error. Returns the exit status.
int run_program(const Program& program, int argc, char** argv);

/// Call it in a catch block. Prints the exception as one line and returns its exit status:
/// kBadInput for std::invalid_argument, and kFailed for anything else. A closed pipe prints
/// nothing, and gives the status of a program that SIGPIPE ended.
int report_current_exception();

}  // namespace nqueens::cli
