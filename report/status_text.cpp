// A status for a person at a terminal.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/quantities.hpp"
#include "io/strings.hpp"
#include "report/status.hpp"

namespace nqueens::report {
namespace {

using parallel::Summary;

std::string run_as_text(const parallel::RunRecord& record) {
  const parallel::RunInfo& run = record.info;
  std::string text =
      fmt::format("run {}: {} units", parallel::run_name(run.id), record.counted.units);
  if (record.wrong != 0) text += fmt::format(", {} wrong", record.wrong);
  if (run.is_described()) {
    const std::string share = run.share() ? run.share()->label() : "shard " + run.shard;
    text += fmt::format(", {}, {}, {}, {}", run.started, run.is_counting() ? share : "recount",
                        workers_in_words(run), run.cpu);
  }
  if (!run.label().empty()) text += ", " + io::quote(run.label());
  return text + '\n';
}

std::string runs_as_text(const parallel::Evidence& evidence) {
  std::multimap<std::string, std::string> lines_by_date;
  for (const auto& [id, run] : evidence.runs) {
    lines_by_date.emplace(run.info.started, run_as_text(run));
  }
  std::string text;
  for (const auto& [date, line] : lines_by_date) text += line;
  return text;
}

std::string machines_as_text(const parallel::Evidence& evidence, bool lists_all) {
  std::vector<Machine> machines = machines_of(evidence);
  const std::size_t hidden = lists_all ? 0 : machines.size() - std::min(machines.size(), kMostRows);
  machines.resize(machines.size() - hidden);
  std::vector<io::Texts> rows{
      {"machine", "runs", "units", "time", "whole job in", "checked", "wrong", "recounts"}};
  std::vector<std::string> wrong_runs;
  for (const Machine& machine : machines) {
    rows.push_back({machine.name, fmt::to_string(machine.runs),
                    fmt::to_string(machine.counted.units),
                    machine.seconds > 0 ? io::format_duration(machine.seconds) : "-",
                    machine.job_seconds ? io::format_duration(*machine.job_seconds) : "-",
                    fmt::to_string(machine.checked), fmt::to_string(machine.wrong),
                    fmt::to_string(machine.recounted)});
    for (const parallel::RunId run : machine.wrong_runs)
      wrong_runs.push_back(parallel::run_name(run));
  }
  std::string text = '\n' + io::format_columns(rows);
  if (hidden != 0) text += fmt::format("and {} more\n", hidden);
  if (!lists_all && wrong_runs.size() > kMostRows) {
    wrong_runs.resize(kMostRows);
    wrong_runs.emplace_back("...");
  }
  if (!wrong_runs.empty())
    text += fmt::format("runs with wrong units: {}\n", fmt::join(wrong_runs, " "));
  return text;
}

std::string progress_as_text(const Summary& summary) {
  return fmt::format("{} of {} units, {} of the work", summary.done, summary.done + summary.missing,
                     io::format_percent(summary.fraction));
}

std::string time_left_as_text(const Summary& summary) {
  return summary.seconds_left ? io::format_duration(*summary.seconds_left) : "unknown";
}

std::string shard_as_text(const Status& status) {
  const auto& [shard, summary] = status.shard.value();
  std::string start = fmt::format("{}: {}", shard.name(), progress_as_text(summary));
  if (summary.missing != 0) {
    return fmt::format("{}; time left: {}", start, time_left_as_text(summary));
  }
  if (!status.fault.empty()) return start;
  return fmt::format("{}; its sum is {}", start,
                     core::to_string(status.checkpoint.sum(summary.units)));
}

std::string running_as_text(const Status& status) {
  if (!status.is_running) return "unknown; a count on another machine may be writing";
  if (!*status.is_running) return "no";
  std::vector<std::string> names;
  names.reserve(status.files_in_use.size());
  for (const auto& file : status.files_in_use) names.push_back(io::quote(file.string()));
  return fmt::format("yes, writing {}", fmt::join(names, ", "));
}

}  // namespace

std::string status_text(const Status& status, const StatusView& view) {
  const parallel::Checkpoint& checkpoint = status.checkpoint;
  const Summary& summary = status.summary;
  std::string text;
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<12}{}\n", label, value);
  };
  add("job:", parallel::describe(checkpoint.identity));
  if (const core::Board& board = checkpoint.identity.board; board.is_constrained()) {
    add("board:", parallel::constraints_in_words(board));
    for (const std::string& row : parallel::draw_grid(board)) add("", row);
  }
  if (const auto turn = core::turn_of(checkpoint.identity.engine)) {
    add("symmetric:",
        fmt::format("only solutions that a {} turn leaves unchanged", core::turn_name(*turn)));
  }
  if (checkpoint.runs_with(parallel::unique_note()) != 0) {
    add("unique:", "asked for; 'nqueens merge --unique' derives it from all the solutions");
  }
  add("running:", running_as_text(status));
  if (status.shard) add(status.shard->shard.kind() + ':', shard_as_text(status));
  add("done:", progress_as_text(summary));
  add("missing:", summary.missing == 0
                      ? "none"
                      : fmt::format("{} units: {}", summary.missing, summary.missing_names));
  if (const auto units = checkpoint.conflicts(); !units.empty()) {
    add("conflicts:", fmt::format("{}, the first in unit {}", units.size(), units.front()));
  }
  add("confirmed:", confirmed_in_words(status));
  if (status.evidence.confirmed.units != 0) add("", means_in_words(status));
  add("time spent:", io::format_duration(checkpoint.seconds()));
  if (summary.missing != 0) {
    add("time left:",
        fmt::format("{}{}", time_left_as_text(summary), status.shard ? ", for the whole job" : ""));
  }
  if (status.total) add("solutions:", core::to_string(*status.total));

  const std::size_t runs = status.evidence.runs.size();
  if (!view.by_machine && (view.lists_all || runs <= kMostRows)) {
    return text + runs_as_text(status.evidence);
  }
  if (!view.by_machine) add("runs:", fmt::format("{}; --all lists each", runs));
  return text + machines_as_text(status.evidence, view.lists_all);
}

}  // namespace nqueens::report
