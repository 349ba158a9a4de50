// Where the units that are left come from: a queue on this machine or, under MPI, rank 0's.
//
// The queue gives them out in stretches of neighbours in the engine's order. A worker gains much by
// counting neighbours one after another, but one that reserves many just before the end leaves the
// others idle. So a stretch is a fixed part of the cost that is left: long at first, and one unit
// at the end. Where it can, it ends with a family, which would otherwise be prepared twice.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "core/engine.hpp"

namespace nqueens::parallel {

using Stretch = std::vector<core::UnitId>;

/// What a source needs to know of the crew that asks it for units.
struct Request {
  int workers = 1;
  core::UnitId batch = 1;     ///< The units that one of them counts at once.
  core::UnitId longest = 1;   ///< As Crew::longest_stretch.
  core::UnitId shortest = 1;  ///< As Crew::shortest_stretch.
};

/// Any number of threads may call it at once.
class UnitSource {
 public:
  virtual ~UnitSource() = default;

  /// Stretches that follow each other, at most one for each of the workers. None if no unit is
  /// left. It may have to wait for another machine.
  virtual std::vector<Stretch> take(const Request& request) = 0;
};

/// Some of an engine's units.
struct Selection {
  std::function<bool(core::UnitId)> contains;
  core::UnitId units = 0;
  double cost = 0;
};

Selection select_units(const core::Engine& engine, std::function<bool(core::UnitId)> contains);
Selection every_unit(const core::Engine& engine);

class UnitQueue : public UnitSource {
 public:
  /// For this many machines, of which the queue's own has this many workers.
  UnitQueue(const core::Engine& engine, Selection wanted, int workers, int machines = 1);

  std::vector<Stretch> take(const Request& request) override;

  /// Starts again, with other units.
  void refill(Selection wanted);

 private:
  Stretch next_stretch(core::UnitId shortest, core::UnitId longest);

  const core::Engine& engine_;
  const bool serves_cluster_;
  const double parts_;  // A stretch is at most one of this many of the cost left.

  std::mutex mutex_;  // Guards both below.
  Selection left_;
  core::UnitId position_ = 0;
};

}  // namespace nqueens::parallel
