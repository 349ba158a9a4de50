// Hands out units in the engine's order of running.
//
// A worker gains much by counting neighbours one after another, but a thread that takes many units
// just before the end leaves the others idle. So a batch is a fixed part of the cost that is left:
// long at first, and one unit at the end. Where it can, it ends with a family, which would
// otherwise be prepared twice: for the start of the next batch now, and for the end of this one
// later.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "core/engine.hpp"

namespace nqueens::parallel {

using Batch = std::vector<core::UnitId>;

/// Where threads get their units. Any number of them may call it at once.
class UnitSource {
 public:
  virtual ~UnitSource() = default;

  /// The next units for one thread. Empty when none is left.
  virtual Batch take() = 0;
};

/// Some of an engine's units.
struct Selection {
  std::function<bool(core::UnitId)> contains;
  core::UnitId units = 0;
  double cost = 0;
};

Selection every_unit(const core::Engine& engine);

/// Who draws on a queue.
struct Crew {
  int threads = 1;  ///< On the queue's own machine.
  int machines = 1;
  bool has_devices = false;
};

class UnitQueue : public UnitSource {
 public:
  /// On one batch.
  struct Limits {
    double parts;  ///< It is at most one of this many of the cost left.
    core::UnitId units;
  };

  UnitQueue(const core::Engine& engine, Crew crew);  ///< Of every unit.
  UnitQueue(const core::Engine& engine, Crew crew, Selection wanted);

  Batch take() override;

  /// This many batches that follow each other, or as many as are left.
  std::vector<Batch> take_batches(int count);

  /// Starts again, with other units.
  void refill(Selection wanted);

 private:
  Batch next_batch();

  const core::Engine& engine_;
  const Limits limits_;

  std::mutex mutex_;
  Selection left_;
  core::UnitId position_ = 0;
};

}  // namespace nqueens::parallel
