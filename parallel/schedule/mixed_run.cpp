#include "parallel/schedule/mixed_run.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "parallel/schedule/auditor.hpp"
#include "parallel/schedule/mixed_dealer.hpp"
#include "parallel/schedule/supervisor.hpp"
#include "parallel/schedule/threads.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

/// Ends a worker's units that another crew has finished, or that its failed device cannot.
struct Abandoned {};

class MixedRun {
 public:
  MixedRun(const core::Engine& engine, UnitSource& source, const RunOptions& options)
      : engine_(engine),
        options_(options),
        supervisor_(options, worker_count(options)),
        dealer_(source, worker_count(options)),
        team_(engine.team(options.worker, options.threads)),
        auditor_(options.devices),
        has_failed_(options.devices.size()) {}

  RunResult execute() {
    RunResult result = supervisor_.oversee([this] {
      const std::jthread audit = start([this] {
        auditor_.recount_until_closed(*engine_.worker(options_.worker),
                                      [this] { supervisor_.throw_if_giving_up(); });
      });
      run_workers();
      auditor_.close();
    });
    if (!dealer_.is_done()) throw DeviceFailure(last_failure_);
    result.audit.recounted = auditor_.units_recounted();
    return result;
  }

 private:
  std::jthread start(std::function<void()> task) {
    return std::jthread([this, own = std::move(task)] { supervisor_.guarded(own); });
  }

  void run_workers() {
    std::vector<std::jthread> feeders;
    supervisor_.guarded([&] {
      int worker = options_.threads;
      for (int device = 0; device < std::ssize(options_.devices); ++device) {
        for (int i = 0; i < options_.devices[device]->workers(); ++i, ++worker) {
          feeders.push_back(start([this, worker, device] { feed_device(worker, device); }));
        }
      }
      if (options_.threads == 0) return;
      run_on_threads(options_.threads,
                     [this](int thread) { supervisor_.guarded([&] { count_on_cpu(thread); }); });
    });
  }

  void count_on_cpu(int thread) {
    ThreadAsDevice worker(team_());
    count_deals(thread, kCpu, 1, worker);
    supervisor_.desk(thread).result.work = worker.work();
  }

  void feed_device(int worker, int device) {
    try {
      count_deals(worker, device, Device::kMostUnits, *options_.devices[device]->worker());
    } catch (const DeviceFailure& failure) {
      retire(device, failure.what());
    }
  }

  bool has_failed(int device) const { return device != kCpu && has_failed_[device]; }

  void retire(int device, const std::string& reason) {
    const std::lock_guard lock(failure_mutex_);
    if (has_failed_[device].exchange(true)) return;
    last_failure_ = reason;
    const bool is_anyone_left = ++failures_ < options_.devices.size() || options_.threads > 0;
    if (is_anyone_left && options_.on_warning) {
      options_.on_warning(reason + "; the other workers take its units");
    }
  }

  void count_deals(int seat, int device, std::size_t most, DeviceWorker& worker) {
    Desk& desk = supervisor_.desk(seat);
    while (!has_failed(device)) {
      supervisor_.throw_if_giving_up();
      const MixedDealer::Deal deal = dealer_.next(seat, device, most);
      if (deal.units.empty()) return;
      try {
        count_deal(desk, device, deal, worker);
      } catch (const Abandoned&) {
        desk.cost_in_flight = 0;
      }
    }
  }

  void count_deal(Desk& desk, int device, const MixedDealer::Deal& deal, DeviceWorker& worker) {
    double cost = 0;
    for (const UnitId unit : deal.units) cost += engine_.cost(unit);
    double cost_done = 0;
    double cost_finished = 0;
    // The crew that started on a unit first is the one that shows its progress.
    const auto in_flight = [&] {
      return deal.is_race ? 0 : std::max(cost_done - cost_finished, 0.0);
    };
    const auto poll = [&](double done) {
      cost_done = std::max(cost_done, done * cost);
      desk.cost_in_flight.store(in_flight(), std::memory_order_relaxed);
      supervisor_.throw_if_giving_up();
      if (has_failed(device) || dealer_.are_finished(deal.units)) throw Abandoned();
    };
    Stopwatch stopwatch;
    const auto finish = [&](UnitId unit, core::Count count) {
      cost_finished += engine_.cost(unit);
      if (!dealer_.finish(unit)) return;
      supervisor_.hand_in(desk, {unit, count, std::exchange(stopwatch, {}).seconds(), device},
                          in_flight());
      if (device == kCpu) return;
      ++desk.result.audit.device_units;
      auditor_.offer(device, unit, count);
    };
    worker.count(deal.units, std::cref(poll), std::cref(finish));
    desk.cost_in_flight = 0;
  }

  const core::Engine& engine_;
  const RunOptions& options_;
  Supervisor supervisor_;
  MixedDealer dealer_;
  core::Team team_;  // Of the CPU's threads. The auditor's worker is not in it.
  Auditor auditor_;

  std::vector<std::atomic<bool>> has_failed_;
  std::mutex failure_mutex_;  // Guards both below.
  std::size_t failures_ = 0;
  std::string last_failure_;
};

}  // namespace

RunResult run_with_devices(const core::Engine& engine, UnitSource& source,
                           const RunOptions& options) {
  return MixedRun(engine, source, options).execute();
}

}  // namespace nqueens::parallel
