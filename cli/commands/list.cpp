// nqueens list: streams solutions in constant memory.
//
// A write for each solution would be slower than the search, but on a large board a buffer could
// take minutes to fill. So the buffer goes out when it is full, and also every few moments.
#include <fmt/format.h>
#include <unistd.h>

#include <limits>
#include <stdexcept>

#include "cli/args/options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/terminal/output.hpp"
#include "io/formats.hpp"
#include "parallel/machine/stopwatch.hpp"

namespace nqueens::cli {
namespace {

constexpr Option kFormat{"--format", "NAME", "board (the default), json, columns or svg"};
constexpr Option kJsonFormat{kJson.name, "", "The same as --format json"};
constexpr Option kLimit{"--limit", "K", "Stop after the first K"};
constexpr Option kAllPlacements{"--all-placements", "",
                                "Every way to put a queen in each row, attacking or not"};

constexpr std::size_t kBufferBytes = std::size_t{64} << 10;  // What a pipe holds.
constexpr double kLongestDelaySeconds = 0.05;

std::optional<std::uint64_t> read_limit(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value(kLimit);
  if (!text) return std::nullopt;
  return parse_number(kLimit.name, *text, 0);
}

std::unique_ptr<io::Format> read_format(const Arguments& arguments, const Puzzle& puzzle) {
  const std::string name =
      arguments.value(kFormat).value_or(arguments.has(kJsonFormat) ? "json" : "board");
  if (name != "json") arguments.refuse_together(kJsonFormat, {kFormat});
  if (name == "board") {
    return wants_colour(STDOUT_FILENO) ? io::chessboard_format(puzzle) : io::board_format();
  }
  if (name == "json") return io::json_format();
  if (name == "columns") return io::columns_format();
  if (name == "svg") return io::svg_format(puzzle, read_limit(arguments));
  throw std::invalid_argument(
      fmt::format("there is no format {}; choose from board, json, columns, svg", quote(name)));
}

/// For --all-placements, where a fixed queen takes its row but attacks nothing.
core::Board board_without_attacks(const Puzzle& puzzle) {
  core::Board board = Puzzle{.n = puzzle.n, .blocked = puzzle.blocked}.board();
  for (const Square queen : puzzle.queens) {
    for (int column = 0; column < puzzle.n; ++column) {
      if (column != queen.column) board.block(queen.row, column);
    }
  }
  return board;
}

void search(const Arguments& arguments, const Puzzle& puzzle, std::optional<core::Turn> turn,
            const core::Visitor& visit, const core::Poll& poll) {
  if (arguments.has(kAllPlacements)) {
    core::visit_all_placements(board_without_attacks(puzzle), visit, poll);
  } else if (turn) {
    core::visit_symmetric_solutions(puzzle.board(), *turn, visit, poll);
  } else if (arguments.has(kUnique)) {
    core::visit_unique_solutions(puzzle.board(), visit, poll);
  } else {
    core::visit_solutions(puzzle.board(), visit, poll);
  }
}

void note_none_found(const Arguments& arguments, const Puzzle& puzzle,
                     std::optional<core::Turn> turn) {
  if (arguments.has(kAllPlacements)) {
    note("there is no way to put a queen in each row");
  } else if (puzzle.conflict()) {
    // read_puzzle() has already named the queens that conflict.
  } else if (turn) {
    note(fmt::format("there is no solution that a {} turn leaves unchanged",
                     core::turn_name(*turn)));
  } else {
    note("there is no solution");
  }
}

int list(const Arguments& arguments) {
  arguments.refuse_together(kAllPlacements, {kUnique, kSymmetric});
  const std::optional<core::Turn> turn = read_turn(arguments);
  const std::uint64_t wanted =
      read_limit(arguments).value_or(std::numeric_limits<std::uint64_t>::max());
  const Puzzle puzzle = read_puzzle(arguments);
  const std::unique_ptr<io::Format> format = read_format(arguments, puzzle);

  std::uint64_t found = 0;
  std::string buffer;
  parallel::Stopwatch since_flush;
  const auto flush = [&] {
    print(buffer);
    buffer.clear();
    since_flush = {};
  };
  const auto visit = [&](core::Placement placement) {
    format->add(placement, buffer);
    if (buffer.size() >= kBufferBytes) flush();
    return ++found < wanted;
  };
  const auto poll = [&](double /*done*/) {
    if (since_flush.seconds() < kLongestDelaySeconds) return;
    require_reader();
    flush();
  };

  try {
    if (wanted > 0) search(arguments, puzzle, turn, visit, poll);
    format->finish(buffer);
    flush();
    if (wanted > 0 && found == 0) note_none_found(arguments, puzzle, turn);
  } catch (const OutputClosed&) {
    // Whoever reads the output has all that it wanted, as `head` has.
  }
  return kDone;
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .summary = "Print the solutions",
          .options = {kSize, kFormat, kJsonFormat, kLimit, kUnique, kSymmetric, kQueen, kBlock,
                      kBoard, kAllPlacements},
          .examples = R"(
  nqueens list 8 --limit 3                      the first three boards
  nqueens list 4 --format json                  the LeetCode form
  nqueens list 12 --symmetric quarter           those that a quarter turn leaves unchanged
  nqueens list 8 --queen 4,4 --queen 5,2        complete a position
  nqueens list 8 --unique --format svg > 8.svg  draw the 12 distinct solutions
)",
          .run = list};
}

}  // namespace nqueens::cli
