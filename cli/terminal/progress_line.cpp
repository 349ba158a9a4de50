#include "cli/terminal/progress_line.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "cli/terminal/output.hpp"
#include "io/quantities.hpp"
#include "parallel/machine/stopwatch.hpp"

namespace nqueens::cli {
namespace {

constexpr double kSecondsBetweenLogLines = 60;

/// Skips the text if stderr is stalled, as by Ctrl-S: this thread writes the checkpoint too.
void write_unless_stalled(const std::string& text) {
  pollfd stream{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
  if (poll(&stream, 1, 0) == 1) std::fputs(text.c_str(), stderr);
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressLine::ProgressLine(bool is_wanted, std::string label)
    : label_(std::move(label)), is_terminal_(is_terminal(STDERR_FILENO)), is_wanted_(is_wanted) {}

void ProgressLine::show(const Progress& progress) {
  if (!is_wanted_ || stopwatch_.seconds() < next_showing_) return;
  if (is_terminal_) {
    // A line that wraps could not be drawn over.
    write_unless_stalled(fmt::format("\r{:.{}}\x1b[K", text(progress), terminal_width() - 1));
    is_on_screen_ = true;
  } else {
    write_unless_stalled(fmt::format("{} {}\n", parallel::utc_now(), text(progress)));
    next_showing_ = stopwatch_.seconds() + kSecondsBetweenLogLines;
  }
}

void ProgressLine::clear() {
  if (std::exchange(is_on_screen_, false)) write_unless_stalled("\r\x1b[K");
}

std::string ProgressLine::text(const Progress& progress) const {
  std::string line = fmt::format("{}: {}", label_, io::format_percent(progress.fraction));
  if (progress.solutions_per_second > 0) {
    line += fmt::format(", {} solutions/s", io::format_amount(progress.solutions_per_second));
  }
  if (progress.seconds_left) {
    line += fmt::format(", {} left", io::format_duration(*progress.seconds_left));
  }
  return line;
}

}  // namespace nqueens::cli
