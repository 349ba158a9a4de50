// The line that `count`, `resume` and `merge` print for a finished job, as text or as JSON.
#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/args/options.hpp"
#include "cli/commands/count.hpp"
#include "cli/terminal/output.hpp"

namespace nqueens::cli {
namespace {

// Counts are strings, since most JSON readers round a number over 2^53.
std::string as_json(const parallel::Job& job, const Answer& answer) {
  const parallel::JobResult& result = answer.result;
  nlohmann::ordered_json json{{"n", job.board.size()}};
  if (job.is_shard_named) json[job.shard.kind()] = job.shard.name();
  json[job.is_shard_named ? job.shard.kind() + "_sum" : "solutions"] = core::to_string(result.sum);
  if (answer.symmetries) {
    json["unique"] = core::to_string(answer.symmetries->unique);
    json["half_turn"] = core::to_string(answer.symmetries->half_turn);
    json["quarter_turn"] = core::to_string(answer.symmetries->quarter_turn);
  }
  json["constrained"] = job.board.is_constrained();
  if (const auto turn = core::turn_of(result.engine)) json["symmetric"] = core::turn_name(*turn);
  json["engine"] = core::engine_name(result.engine);
  if (const auto& run = result.finished_by) {
    if (run->is_described()) {
      const bool is_scalar = run->is_counting() && !core::has_vector_code(result.engine);
      json["simd"] = is_scalar ? "scalar" : run->simd;
      json["threads"] = run->threads;
    }
  } else if (answer.was_counted_here) {
    json["simd"] = simd_name(job, result.engine);
    json["threads"] = job.threads;
  }
  json["seconds"] = std::round(result.seconds * 1e6) / 1e6;
  const core::Work& work = result.effort.work;
  if (work.vectors != 0) json["vectors"] = work.vectors;
  if (work.pairs != 0) json["pairs"] = work.pairs;
  if (work.tables != core::TablesFilled{}) {
    json["tables"] = {
        {"dense", work.tables.dense}, {"sparse", work.tables.sparse}, {"pairs", work.tables.pairs}};
  }
  if (job.gpus) {
    json["devices"] = result.devices;
    json["busy_seconds"] = std::round(result.busy_seconds * 1e6) / 1e6;
    json["device_units"] = result.effort.audit.device_units;
    json["recounted_units"] = result.effort.audit.recounted;
  }
  if (!answer.confirmed.empty())
    json["confirmed"] = nlohmann::ordered_json::parse(answer.confirmed);
  return json.dump();
}

std::string as_text(const Arguments& arguments, const parallel::Job& job, const Answer& answer) {
  std::string label;
  if (is_range(arguments)) label = fmt::format("{} ", job.board.size());
  if (job.is_shard_named) label = job.shard.label() + ": ";
  return label + core::to_string(answer.symmetries ? answer.symmetries->unique : answer.result.sum);
}

}  // namespace

std::string_view simd_name(const parallel::Job& job, core::EngineKind engine) {
  if (job.threads == 0) return parallel::kDeviceRun;
  return core::has_vector_code(engine) ? job.simd.name : "scalar";
}

void print_answer(const Arguments& arguments, const parallel::Job& job, const Answer& answer) {
  print((arguments.has(kJson) ? as_json(job, answer) : as_text(arguments, job, answer)) + '\n');
}

}  // namespace nqueens::cli
