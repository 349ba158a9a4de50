// nqueens bench: a score for this machine, a comparison of two, or a burn-in.
#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "cli/args/options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/terminal/output.hpp"
#include "cli/terminal/signals.hpp"
#include "io/quantities.hpp"
#include "parallel/gpu/choice.hpp"
#include "parallel/machine/machine.hpp"
#include "report/status.hpp"
#include "score/timing.hpp"

namespace nqueens::cli {
namespace {

constexpr Option kSaved{"FILE", "", "For --compare: two files of --json", "", true};
constexpr Option kCompare{"--compare", "", "Print the second file's figures over the first's"};
constexpr Option kBurnIn{"--minutes", "M", "A burn-in: count and check for this long"};
constexpr Option kAlsoGpu{.name = kGpu.name,
                          .value = kGpu.value,
                          .help = "Also every GPU, or these devices of 'nqueens info'",
                          .needs_equals = true};
constexpr Option kAsJson{kJson.name, "", "Print Google Benchmark's JSON"};

constexpr std::string_view kExamples = R"(
  nqueens bench                                   a score, in about half a minute
  nqueens bench --gpu --json > server.json
  nqueens bench --compare laptop.json server.json
  nqueens bench --minutes 60                      is this machine sound when it is hot?
)";

int compare(const Arguments& arguments) {
  arguments.refuse_together(kCompare, {kBurnIn, kAlsoGpu, kAsJson, kThreads, kSimd});
  const std::vector<std::string> files = arguments.values(kSaved);
  if (!arguments.has(kCompare) || files.size() != 2) {
    throw std::invalid_argument("bench takes files only with --compare, and then two");
  }
  const score::Results first = score::read_results(files[0]);
  print(score::comparison_text(first, score::read_results(files[1])));
  return kDone;
}

void burn_in(const std::vector<score::Subject>& subjects, double seconds, int threads,
             const std::stop_token& stop) {
  bool has_warned = false;
  const auto show = [&](const score::Lap& lap) {
    print(fmt::format("{:>12}  {:>7} solutions/s  {:>5.1f}% of the first  {}\n",
                      io::format_duration(lap.seconds), io::format_amount(lap.pace),
                      100 * lap.pace / lap.first_pace, io::printable(lap.subject.label)));
    const std::optional<std::string> warning = score::busy_warning(lap.other_load, threads);
    if (warning && !std::exchange(has_warned, true)) note(*warning);
  };
  print(fmt::format("All {} answers were right.\n", score::burn_in(subjects, seconds, show, stop)));
}

void add_scores(score::Results& results, const std::vector<score::Subject>& subjects,
                const std::stop_token& stop) {
  for (const score::Subject& subject : subjects) {
    const std::vector<score::Series> own =
        subject.is_device
            ? score::time_device(subject, score::device_workers(results.devices.size()), {}, stop)
            : score::time_cpu(subject, {}, stop);
    results.series.insert(results.series.end(), own.begin(), own.end());
    if (subject.is_device) results.devices.push_back(subject.label);
  }
}

int bench(const Arguments& arguments) {
  if (arguments.has(kCompare) || arguments.has(kSaved)) return compare(arguments);
  arguments.refuse_together(kBurnIn, {kAsJson});
  const std::optional<double> seconds = read_minutes_as_seconds(arguments, kBurnIn);
  const core::Simd simd = read_simd(arguments);
  const int threads = read_threads(arguments).value_or(parallel::cpu_allowance().threads);
  parallel::require_memory(threads, [](int some) { return some * score::kThreadBytes; });
  std::vector<parallel::gpu::Listing> devices;
  if (const auto numbers = read_gpus(arguments))
    devices = parallel::gpu::choose_devices(*numbers, note);

  score::Results results = score::results_here(simd.name, threads);
  if (!arguments.has(kAsJson)) print(score::heading(results));
  run_interruptibly([&](const std::stop_token& stop) {
    std::vector<score::Subject> subjects;
    if (threads > 0)
      subjects.push_back(
          {report::count_of(threads, "thread"), false, score::cpu_pieces(simd, threads)});
    for (const DeviceInfo& device : devices) {
      subjects.push_back(
          {parallel::gpu::label_of(device), true, score::device_pieces(device, stop)});
    }
    seconds ? burn_in(subjects, *seconds, threads, stop) : add_scores(results, subjects, stop);
  });
  if (seconds) return kDone;
  print((arguments.has(kAsJson) ? score::results_json : score::results_text)(results));
  if (const auto warning = score::busy_warning(results)) note(*warning);
  return kDone;
}

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .summary = "Score this machine on a fixed set of work, or burn it in",
          .options = {kSaved, kThreads, kAlsoGpu, kSimd, kAsJson, kCompare, kBurnIn},
          .examples = kExamples,
          .run = bench};
}

}  // namespace nqueens::cli
