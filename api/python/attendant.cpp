#include "api/python/attendant.hpp"

#include <nanobind/stl/optional.h>
#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "parallel/machine/threads.hpp"

namespace nqueens::python {
namespace {

constexpr std::chrono::milliseconds kNap{20};
constexpr std::chrono::seconds kLongestExit{2};

/// What the interpreter's exit needs, to end the work of daemon threads.
struct Exit {
  std::stop_source stop;
  std::shared_timed_mutex at_work;  ///< All running work holds it, shared.
};

Exit* at_exit = new Exit;

// A forked child has none of its parent's work, so it must neither stop that nor wait for it.
[[maybe_unused]] const int kForkIsHandled =
    pthread_atfork(nullptr, nullptr, [] { at_exit = new Exit; });

/// What the work has reported since the attendant last woke.
class Mailbox {
 public:
  void post(const Progress& progress) {
    const std::lock_guard lock(mutex_);
    progress_ = progress;
  }

  void post(const std::string& warning) {
    const std::lock_guard lock(mutex_);
    warnings_.push_back(warning);
  }

  void deliver_warnings(const Attendant& attendant) {
    for (const std::string& warning : take(warnings_)) attendant.on_warning(warning);
  }

  void deliver(const Attendant& attendant) {
    deliver_warnings(attendant);
    if (const auto progress = take(progress_)) attendant.on_progress(*progress);
  }

 private:
  template <class Mail>
  Mail take(Mail& mail) {
    const std::lock_guard lock(mutex_);
    return std::exchange(mail, {});
  }

  std::mutex mutex_;
  std::optional<Progress> progress_;
  std::vector<std::string> warnings_;
};

/// Waits a moment without the GIL, and says whether the work has ended.
bool nap(const std::future<void>& work) {
  PyThreadState* const thread = PyEval_SaveThread();
  const bool has_ended = work.wait_for(kNap) == std::future_status::ready;
  enter_python([&] { PyEval_RestoreThread(thread); });
  return has_ended;
}

void collect(std::future<void>& work, bool was_stopped) {
  try {
    work.get();
  } catch (const Cancelled&) {
    if (!was_stopped) throw;
  }
}

}  // namespace

nanobind::str text_of(const char* message) {
  return nanobind::steal<nanobind::str>(PyUnicode_DecodeUTF8(
      message, static_cast<Py_ssize_t>(std::strlen(message)), "backslashreplace"));
}

Attendant attendant_for(nanobind::handle on_progress, nanobind::handle on_warning) {
  Attendant attendant{.on_warning = [=](const std::string& text) {
    const nanobind::str message = text_of(text.c_str());
    enter_python([&] { on_warning(message); });
  }};
  if (!on_progress.is_none()) {
    attendant.on_progress = [=](const Progress& now) {
      enter_python([&] {
        on_progress(now.fraction, now.seconds, now.seconds_left, now.solutions_per_second);
      });
    };
  }
  return attendant;
}

void run_attended(const std::function<void(const Options&)>& work, Options options,
                  const Attendant& attendant) {
  Mailbox mailbox;
  std::stop_source stop;
  const auto post = [&](const auto& mail) { mailbox.post(mail); };
  if (attendant.on_progress) options.on_progress = post;
  if (attendant.on_warning) options.on_warning = post;
  options.stop = stop.get_token();
  std::future<void> running = parallel::start_thread([&] {
    const std::shared_lock lock(at_exit->at_work);
    const std::stop_callback relay(at_exit->stop.get_token(), [&] { stop.request_stop(); });
    work(options);
  });

  bool had_enough = false;
  std::exception_ptr raised;
  try {
    while (!nap(running)) {
      if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
      mailbox.deliver(attendant);
      had_enough = attendant.has_enough && attendant.has_enough();
      if (had_enough) stop.request_stop();
    }
  } catch (...) {
    raised = std::current_exception();  // No catch block may be open around enter_python.
  }
  if (raised) {
    stop.request_stop();
    while (!nap(running)) continue;
    mailbox.deliver_warnings(attendant);
    collect(running, /*was_stopped=*/true);  // A checkpoint that was not saved is the graver news.
    std::rethrow_exception(raised);
  }
  mailbox.deliver_warnings(attendant);
  collect(running, had_enough);
  mailbox.deliver(attendant);
}

void stop_all_work() {
  at_exit->stop.request_stop();
  const std::unique_lock lock(at_exit->at_work, kLongestExit);
}

}  // namespace nqueens::python
