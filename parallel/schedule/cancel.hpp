// How work ends early. A long loop that is asked to stop throws, so a partial result is never
// returned. Threads that work together share an Alarm, so that the first to throw ends them all.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <stop_token>
#include <utility>

#include "nqueens/nqueens.hpp"

namespace nqueens::parallel {

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
}

/// Any number of threads may use it at once.
class Alarm {
 public:
  explicit Alarm(std::stop_token stop) : stop_(std::move(stop)) {}

  /// If the task throws, this raises the alarm and keeps the exception for `rethrow`.
  void guard(const std::function<void()>& task) {
    try {
      task();
    } catch (const Cancelled&) {
      raise(std::current_exception(), /*is_error=*/false);
    } catch (...) {
      if (const std::exception_ptr error = std::current_exception()) return raise(error, true);
      // No C++ exception: a callback has called pthread_exit, and that must be allowed to finish.
      raise(std::make_exception_ptr(Cancelled()), /*is_error=*/false);
      throw;
    }
  }

  /// Throws Cancelled once the alarm is raised or a stop is requested.
  void check() const {
    throw_if_stopped(stop_);
    if (is_raised_.load(std::memory_order_relaxed)) throw Cancelled();
  }

  /// Throws what a task threw, if any did. Call it when they have all ended.
  void rethrow() const {
    if (first_) std::rethrow_exception(first_);
  }

 private:
  /// An error replaces a cancellation: that the checkpoint was not saved is the graver news.
  void raise(const std::exception_ptr& thrown, bool is_error) {
    const std::lock_guard lock(mutex_);
    is_raised_ = true;
    if (has_error_) return;
    first_ = thrown;
    has_error_ = is_error;
  }

  const std::stop_token stop_;
  std::atomic<bool> is_raised_ = false;
  std::mutex mutex_;  // Guards both below.
  std::exception_ptr first_;
  bool has_error_ = false;
};

}  // namespace nqueens::parallel
