// From the words of a command line to an exit status.
//
// A command reports trouble by throwing. Only here does an exception become a line on stderr and a
// status, so every command fails in the same way.
#include "cli/commands/commands.hpp"

#include <csignal>
#include <new>
#include <stdexcept>

#include "cli/terminal/output.hpp"
#include "cli/terminal/signals.hpp"

namespace nqueens::cli {

int run_program(const Program& program, int argc, char** argv) {
  prepare_standard_streams();
  try {
    const Request request = parse_command_line(program, {argv + 1, argv + argc});
    if (request.command != nullptr) return request.command->run(request.arguments);
    print(request.reply);
    return kDone;
  } catch (...) {
    return report_current_exception();
  }
}

int report_current_exception() {
  try {
    throw;
  } catch (const OutputClosed&) {
    return 128 + SIGPIPE;
  } catch (const Interrupted& interruption) {
    note(interruption.what());
    return 128 + interruption.signal;
  } catch (const std::invalid_argument& error) {
    note(error.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    note("out of memory; a count needs less with fewer --threads");
    return kFailed;
  } catch (const std::exception& error) {
    note(error.what());
    return kFailed;
  }
}

}  // namespace nqueens::cli
