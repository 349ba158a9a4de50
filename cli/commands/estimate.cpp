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

namespace nqueens::cli {
namespace {

constexpr std::string_view kExamples = R"(
  nqueens estimate 26
  nqueens estimate 26 --gpu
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
    if (job.gpus) json["devices"] = devices;
    print(json.dump() + '\n');
    return;
  }
  std::vector<std::string> workers = devices;
  if (threads > 0) {
    workers.push_back(fmt::format("{}, {} thread{}", simd, threads, threads == 1 ? "" : "s"));
  }
  print(fmt::format(
      "n = {}: {} engine, {}\n"
      "time:   {}\n"
      "memory: up to {}\n",
      job.board.size(), engine_name, fmt::join(workers, ", "),
      io::format_estimate(time.seconds, time.low_seconds, time.high_seconds, time.is_rough),
      parallel::format_bytes(bytes)));
}

int show_estimates(const Arguments& arguments) {
  const std::vector<parallel::Job> jobs = read_jobs(arguments);
  const parallel::ThreadLimit limit(jobs.front().threads);
  for (const parallel::Job& job : jobs) show_estimate(arguments, job);
  return kDone;
}

}  // namespace

Command estimate_command() {
  return {.name = "estimate",
          .summary = "Estimate a count's time and memory here, from a short sample",
          .options = {kSizes, kThreads, kGpu, kEngine, kSimd, kJson, kSymmetric, kQueen, kBlock,
                      kBoard, kRowSet},
          .examples = kExamples,
          .run = show_estimates};
}

}  // namespace nqueens::cli
