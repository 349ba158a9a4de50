#include "parallel/schedule/runner.hpp"

#include <algorithm>

#include "parallel/machine/stopwatch.hpp"
#include "parallel/schedule/dealer.hpp"
#include "parallel/schedule/mixed_run.hpp"
#include "parallel/schedule/supervisor.hpp"

namespace nqueens::parallel {
namespace {

/// A run with no devices.
class CpuRun {
 public:
  CpuRun(const core::Engine& engine, UnitSource& source, const RunOptions& options)
      : engine_(engine),
        options_(options),
        threads_(
            static_cast<int>(std::clamp<core::UnitId>(engine.unit_count(), 1, options.threads))),
        supervisor_(options, threads_),
        dealer_(source, threads_),
        team_(engine.team(options.worker, threads_)) {}

  RunResult execute() {
    return supervisor_.oversee([this] {
      run_on_threads(threads_,
                     [this](int thread) { supervisor_.guarded([&] { count_units(thread); }); });
    });
  }

 private:
  void count_units(int thread) {
    Desk& desk = supervisor_.desk(thread);
    std::unique_ptr<core::Worker> worker;  // Made late: a thread that gets no unit needs no memory.
    while (const std::optional<core::UnitId> unit = dealer_.next(thread)) {
      if (!worker) worker = options_.use_checker ? engine_.checker() : team_();
      count_unit(desk, *worker, *unit);
    }
    if (worker) desk.result.work = worker->work();
  }

  void count_unit(Desk& desk, core::Worker& worker, core::UnitId unit) {
    supervisor_.throw_if_giving_up();
    const Stopwatch stopwatch;
    const double cost = options_.report ? engine_.cost(unit) : 0;
    const auto poll = [&](double done) {
      desk.cost_in_flight.store(done * cost, std::memory_order_relaxed);
      supervisor_.throw_if_giving_up();
    };
    const core::Count count = worker.count(unit, std::cref(poll));
    supervisor_.hand_in(desk, {unit, count, stopwatch.seconds()});
  }

  const core::Engine& engine_;
  const RunOptions& options_;
  int threads_;
  Supervisor supervisor_;
  Dealer dealer_;
  core::Team team_;
};

}  // namespace

RunResult run(const core::Engine& engine, UnitSource& source, const RunOptions& options) {
  if (!options.devices.empty()) return run_with_devices(engine, source, options);
  return CpuRun(engine, source, options).execute();
}

RunResult run(const core::Engine& engine, const RunOptions& options) {
  UnitQueue queue(engine, {worker_count(options)});
  return run(engine, queue, options);
}

}  // namespace nqueens::parallel
