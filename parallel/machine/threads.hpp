// All that the project asks of oneTBB: threads, from the pool that the rest of the process shares.
//
// oneTBB ends the process if it fails to start a thread, as it does under `ulimit -u` or a
// container's pids.max. No file tells of every such limit, so the threads are tried out first.
// Where its pool cannot be used, plain threads stand in.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <system_error>
#include <utility>

namespace nqueens::parallel {

/// Calls body(0) to body(count - 1), at the same time as far as there are threads for it. The body
/// must not throw. Returns how many threads there were, the caller's included.
int run_on_threads(int count, const std::function<void(int)>& body);

/// Throws a std::runtime_error that names the limit which has just kept a thread from starting.
[[noreturn]] void throw_no_thread();

/// Does the task on a thread of its own, for which the future's destructor waits.
template <class Task>
auto start_thread(Task task) {
  try {
    return std::async(std::launch::async, std::move(task));
  } catch (const std::system_error&) {
    throw_no_thread();
  }
}

/// As many of the threads wanted as oneTBB will give this process.
int threads_granted(int wanted);

/// While it lives, oneTBB may use this many threads, even if there are fewer CPUs. That holds for
/// the whole process, so it is for commands and tests: the library never makes one.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ~ThreadLimit();

 private:
  struct Control;
  std::unique_ptr<Control> control_;
};

}  // namespace nqueens::parallel
