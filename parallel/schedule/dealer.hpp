// Gives each of a machine's workers its next batch.
//
// A worker holds a hand: a stretch of units from the source, from which its batches are cut. Costs
// are only guesses and speeds differ, so once the source is empty, a worker that runs out takes
// over the later half of the fullest hand.
//
// That is not enough when crews differ in speed. A GPU counts in a moment what takes a CPU thread
// minutes, so a thread that has started on the last unit would keep every device waiting. So when
// nothing is left to start, a worker counts what another crew is counting, and the first to finish
// wins that race. The same rule passes on the units of a crew that fails: they stay unfinished.
//
// Until then a worker locks only its own hand for a batch. A unit of a small board takes
// microseconds, and a lock that all threads share would cost more than that.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "parallel/schedule/crew.hpp"
#include "parallel/schedule/source.hpp"

namespace nqueens::parallel {

struct Batch {
  std::vector<core::UnitId> units{};
  bool is_repeat = false;  ///< Another crew has started on these, so they add nothing to progress.
};

/// What a worker's loop asks for batches, and tells of their counts. That is the Dealer, or for the
/// worker that recounts the devices' units, the Auditor.
class Foreman {
 public:
  virtual ~Foreman() = default;

  /// At most `most` units. None when this worker can do no more. It reuses the memory of the
  /// worker's last batch.
  virtual Batch next(Seat seat, std::size_t most, Batch spent) = 0;

  /// Whether it is still worth counting the batch. It is asked at every poll.
  virtual bool is_wanted(const Batch& batch) = 0;

  /// Whether this is the count to record: the unit's first.
  virtual bool accept(Seat seat, core::UnitId unit, core::Count count) = 0;
};

/// Different workers may call it at once.
class Dealer final : public Foreman {
 public:
  Dealer(const core::Engine& engine, UnitSource& source, const Crews& crews);

  Batch next(Seat seat, std::size_t most, Batch spent = {}) override;
  bool is_wanted(const Batch& batch) override;
  bool accept(Seat seat, core::UnitId unit, core::Count count) override;

  /// Whether every unit is finished. Call it only when the workers have ended.
  bool is_done();

 private:
  struct Started {
    core::UnitId unit;
    int crew;
    std::vector<int> rivals{};  ///< The crews that race for it.
  };

  /// Two cache lines wide, since CPUs fetch them in pairs.
  struct alignas(128) Hand {
    std::mutex mutex;
    std::deque<core::UnitId> waiting;
    std::vector<Started> started;  ///< And not finished.
  };

  /// What the source gave one of a crew's workers for the others.
  struct Stock {
    std::mutex mutex;
    std::deque<Stretch> stretches;
  };

  void cut_batch(Seat seat, std::size_t most, std::vector<core::UnitId>& batch);
  bool draw(Seat seat, std::size_t most);
  bool take_from_stock(Stock& stock, Hand& hand);
  bool take_over(Hand& hand);
  Batch race(int crew, std::size_t most);
  bool starts_family(const std::deque<core::UnitId>& units, std::size_t place) const;

  const core::Engine& engine_;
  UnitSource& source_;
  const Crews& crews_;
  const bool has_devices_;     // Without any, nobody races or fails, and `started` stays empty.
  std::vector<Hand> hands_;    // of each worker
  std::vector<Stock> stocks_;  // of each crew
  std::atomic<bool> is_source_empty_ = false;
  std::atomic<bool> has_raced_ = false;

  // Shared while units are on their way from the source to a hand. A worker that searches the
  // others' hands holds it alone, so it overlooks no unit.
  std::shared_mutex transit_;
};

}  // namespace nqueens::parallel
