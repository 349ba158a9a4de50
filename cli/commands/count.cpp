// nqueens count: the number of solutions.
//
// The counting goes on in parallel/count.cpp. This is what a person at a terminal needs around it:
// progress, advice when a count turns out to be long, and after Ctrl-C the truth about what is
// saved.
#include "cli/commands/count.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/args/job_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/terminal/output.hpp"
#include "cli/terminal/progress_line.hpp"
#include "cli/terminal/signals.hpp"
#include "io/quantities.hpp"
#include "parallel/gpu/devices.hpp"
#include "parallel/machine/threads.hpp"
#include "parallel/method.hpp"

namespace nqueens::cli {
namespace {

constexpr std::string_view kExamples = R"(
  nqueens 18                                      666090624
  nqueens 1..12 --unique                          up to rotation and reflection
  nqueens 24 --symmetric half                     those that a half turn leaves unchanged
  nqueens 8 --queen 4,4 --queen 5,2               with two queens already placed
  nqueens 24 --checkpoint q24.txt                 run it again to resume
  nqueens 26 --gpu                                on every GPU
  nqueens 26 --part 0/8 --checkpoint q26-0.txt    an eighth; join them with 'nqueens merge'
)";

/// Whether it is now plain that the count will take over ten minutes.
bool is_long_count(const Progress& progress) {
  constexpr double kSecondsToJudgeBy = 3;
  constexpr double kLongSeconds = 600;
  return progress.seconds >= kSecondsToJudgeBy && progress.seconds_left &&
         progress.seconds + *progress.seconds_left > kLongSeconds;
}

/// Suggests --checkpoint and --gpu, where they would help.
void note_hints(const parallel::Job& job, double seconds_left) {
  if (job.checkpoint.empty()) {
    note(fmt::format(
        "this will take about {}; with --checkpoint FILE it could be stopped and resumed",
        io::format_duration(seconds_left)));
  }
  if (job.gpus || parallel::choose_method(job).engine != core::EngineKind::kSplit) return;
  for (const parallel::gpu::Listing& device : parallel::gpu::survey_devices()) {
    if (!device.is_gpu || !device.lacks.empty()) continue;
    return note(fmt::format("--gpu would count on {}", parallel::gpu::label_of(device)));
  }
}

/// `saved` has no file unless the count got as far as writing one.
std::string interruption_message(const parallel::Job& job, const parallel::Saved& saved) {
  if (job.checkpoint.empty()) return "interrupted; with --checkpoint FILE a count can be resumed";
  if (!saved.had_units && !saved.has_new_units) return "interrupted; no unit was finished";
  return fmt::format(
      "interrupted; {} is saved in {}, and {} resumes it",
      saved.has_new_units ? "the work" : "no unit was finished, but the earlier work",
      saved.file.string(),
      saved.file == job.checkpoint ? "the same command" : "'nqueens resume' on that file");
}

/// The tasks of a job array often write to one log, so each names its shard or part.
std::string label_of(const parallel::Job& job) {
  const std::string size = fmt::format("n = {}", job.board.size());
  return job.shard == parallel::Shard{} ? size : size + ", " + job.shard.label();
}

Answer find_answer(const Counter& counter, const Arguments& arguments, parallel::Job job,
                   bool& is_hint_due) {
  ProgressLine line(wants_progress(arguments), label_of(job));
  job.on_progress = [&](const Progress& progress) {
    if (is_hint_due && is_long_count(progress)) {
      is_hint_due = false;
      line.clear();
      note_hints(job, *progress.seconds_left);
    }
    line.show(progress);
  };
  parallel::Saved saved;
  job.on_saved = [&](const parallel::Saved& now) { saved = now; };
  if (arguments.has(kUnique)) job.notes.insert(parallel::unique_note());
  Answer answer;
  bool is_past_count = false;
  const auto task = [&](const std::stop_token& stop) {
    job.stop = stop;
    answer.result = counter(job);
    if (!arguments.has(kUnique)) return;
    is_past_count = true;
    line.clear();
    const parallel::Stopwatch stopwatch;
    answer.symmetries = parallel::count_symmetries(job, answer.result.sum);
    answer.result.seconds += stopwatch.seconds();
  };
  if (parallel::is_tiny(job)) {
    task({});
  } else {
    const parallel::ThreadLimit limit(job.threads);
    // During the searches for --unique nothing watches the file, so nothing is promised of it.
    run_interruptibly(
        task, [&] { return is_past_count ? "interrupted" : interruption_message(job, saved); });
  }
  if (const parallel::Audit audit = answer.result.effort.audit; audit.device_units != 0) {
    line.clear();
    note(fmt::format("the CPU recounted {} of the devices' {} units, and agrees", audit.recounted,
                     audit.device_units));
  }
  return answer;
}

}  // namespace

int count_with(const Counter& counter, const Arguments& arguments) {
  arguments.refuse_together(kProgress, {kNoProgress});
  return count_jobs(counter, read_jobs(arguments), arguments);
}

int count_jobs(const Counter& counter, const std::vector<parallel::Job>& jobs,
               const Arguments& arguments) {
  bool is_hint_due = true;
  for (const parallel::Job& job : jobs) {
    print_answer(arguments, job, find_answer(counter, arguments, job, is_hint_due));
  }
  return kDone;
}

Command count_command() {
  return {.name = "count",
          .summary = "Count the solutions",
          .options = {kSizes, kThreads, kGpu, kEngine, kSimd, kJoin, kJson, kProgress, kNoProgress,
                      kUnique, kSymmetric, kQueen, kBlock, kBoard, kRowSet, kCheckpoint, kShard,
                      kPart, kLabel},
          .examples = kExamples,
          .run = [](const Arguments& arguments) { return count_with(parallel::count, arguments); }};
}

}  // namespace nqueens::cli
