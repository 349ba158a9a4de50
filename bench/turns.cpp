// A turn ends in the timer's signal handler, which reports the time and blocks on its input. So
// nothing here allocates or uses stdio.
#include "bench/turns.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <csignal>
#include <string_view>

namespace nqueens::bench {
namespace {

using std::chrono::nanoseconds;

/// On a shared Zen 3, slices of 4 ms left twice the noise. Those of 0.5 ms left a little less, but
/// spent much of their time on refilling the caches.
constexpr itimerval kSlice{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_usec = 1500}};

/// How long this thread has been ready to run while its CPU ran others. Zero if Linux does not say.
nanoseconds time_in_queue() {
  static const int file = open("/proc/thread-self/schedstat", O_RDONLY);
  std::array<char, 64> text{};
  const char* const begin = text.data();
  const char* const end = begin + std::max<ssize_t>(pread(file, text.data(), text.size(), 0), 0);
  const char* const blank = std::find(begin, end, ' ');
  nanoseconds::rep second_field = 0;
  if (blank != end) std::from_chars(blank + 1, end, second_field);
  return nanoseconds(second_field);
}

struct Clocks {
  nanoseconds wall;
  nanoseconds cpu;
  nanoseconds queued;
  long waits;  ///< How often the process has given up the CPU of its own accord.
};

Clocks read_clocks() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto duration = [](timeval time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
  };
  return {std::chrono::steady_clock::now().time_since_epoch(),
          duration(usage.ru_utime) + duration(usage.ru_stime), time_in_queue(), usage.ru_nvcsw};
}

/// CPU time leaves out other processes and the hypervisor, so it is the steadiest. But it misses a
/// sleep or a lock, so a slice that has waited gets all the time in which it was not kept off its
/// CPU.
nanoseconds time_of_slice(const Clocks& start, const Clocks& end) {
  const nanoseconds cpu = end.cpu - start.cpu;
  if (end.waits == start.waits) return cpu;
  return std::max(cpu, (end.wall - start.wall) - (end.queued - start.queued));
}

void say(std::string_view line) {
  if (write(STDOUT_FILENO, line.data(), line.size()) < 0) _exit(0);
}

Clocks turn_start;
long waits_when_timer_set = 0;
std::atomic<bool> is_in_slice = false;

void set_timer(const Clocks& now) {
  waits_when_timer_set = now.waits;
  setitimer(ITIMER_REAL, &kSlice, nullptr);
}

void begin_turn() {
  char kind = 0;
  if (read(STDIN_FILENO, &kind, 1) != 1) _exit(0);
  turn_start = read_clocks();
  is_in_slice = kind == 's';
  if (is_in_slice) set_timer(turn_start);
}

void end_turn(bool has_work_ended) {
  const bool was_slice = is_in_slice.exchange(false);
  const Clocks end = read_clocks();
  const itimerval never{};
  setitimer(ITIMER_REAL, &never, nullptr);
  const nanoseconds time = was_slice ? time_of_slice(turn_start, end) : end.wall - turn_start.wall;
  std::array<char, 32> line{};
  char* const digits_end = std::to_chars(line.data(), line.data() + 24, time.count()).ptr;
  say({line.data(), std::copy_n(has_work_ended ? " 1\n" : " 0\n", 3, digits_end)});
}

void give_way(int /*signal*/) {
  if (gettid() != getpid() || !is_in_slice) return;
  const int works_errno = errno;
  // Work that may be asleep keeps its turn, or the others' turns would shorten its sleep.
  if (const Clocks now = read_clocks(); now.waits != waits_when_timer_set) {
    set_timer(now);
  } else {
    end_turn(false);
    begin_turn();
  }
  errno = works_errno;
}

}  // namespace

void take_turns(const std::function<void()>& do_once) {
  struct sigaction action {};
  action.sa_handler = give_way;
  action.sa_flags = SA_RESTART;
  sigaction(SIGALRM, &action, nullptr);
  say("ready\n");
  for (;;) {
    begin_turn();
    do_once();
    end_turn(true);
  }
}

}  // namespace nqueens::bench
