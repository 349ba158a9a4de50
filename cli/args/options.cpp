#include "cli/args/options.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "cli/terminal/output.hpp"
#include "io/grid/grid.hpp"
#include "parallel/gpu/devices.hpp"

namespace nqueens::cli {
namespace {

constexpr std::string_view kRangeMark = "..";

// Well past any one machine, and short of where starting threads begins to fail.
constexpr int kMostThreads = 4096;

int parse_size(std::string_view text) {
  return static_cast<int>(parse_number("n", text, 0, core::kMaxSize));
}

std::vector<Puzzle> empty_boards(std::string_view text) {
  const std::size_t mark = text.find(kRangeMark);
  if (mark == std::string_view::npos) return {{.n = parse_size(text)}};

  const std::string_view from = text.substr(0, mark);
  const std::string_view to = text.substr(mark + kRangeMark.size());
  if (from.empty() || to.empty()) {
    throw std::invalid_argument(
        fmt::format("the range {} needs both its ends, as in 1..12", quote(text)));
  }
  const int first = parse_size(from);
  const int last = parse_size(to);
  if (first > last) {
    throw std::invalid_argument(
        fmt::format("the range {} runs backwards; write {}..{}", text, last, first));
  }
  std::vector<Puzzle> boards;
  for (int n = first; n <= last; ++n) boards.push_back({.n = n});
  return boards;
}

std::vector<Puzzle> boards_before_squares(const Arguments& arguments) {
  const std::optional<std::string> size = arguments.value(kSize);
  const std::optional<std::string> path = arguments.value(kBoard);
  if (!size && !path) throw std::invalid_argument("give a board size N, or --board FILE");
  if (!path) return empty_boards(*size);
  if (is_range(arguments)) throw std::invalid_argument("a range cannot be used with --board");

  const int typed = size ? parse_size(*size) : 0;
  const Puzzle grid = io::read_grid_file(*path);
  if (size && typed != grid.n) {
    throw std::invalid_argument(
        fmt::format("n is {0}, but the grid is {1} by {1}; leave n out", typed, grid.n));
  }
  if (isatty(STDERR_FILENO) != 0 || arguments.has(kProgress)) {
    note(fmt::format("read {} as {}", io::name_of_grid_file(*path), grid.summary()));
  }
  return {grid};
}

Square parse_square(const Option& option, std::string_view text, int n) {
  const std::size_t comma = text.find(',');
  const auto row = try_number(text.substr(0, comma));
  const auto column = try_number(comma == std::string_view::npos ? "" : text.substr(comma + 1));
  if (!row || !column) {
    throw std::invalid_argument(
        fmt::format("{} takes ROW,COL, as in 4,2, not {}", option.name, quote(text)));
  }
  const auto on_board = [n](std::uint64_t line) { return 1 <= line && line <= std::uint64_t(n); };
  if (!on_board(*row) || !on_board(*column)) {
    throw std::invalid_argument(
        fmt::format("{0} {1} is off the {2} by {2} board; rows and columns count from 1",
                    option.name, text, n));
  }
  return {static_cast<int>(*row) - 1, static_cast<int>(*column) - 1};
}

}  // namespace

bool wants_progress(const Arguments& arguments) {
  return arguments.has(kProgress) || (is_terminal(STDERR_FILENO) && !arguments.has(kNoProgress));
}

bool is_range(const Arguments& arguments) {
  return arguments.value(kSize).value_or("").find(kRangeMark) != std::string::npos;
}

std::vector<Puzzle> read_puzzles(const Arguments& arguments) {
  std::vector<Puzzle> puzzles = boards_before_squares(arguments);
  for (Puzzle& puzzle : puzzles) {
    for (const std::string& text : arguments.values(kQueen)) {
      puzzle.queens.push_back(parse_square(kQueen, text, puzzle.n));
    }
    for (const std::string& text : arguments.values(kBlock)) {
      puzzle.blocked.push_back(parse_square(kBlock, text, puzzle.n));
    }
  }
  // Every board of a range has the same squares, so the first speaks for all.
  if (arguments.has(kUnique) && puzzles.front().is_constrained()) {
    throw std::invalid_argument("--unique cannot be used with fixed queens or blocked squares");
  }
  if (const auto conflict = puzzles.front().conflict()) {
    note(fmt::format("{}, so there is no solution", *conflict));
  }
  return puzzles;
}

Puzzle read_puzzle(const Arguments& arguments) {
  if (is_range(arguments)) throw std::invalid_argument("this command takes one n, not a range");
  return read_puzzles(arguments).front();
}

std::optional<int> read_threads(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value(kThreads);
  if (!text) return std::nullopt;
  return static_cast<int>(
      parse_number(kThreads.name, *text, arguments.has(kGpu) ? 0 : 1, kMostThreads));
}

std::optional<std::vector<int>> read_gpus(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value(kGpu);
  if (!text) return std::nullopt;
  if (auto numbers = parallel::gpu::parse_device_numbers(*text)) return numbers;
  throw std::invalid_argument(
      fmt::format("--gpu takes the numbers of devices, as in --gpu=0,2, not {}", quote(*text)));
}

std::optional<core::Turn> read_turn(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.value(kSymmetric);
  if (!name) return std::nullopt;
  arguments.refuse_together(kSymmetric, {kUnique, kEngine, kGpu, kJoin});
  for (const core::Turn turn : {core::Turn::kHalf, core::Turn::kQuarter}) {
    if (*name == core::turn_name(turn)) return turn;
  }
  throw std::invalid_argument(
      fmt::format("--symmetric takes half or quarter, not {}", quote(*name)));
}

std::optional<core::EngineKind> read_engine(const Arguments& arguments) {
  if (const auto turn = read_turn(arguments)) return core::turn_engine(*turn);
  const std::optional<std::string> name = arguments.value(kEngine);
  if (!name) return std::nullopt;
  return core::engine_named(*name);
}

std::optional<core::Join> read_join(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.value(kJoin);
  if (!name) return std::nullopt;
  const auto* const found = std::ranges::find(core::kJoinNames, *name);
  if (found != core::kJoinNames.end())
    return static_cast<core::Join>(found - core::kJoinNames.begin());
  throw std::invalid_argument(
      fmt::format("--join takes dense, sparse, pairs or other, not {}", quote(*name)));
}

std::filesystem::path read_path(const Arguments& arguments, const Option& option) {
  if (arguments.value(option) == "")
    throw std::invalid_argument(fmt::format("{} needs a file", option.name));
  return arguments.value(option).value_or("");
}

std::optional<double> read_minutes_as_seconds(const Arguments& arguments, const Option& option) {
  constexpr int kMostMinutes = 1'000'000;
  const std::optional<std::string> text = arguments.value(option);
  if (!text) return std::nullopt;
  double minutes = 0;
  const char* const end = text->data() + text->size();
  const bool is_read =
      std::from_chars(text->data(), end, minutes, std::chars_format::fixed).ptr == end;
  if (is_read && 0 < minutes && minutes <= kMostMinutes) return 60 * minutes;
  throw std::invalid_argument(
      fmt::format("{} takes a number over 0 and up to {}, as in 90 or 0.5, not {}", option.name,
                  kMostMinutes, quote(*text)));
}

core::Simd read_simd(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.value(kSimd);
  return name ? core::simd_named(*name) : core::best_simd();
}

std::optional<std::uint64_t> try_number(std::string_view text, int base) {
  std::uint64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

std::uint64_t parse_number(std::string_view what, std::string_view text, std::uint64_t least,
                           std::uint64_t most) {
  const std::optional<std::uint64_t> number = try_number(text);
  if (number && least <= *number && *number <= most) return *number;
  const std::string limit =
      most == std::numeric_limits<std::uint64_t>::max() ? "2^64 - 1" : std::to_string(most);
  throw std::invalid_argument(fmt::format("{} must be a whole number from {} to {}, not {}", what,
                                          least, limit, quote(text)));
}

}  // namespace nqueens::cli
