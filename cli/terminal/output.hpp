// Stdout carries the result and nothing else, and every write to it is checked: a result lost to a
// full disk must not look like success. Everything else goes to stderr.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "io/strings.hpp"

namespace nqueens::cli {

using io::quote;

/// Whoever was reading stdout has gone, as `head` does.
struct OutputClosed : std::runtime_error {
  OutputClosed() : std::runtime_error("the output was closed") {}
};

/// Turns a closed pipe or a file-size limit from a fatal signal into a failed write, and keeps any
/// file opened later from taking the place of a closed standard stream.
void prepare_standard_streams();

/// Writes to stdout at once. Throws OutputClosed, or std::system_error for any other failure.
void print(std::string_view text);

/// Throws OutputClosed if stdout's reader has gone, without waiting for the next write to fail.
void require_reader();

/// Writes "nqueens: MESSAGE" to stderr as one line, whatever characters the message holds.
void note(std::string_view message);

/// Whether the descriptor is a terminal that understands escape sequences.
bool is_terminal(int descriptor);

/// The same, unless NO_COLOR is set.
bool wants_colour(int descriptor);

}  // namespace nqueens::cli
