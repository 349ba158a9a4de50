// nqueens merge: the total of a job's checkpoints, once every unit is there.
//
// The counts are checked before -o writes anything, so a conflict or a total that is known to be
// wrong never spreads to another file. Missing units are no fault: that copy can be resumed.
#include "cli/args/checkpoint_options.hpp"
#include "cli/args/job_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/count.hpp"
#include "cli/terminal/output.hpp"
#include "cli/terminal/signals.hpp"
#include "parallel/checkpoint/copy.hpp"
#include "parallel/machine/threads.hpp"
#include "report/status.hpp"

namespace nqueens::cli {
namespace {

constexpr std::string_view kExamples = R"(
  nqueens merge q26-*.txt                                  the total, or what is missing
  nqueens merge q26-*.txt -o q26.txt                       also one file, which a count can resume
  nqueens merge q26.txt --drop-run 5f3a9c21d07e -o new.txt without a faulty machine's work
)";

int merge(const Arguments& arguments) {
  const int threads = threads_to_use(arguments);
  const std::filesystem::path output = read_path(arguments, kOutput);
  const std::vector<parallel::RunId> dropped = read_runs(arguments, kDropRun);
  parallel::Checkpoint inputs = parallel::read_checkpoints(input_files(arguments), note);
  for (const parallel::RunId run : dropped) inputs.drop_run(run);
  check_unique(arguments, inputs.identity);
  const report::Status status = report::status_of(std::move(inputs));
  const parallel::Checkpoint& checkpoint = status.checkpoint;
  if (!status.fault.empty()) throw std::runtime_error(status.fault);
  if (!output.empty()) parallel::write_copy(output, checkpoint, input_files(arguments));
  if (status.evidence.confirmed.units != 0) {
    note("confirmed: " + report::confirmed_in_words(status) + "; " +
         report::means_in_words(status));
  } else if (status.total) {
    note("confirmed: no unit, since none has been counted by two runs");
  }
  if (!status.total) {
    note(status.summary.why_incomplete());
    return kIncomplete;
  }

  const core::Count sum = *status.total;
  parallel::Job job{.board = checkpoint.identity.board, .threads = threads};
  Answer answer{.result = {sum, checkpoint.identity.engine, checkpoint.seconds(), {}},
                .was_counted_here = false,
                .confirmed = report::confirmed_json(status)};
  if (arguments.has(kUnique)) {
    const parallel::ThreadLimit limit(threads);
    run_interruptibly([&](const std::stop_token& stop) {
      job.stop = stop;
      answer.symmetries = parallel::count_symmetries(job, sum);
    });
  } else if (checkpoint.runs_with(parallel::unique_note()) != 0) {
    note("this total is of all solutions; with --unique, as the count had, it is of distinct ones");
  }
  print_answer(arguments, job, answer);
  return kDone;
}

}  // namespace

Command merge_command() {
  return {.name = "merge",
          .summary = "Join checkpoints, and print the total once every unit is there",
          .options = {kFiles, kOutput, kDropRun, kUnique, kThreads, kJson},
          .examples = kExamples,
          .run = merge};
}

}  // namespace nqueens::cli
