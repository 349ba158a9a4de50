// A crew is some workers of one kind and speed: the CPU's threads, or the threads that feed one
// device. A checkpoint records each crew as a run of its own, so that the work of one faulty card
// can be told from the rest, and dropped.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/engine.hpp"
#include "parallel/schedule/cancel.hpp"

namespace nqueens::parallel {

/// Thrown by a worker whose crew can do no more. The units that it has finished still stand.
class DeviceFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Made for one engine, which must outlive it. It must itself outlive its workers.
class Crew {
 public:
  virtual ~Crew() = default;

  /// As messages name it: "device 0 (NVIDIA H100)".
  virtual std::string label() const = 0;

  /// A device's workers mostly sleep, and the CPU recounts some of their units.
  virtual bool is_device() const = 0;

  /// How many workers keep it busy.
  virtual int workers() const = 0;

  /// The most units that one worker should reserve at a time. Workers that share nothing with each
  /// other do best with many neighbours each.
  virtual core::UnitId longest_stretch() const { return std::numeric_limits<core::UnitId>::max(); }

  /// Of a device: for how long it has had a launch to run.
  virtual double busy_seconds() const { return 0; }

  /// As Engine::shortest_stretch.
  virtual core::UnitId shortest_stretch() const { return 1; }

  /// Any number of threads may call it at once.
  virtual std::unique_ptr<core::Worker> worker() = 0;
};

using Crews = std::vector<std::shared_ptr<Crew>>;

/// The CPU's threads, as one of the engine's teams.
std::shared_ptr<Crew> cpu_crew(const core::Engine& engine, const core::WorkerOptions& options,
                               int threads);

int worker_count(const Crews& crews);

/// Which worker is meant.
struct Seat {
  int crew = 0;
  int worker = 0;  ///< Numbered through all the crews.
};

/// Does the task for every seat of every crew, each on a thread of its own and under the alarm's
/// guard. Returns how many threads each crew had, which for the CPU may be fewer than its workers.
std::vector<int> for_each_seat(const Crews& crews, Alarm& alarm,
                               const std::function<void(Seat)>& task);

}  // namespace nqueens::parallel
