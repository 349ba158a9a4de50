// The subcommands. Each is defined in the file of its name, and listed in cli/main.cpp.
#pragma once

#include "cli/command.hpp"

namespace nqueens::cli {

Command list_command();
Command selftest_command();
Command info_command();

}  // namespace nqueens::cli
