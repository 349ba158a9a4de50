// The cases that go through an engine as a count does: whole empty boards, single units of the
// boards that are too large for that, and seeded boards with many blocked squares or fixed queens.
#include "bench/case.hpp"

#include <array>
#include <bit>
#include <random>
#include <stdexcept>

#include "core/published.hpp"
#include "core/search/listing.hpp"
#include "parallel/count.hpp"

namespace nqueens::bench {
namespace {

struct SampleUnit {
  int n;
  core::UnitId unit;
  std::uint64_t count;  ///< From Engine::checker, the plain colour split.
};

/// Some use the dense join, and some the sparse. From n = 25 they are among the shorter units of
/// their boards.
constexpr std::array<SampleUnit, 7> kSamples{{{22, 6'471, 33'940'556},
                                              {23, 46'720, 344'775'904},
                                              {24, 14'724, 3'343'344'452},
                                              {25, 12'013, 63'161'228},
                                              {26, 96'394, 2'167'587'956},
                                              {27, 261'144, 7'852'880'932},
                                              {28, 298'560, 18'161'026'288}}};

}  // namespace

void check(const Case& measured, const Outcome& outcome) {
  if (outcome.answer == measured.expected) return;
  throw std::runtime_error("wrong answer: " + core::to_string(outcome.answer) + ", not " +
                           core::to_string(measured.expected));
}

std::string describe(std::string_view subject, core::Simd simd, int n) {
  return std::string(subject) + "/" + std::string(simd.name) + "/n:" + std::to_string(n);
}

EngineMaker maker_of(core::EngineKind kind) {
  return [kind](const core::Board& board) { return core::make_engine(kind, board); };
}

Case whole_count(std::string name, const EngineMaker& make, core::Simd simd, int n, int threads) {
  const Task count = [=](bool count_nodes) {
    const parallel::Tally tally =
        parallel::count_units(*make(core::Board(n)), threads, {simd, count_nodes});
    return Outcome{tally.sum, tally.effort.work};
  };
  return {std::move(name), core::published_count(n).value(), [count] { return Task(count); },
          threads};
}

std::vector<Case> sample_units(core::Simd simd) {
  std::vector<Case> cases;
  for (const SampleUnit sample : kSamples) {
    const auto prepare = [sample, simd]() -> Task {
      const std::shared_ptr engine = make_engine(core::EngineKind::kSplit, core::Board(sample.n));
      // A new worker each time, since an old one would still hold the unit's tables.
      return [engine, sample, simd](bool) {
        const auto worker = engine->worker({simd});
        const core::Count count = worker->count(sample.unit, [](double) {});
        return Outcome{count, worker->work()};
      };
    };
    const std::string name = describe("unit/split", simd, sample.n);
    cases.push_back({name + "/unit:" + std::to_string(sample.unit), sample.count, prepare});
  }
  return cases;
}

namespace {

using core::Board;

struct KnownBoard {
  std::string constraint;
  Board board;
  core::Count solutions;  ///< From a plain search that shares no code with the library.
};

KnownBoard blocked(int n, unsigned percent, core::Count solutions) {
  std::mt19937 random(n);
  Board board(n);
  for (int square = 0; square < n * n; ++square) {
    if (random() % 100 < percent) board.block(square / n, square % n);
  }
  return {"blocked:" + std::to_string(percent), board, solutions};
}

KnownBoard with_queens(int n, int queens, core::Count solutions) {
  std::mt19937 random(n);
  Board board(n);
  for (core::Mask rows = 0; std::popcount(rows) < queens;) {
    const int square = static_cast<int>(random() % (n * n));
    if (!board.is_open(square / n, square % n)) continue;
    board.fix_queen(square / n, square % n);
    rows |= core::line_bit(square / n);
  }
  return {"queens:" + std::to_string(queens), board, solutions};
}

/// Two columns are open only in a 2 by 2 corner, which cannot hold two queens.
KnownBoard with_tight_corner(int n) {
  Board board(n);
  for (int row = 0; row < n - 2; ++row) board.keep_columns(row, ~core::all_lines(2));
  return {"corner", board, 0};
}

Outcome count(const Board& board) {
  const parallel::JobResult result = parallel::count({.board = board, .threads = 1});
  return {result.sum, result.effort.work};
}

Outcome list(const Board& board) {
  Outcome outcome;
  core::visit_solutions(board, [&](core::Placement) {
    ++outcome.answer;
    return true;
  });
  return outcome;
}

}  // namespace

std::vector<Case> board_cases() {
  std::vector<Case> cases;
  for (const KnownBoard& known :
       {blocked(20, 50, 35'534), blocked(24, 62, 4'987), blocked(28, 70, 5), blocked(32, 75, 586),
        with_queens(24, 8, 16'878), with_queens(28, 10, 177'144), with_tight_corner(24)}) {
    const std::string name = "n:" + std::to_string(known.board.size()) + "/" + known.constraint;
    const auto add = [&](const char* prefix, Outcome (*solve)(const Board&)) {
      const Task task = [solve, board = known.board](bool) { return solve(board); };
      cases.push_back({prefix + name, known.solutions, [task] { return Task(task); }});
    };
    add("board/count/", count);
    add("board/list/", list);
  }
  return cases;
}

Case tightest_case(core::Simd simd) {
  const KnownBoard known = blocked(28, 69, 99);
  const Task task = [simd, board = known.board](bool count_nodes) {
    const parallel::Tally tally = parallel::count_units(
        *make_engine(core::EngineKind::kTightest, board), 1, {simd, count_nodes});
    return Outcome{tally.sum, tally.effort.work};
  };
  return {describe("tightest", simd, known.board.size()) + "/" + known.constraint, known.solutions,
          [task] { return Task(task); }};
}

}  // namespace nqueens::bench
