// nqueens verify: recounts some of a checkpoint's units by other means, and records the result.
//
// That can take days, so each wrong count is printed the moment that it is found.
#include <fmt/format.h>

#include <random>
#include <stdexcept>
#include <utility>

#include "cli/args/checkpoint_options.hpp"
#include "cli/args/job_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/terminal/output.hpp"
#include "cli/terminal/progress_line.hpp"
#include "cli/terminal/signals.hpp"
#include "parallel/machine/machine.hpp"
#include "parallel/machine/threads.hpp"
#include "report/verdict.hpp"

namespace nqueens::cli {
namespace {

constexpr Option kSample{"--sample", "K|all", "How many units to recount (default: 20)"};
constexpr Option kSeed{"--seed", "S", "Draw the same sample as before"};
constexpr Option kUnits{"--units", "LIST", "Only these units, as in 3,7,10-20; repeatable", "",
                        true};
constexpr Option kRun{"--run", "ID", "Only the units that this run counted; repeatable", "", true};
constexpr Option kTimeLimit{"--minutes", "M", "Recount for this long, and then stop"};
constexpr Option kSlow{"--slow", "", "Use the slow checker (default: if it takes under a minute)"};
constexpr Option kFast{"--fast", "", "Use another join, instruction set or hardware"};
constexpr Option kAgain{"--again", "", "Use the fastest code, which finds only a machine's errors"};
constexpr Option kInto{"--into", "FILE", "Record the recounts there, and leave the inputs alone"};
constexpr Option kRepair{"--repair", "", "With -o, write a copy with the wrong units recounted"};
constexpr Option kRepaired{"--output", "FILE", "Where --repair writes the mended checkpoint", "-o"};

constexpr std::string_view kExamples = R"(
  nqueens verify q24.txt
  nqueens verify q28-*.txt --minutes 60 --label night
  nqueens verify q28-*.txt --sample 100 --into my-checks.txt
  nqueens verify q20.txt --sample all --again --repair -o mended.txt
)";

std::optional<std::uint64_t> read_sample(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value(kSample);
  const bool is_bounded = arguments.has(kUnits) || arguments.has(kTimeLimit);
  if (text == "all" || (!text && is_bounded)) return std::nullopt;
  if (!text) return parallel::kDefaultSample;
  const auto size = try_number(*text);
  if (size.value_or(0) == 0) {
    throw std::invalid_argument(
        fmt::format("--sample takes a number from 1, or all, not {}", quote(*text)));
  }
  return size;
}

std::vector<parallel::UnitRange> read_units(const Arguments& arguments) {
  std::vector<parallel::UnitRange> ranges;
  for (const std::string& list : arguments.values(kUnits)) {
    const auto refuse = [&] {
      throw std::invalid_argument(fmt::format(
          "--units takes numbers and rising ranges, as in 3,7,10-20, not {}", quote(list)));
    };
    const std::vector<std::string_view> items = io::split(list, ", ");
    if (items.empty()) refuse();
    for (const std::string_view item : items) {
      const std::size_t dash = item.find('-');
      const auto first = try_number(item.substr(0, dash));
      const auto last = dash == item.npos ? first : try_number(item.substr(dash + 1));
      if (!first || !last || *first > *last) refuse();
      ranges.push_back({*first, *last});
    }
  }
  return ranges;
}

std::optional<parallel::Recount> read_recount(const Arguments& arguments) {
  arguments.refuse_together(kSlow, {kFast, kAgain, kGpu});
  arguments.refuse_together(kFast, {kAgain});
  if (arguments.has(kSlow)) return parallel::Recount::kSlow;
  if (arguments.has(kFast)) return parallel::Recount::kFast;
  return arguments.has(kAgain) ? std::optional(parallel::Recount::kAgain) : std::nullopt;
}

parallel::VerifyOptions read_options(const Arguments& arguments) {
  arguments.refuse_together(kProgress, {kNoProgress});
  arguments.refuse_together(kRepair, {kTimeLimit});
  if (arguments.has(kRepair) != arguments.has(kRepaired)) {
    throw std::invalid_argument("--repair and -o FILE go together");
  }
  const std::optional<std::string> seed = arguments.value(kSeed);
  // The CPU recounts the devices' units, so it has threads with --gpu too.
  const int threads = read_threads(arguments).value_or(0);
  return {.units = read_units(arguments),
          .runs = read_runs(arguments, kRun),
          .shard = read_shard(arguments).value_or(parallel::Shard{}),
          .sample = read_sample(arguments),
          .seed = seed ? parse_number(kSeed.name, *seed, 0) : std::random_device()(),
          .seconds = read_minutes_as_seconds(arguments, kTimeLimit),
          .recount = read_recount(arguments),
          .threads = threads == 0 ? parallel::cpu_allowance().threads : threads,
          .gpus = read_gpus(arguments),
          .notes = read_notes(arguments),
          .dropped_runs = read_runs(arguments, kDropRun),
          .into = read_path(arguments, kInto),
          .repaired = read_path(arguments, kRepaired),
          .on_warning = note};
}

int verify(const Arguments& arguments) {
  parallel::VerifyOptions options = read_options(arguments);
  parallel::Inputs inputs = parallel::read_inputs(input_files(arguments), note);
  const bool is_json = arguments.has(kJson);
  const parallel::ThreadLimit limit(options.threads);
  ProgressLine line(wants_progress(arguments), "verifying");
  options.on_start = [&] {
    if (!is_json) print(fmt::format("seed {}\n", options.seed));
  };
  options.on_progress = [&](const Progress& progress) { line.show(progress); };
  options.on_forecast = [&](const parallel::UnitsByMeans& means, std::optional<double> seconds) {
    line.clear();
    note(report::forecast_in_words(means, seconds));
  };
  options.on_wrong = [&](const parallel::WrongClaim& wrong) {
    line.clear();
    is_json ? note(report::wrong_in_words(wrong)) : print(report::wrong_in_words(wrong) + '\n');
  };
  std::optional<report::Verification> found;
  run_interruptibly([&](const std::stop_token& stop) {
    options.stop = stop;
    found.emplace(parallel::verify(std::move(inputs), options), options);
  });
  line.clear();
  print((is_json ? report::verification_json : report::verification_text)(found.value()));
  if (const std::string failure = found->failure(); !failure.empty())
    throw std::runtime_error(failure);
  return kDone;
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Recount some of the checkpoints' units by other means, and record it",
          .options = {kFiles,  kSample,   kTimeLimit, kUnits,   kRun,  kShard,    kPart,
                      kSeed,   kSlow,     kFast,      kAgain,   kGpu,  kInto,     kLabel,
                      kRepair, kRepaired, kDropRun,   kThreads, kJson, kProgress, kNoProgress},
          .examples = kExamples,
          .run = verify};
}

}  // namespace nqueens::cli
