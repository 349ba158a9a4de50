// The one idea that joins the project: an engine turns a board into a numbered list of independent
// units, and can count any one of them. The total is their sum. Threads, progress, estimates,
// checkpoints, shards and verification are each written once, against this interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "core/count.hpp"
#include "core/simd.hpp"

namespace nqueens::core {

using UnitId = std::uint64_t;

/// What the kernels did: the same on every run, so it can be compared where times cannot.
struct Work {
  std::uint64_t nodes = 0;    ///< Partial placements that a search visited.
  std::uint64_t vectors = 0;  ///< Vectors of targets that the dense join tested against a query.
  std::uint64_t pairs = 0;    ///< Compatible pairs that the sparse join visited.

  Work& operator+=(const Work& other) {
    nodes += other.nodes;
    vectors += other.vectors;
    pairs += other.pairs;
    return *this;
  }
  bool operator==(const Work&) const = default;
};

/// Called from inside a unit, several times a second, with a rough share of it that is done, from
/// 0 to 1. To interrupt the unit it throws, so a partial count is never returned.
using Poll = std::function<void(double done)>;

/// Counts units on one thread, keeping its scratch memory from one to the next. It must not outlive
/// its engine, and stays usable after an abandoned unit.
class Worker {
 public:
  virtual ~Worker() = default;

  /// The unit's share of the total, symmetry weights included.
  virtual Count count(UnitId unit, const Poll& poll) = 0;

  /// The sum over every call so far.
  virtual Work work() const { return {}; }
};

struct WorkerOptions {
  Simd simd = best_simd();
  bool count_nodes = false;  ///< Count bitboard's Work::nodes, which slows it a little.
};

/// Makes workers that may share what they only read. Any number of threads may call it at once.
using Team = std::function<std::unique_ptr<Worker>()>;

/// Immutable, so any number of threads may share one.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Names the numbering, as in "split-1". With the board it fixes what every unit counts,
  /// whatever the threads, CPU or memory. Checkpoints rely on it: a new numbering needs a new name.
  virtual std::string unit_list() const = 0;

  /// Zero if the board plainly has no solution.
  virtual UnitId unit_count() const = 0;

  /// The order of running, a permutation of the units: long ones first, and neighbours together
  /// where a worker gains by counting them one after another.
  virtual UnitId unit_at(UnitId position) const { return position; }

  /// A positive, cheap guess at the unit's time, relative to the other units'.
  virtual double cost(UnitId /*unit*/) const { return 1; }

  /// Units with the same number are neighbours in the order of running, and share preparations that
  /// a team makes once if it counts them together.
  virtual std::uint64_t family_of(UnitId unit) const { return unit; }

  /// A team's workers share most if none takes more units than this at a time, since they then stay
  /// close together in the order.
  virtual UnitId longest_batch() const { return unit_count(); }

  /// An upper bound on the memory that one worker uses.
  virtual std::size_t worker_bytes() const = 0;

  /// One that shares nothing with any other, and so starts cold.
  virtual std::unique_ptr<Worker> worker(const WorkerOptions& options) const = 0;

  /// An upper bound on the memory that a team uses.
  virtual std::size_t team_bytes(int workers) const { return workers * worker_bytes(); }

  /// For at most this many workers at a time.
  virtual Team team(const WorkerOptions& options, int /*workers*/) const {
    return [this, options] { return worker(options); };
  }

  /// A slow worker that shares no kernel with the others, to verify their counts.
  virtual std::unique_ptr<Worker> checker() const = 0;
};

}  // namespace nqueens::core
