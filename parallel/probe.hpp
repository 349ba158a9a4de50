// Times a short stretch of a count, as one of its threads would meet it.
//
// Timing a single unit would mislead: a worker's first units fill its caches, and can take three
// times as long as the rest. So a probe warms up before it starts its clock. A unit may be longer
// than the whole probe, so both phases end wherever the worker next reports progress. A device's
// reports between units are too coarse for that, so they are used only when the time is up.
#pragma once

#include <functional>

#include "core/engine.hpp"
#include "parallel/schedule/shard.hpp"

namespace nqueens::parallel {

struct ProbePlan {
  core::UnitId position;  ///< Where to start, in the order of counting.
  double enough_seconds;
  double enough_cost;
  UnitFilter units = any_unit;  ///< It passes over the rest.
};

struct Span {
  double seconds = 0;
  double cost = 0;
};

struct ProbeResult {
  Span whole;
  Span warm;  ///< The part after the warm-up, or the whole if the probe got no further.
};

/// `must_end` is asked several times a second. It may also throw.
ProbeResult probe(const core::Engine& engine, core::Worker& worker, const ProbePlan& plan,
                  const std::function<bool()>& must_end);

}  // namespace nqueens::parallel
