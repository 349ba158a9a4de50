// nqueens status: what checkpoints hold, as text or as JSON.
//
// It takes no lock, so it can watch a count that is under way. It also describes files whose counts
// cannot all be right, since that is when it is needed most, but then gives no total and fails.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <nlohmann/json.hpp>

#include "cli/args/checkpoint_options.hpp"
#include "cli/args/options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/terminal/output.hpp"
#include "io/quantities.hpp"
#include "parallel/checkpoint/locked_file.hpp"
#include "parallel/checkpoint/total.hpp"

namespace nqueens::cli {
namespace {

using parallel::Checkpoint;
using parallel::Summary;
using Json = nlohmann::ordered_json;

constexpr std::string_view kExamples = R"(
  nqueens status q24.txt
  nqueens status q26-*.txt --json
)";

struct RunRow {
  parallel::RunInfo info;  ///< Blank if the run's own line was lost.
  std::uint64_t units = 0;
};

std::map<parallel::RunId, RunRow> run_rows(const Checkpoint& checkpoint) {
  std::map<parallel::RunId, RunRow> rows;
  for (const auto& [id, info] : checkpoint.runs) rows[id].info = info;
  for (const parallel::Claim& claim : checkpoint.claims) ++rows[claim.run].units;
  return rows;
}

struct ShardStatus {
  parallel::Shard shard;
  Summary summary;
};

struct Status {
  Checkpoint checkpoint;
  Summary summary;
  std::optional<ShardStatus> shard{};  ///< If all the counting runs had the same one.
  std::optional<bool> is_running{};
  std::vector<std::string> files_in_use{};
  std::optional<core::Count> total{};
  std::exception_ptr fault{};  ///< Why the counts cannot all be right.
};

Status read_status(const Arguments& arguments) {
  // Writers are looked for first. The other way round, a count that ended between the two looks
  // would seem to have stopped unfinished.
  std::vector<std::string> files_in_use;
  bool is_known = true;
  for (const std::filesystem::path& file : input_files(arguments)) {
    const std::optional<bool> has_writer = parallel::has_writer(file);
    if (has_writer == true) files_in_use.push_back(quote(file.string()));
    is_known &= has_writer.has_value();
  }
  Status status{.checkpoint = read_inputs(arguments), .summary = {}, .files_in_use = files_in_use};
  if (is_known || !files_in_use.empty()) status.is_running = !files_in_use.empty();

  const Checkpoint& checkpoint = status.checkpoint;
  status.summary = parallel::summarize(checkpoint);
  const std::vector<parallel::Shard> shards = checkpoint.shards();
  if (shards.size() == 1 && !shards[0].is_whole(checkpoint.identity.unit_count)) {
    status.shard = {shards[0], parallel::summarize(checkpoint, shards[0])};
  }
  try {
    checkpoint.require_no_conflict();
    if (status.summary.missing == 0) {
      parallel::require_credible_total(checkpoint.identity, checkpoint.sum());
      status.total = checkpoint.sum();
    }
  } catch (const std::runtime_error&) {
    status.fault = std::current_exception();
  }
  return status;
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json shard_as_json(const Status& status) {
  const auto& [shard, summary] = status.shard.value();
  Json json{{"name", shard.name()},
            {"units", summary.done + summary.missing},
            {"done", summary.done},
            {"missing", summary.missing},
            {"complete", summary.missing == 0},
            {"fraction", summary.fraction},
            {"seconds_left", or_null(summary.seconds_left)}};
  if (summary.missing == 0 && !status.fault) {
    json["sum"] = core::to_string(status.checkpoint.sum(summary.units));
  }
  return json;
}

std::string as_json(const Status& status) {
  const Checkpoint& checkpoint = status.checkpoint;
  const Summary& summary = status.summary;
  const parallel::Identity& job = checkpoint.identity;
  Json json{{"n", job.board.size()},
            {"constrained", job.board.is_constrained()},
            {"engine", core::engine_name(job.engine)},
            {"unit_list", job.unit_list},
            {"units", job.unit_count},
            {"done", summary.done},
            {"missing", summary.missing},
            {"conflicts", checkpoint.conflicts().size()},
            {"complete", summary.missing == 0},
            {"fraction", summary.fraction},
            {"seconds", checkpoint.seconds()},
            {"seconds_left", or_null(summary.seconds_left)}};
  if (const auto turn = core::turn_of(job.engine)) json["symmetric"] = core::turn_name(*turn);
  if (checkpoint.runs_with(parallel::unique_note()) != 0) json["unique_wanted"] = true;
  if (status.total) json["solutions"] = core::to_string(*status.total);
  json["running"] = or_null(status.is_running);
  if (status.shard) json[status.shard->shard.kind()] = shard_as_json(status);
  if (job.board.is_constrained()) json["board"] = parallel::draw_grid(job.board);
  json["runs"] = Json::array();
  for (const auto& [id, row] : run_rows(checkpoint)) {
    json["runs"].push_back({{"id", parallel::run_name(id)},
                            {"units", row.units},
                            {"started", row.info.started},
                            {"version", row.info.version},
                            {"shard", row.info.shard},
                            {"simd", row.info.simd},
                            {"threads", row.info.threads},
                            {"cpu", row.info.cpu}});
    const std::optional<parallel::Shard> share = row.info.share();
    if (share && share->is_part) json["runs"].back()["part"] = share->name();
  }
  return json.dump() + '\n';
}

std::string runs_as_text(const Checkpoint& checkpoint) {
  std::multimap<std::string, std::string> lines_by_date;
  for (const auto& [id, row] : run_rows(checkpoint)) {
    const parallel::RunInfo& run = row.info;
    const std::string workers =
        run.threads == 0 ? run.simd : fmt::format("{} x {}", run.threads, run.simd);
    const std::string share = run.share() ? run.share()->label() : "shard " + run.shard;
    const std::string details =
        fmt::format(", {}, {}, {}, {}", run.started, share, workers, run.cpu);
    lines_by_date.emplace(run.started, fmt::format("run {}: {} units{}\n", parallel::run_name(id),
                                                   row.units, run.started.empty() ? "" : details));
  }
  std::string text;
  for (const auto& [date, line] : lines_by_date) text += line;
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
  if (status.fault) return start;
  return fmt::format("{}; its sum is {}", start,
                     core::to_string(status.checkpoint.sum(summary.units)));
}

std::string running_as_text(const Status& status) {
  if (!status.is_running) return "unknown; a count on another machine may be writing";
  if (!*status.is_running) return "no";
  return fmt::format("yes, writing {}", fmt::join(status.files_in_use, ", "));
}

std::string as_text(const Status& status) {
  const Checkpoint& checkpoint = status.checkpoint;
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
  add("time spent:", io::format_duration(checkpoint.seconds()));
  if (summary.missing != 0) {
    add("time left:",
        fmt::format("{}{}", time_left_as_text(summary), status.shard ? ", for the whole job" : ""));
  }
  if (status.total) add("solutions:", core::to_string(*status.total));
  return text + runs_as_text(checkpoint);
}

int show_status(const Arguments& arguments) {
  const Status status = read_status(arguments);
  print((arguments.has(kJson) ? as_json : as_text)(status));
  if (status.fault) std::rethrow_exception(status.fault);
  return kDone;
}

}  // namespace

Command status_command() {
  return {.name = "status",
          .summary = "Show what checkpoints hold: done, missing, time spent and time left",
          .options = {kFiles, kJson},
          .examples = kExamples,
          .run = show_status};
}

}  // namespace nqueens::cli
