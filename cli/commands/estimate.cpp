// nqueens estimate: the time and memory that a count would take on this machine.
#include "parallel/estimate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/args/job_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/count.hpp"
#include "cli/terminal/output.hpp"
#include "cli/terminal/signals.hpp"
#include "io/quantities.hpp"
#include "parallel/machine/machine.hpp"
#include "parallel/machine/threads.hpp"
#include "report/status.hpp"

namespace nqueens::cli {
namespace {

constexpr Option kEarlier{kCheckpoint.name, "FILE",
                          "Only the units that it lacks; it is not changed"};

constexpr std::string_view kExamples = R"(
  nqueens estimate 26
  nqueens estimate 26 --gpu
  nqueens estimate 28 --part 0/8 --checkpoint q28-0.txt   what is left of that part
  nqueens estimate --checkpoint q28-0.txt                 the same, as 'resume' would count it
  nqueens estimate 20 --engine bitboard --threads 1 --json
)";

void show_estimate(const Arguments& arguments, parallel::Job job) {
  parallel::JobEstimate found{};
  run_interruptibly([&](const std::stop_token& stop) {
    job.stop = stop;
    found = parallel::estimate_job(job, kSampleSeconds);
  });
  const auto& [time, engine, units, threads, devices, bytes] = found;
  const std::string_view engine_name = core::engine_name(engine);
  const std::string_view simd = simd_name(job, engine);

  if (arguments.has(kJson)) {
    nlohmann::ordered_json json{{"n", job.board.size()},
                                {"seconds", time.seconds},
                                {"seconds_low", time.low_seconds},
                                {"seconds_high", time.high_seconds},
                                {"memory_bytes", bytes},
                                {"engine", engine_name},
                                {"simd", simd},
                                {"threads", threads},
                                {"units", units},
                                {"probes", time.probes},
                                {"rough", time.is_rough}};
    if (job.is_shard_named) json[job.shard.kind()] = job.shard.name();
    if (job.gpus) json["devices"] = devices;
    print(json.dump() + '\n');
    return;
  }
  std::vector<std::string> workers = devices;
  if (threads > 0) {
    workers.push_back(fmt::format("{}, {} thread{}", simd, threads, threads == 1 ? "" : "s"));
  }
  std::string share = job.is_shard_named ? ", " + job.shard.label() : "";
  if (!job.checkpoint.empty()) share += fmt::format(", {} left", report::count_of(units, "unit"));
  print(fmt::format(
      "n = {}{}: {} engine, {}\n"
      "time:   {}\n"
      "memory: up to {}\n",
      job.board.size(), share, engine_name, fmt::join(workers, ", "),
      io::format_estimate(time.seconds, time.low_seconds, time.high_seconds, time.is_rough),
      parallel::format_bytes(bytes)));
}

std::vector<parallel::Job> jobs_to_estimate(Arguments arguments) {
  const std::filesystem::path file = read_path(arguments, kEarlier);
  if (file.empty() || arguments.has(kSizes) || arguments.has(kBoard)) return read_jobs(arguments);
  for (const Option& option : {kQueen, kBlock, kRowSet}) {
    if (!arguments.has(option)) continue;
    throw std::invalid_argument(fmt::format("{} needs the board's size N", option.name));
  }
  return {job_to_resume(file, arguments, /*will_count=*/false)};
}

int show_estimates(const Arguments& arguments) {
  const std::vector<parallel::Job> jobs = jobs_to_estimate(arguments);
  const parallel::ThreadLimit limit(jobs.front().threads);
  for (const parallel::Job& job : jobs) show_estimate(arguments, job);
  return kDone;
}

}  // namespace

Command estimate_command() {
  return {.name = "estimate",
          .summary = "Estimate a count's time and memory here, from a short sample",
          .options = {kSizes, kThreads, kGpu, kEngine, kSimd, kJson, kSymmetric, kQueen, kBlock,
                      kBoard, kRowSet, kEarlier, kShard, kPart},
          .examples = kExamples,
          .run = show_estimates};
}

}  // namespace nqueens::cli
