#include "cli/args/checkpoint_options.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "cli/args/options.hpp"
#include "cli/terminal/output.hpp"

namespace nqueens::cli {

std::vector<std::filesystem::path> input_files(const Arguments& arguments) {
  const std::vector<std::string> names = arguments.values(kFiles);
  if (names.empty()) throw std::invalid_argument("give one or more checkpoint files");
  return {names.begin(), names.end()};
}

std::vector<parallel::RunId> read_runs(const Arguments& arguments, const Option& option) {
  std::vector<parallel::RunId> runs;
  for (const std::string& name : arguments.values(option)) {
    const auto run = parallel::parse_run_name(name);
    if (!run) {
      throw std::invalid_argument(fmt::format("{} takes an ID that 'nqueens status' lists, not {}",
                                              option.name, quote(name)));
    }
    runs.push_back(*run);
  }
  return runs;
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
