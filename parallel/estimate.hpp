// How long a count would take on this machine, from a few seconds of it.
//
// Units differ too much for a plain sample: the few long ones would be missed. So probes land on
// the order of counting in proportion to cost, and each measures the seconds that one unit of cost
// takes there. Their mean, times the total cost, is the estimate, whether or not the costs are good
// guesses. All the threads probe at once, so that what they take from each other is measured too.
// Each device has a pace of its own, and their speeds add up with the CPU's.
//
// A batch of the pair join takes longer than a whole estimate. So the probes time the other joins,
// and the pair join's gain on those comes from the rule that chooses it.
//
// On the largest boards the split engine's first sign of progress comes too late for any probe. Its
// costs are on one scale for every n, though, so the pace can be measured on a smaller board.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/engines/engines.hpp"
#include "parallel/method.hpp"
#include "parallel/schedule/crew.hpp"

namespace nqueens::parallel {

struct Estimate {
  double seconds = 0;
  double low_seconds = 0;
  double high_seconds = 0;
  std::uint64_t probes = 0;
  bool is_rough = false;  ///< The probes saw very little of their units, or ran on the stand-in.
};

/// An engine with shorter units and costs on the same scale. Null if there is none.
std::unique_ptr<core::Engine> stand_in_for(core::EngineKind kind, const core::Board& board);

struct StandIn {
  const core::Engine* engine = nullptr;
  std::function<Crews()> hire{};  ///< The same crews for that engine. Called only if it is needed.
};

struct NoPace : std::runtime_error {
  NoPace() : runtime_error("the units are too long to time in a short sample") {}
};

/// Takes about `budget` seconds or less, and at worst 1.4 times that. Throws NoPace if
/// neither engine shows a pace by then. The first crew is taken to be `gain` times as fast as its
/// probes.
Estimate estimate(const core::Engine& engine, const Selection& work, const Crews& crews,
                  double budget, const std::stop_token& stop = {}, const StandIn& stand_in = {},
                  double gain = 1);

struct JobEstimate {
  Estimate time;
  core::EngineKind engine;
  core::UnitId units;  ///< Those that it is for.
  int threads;
  std::vector<std::string> devices;  ///< Their names.
  std::uint64_t memory_bytes;
};

/// For these units, by the workers that a count of the job would use.
JobEstimate estimate_units(const Job& job, const Method& method, const core::Engine& engine,
                           const Selection& work, double budget);

/// For those units of the job's shard that its checkpoint lacks. That is only read, and so may be
/// one that a count is writing. If there is no such file, it warns that all of them are left.
JobEstimate estimate_job(const Job& job, double budget);

}  // namespace nqueens::parallel
