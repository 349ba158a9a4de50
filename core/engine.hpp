// The one idea that joins the project: an engine turns a board into a numbered list of independent
// units, and a worker counts any of them. The total is their sum. Threads, progress, estimates,
// checkpoints, shards and verification are each written once, against this interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/count.hpp"
#include "core/simd.hpp"

namespace nqueens::core {

using UnitId = std::uint64_t;

/// How many of the split's tables each join filled.
struct TablesFilled {
  std::uint64_t dense = 0;
  std::uint64_t sparse = 0;
  std::uint64_t pairs = 0;

  bool operator==(const TablesFilled&) const = default;
};

/// What the kernels did: the same every time, so it can be compared where times cannot.
struct Work {
  std::uint64_t nodes = 0;    ///< Partial placements that a search visited.
  std::uint64_t vectors = 0;  ///< Vectors of targets that the dense join tested against a query.
  std::uint64_t pairs = 0;    ///< Compatible pairs that the sparse join visited.
  TablesFilled tables{};

  Work& operator+=(const Work& other) {
    nodes += other.nodes;
    vectors += other.vectors;
    pairs += other.pairs;
    tables.dense += other.tables.dense;
    tables.sparse += other.tables.sparse;
    tables.pairs += other.tables.pairs;
    return *this;
  }
  bool operator==(const Work&) const = default;
};

/// Called from inside a count, several times a second, with a rough share of it that is done, from
/// 0 to 1. To interrupt the count it throws, so a partial one is never returned.
using Poll = std::function<void(double done)>;

/// Is given a unit's share of the total, symmetry weights included.
using Finish = std::function<void(UnitId unit, Count count)>;

/// Whatever counts units: a CPU thread, a checker, or a thread that feeds a GPU. It keeps its
/// scratch memory from one batch to the next, and stays usable after an interrupted one. It must
/// not outlive its engine.
class Worker {
 public:
  virtual ~Worker() = default;

  /// The batch that suits it best. It takes any other size too.
  virtual std::size_t units_wanted() const = 0;

  /// Calls `finish` once for each unit, in any order, as soon as it has that unit's count. It may
  /// use more threads, and call both functions from any of them, but what they throw must come out
  /// of this call.
  virtual void count_batch(std::span<const UnitId> units, const Poll& poll,
                           const Finish& finish) = 0;

  /// The sum over every batch so far.
  virtual Work work() const { return {}; }

  /// Counts a batch of one.
  Count count(UnitId unit, const Poll& poll) {
    Count result = 0;
    count_batch({&unit, 1}, poll, [&](UnitId, Count own) { result = own; });
    return result;
  }
};

/// A worker that gains nothing from having several units at once.
class UnitWorker : public Worker {
 public:
  std::size_t units_wanted() const final { return 1; }

  void count_batch(std::span<const UnitId> units, const Poll& poll, const Finish& finish) final {
    for (std::size_t i = 0; i < units.size(); ++i) {
      const auto poll_batch = [&](double done) { poll((i + done) / units.size()); };
      finish(units[i], count_unit(units[i], std::cref(poll_batch)));
    }
  }

 private:
  virtual Count count_unit(UnitId unit, const Poll& poll) = 0;
};

/// The split's three ways to fill a table. The last is for recounts: each table takes whichever of
/// the first two a count would not have used.
enum class Join { kDense, kSparse, kPairs, kOther };

struct WorkerOptions {
  Simd simd = best_simd();
  bool count_nodes = false;    ///< Count bitboard's Work::nodes, which slows it a little.
  std::optional<Join> join{};  ///< Is used wherever it can be, in place of the fastest.
};

/// The threads that share one worker's batches. They are lent by the caller, since core/ starts
/// none.
struct BatchThreads {
  int count = 1;

  /// Calls body(0) to body(threads - 1), at the same time if it can. The body does not throw.
  std::function<void(int threads, const std::function<void(int)>& body)> start =
      [](int threads, const std::function<void(int)>& body) {
        for (int thread = 0; thread < threads; ++thread) body(thread);
      };
};

struct BatchLimits {
  BatchThreads threads{};

  /// What a batch may take beside the threads' own memory. It is asked before each batch.
  std::function<std::size_t()> free_bytes = [] { return std::size_t{1} << 30; };

  /// About the longest that a batch may take, since none of its units is finished before its end.
  double seconds = std::numeric_limits<double>::infinity();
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

  /// The order of counting, a permutation of the units: long ones first, and each family together.
  virtual UnitId unit_at(UnitId position) const { return position; }

  /// A positive, cheap guess at the unit's time, relative to the other units'.
  virtual double cost(UnitId /*unit*/) const { return 1; }

  /// Which units belong together. Those of one family share preparations, which are made only once
  /// if they are counted together. They are neighbours in the order, whatever their numbers.
  virtual std::uint64_t family_of(UnitId unit) const { return unit; }

  /// The split's k: the first colour's queens in odd columns. The other engines have only one kind
  /// of unit.
  virtual int k_of(UnitId /*unit*/) const { return 0; }

  /// The most units that one of a team's workers should reserve at a time. With few, the workers
  /// stay close together in the order, and read the same lists.
  virtual UnitId longest_stretch() const { return unit_count(); }

  /// The fewest units worth reserving, if a worker needs many to keep its threads busy.
  virtual UnitId shortest_stretch() const { return 1; }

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

  /// The same units, with the order and costs that suit a single worker whose threads share each
  /// batch. Null if that is no faster than a team. It must not outlive this engine.
  virtual std::unique_ptr<Engine> in_batches(const WorkerOptions& /*options*/,
                                             const BatchLimits& /*limits*/) const {
    return nullptr;
  }

  /// A slow worker that shares no kernel with the others, to verify their counts.
  virtual std::unique_ptr<Worker> checker() const = 0;
};

}  // namespace nqueens::core
