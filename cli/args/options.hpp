// The options that several commands share, and how each is read. Every reader throws
// std::invalid_argument, naming the cause, for a value that it cannot take.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/args/command.hpp"
#include "core/engines/engines.hpp"
#include "core/simd.hpp"
#include "io/puzzle.hpp"

namespace nqueens::cli {

using io::Puzzle;

inline constexpr Option kSize{"N", "", "The board's size, from 0 to 32"};
inline constexpr Option kSizes{"N", "", "The board's size, from 0 to 32, or a range: 1..12"};
inline constexpr Option kQueen{"--queen", "ROW,COL",
                               "A fixed queen, from 1,1 at the top left; repeatable", "", true};
inline constexpr Option kBlock{"--block", "ROW,COL", "A square that holds no queen; repeatable", "",
                               true};
inline constexpr Option kBoard{"--board", "FILE", "A grid of Q, x and . (- for stdin); gives N"};
inline constexpr Option kUnique{"--unique", "", "Solutions up to rotation and reflection"};
inline constexpr Option kSymmetric{"--symmetric", "TURN",
                                   "Only solutions that a turn leaves unchanged: half or quarter"};
inline constexpr Option kEngine{"--engine", "NAME",
                                "split, tightest, bitboard or reference (default: the fastest)"};
inline constexpr Option kSimd{"--simd", "NAME", "An instruction set that 'nqueens info' lists"};
inline constexpr Option kJoin{"--join", "NAME",
                              "dense, sparse, pairs or other, on the CPU (default: the fastest)"};
inline constexpr Option kThreads{"--threads", "N", "Default: the CPUs this process may use", "-t"};
inline constexpr Option kGpu{.name = "--gpu",
                             .value = "0,2",
                             .help = "Count on every GPU, or on these devices of 'nqueens info'",
                             .needs_equals = true};
inline constexpr Option kJson{"--json", "", "Print one JSON object a line"};
inline constexpr Option kProgress{"--progress", "", "Show progress even if stderr is no terminal"};
inline constexpr Option kNoProgress{"--no-progress", "", "Show no progress"};

/// True with --progress, and on a terminal unless --no-progress was given.
bool wants_progress(const Arguments& arguments);

/// Whether N was typed as a range, even one as short as 8..8.
bool is_range(const Arguments& arguments);

/// The board that N, --queen, --block and --board describe, or one for each n of a range. Refuses
/// --unique on a constrained board, and notes on stderr fixed queens that attack each other. It may
/// read stdin, so call it once.
std::vector<Puzzle> read_puzzles(const Arguments& arguments);

/// The same, for a command that takes no range.
Puzzle read_puzzle(const Arguments& arguments);

/// Empty if the option was not given.
std::optional<int> read_threads(const Arguments& arguments);

/// Empty if --gpu was not given, and an empty list if it names no device.
std::optional<std::vector<int>> read_gpus(const Arguments& arguments);

/// Empty if --symmetric was not given. Refuses the options that it cannot be used with.
std::optional<core::Turn> read_turn(const Arguments& arguments);

/// The one that --engine names, or that of --symmetric. Empty if neither was given.
std::optional<core::EngineKind> read_engine(const Arguments& arguments);

/// The CPU's best if the option was not given.
core::Simd read_simd(const Arguments& arguments);

/// Empty if the option was not given.
std::optional<core::Join> read_join(const Arguments& arguments);

/// Empty if the option was not given. Refuses an empty name.
std::filesystem::path read_path(const Arguments& arguments, const Option& option);

/// Empty if the option was not given. It takes fractions too.
std::optional<double> read_minutes_as_seconds(const Arguments& arguments, const Option& option);

// Numbers on the command line are digits and nothing else. One that is out of range is refused, not
// clamped, since a count of another board would look like an answer.

/// Empty unless the text is all digits of the base, and fits.
std::optional<std::uint64_t> try_number(std::string_view text, int base = 10);

/// Throws std::invalid_argument: "WHAT must be a whole number from LEAST to MOST, not 'TEXT'".
std::uint64_t parse_number(std::string_view what, std::string_view text, std::uint64_t least,
                           std::uint64_t most = std::numeric_limits<std::uint64_t>::max());

}  // namespace nqueens::cli
