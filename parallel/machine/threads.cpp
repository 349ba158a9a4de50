#include "parallel/machine/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "parallel/machine/machine.hpp"

namespace nqueens::parallel {
namespace {

constexpr std::size_t kWorkingStack = std::size_t{4} << 20;  // As oneTBB's.
constexpr std::size_t kIdleStack = std::size_t{256} << 10;

// oneTBB is trusted only if twice its threads, and these, can be started. That leaves room for what
// other processes start in the meantime.
constexpr int kSpareThreads = 8;

const pid_t kFirstProcess = getpid();

bool can_use_pool() {
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see the locks inside an uninstrumented oneTBB, and reports false races.
  return false;
#endif
  // A forked child has none of the pool's threads, though oneTBB believes that it has.
  return getpid() == kFirstProcess;
}

/// Plain threads that wait to be told whether they are needed. std::thread cannot be given a stack
/// size, and makes even an idle thread reserve a heap of 64 MB, which `ulimit -v` counts.
class WaitingThreads {
 public:
  /// Starts as many as the system allows.
  WaitingThreads(int wanted, std::size_t stack_bytes) {
    threads_.reserve(wanted);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    for (pthread_t thread{}; size() < wanted; threads_.push_back(thread)) {
      if (pthread_create(&thread, &attributes, wait, this) != 0) break;
    }
    pthread_attr_destroy(&attributes);
  }

  ~WaitingThreads() {
    release({});
    for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
  }

  int size() const { return static_cast<int>(threads_.size()); }

  /// Has each thread run the task, if there is one, and end. Only the first call counts.
  void release(const std::function<void()>& task) {
    const std::lock_guard lock(mutex_);
    if (!is_released_) task_ = task;
    is_released_ = true;
    released_.notify_all();
  }

 private:
  static void* wait(void* owner) {
    auto& self = *static_cast<WaitingThreads*>(owner);
    std::unique_lock lock(self.mutex_);
    self.released_.wait(lock, [&] { return self.is_released_; });
    lock.unlock();
    if (self.task_) self.task_();
    return nullptr;
  }

  std::mutex mutex_;
  std::condition_variable released_;
  bool is_released_ = false;
  std::function<void()> task_;
  std::vector<pthread_t> threads_;
};

void run_in_pool(int threads, int count, const std::function<void(int)>& body) {
  tbb::task_arena arena(threads);
  // Isolated, or a caller that cancels its own tasks would silently cancel these.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  arena.execute([&] { tbb::parallel_for(0, count, body, tbb::simple_partitioner(), context); });
}

}  // namespace

int run_on_threads(int count, const std::function<void(int)>& body) {
  if (count == 1) {
    body(0);
    return 1;
  }
  const int threads = threads_granted(count);
  static std::atomic<int> proven = 1;  // The pool keeps its threads, so each size is tried once.
  const bool has_pool = can_use_pool();
  if (!has_pool || threads > proven) {
    std::atomic<int> next = 0;
    const auto take_turns = [&] {
      for (int thread = next++; thread < count; thread = next++) body(thread);
    };
    WaitingThreads workers(threads - 1, kWorkingStack);
    const int spares = threads + kSpareThreads;
    if (!has_pool || workers.size() < threads - 1 ||
        WaitingThreads(spares, kIdleStack).size() < spares) {
      workers.release(take_turns);
      take_turns();
      return workers.size() + 1;
    }
    proven = threads;
  }
  run_in_pool(threads, count, body);
  return threads;
}

// pthread_create gives one error for both causes, so this tries what it does first: mapping a
// stack.
void throw_no_thread() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  std::size_t stack_bytes = 0;
  pthread_attr_getstacksize(&attributes, &stack_bytes);
  pthread_attr_destroy(&attributes);
  stack_bytes += sysconf(_SC_PAGESIZE);  // Its guard.
  void* const stack =
      mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stack == MAP_FAILED) {
    throw std::runtime_error("cannot start a thread: there is no memory for its stack of " +
                             format_bytes(stack_bytes) + "; raise ulimit -v, or lower ulimit -s");
  }
  munmap(stack, stack_bytes);
  throw std::runtime_error(
      "cannot start a thread; raise the process limit (ulimit -u, or pids.max)");
}

int threads_granted(int wanted) {
  using Control = tbb::global_control;
  const std::size_t limit = Control::active_value(Control::max_allowed_parallelism);
  return static_cast<int>(std::min<std::size_t>(wanted, limit));
}

struct ThreadLimit::Control : tbb::global_control {
  using global_control::global_control;
};

ThreadLimit::ThreadLimit(int threads) {
  // A control starts oneTBB, which a tiny board should not wait for.
  if (threads <= cpu_allowance().threads) return;
  control_ = std::make_unique<Control>(tbb::global_control::max_allowed_parallelism, threads);
}

ThreadLimit::~ThreadLimit() = default;

}  // namespace nqueens::parallel
