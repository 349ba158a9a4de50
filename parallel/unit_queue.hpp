// Hands out units in the engine's order of running.
//
// A worker gains by counting neighbours one after another, but a thread that takes many units just
// before the end leaves the others idle. So batches are short, and shrink to one unit at the end.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "core/engine.hpp"

namespace nqueens::parallel {

/// Where threads get their units. Any number of them may call it at once.
class UnitSource {
 public:
  virtual ~UnitSource() = default;

  /// The next units for one thread. Empty when none is left.
  virtual std::vector<core::UnitId> take() = 0;
};

using UnitFilter = std::function<bool(core::UnitId)>;

class UnitQueue : public UnitSource {
 public:
  /// Every unit, for this many threads.
  UnitQueue(const core::Engine& engine, int threads);

  /// Only the units that pass the filter, of which there are `size`.
  UnitQueue(const core::Engine& engine, int threads, UnitFilter wanted, core::UnitId size);

  std::vector<core::UnitId> take() override;

 private:
  const core::Engine& engine_;
  const core::UnitId threads_;
  const UnitFilter wanted_;
  std::atomic<core::UnitId> next_position_ = 0;
  std::atomic<core::UnitId> units_left_;
};

}  // namespace nqueens::parallel
