#include "report/status.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "io/quantities.hpp"
#include "io/strings.hpp"
#include "parallel/checkpoint/locked_file.hpp"

namespace nqueens::report {

Status status_of(parallel::Checkpoint checkpoint) {
  Status status{.checkpoint = std::move(checkpoint), .summary = {}, .evidence = {}};
  const parallel::Checkpoint& whole = status.checkpoint;
  status.summary = parallel::summarize(whole);
  status.evidence = parallel::weigh_evidence(whole);
  const std::vector<parallel::Shard> shards = whole.shards();
  if (shards.size() == 1 && !shards[0].is_whole(whole.identity.unit_count)) {
    status.shard = {shards[0], parallel::summarize(whole, shards[0])};
  }
  try {
    const core::Count sum = whole.sum();
    if (status.summary.missing == 0) {
      parallel::require_credible_total(whole.identity, sum);
      status.total = sum;
    }
  } catch (const std::runtime_error& fault) {
    status.fault = fault.what();
  }
  return status;
}

Status read_status(const Files& files, const parallel::Warn& warn, const std::stop_token& stop,
                   const parallel::Onlooker& onlooker) {
  // Writers are looked for first. The other way round, a count that ended between the two looks
  // would seem to have stopped unfinished.
  Files in_use;
  bool is_known = true;
  for (const std::filesystem::path& file : files) {
    const std::optional<bool> has_writer = parallel::has_writer(file);
    if (has_writer == true) in_use.push_back(file);
    is_known &= has_writer.has_value();
  }
  Status status = status_of(parallel::read_checkpoints(files, warn, stop, onlooker));
  if (is_known || !in_use.empty()) status.is_running = !in_use.empty();
  status.files_in_use = std::move(in_use);
  return status;
}

std::vector<Machine> machines_of(const parallel::Evidence& evidence) {
  std::map<std::string, Machine> by_name;
  for (const auto& [id, run] : evidence.runs) {
    const std::string hardware = run.info.cpu.empty() ? "unknown" : run.info.cpu;
    const std::string label = io::printable(run.info.label());
    Machine& machine = by_name[label.empty() ? hardware : label];
    machine.hardware.insert(hardware);
    ++machine.runs;
    if (run.info.is_counting()) {
      machine.seconds += run.seconds;
      machine.counted += run.counted;
      machine.checked += run.checked;
    } else {
      machine.recount_seconds += run.seconds;
      machine.recounted += run.counted.units;
    }
    machine.wrong += run.wrong;
    if (run.wrong != 0) machine.wrong_runs.push_back(id);
  }
  std::vector<Machine> machines;
  for (auto& [name, machine] : by_name) {
    machine.name = name;
    if (machine.seconds > 0 && machine.counted.cost > 0) {
      machine.job_seconds = machine.seconds / share_of_work(machine.counted, evidence);
    }
    machines.push_back(std::move(machine));
  }
  std::ranges::stable_sort(machines, std::greater(), [](const Machine& machine) {
    return std::pair(machine.wrong, machine.counted.cost);
  });
  return machines;
}

double share_of_work(const parallel::Portion& portion, const parallel::Evidence& evidence) {
  return portion.units == 0 ? 0 : portion.cost / evidence.job.cost;
}

double share_of_total(const parallel::Portion& portion, const parallel::Evidence& evidence) {
  if (evidence.job.solutions == 0) return share_of_work(portion, evidence);
  return portion.solutions / evidence.job.solutions;
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string confirmed_in_words(const Status& status) {
  const parallel::Evidence& evidence = status.evidence;
  return fmt::format("{} of {}, {} of the work and {} of the {}", evidence.confirmed.units,
                     count_of(evidence.job.units, "unit"),
                     io::format_percent(share_of_work(evidence.confirmed, evidence)),
                     io::format_percent(share_of_total(evidence.confirmed, evidence)),
                     status.summary.missing == 0 ? "total" : "sum so far");
}

std::string means_in_words(const Status& status) {
  std::vector<std::string> phrases;
  for (const auto& [means, portion] : status.evidence.by_means) {
    phrases.push_back(fmt::format("{} by {}", portion.units, parallel::words_for(means).name));
  }
  return fmt::format("{}", fmt::join(phrases, ", "));
}

std::string workers_in_words(const parallel::RunInfo& run) {
  const std::string simd = parallel::simd_of(run);
  std::string words = simd.empty() ? run.simd : simd;
  if (run.threads != 0) words = fmt::format("{} x {}", run.threads, words);
  if (const std::string join = run.note("join"); !join.empty()) words += ", " + join + " join";
  return words;
}

}  // namespace nqueens::report
