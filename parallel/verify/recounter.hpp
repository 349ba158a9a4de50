// Counts some of a checkpoint's units again, in one of several ways.
//
// The checker shares least with the code that it checks, but it needs half an hour for one unit of
// n = 28. The other ways use the fast code, and differ from the first count in the join, in the
// instruction set or in the hardware. Each way, and each device, is a run of its own.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "parallel/job.hpp"

namespace nqueens::parallel {

enum class Way {
  kChecker,
  kOtherCode,  ///< On the CPU, with another join and instruction set than the counting runs had.
  kUsualCode,  ///< On the CPU, as a count would.
  kDevices,
};

class Recounter {
 public:
  /// Of the job it takes the threads, the devices, the notes, the warnings and the stop. The
  /// checkpoint and the engine must outlive it.
  Recounter(const Checkpoint& checkpoint, const core::Engine& engine, Job job);

  /// False if kOtherCode would be the same as kUsualCode.
  bool has_other_code() const { return other_.join || other_.simd != core::best_simd(); }

  /// What a run of this way records of itself, but for its ID and its hardware.
  RunInfo description(Way way) const;

  /// About how long the units will take, if a few seconds of them show a pace. They must be in
  /// ascending order, here and below.
  std::optional<double> foresee(Way way, const std::vector<core::UnitId>& units) const;

  /// Is told of the units that a run has finished since the last call, which may be none.
  using OnUnits = std::function<void(std::span<const FinishedUnit>, const RunInfo&)>;

  /// Calls `on_units` and then `on_report` several times a second, one call at a time.
  void recount(Way way, const std::vector<core::UnitId>& units, const std::stop_token& stop,
               const OnUnits& on_units, const std::function<void(const Report&)>& on_report);

 private:
  Job job_for(Way way) const;
  Selection select(const std::vector<core::UnitId>& units) const;
  const RunInfo& run_for(Way way, int crew, const RunInfo& hardware);

  const Identity identity_;
  const core::Engine& engine_;
  const Job job_;
  core::WorkerOptions other_;
  std::map<std::tuple<Way, int, std::string>, RunInfo> runs_;  // by way, crew and hardware
};

}  // namespace nqueens::parallel
