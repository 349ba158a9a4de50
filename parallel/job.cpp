#include "parallel/job.hpp"

#include <algorithm>
#include <stdexcept>

namespace nqueens::parallel {
namespace {

// Below this size one thread is done in about a millisecond, which is what oneTBB takes to start.
constexpr int kSmallestSizeForThreads = 12;

// The vector code is checked before counts of this size and up, where its few milliseconds do not
// show.
constexpr int kSmallestSizeToCheckSimd = 19;

}  // namespace

bool is_tiny(const Job& job) { return !job.gpus && job.board.size() < kSmallestSizeForThreads; }

int useful_threads(const Job& job, core::UnitId units) {
  if (is_tiny(job)) return 1;
  return static_cast<int>(std::min<core::UnitId>(std::max<core::UnitId>(units, 1), job.threads));
}

void check_vector_code(const Job& job, core::EngineKind kind, bool uses_pair_join) {
  const bool has_vector_code = core::has_vector_code(kind) && !job.simd.is_scalar();
  if (has_vector_code && job.board.size() >= kSmallestSizeToCheckSimd) {
    for (const core::Board& board : boards_to_check(kind)) {
      check_simd(*core::make_engine(kind, board), job.simd);
    }
    if (!uses_pair_join) return;
    const auto small = core::make_engine(kind, core::Board(14));
    check_simd(*small->in_batches({.join = core::Join::kPairs}, {}), job.simd, core::Join::kPairs);
  }
}

std::vector<core::Board> boards_to_check(core::EngineKind kind) {
  if (kind == core::EngineKind::kTightest) {
    // Most of a solution, on a board wide enough for all four bytes of each line.
    core::Board wide(30);
    for (int row = 0; row < 30; ++row) {
      if (row % 5 < 3) wide.fix_queen(row, (2 * row + 2) % 31 - 1);
    }
    return {core::Board(9), wide};
  }
  if (kind != core::EngineKind::kSplit) return {core::Board(11), core::Board(12)};
  // The sparse join has a kernel for each number of rows that are left. n = 12 reaches those of up
  // to four rows, with one table and with two. This row set reaches those of up to seven with one,
  // and its fixed queens keep it to a millisecond or two.
  core::Board crowded(20);
  crowded.keep_row_set(0xFE07F);
  crowded.fix_queen(7, 6);
  crowded.fix_queen(9, 10);
  return {core::Board(12), crowded};
}

void check_simd(const core::Engine& small_engine, core::Simd simd, std::optional<core::Join> join) {
  const auto vector = small_engine.worker({.simd = simd, .join = join});
  const auto scalar = small_engine.worker({core::scalar_simd()});
  const core::Poll never_stop = [](double) {};
  for (core::UnitId unit = 0; unit < small_engine.unit_count(); ++unit) {
    if (vector->count(unit, never_stop) != scalar->count(unit, never_stop)) {
      throw std::runtime_error(
          "the " + std::string(simd.name) +
          " code miscounts a small board on this CPU; choose another instruction "
          "set, and please report it");
    }
  }
}

}  // namespace nqueens::parallel
