#include "cli/args/job_options.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "cli/args/options.hpp"
#include "cli/terminal/output.hpp"
#include "parallel/machine/machine.hpp"

namespace nqueens::cli {
namespace {

core::Mask parse_row_set(std::string_view text) {
  const bool has_prefix = text.starts_with("0x") || text.starts_with("0X");
  const auto rows = try_number(text.substr(has_prefix ? 2 : 0), 16);
  if (!rows || *rows > core::all_lines(core::kMaxSize)) {
    throw std::invalid_argument(
        fmt::format("--row-set takes up to 8 hexadecimal digits, not {}", quote(text)));
  }
  return static_cast<core::Mask>(*rows);
}

void refuse_senseless_mixtures(const Arguments& arguments) {
  arguments.refuse_together(kUnique, {kShard, kPart, kRowSet});
  for (const Option& option : {kCheckpoint, kShard, kPart, kRowSet}) {
    if (is_range(arguments) && arguments.has(option)) {
      throw std::invalid_argument(fmt::format("a range cannot be used with {}", option.name));
    }
  }
}

}  // namespace

std::optional<parallel::Shard> read_shard(const Arguments& arguments) {
  arguments.refuse_together(kShard, {kPart});
  const bool is_part = arguments.has(kPart);
  const Option& option = is_part ? kPart : kShard;
  const std::optional<std::string> text = arguments.value(option);
  if (!text) return std::nullopt;
  if (const auto shard = parallel::parse_shard(*text, is_part)) return shard;
  throw std::invalid_argument(fmt::format("{} takes I/K or I-J/K, with 0 <= I <= J < K, not {}",
                                          option.name, quote(*text)));
}

std::set<parallel::Note> read_notes(const Arguments& arguments) {
  const std::optional<std::string> label = arguments.value(kLabel);
  return label ? std::set{parallel::label_note(*label)} : std::set<parallel::Note>();
}

parallel::Job read_job_but_board(const Arguments& arguments) {
  refuse_senseless_mixtures(arguments);
  const std::optional<parallel::Shard> shard = read_shard(arguments);
  return {.board = core::Board(0),
          .engine = read_engine(arguments),
          .simd = read_simd(arguments),
          .join = read_join(arguments),
          .threads = threads_to_use(arguments),
          .shard = shard.value_or(parallel::Shard{}),
          .is_shard_named = shard.has_value(),
          .checkpoint = read_path(arguments, kCheckpoint),
          .notes = read_notes(arguments),
          .on_warning = note,
          .gpus = read_gpus(arguments)};
}

std::vector<parallel::Job> read_jobs(const Arguments& arguments) {
  parallel::Job job = read_job_but_board(arguments);
  if (arguments.has(kLabel) && job.checkpoint.empty()) {
    throw std::invalid_argument("--label needs --checkpoint FILE, which records it");
  }
  std::vector<parallel::Job> jobs;
  for (const Puzzle& puzzle : read_puzzles(arguments)) {
    job.board = puzzle.board();
    if (const auto rows = arguments.value(kRowSet)) job.board.keep_row_set(parse_row_set(*rows));
    jobs.push_back(job);
  }
  return jobs;
}

int threads_to_use(const Arguments& arguments) {
  const std::optional<int> threads = read_threads(arguments);
  if (threads) return *threads;
  return arguments.has(kGpu) ? 0 : parallel::cpu_allowance().threads;
}

}  // namespace nqueens::cli
