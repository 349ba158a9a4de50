// The public functions that count: they check the caller's options, and turn them into a Job.
#include "nqueens/nqueens.hpp"

#include <cmath>

#include "api/constraints.hpp"
#include "api/job.hpp"
#include "parallel/checkpoint/total.hpp"
#include "parallel/count.hpp"
#include "parallel/estimate.hpp"
#include "parallel/gpu/devices.hpp"
#include "parallel/machine/machine.hpp"
#include "parallel/machine/threads.hpp"

namespace nqueens {
namespace {

parallel::Shard make_shard(const Shard& shard, bool is_part) {
  const parallel::Shard units{shard.index, shard.last.value_or(shard.index), shard.parts, is_part};
  if (units.first > units.last || units.last >= units.modulus) {
    throw std::invalid_argument("there is no " + units.label() + "; K " + units.kind() +
                                "s are numbered upwards from 0 to K - 1");
  }
  return units;
}

core::Simd make_simd(const std::string& name) try {
  return name.empty() ? core::best_simd() : core::simd_named(name);
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(std::string("simd: ") + error.what());
}

}  // namespace

parallel::Job make_job(int n, const Options& options) {
  if (options.threads < 0) {
    throw std::invalid_argument("threads must be 0 or more, not " +
                                std::to_string(options.threads));
  }
  parallel::Job job{.board = make_board(n, options.constraints),
                    .simd = make_simd(options.simd),
                    .threads = options.threads == 0 ? parallel::cpu_allowance().threads
                                                    : parallel::threads_granted(options.threads),
                    .checkpoint = options.checkpoint,
                    .stop = options.stop,
                    .on_progress = options.on_progress,
                    .on_warning = options.on_warning};
  if (!options.label.empty()) job.notes.insert(parallel::label_note(options.label));
  if (!options.engine.empty()) job.engine = core::engine_named(options.engine);
  if (options.gpu || !options.devices.empty()) {
    job.gpus = options.devices;
    if (options.threads == 0) job.threads = 0;
  }
  if (const auto turn = turn_of(options.constraints.symmetric)) {
    if (job.engine || job.gpus) {
      throw std::invalid_argument("a count of symmetric solutions takes no engine and no GPU");
    }
    job.engine = core::turn_engine(*turn);
  }
  if (options.shard && options.part)
    throw std::invalid_argument("give a shard or a part, not both");
  if (options.shard || options.part) {
    job.shard = make_shard(options.part ? *options.part : *options.shard, options.part.has_value());
    job.is_shard_named = true;
  }
  return job;
}

std::string to_string(Count count) { return core::to_string(count); }

const char* version() { return NQUEENS_VERSION; }

std::vector<DeviceInfo> list_devices() { return parallel::gpu::list_devices(); }

Count count(int n, const Options& options) { return parallel::count(make_job(n, options)).sum; }

Count count_unique(int n, const Options& options) {
  parallel::Job job = make_job(n, options);
  job.notes.insert(parallel::unique_note());
  if (job.board.is_constrained() || options.constraints.symmetric != Symmetry::kNone) {
    throw std::invalid_argument("count_unique takes no constraints: they break the symmetries");
  }
  if (job.is_shard_named) {
    throw std::invalid_argument("count_unique takes no shard or part: it needs the whole count");
  }
  return parallel::count_symmetries(job, parallel::count(job).sum).unique;
}

Count merge(const std::vector<std::filesystem::path>& checkpoints,
            const std::function<void(const std::string&)>& on_warning) {
  const parallel::Checkpoint whole = parallel::read_checkpoints(checkpoints, on_warning);
  const parallel::Summary summary = parallel::summarize(whole);
  const Count sum = whole.sum();
  if (summary.missing != 0) throw std::runtime_error(summary.why_incomplete());
  parallel::require_credible_total(whole.identity, sum);
  return sum;
}

Estimate estimate(int n, const Options& options, double sample_seconds) {
  if (!std::isfinite(sample_seconds) || sample_seconds <= 0) {
    throw std::invalid_argument("sample_seconds must be finite, and more than 0");
  }
  const parallel::JobEstimate found = parallel::estimate_job(make_job(n, options), sample_seconds);
  return {.seconds = found.time.seconds,
          .seconds_low = found.time.low_seconds,
          .seconds_high = found.time.high_seconds,
          .memory_bytes = found.memory_bytes,
          .engine = std::string(core::engine_name(found.engine)),
          .threads = found.threads,
          .is_rough = found.time.is_rough};
}

}  // namespace nqueens
