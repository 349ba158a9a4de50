#include "parallel/schedule/loop.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>

#include "parallel/machine/threads.hpp"

namespace nqueens::parallel {
namespace {

using core::UnitId;

// Reports start often and slow down, so that even a run that is killed at once has saved some work.
constexpr std::chrono::milliseconds kFirstReportGap{1};
constexpr std::chrono::milliseconds kLongestReportGap{200};

/// Thrown by a poll, to end a batch that is no longer wanted or whose crew has failed.
struct Abandoned {};

/// What one worker has for the next report. Two cache lines wide, since CPUs fetch them in pairs.
class alignas(128) Desk {
 public:
  void start_batch(double cost) {
    const std::lock_guard lock(mutex_);
    batch_cost_ = cost;
    cost_finished_ = 0;
    share_done_.store(0, std::memory_order_relaxed);
  }

  void advance(double share_done) {
    if (share_done <= share_done_.load(std::memory_order_relaxed)) return;
    share_done_.store(share_done, std::memory_order_relaxed);
  }

  void hand_in(const FinishedUnit& unit, double cost) {
    const std::lock_guard lock(mutex_);
    finished_.push_back(unit);
    cost_finished_ += cost;
  }

  void empty_into(Report& report) {
    const std::lock_guard lock(mutex_);
    report.finished.insert(report.finished.end(), finished_.begin(), finished_.end());
    finished_.clear();
    report.cost_in_flight += std::max(share_done_ * batch_cost_ - cost_finished_, 0.0);
  }

  core::Work work;  ///< Set when the worker ends.

 private:
  std::atomic<double> share_done_ = 0;
  std::mutex mutex_;  // Guards all below. Only the worker and the reporter ever take it.
  std::vector<FinishedUnit> finished_;
  double batch_cost_ = 0;
  double cost_finished_ = 0;
};

class Loop {
 public:
  Loop(const core::Engine& engine, UnitSource& source, const Crews& crews,
       const LoopOptions& options)
      : engine_(engine),
        crews_(crews),
        options_(options),
        alarm_(options.stop),
        dealer_(engine, source, crews),
        auditing_seat_{static_cast<int>(crews.size()), worker_count(crews)},
        desks_(auditing_seat_.worker + 1),
        has_failed_(auditing_seat_.crew + 1) {
    if (std::ranges::any_of(crews, &Crew::is_device)) auditor_.emplace(crews);
  }

  Effort execute() {
    std::future<void> reporter;
    if (!options_.report_only_at_end) reporter = start([this] { report_until_workers_end(); });
    alarm_.guard([&] { run_workers(); });
    workers_ended_.request_stop();
    reporter = {};
    if (options_.report_only_at_end) alarm_.guard([this] { report(0); });

    alarm_.rethrow();
    if (failures_ != 0 && !dealer_.is_done()) throw DeviceFailure(last_failure_);
    Effort effort{.audit = auditor_ ? auditor_->audit() : Audit{}};
    for (const Desk& desk : desks_) effort.work += desk.work;
    return effort;
  }

 private:
  std::future<void> start(std::function<void()> task) {
    return start_thread([this, own = std::move(task)] { alarm_.guard(own); });
  }

  void run_workers() {
    std::future<void> audit;
    if (auditor_) {
      audit = start([&] { work(auditing_seat_, *engine_.worker(options_.recounting), *auditor_); });
    }
    for_each_seat(crews_, alarm_, [this](Seat seat) {
      try {
        const std::unique_ptr<core::Worker> worker = crews_[seat.crew]->worker();
        work(seat, *worker, dealer_);
        desks_[seat.worker].work = worker->work();
      } catch (const DeviceFailure& failure) {
        desks_[seat.worker].start_batch(0);
        retire(seat.crew, failure.what());
      }
    });
    if (auditor_) auditor_->close();
  }

  /// The loop itself.
  void work(Seat seat, core::Worker& worker, Foreman& foreman) {
    for (Batch batch; !has_failed_[seat.crew];) {
      batch = foreman.next(seat, worker.units_wanted(), std::move(batch));
      if (batch.units.empty()) return;
      alarm_.check();
      try {
        count_batch(seat, batch, worker, foreman);
      } catch (const Abandoned&) {
        desks_[seat.worker].start_batch(0);
      }
    }
  }

  void count_batch(Seat seat, const Batch& batch, core::Worker& worker, Foreman& foreman) {
    Desk& desk = desks_[seat.worker];
    const bool shows_progress = !batch.is_repeat && !options_.report_only_at_end;
    const auto cost_of = [&](UnitId unit) { return shows_progress ? engine_.cost(unit) : 0; };
    double cost = 0;
    for (const UnitId unit : batch.units) cost += cost_of(unit);
    if (!options_.report_only_at_end) desk.start_batch(cost);

    const auto poll = [&](double done) {
      desk.advance(done);
      alarm_.check();
      if (has_failed_[seat.crew] || !foreman.is_wanted(batch)) throw Abandoned();
    };
    const auto finish = [&](UnitId unit, core::Count count) {
      if (!foreman.accept(seat, unit, count)) return;
      // In this order, so that a count that the auditor disputes is in the checkpoint.
      desk.hand_in({unit, count, seat.crew}, cost_of(unit));
      if (crews_[seat.crew]->is_device()) auditor_->offer(seat.crew, unit, count);
    };
    worker.count_batch(batch.units, std::cref(poll), std::cref(finish));
  }

  void retire(int crew, const std::string& reason) {
    const std::lock_guard lock(failure_mutex_);
    if (has_failed_[crew].exchange(true)) return;
    last_failure_ = reason;
    if (++failures_ < crews_.size() && options_.on_warning) {
      options_.on_warning(reason + "; the other workers take its units");
    }
  }

  void report_until_workers_end() {
    const std::stop_token ended = workers_ended_.get_token();
    std::mutex mutex;
    std::condition_variable_any never_notified;
    std::unique_lock lock(mutex);
    bool is_last = false;
    for (auto gap = kFirstReportGap; !is_last; gap = std::min(2 * gap, kLongestReportGap)) {
      const Stopwatch nap;
      is_last = never_notified.wait_for(lock, ended, gap, [&] { return ended.stop_requested(); });
      report(pause_within(nap));
    }
  }

  void report(double seconds_paused) {
    Report report{.seconds_paused = seconds_paused};
    for (Desk& desk : desks_) desk.empty_into(report);
    options_.report(report);
  }

  const core::Engine& engine_;
  const Crews& crews_;
  const LoopOptions& options_;
  Alarm alarm_;
  Dealer dealer_;
  std::optional<Auditor> auditor_;
  const Seat auditing_seat_;  // After all the crews'.
  std::vector<Desk> desks_;
  std::stop_source workers_ended_;

  std::vector<std::atomic<bool>> has_failed_;  // of each crew
  std::mutex failure_mutex_;                   // Guards both below.
  std::size_t failures_ = 0;
  std::string last_failure_;
};

}  // namespace

Effort run_loop(const core::Engine& engine, UnitSource& source, const Crews& crews,
                const LoopOptions& options) {
  return Loop(engine, source, crews, options).execute();
}

}  // namespace nqueens::parallel
