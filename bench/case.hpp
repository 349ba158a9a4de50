// What the suite and the gate both measure: a case, which is a named piece of work with a known
// answer.
//
// A benchmark that only timed its work could be made fast by a fault. So every case has an answer
// that was found another way, and it is checked each time the work is done.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/board.hpp"
#include "core/engine.hpp"
#include "core/engines/engines.hpp"

namespace nqueens::bench {

struct Outcome {
  core::Count answer = 0;
  core::Work work{};
  std::map<std::string, std::uint64_t> more_counts{};  ///< Others that the gate lets only fall.
};

/// Does the work once. Counting nodes slows a search, so it is left out when the work is timed.
using Task = std::function<Outcome(bool count_nodes)>;

struct Case {
  std::string name;
  core::Count expected;
  /// Does the set-up, which is not timed. It is called only for the cases that are measured.
  std::function<Task()> prepare;
  int threads = 1;
};

/// The threads of a case whose work a device does. Its time would only be the driver's.
inline constexpr int kOnDevice = 0;

/// Thrown by `prepare` if this machine lacks what the case needs.
struct Unavailable : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Throws std::runtime_error unless the answer is the expected one.
void check(const Case& measured, const Outcome& outcome);

/// As in "split/avx2/n:16".
std::string describe(std::string_view subject, core::Simd simd, int n);

using EngineMaker = std::function<std::unique_ptr<core::Engine>(const core::Board&)>;

EngineMaker maker_of(core::EngineKind kind);

/// Counts the empty board as the command does: it makes the engine, and deals its units to threads.
Case whole_count(std::string name, const EngineMaker& make, core::Simd simd, int n,
                 int threads = 1);

/// One fixed unit of each board from n = 22 to 28, which take minutes to months to count whole.
std::vector<Case> sample_units(core::Simd simd);

/// Counting and listing crowded boards as the command does, on one thread. Their times depend on
/// the presolve and on the choice of engine, which no empty board exercises.
std::vector<Case> board_cases();

/// Counting such a board with the `tightest` engine.
Case tightest_case(core::Simd simd);

// The split's kernels, each on its own. They are in split_parts.cpp.

/// Building the list of targets and the two lists of queries.
std::vector<Case> list_cases();

/// The dense join and the sparse join, on lists made beforehand.
std::vector<Case> join_cases(core::Simd simd);

// Pieces of the large boards, small enough for the gate. They are in pieces.cpp.

/// For each n from 23 to 26, a piece with dense colours and one with a sparse colour. They have all
/// of their units' column sets, so their tables and lists have their real sizes.
std::vector<Case> large_pieces(core::Simd simd);

/// A batch of n = 26 for the pair join: two steps of a group's chains, with a few of its targets.
Case pair_piece(core::Simd simd);

/// A piece of each of those boards on an OpenCL device, for the kernel's own counts of its work.
/// PoCL's device, which is the CPU, will do. Empty in a build without OpenCL.
std::vector<Case> device_pieces();

}  // namespace nqueens::bench
