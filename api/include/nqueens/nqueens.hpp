// nqueens: counts the ways to put n queens on an n by n board so that none attacks another.
//
//   nqueens::count(18)                  // 666090624
//   nqueens::count(18, {.threads = 4})
//
// Limits: n runs from 0 to 32. Rows and columns count from 0, at the top left.
// Cost: a step of n takes about 2.5 times as long from odd to even, and 8 to 12 times from even to
// odd. Up to 20 it is seconds; 26 is days. Many constraints shorten it, but a few can lengthen it.
// Threads: there is no global state. Call these functions from any number of threads at once, or
// from inside a oneTBB arena.
// Errors: a function returns the whole, exact answer or throws.
//   std::invalid_argument  a bad argument, a missing device, or another job's checkpoint
//   nqueens::Cancelled     a stop was requested
//   std::runtime_error     too little memory for the threads, a failed write, or a failed check
// An exception from one of your callbacks stops the work and reaches you unchanged.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

namespace nqueens {

/// 128 bits wide, because the count for n = 29 is over 2^64.
using Count = __uint128_t;

/// In decimal. The standard streams cannot print a Count.
std::string to_string(Count count);

/// The library's, as in "1.2.3".
const char* version();

struct Square {
  int row = 0;
  int column = 0;

  bool operator==(const Square&) const = default;
};

/// A turn of the board that must leave a solution unchanged.
enum class Symmetry { kNone, kHalfTurn, kQuarterTurn };

/// What a solution must satisfy besides the rules of chess.
struct Constraints {
  std::vector<Square> queens{};   ///< These hold a queen. If two attack each other, the count is 0.
  std::vector<Square> blocked{};  ///< These hold none.
  /// The queens with even row + column fill exactly these rows. Bit r is row r.
  std::optional<std::uint32_t> row_set{};
  Symmetry symmetric = Symmetry::kNone;  ///< It has engines of its own, and runs on no device.

  bool operator==(const Constraints&) const = default;
};

/// One of `parts` shares of a count, which need no coordination. Their counts add up to the whole.
struct Shard {
  std::uint64_t index = 0;  ///< From 0.
  std::uint64_t parts = 1;
  std::optional<std::uint64_t> last{};  ///< Takes every share from `index` to this one.
};

struct Progress {
  double fraction = 0;                   ///< Of the work, from 0 to 1.
  double seconds = 0;                    ///< Spent so far, a checkpoint's earlier runs included.
  std::optional<double> seconds_left{};  ///< Empty until there is a pace to judge by.
  double solutions_per_second = 0;
};

struct Options {
  Constraints constraints{};

  /// At most this many, within oneTBB's limit for the process. 0 means one for each CPU that the
  /// process may use, affinity mask and cgroup quota included. With devices it means none.
  int threads = 0;

  /// "split", "tightest", "bitboard" or "reference". Empty picks the fastest.
  std::string engine{};
  std::string simd{};  ///< An instruction set, such as "avx2" or "scalar". Empty picks the fastest.

  /// Finished work is appended to this file, and a later call resumes from it. Empty for none.
  std::filesystem::path checkpoint{};

  /// Called several times a second, one call at a time, from any thread. Keep it short.
  std::function<void(const Progress&)> on_progress{};

  /// Told of trouble that the count gets over, such as a damaged line in the checkpoint.
  std::function<void(const std::string&)> on_warning{};

  /// A request ends the call within a second, with the checkpoint saved.
  std::stop_token stop{};

  bool gpu = false;            ///< Count on every GPU, with the split engine.
  std::vector<int> devices{};  ///< Count on just these OpenCL devices, whatever `gpu` says.

  std::optional<Shard> shard{};  ///< Count only this share of the work.

  /// In place of `shard`: a share that keeps neighbouring units together, which large boards and
  /// GPUs count faster. The parts of a count add up with each other, and not with its shards.
  std::optional<Shard> part{};

  /// A name that the checkpoint records for this run, such as its machine's. Up to 100 bytes.
  std::string label{};
};

/// An OpenCL device.
struct DeviceInfo {
  int number = 0;  ///< As Options::devices takes it.
  std::string name{};
  std::uint64_t memory_bytes = 0;
  bool is_gpu = false;
};

/// The devices of every driver. Empty if there is none, or the library was built without OpenCL.
std::vector<DeviceInfo> list_devices();

class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the count was cancelled") {}
};

/// The number of solutions. count(0) is 1.
Count count(int n, const Options& options = {});

/// The number of solutions up to rotation and reflection. Takes no constraints and no shard or
/// part.
Count count_unique(int n, const Options& options = {});

/// The total of one count's checkpoints, such as its shards leave. Throws std::runtime_error, and
/// names the units, if some are missing.
Count merge(const std::vector<std::filesystem::path>& checkpoints,
            const std::function<void(const std::string&)>& on_warning = {});

struct Estimate {
  double seconds = 0;
  double seconds_low = 0;
  double seconds_high = 0;
  std::uint64_t memory_bytes = 0;  ///< An upper bound, the devices' own memory aside.
  std::string engine{};
  int threads = 0;
  bool is_rough = false;  ///< The sample saw little of the work, and the range is wide.
};

inline constexpr double kSampleSeconds = 20;

/// What count(n, options) would take here. It times a sample of the work, for at most about 1.4
/// times `sample_seconds`, and reports no progress. A checkpoint is only read, for what is left.
Estimate estimate(int n, const Options& options = {}, double sample_seconds = kSampleSeconds);

/// Is given a solution as the column of each row's queen, and returns whether to go on.
using Visitor = std::function<bool(std::span<const int> columns)>;

/// Visits the solutions in lexicographic order, on the calling thread, in constant memory.
/// If `after` has a column for each row, it starts with the first solution that comes later.
void for_each_solution(int n, const Visitor& visit, const Constraints& constraints = {},
                       const std::stop_token& stop = {}, std::span<const int> after = {});

/// The same for the first solution of each class under rotation and reflection.
void for_each_unique_solution(int n, const Visitor& visit, const std::stop_token& stop = {},
                              std::span<const int> after = {});

}  // namespace nqueens
