// Turns SIGINT, SIGTERM and SIGHUP into a request to stop, so that a count can save its work first.
#pragma once

#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string>

namespace nqueens::cli {

struct Interrupted : std::runtime_error {
  Interrupted(int number, const std::string& message) : runtime_error(message), signal(number) {}

  int signal;
};

/// Calls a task that throws nqueens::Cancelled when asked to stop. If a signal came, this throws
/// Interrupted once the task has ended, with the message that `explain` then gives. A signal that
/// was being ignored, as under nohup, stays ignored.
void run_interruptibly(const std::function<void(const std::stop_token&)>& task,
                       const std::function<std::string()>& explain = {});

}  // namespace nqueens::cli
