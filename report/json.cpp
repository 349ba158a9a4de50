#include "report/json.hpp"

#include "io/strings.hpp"

namespace nqueens::report {
namespace {

Json portion_object(const parallel::Portion& portion, const parallel::Evidence& evidence) {
  return {{"units", portion.units},
          {"work_share", share_of_work(portion, evidence)},
          {"total_share", share_of_total(portion, evidence)}};
}

Json shard_object(const Status& status) {
  const auto& [shard, summary] = status.shard.value();
  Json json{{"name", shard.name()},
            {"units", summary.done + summary.missing},
            {"done", summary.done},
            {"missing", summary.missing},
            {"complete", summary.missing == 0},
            {"fraction", summary.fraction},
            {"seconds_left", or_null(summary.seconds_left)}};
  if (summary.missing == 0 && status.fault.empty()) {
    json["sum"] = core::to_string(status.checkpoint.sum(summary.units));
  }
  return json;
}

Json machine_object(const Machine& machine) {
  return {{"name", machine.name},          {"hardware", machine.hardware},
          {"runs", machine.runs},          {"units", machine.counted.units},
          {"seconds", machine.seconds},    {"job_seconds", or_null(machine.job_seconds)},
          {"checked", machine.checked},    {"wrong", machine.wrong},
          {"recounts", machine.recounted}, {"recount_seconds", machine.recount_seconds}};
}

}  // namespace

Json confirmed_object(const Status& status) {
  Json json = portion_object(status.evidence.confirmed, status.evidence);
  json["by"] = Json::object();
  for (const auto& [means, portion] : status.evidence.by_means) {
    json["by"][std::string(parallel::words_for(means).key)] =
        portion_object(portion, status.evidence);
  }
  return json;
}

Json run_object(const parallel::RunRecord& record) {
  const parallel::RunInfo& run = record.info;
  Json json{{"id", parallel::run_name(run.id)},
            {"units", record.counted.units},
            {"started", run.started},
            {"version", run.version},
            {"shard", run.shard},
            {"simd", run.simd},
            {"threads", run.threads},
            {"cpu", run.cpu},
            {"seconds", record.seconds},
            {"wrong", record.wrong}};
  for (const char* key : {"part", "commit", "join", "seed"}) {
    if (!run.note(key).empty()) json[key] = run.note(key);
  }
  if (!run.note("simd").empty()) json["recount_simd"] = run.note("simd");
  if (!run.label().empty()) json["label"] = io::printable(run.label());
  return json;
}

Json status_object(const Status& status) {
  const parallel::Checkpoint& checkpoint = status.checkpoint;
  const parallel::Summary& summary = status.summary;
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
  if (!status.fault.empty()) json["fault"] = status.fault;
  json["running"] = or_null(status.is_running);
  if (status.shard) json[status.shard->shard.kind()] = shard_object(status);
  if (job.board.is_constrained()) json["board"] = parallel::draw_grid(job.board);
  json["confirmed"] = confirmed_object(status);
  json["machines"] = Json::array();
  for (const Machine& machine : machines_of(status.evidence)) {
    json["machines"].push_back(machine_object(machine));
  }
  json["runs"] = Json::array();
  for (const auto& [id, run] : status.evidence.runs) json["runs"].push_back(run_object(run));
  return json;
}

std::string status_json(const Status& status) { return status_object(status).dump() + '\n'; }

std::string confirmed_json(const Status& status) { return confirmed_object(status).dump(); }

}  // namespace nqueens::report
