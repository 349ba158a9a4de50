// Has one CPU worker recount some of the units that devices have finished, while they go on.
//
// A card with no ECC can pass every trial and go wrong an hour later, when it is hot. One CPU
// thread cannot keep up with it, so it draws at random from the latest units, and from each device
// in turn. That soon finds a card that is often wrong. It finds a single wrong unit only by luck.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <random>
#include <stdexcept>
#include <vector>

#include "parallel/machine/stopwatch.hpp"
#include "parallel/schedule/dealer.hpp"

namespace nqueens::parallel {

/// A device's count of a unit was not the CPU's.
class Disagreement : public std::runtime_error {
 public:
  Disagreement(const Crew& device, core::UnitId wrong_unit, core::Count claim, core::Count cpu);

  core::UnitId unit;
  core::Count recount;
};

/// How much of the devices' work the CPU checked.
struct Audit {
  std::uint64_t device_units = 0;
  std::uint64_t recounted = 0;

  Audit& operator+=(const Audit& other) {
    device_units += other.device_units;
    recounted += other.recounted;
    return *this;
  }
};

/// It is the foreman of a single worker. Any other threads may call the rest.
class Auditor final : public Foreman {
 public:
  explicit Auditor(const Crews& crews) : crews_(crews), records_(crews.size()) {}

  /// Tells it of a unit that a device has finished.
  void offer(int crew, core::UnitId unit, core::Count count);

  /// No more units will come. Recounting goes on for a moment, and until each device that finished
  /// a unit has had one recounted.
  void close();

  /// Waits for one unit, of the device that has had the fewest recounted.
  Batch next(Seat seat, std::size_t most, Batch spent) override;
  bool is_wanted(const Batch& batch) override;

  /// Throws Disagreement if the device had another count. A recount is never the one to record.
  bool accept(Seat seat, core::UnitId unit, core::Count count) override;

  Audit audit();

 private:
  struct Offer {
    int crew = 0;
    core::UnitId unit = 0;
    core::Count count = 0;
  };

  /// What is known of one device.
  struct Record {
    std::vector<Offer> waiting;
    Audit audit;
  };

  bool is_due(const Record& record) const;

  const Crews& crews_;
  Stopwatch stopwatch_;

  std::mutex mutex_;  // Guards all below.
  std::condition_variable has_news_;
  std::vector<Record> records_;
  Offer in_hand_;
  std::optional<double> deadline_;  // Set by `close`.
  std::mt19937_64 random_{std::random_device()()};
};

}  // namespace nqueens::parallel
