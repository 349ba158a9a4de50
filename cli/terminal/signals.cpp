#include "cli/terminal/signals.hpp"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <map>

#include "nqueens/nqueens.hpp"
#include "parallel/machine/threads.hpp"

namespace nqueens::cli {
namespace {

// A handler may post a semaphore but may not request a stop, so a thread does that for it.
sem_t wake_up;
std::atomic<int> received = 0;

void on_signal(int number) {
  received = number;
  sem_post(&wake_up);
}

class SignalWatch {
 public:
  SignalWatch() {
    sem_init(&wake_up, 0, 0);
    relay_ = parallel::start_thread([this] {
      while (sem_wait(&wake_up) != 0) continue;
      stop_.request_stop();
    });
    struct sigaction action {};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
      sigaction(number, nullptr, &previous_[number]);
      if (previous_[number].sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
    }
  }

  ~SignalWatch() {
    for (const auto& [number, action] : previous_) sigaction(number, &action, nullptr);
    sem_post(&wake_up);
  }

  std::stop_token token() const { return stop_.get_token(); }

 private:
  std::map<int, struct sigaction> previous_;
  std::stop_source stop_;
  std::future<void> relay_;
};

}  // namespace

void run_interruptibly(const std::function<void(const std::stop_token&)>& task,
                       const std::function<std::string()>& explain) {
  try {
    const SignalWatch watch;
    task(watch.token());
  } catch (const Cancelled&) {
    if (received == 0) throw;
  }
  if (received != 0) throw Interrupted(received, explain ? explain() : "interrupted");
}

}  // namespace nqueens::cli
