#include "parallel/probe.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "parallel/machine/stopwatch.hpp"

namespace nqueens::parallel {
namespace {

// The warm-up is a few short units, or one long one, or at most this many times the measurement.
constexpr int kWarmUpUnits = 4;
constexpr double kLongestWarmUp = 4;

struct EndOfProbe {};

/// Follows a probe through its two phases.
class Log {
 public:
  explicit Log(const ProbePlan& plan) : plan_(plan) {}

  /// Throws EndOfProbe once there is enough.
  void mark(double cost, int units) {
    if (cost <= latest_.cost) return;
    latest_ = {stopwatch_.seconds(), cost};
    if (warm_up_) {
      const Span warm = result().warm;
      if (warm.seconds >= plan_.enough_seconds || warm.cost >= plan_.enough_cost)
        throw EndOfProbe();
    } else if (units >= kWarmUpUnits ||
               latest_.seconds >= (units == 0 ? kLongestWarmUp : 1) * plan_.enough_seconds) {
      warm_up_ = latest_;
    }
  }

  ProbeResult result() const {
    if (!warm_up_ || warm_up_->cost == latest_.cost) return {latest_, latest_};
    return {latest_, {latest_.seconds - warm_up_->seconds, latest_.cost - warm_up_->cost}};
  }

 private:
  const ProbePlan& plan_;
  Stopwatch stopwatch_;
  Span latest_;
  std::optional<Span> warm_up_;
};

}  // namespace

ProbeResult probe(const core::Engine& engine, core::Worker& worker, const ProbePlan& plan,
                  const std::function<bool()>& must_end) {
  Log log(plan);
  double cost = 0;
  int units = 0;
  try {
    for (auto position = plan.position; position < engine.unit_count();) {
      const std::size_t most = units == 0
                                   ? std::min<std::size_t>(worker.units_wanted(), kWarmUpUnits)
                                   : worker.units_wanted();
      std::vector<core::UnitId> batch;
      double batch_cost = 0;
      while (batch.size() < most && position < engine.unit_count()) {
        const core::UnitId unit = engine.unit_at(position++);
        if (!plan.units(unit)) continue;
        batch.push_back(unit);
        batch_cost += engine.cost(unit);
      }
      if (batch.empty()) break;
      const auto poll = [&](double done) {
        const bool is_over = must_end();
        if (is_over || worker.units_wanted() == 1) log.mark(cost + done * batch_cost, units);
        if (is_over) throw EndOfProbe();
      };
      worker.count_batch(batch, poll, [](core::UnitId, core::Count) {});
      log.mark(cost += batch_cost, units += static_cast<int>(batch.size()));
    }
  } catch (const EndOfProbe&) {
    // The log has all that was measured.
  }
  return log.result();
}

}  // namespace nqueens::parallel
