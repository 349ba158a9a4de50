// nqueens verify: recounts a sample of a checkpoint's units by another method.
//
// That can take days, so each wrong count is recorded and printed the moment that it is found.
#include "parallel/verify.hpp"

#include <fmt/format.h>

#include <limits>
#include <random>
#include <stdexcept>

#include "cli/args/checkpoint_options.hpp"
#include "cli/args/job_options.hpp"
#include "cli/args/options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/terminal/output.hpp"
#include "cli/terminal/progress_line.hpp"
#include "cli/terminal/signals.hpp"
#include "io/quantities.hpp"
#include "parallel/checkpoint/copy.hpp"
#include "parallel/checkpoint/findings.hpp"
#include "parallel/checkpoint/total.hpp"
#include "parallel/machine/threads.hpp"

namespace nqueens::cli {
namespace {

constexpr std::uint64_t kDefaultSample = 20;

// A repair recounts a wrong run's other units only if that takes less than this. The checker is far
// slower than a count, so beyond that it is better to drop them, and resume.
constexpr double kFollowUpSeconds = 60;

constexpr Option kSample{"--sample", "K|all", "How many units to recount (default: 20)"};
constexpr Option kSeed{"--seed", "S", "Draw the same sample as before"};
constexpr Option kRepair{"--repair", "", "With -o, write a copy with the wrong units recounted"};
constexpr Option kRepaired{"--output", "FILE", "Where --repair writes the mended checkpoint", "-o"};

constexpr std::string_view kExamples = R"(
  nqueens verify q24.txt
  nqueens verify q26-*.txt --sample 100 --seed 7
  nqueens verify q20.txt --sample all --repair -o mended.txt
)";

std::uint64_t read_sample(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value(kSample);
  if (!text) return kDefaultSample;
  if (text == "all") return std::numeric_limits<std::uint64_t>::max();
  const auto size = try_number(*text);
  if (size.value_or(0) == 0) {
    throw std::invalid_argument(
        fmt::format("--sample takes a number from 1, or all, not {}", quote(*text)));
  }
  return *size;
}

parallel::VerifyOptions read_options(const Arguments& arguments) {
  arguments.refuse_together(kProgress, {kNoProgress});
  if (arguments.has(kRepair) != arguments.has(kRepaired)) {
    throw std::invalid_argument("--repair and -o FILE go together");
  }
  const std::optional<std::string> seed = arguments.value(kSeed);
  return {
      .sample = read_sample(arguments),
      .seed = seed ? parse_number(kSeed.name, *seed, 0) : std::random_device()(),
      .threads = threads_to_use(arguments),
      .follow_up_seconds = arguments.has(kRepair) ? std::optional(kFollowUpSeconds) : std::nullopt};
}

std::string count_of_units(std::uint64_t units) {
  return fmt::format("{} unit{}", units, units == 1 ? "" : "s");
}

void note_forecast(std::uint64_t units, std::optional<double> seconds) {
  std::string time = "too long to foresee";
  if (seconds) {
    time = *seconds < 1 ? "under a second" : fmt::format("about {}", io::format_duration(*seconds));
  }
  note(fmt::format("recounting {} will take {}", count_of_units(units), time));
}

/// The findings go into the files as claims of `run`.
parallel::Verdict recount(const Arguments& arguments, const parallel::Checkpoint& checkpoint,
                          const parallel::RunInfo& run, parallel::VerifyOptions options) {
  const parallel::ThreadLimit limit(options.threads);
  ProgressLine line(wants_progress(arguments), "verifying");
  options.on_progress = [&](const Progress& progress) { line.show(progress); };
  options.on_forecast = note_forecast;
  parallel::Findings findings(input_files(arguments), checkpoint.identity, run, note);
  options.on_wrong = [&](const parallel::WrongClaim& wrong) {
    const auto& [claim, recount] = wrong;
    line.clear();
    findings.add(claim, recount);  // First, since printing can fail or wait.
    print(fmt::format("unit {} differs: run {} wrote {}, and the recount is {}\n", claim.unit,
                      parallel::run_name(claim.run), core::to_string(claim.count),
                      core::to_string(recount)));
  };
  parallel::Verdict verdict;
  run_interruptibly([&](const std::stop_token& stop) {
    options.stop = stop;
    verdict = parallel::verify(checkpoint, options);
  });
  return verdict;
}

/// Returns false if the checkpoint has a total, and it is not the published one. Where none is
/// published, throws if the total cannot be right.
bool check_total(const parallel::Checkpoint& checkpoint) {
  const parallel::Identity& job = checkpoint.identity;
  if (const auto done = checkpoint.done_units().size(); done != job.unit_count) {
    print(fmt::format("no total yet: {} of {} units are done\n", done, job.unit_count));
    return true;
  }
  const core::Count total = checkpoint.sum();
  const auto published = parallel::published_total(job);
  if (!published) {
    parallel::require_credible_total(job, total);
    print(fmt::format("total {}: there is no published value to compare it with\n",
                      core::to_string(total)));
    return true;
  }
  print(fmt::format("total {}: it {} the published value, {}\n", core::to_string(total),
                    total == *published ? "matches" : "differs from", core::to_string(*published)));
  return total == *published;
}

int verify(const Arguments& arguments) {
  const parallel::VerifyOptions options = read_options(arguments);
  parallel::Checkpoint checkpoint = read_inputs(arguments);
  parallel::engine_for(checkpoint.identity);  // Refuses an unknown unit list before any output.
  const std::optional<std::string> output = arguments.value(kRepaired);
  if (output) parallel::require_safe_output(*output, checkpoint, input_files(arguments));

  print(fmt::format("seed {}\n", options.seed));
  const parallel::RunInfo run = parallel::new_run({}, parallel::kRepairRun, options.threads);
  const parallel::Verdict verdict = recount(arguments, checkpoint, run, options);
  print(fmt::format("recounted {}: {}\n", count_of_units(verdict.units_recounted),
                    verdict.wrong.empty() ? "all agree" : "not all agree"));
  if (output) {
    parallel::repair(checkpoint, verdict, run);
    parallel::write_copy(*output, checkpoint, input_files(arguments));
    print(fmt::format("wrote the repaired copy to {}\n", quote(*output)));
    if (!verdict.doubtful.empty()) {
      print(
          fmt::format("it leaves out {} that only a wrong run had counted; 'nqueens resume' on the "
                      "copy counts them again\n",
                      count_of_units(verdict.doubtful.size())));
    }
  }
  if (!output && !verdict.wrong.empty()) {
    throw std::runtime_error("some counts are wrong; --repair -o FILE writes a mended copy");
  }
  if (!check_total(checkpoint)) {
    throw std::runtime_error("the total is not the published one; --sample all finds the cause");
  }
  return kDone;
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Recount a sample of the checkpoints' units by another method",
          .options = {kFiles, kSample, kSeed, kRepair, kRepaired, kDropRun, kThreads, kProgress,
                      kNoProgress},
          .examples = kExamples,
          .run = verify};
}

}  // namespace nqueens::cli
