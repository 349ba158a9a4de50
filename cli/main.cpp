// The nqueens command. To follow a count, go on to cli/commands/count.cpp.
#include <cstdlib>

#include "cli/commands/commands.hpp"

namespace {

constexpr std::string_view kExamples = R"(
  nqueens 18                         count the solutions for n = 18; short for: count 18
  nqueens 1..12                      one "n count" line each
  nqueens 8 --queen 4,4 --queen 5,2  with two queens already placed
  nqueens list 8 --limit 3           show the first three solutions
  nqueens estimate 26                how long would it take here?
  nqueens 26 --gpu                   count on the GPUs
  nqueens 24 --checkpoint q24.txt    a long count that can be stopped and resumed
  nqueens resume q24.txt             go on with it
  nqueens bench                      score this machine, in half a minute
  nqueens count --help               the options of one command
)";

}  // namespace

int main(int argc, char** argv) {
  using namespace nqueens::cli;
  const Program program{.name = "nqueens",
                        .summary = "Counts the solutions of the N-Queens problem, exactly",
                        .commands =
                            {
                                count_command(),
                                resume_command(),
                                list_command(),
                                estimate_command(),
                                status_command(),
                                merge_command(),
                                verify_command(),
                                report_command(),
                                bench_command(),
                                selftest_command(),
                                info_command(),
                            },
                        .examples = kExamples};
  const int status = run_program(program, argc, argv);
  // An ordinary exit would wait for a GPU's driver, which may be seconds into building a kernel.
  if (status > 128) std::quick_exit(status);
  return status;
}
