// How long an engine's checker will take over some units.
//
// An engine's costs are those of its fast worker. The checker is slower by a factor that differs
// widely from one kind of unit to another, so it is timed on the start of the units themselves.
#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "core/engine.hpp"

namespace nqueens::parallel {

/// The same units, for the loop to count with the engine's checker: that is its worker, and its
/// team is of checkers.
class TimedChecker : public core::Engine {
 public:
  explicit TimedChecker(const core::Engine& engine) : engine_(engine) {}

  /// The seconds that these threads will need for all the units, or nothing if the checker shows no
  /// pace. It times a few dozen of them, in about two seconds, and gives the others their mean.
  std::optional<double> time(const std::vector<core::UnitId>& units, int threads,
                             const std::stop_token& stop) const;

  double cost(core::UnitId unit) const override { return engine_.cost(unit); }
  std::string unit_list() const override { return engine_.unit_list(); }
  core::UnitId unit_count() const override { return engine_.unit_count(); }
  core::UnitId unit_at(core::UnitId position) const override { return engine_.unit_at(position); }
  std::uint64_t family_of(core::UnitId unit) const override { return engine_.family_of(unit); }
  std::size_t worker_bytes() const override { return engine_.worker_bytes(); }
  std::unique_ptr<core::Worker> checker() const override { return engine_.checker(); }
  std::unique_ptr<core::Worker> worker(const core::WorkerOptions& /*options*/) const override {
    return checker();
  }

 private:
  const core::Engine& engine_;
};

}  // namespace nqueens::parallel
