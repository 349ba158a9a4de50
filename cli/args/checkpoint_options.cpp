#include "cli/args/checkpoint_options.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "cli/args/options.hpp"
#include "cli/terminal/output.hpp"
#include "parallel/checkpoint/reader.hpp"

namespace nqueens::cli {

std::vector<std::filesystem::path> input_files(const Arguments& arguments) {
  const std::vector<std::string> names = arguments.values(kFiles);
  if (names.empty()) throw std::invalid_argument("give one or more checkpoint files");
  return {names.begin(), names.end()};
}

parallel::Checkpoint read_inputs(const Arguments& arguments) {
  if (arguments.value(kOutput) == "") throw std::invalid_argument("--output needs a file");
  parallel::Checkpoint checkpoint = parallel::read_checkpoints(input_files(arguments), note);
  for (const std::string& name : arguments.values(kDropRun)) {
    const auto run = parallel::parse_run_name(name);
    if (!run) {
      throw std::invalid_argument(
          fmt::format("--drop-run takes an ID that 'nqueens status' lists, not {}", quote(name)));
    }
    checkpoint.drop_run(*run);
  }
  return checkpoint;
}

void check_unique(const Arguments& arguments, const parallel::Identity& job) {
  if (!arguments.has(kUnique)) return;
  if (job.board.is_constrained()) {
    throw std::invalid_argument("--unique cannot be used with a constrained board's checkpoint");
  }
  if (core::turn_of(job.engine)) {
    throw std::invalid_argument("--unique cannot be used with a checkpoint of --symmetric");
  }
}

}  // namespace nqueens::cli
