// Runs the library's work for Python, without the GIL and yet open to Ctrl-C.
//
// Python runs its signal handlers only on the main thread, and only when that thread asks. A thread
// that is counting cannot ask. So the work goes to another thread, which never touches Python, and
// the caller attends it: it wakes many times a second to check for signals and to pass on reports.
// The user's callbacks therefore run on the user's own thread, and what they raise needs no
// carrying.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <exception>
#include <functional>

#include "nqueens/nqueens.hpp"

namespace nqueens::python {

/// Wraps each call that runs Python code or takes the GIL. An interpreter that is exiting ends a
/// daemon thread inside such a call, by unwinding its stack. That would release Python objects
/// without the GIL, and abort in nanobind's frames, so the thread sleeps here until the end
/// instead.
template <class Call>
void enter_python(const Call& call) {
  try {
    call();
  } catch (...) {
    if (std::current_exception()) throw;
    for (;;) pause();
  }
}

struct Attendant {
  std::function<void(const Progress&)> on_progress{};  ///< Skips to the latest, if it falls behind.
  std::function<void(const std::string&)> on_warning{};

  /// Is asked at each waking whether to stop the work, which is then no error.
  std::function<bool()> has_enough{};
};

/// One that calls these Python functions, which must outlive it. The first may be None.
Attendant attendant_for(nanobind::handle on_progress, nanobind::handle on_warning);

/// A message may quote a file's name, which need not be UTF-8.
nanobind::str text_of(const char* message);

/// Gives `work` the options, with a stop token and callbacks that lead to the attendant. The caller
/// must hold the GIL. Whatever is thrown, the work has ended by then and saved its checkpoint.
void run_attended(const std::function<void(const Options&)>& work, Options options,
                  const Attendant& attendant);

/// For the interpreter's exit: ends the work that daemon threads have left running.
void stop_all_work();

}  // namespace nqueens::python
