// nqueens selftest: whether this build counts right on this CPU.
//
// A compiler or a CPU can break one kernel and leave the rest sound. So every engine counts small
// boards with every instruction set, and each total is compared with the published one.
#include <fmt/format.h>

#include <stdexcept>

#include "cli/args/job_options.hpp"
#include "cli/args/options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/terminal/output.hpp"
#include "core/published.hpp"
#include "parallel/count.hpp"
#include "parallel/gpu/choice.hpp"
#include "parallel/machine/threads.hpp"

namespace nqueens::cli {
namespace {

/// About half a second of one core with no vectors, so that a slow machine stays within a minute.
int largest_board(core::EngineKind engine) {
  switch (engine) {
    case core::EngineKind::kReference:
      return 11;
    case core::EngineKind::kBitboard:
      return 14;
    case core::EngineKind::kSplit:
      return 16;
    case core::EngineKind::kTightest:
    case core::EngineKind::kHalfTurn:
    case core::EngineKind::kQuarterTurn:
      return 12;
  }
  return 0;
}

/// Every solution has one queen in a given row, so fixing it on each square in turn must add up to
/// the total. Most of these boards have no symmetry, which takes an engine down its other paths.
core::Count count_square_by_square(const BoardCounter& count, int n) {
  core::Count sum = 0;
  for (int column = 0; column < n; ++column) {
    core::Board board(n);
    board.fix_queen(n / 3, column);
    sum += count(board);
  }
  return sum;
}

std::optional<std::string> compare(int n, std::string_view how, core::Count counted) {
  const core::Count published = core::published_count(n).value_or(0);
  if (counted == published) return std::nullopt;
  return fmt::format("n = {}{} gave {}, but the published count is {}", n, how,
                     core::to_string(counted), core::to_string(published));
}

bool passes(core::EngineKind engine, core::Simd simd, int threads) {
  const BoardCounter count = [&](const core::Board& board) {
    const auto units = core::make_engine(engine, board);
    return parallel::count_units(*units, threads, {simd}).sum;
  };
  const int largest = largest_board(engine);
  const std::optional<std::string> wrong = first_wrong_count(count, largest);
  print(fmt::format("{:<10} {:<14} n = 0..{}  {}\n", core::engine_name(engine), simd.name, largest,
                    wrong ? fmt::format("FAILED: {}", *wrong) : "ok"));
  return !wrong;
}

/// The split engine takes the pair join only on boards that are too large to check here.
bool pair_join_passes(core::Simd simd, int threads) {
  const int largest = largest_board(core::EngineKind::kSplit);
  std::optional<std::string> wrong;
  for (int n = 0; n <= largest && !wrong; ++n) {
    const parallel::Job job{
        .board = core::Board(n), .simd = simd, .join = core::Join::kPairs, .threads = threads};
    try {
      wrong = compare(n, "", parallel::count(job).sum);
    } catch (const std::runtime_error& failure) {
      wrong = failure.what();
    }
  }
  print(fmt::format("{:<10} {:<14} n = 0..{}  {}\n", "pair join", simd.name, largest,
                    wrong ? fmt::format("FAILED: {}", *wrong) : "ok"));
  return !wrong;
}

bool device_passes(const DeviceInfo& device) {
  const BoardCounter count = [&](const core::Board& board) {
    return parallel::count({.board = board, .threads = 0, .gpus = std::vector{device.number}}).sum;
  };
  const int largest = largest_board(core::EngineKind::kSplit);
  std::optional<std::string> wrong;
  try {
    wrong = first_wrong_count(count, largest);
  } catch (const std::runtime_error& failure) {
    wrong = failure.what();
  }
  print(fmt::format("split      {}  n = 0..{}  {}\n", parallel::gpu::label_of(device), largest,
                    wrong ? "FAILED: " + *wrong : "ok"));
  return !wrong;
}

int selftest(const Arguments& arguments) {
  const int threads = threads_to_use(arguments);
  const parallel::ThreadLimit limit(threads);
  bool all_pass = true;
  if (const auto numbers = read_gpus(arguments)) {
    for (const DeviceInfo& device : parallel::gpu::choose_devices(*numbers, note)) {
      all_pass &= device_passes(device);
    }
  }
  for (const core::EngineKind engine : core::kEngineKinds) {
    for (const core::Simd simd : core::available_simd()) {
      if (threads == 0 || (engine == core::EngineKind::kReference && !simd.is_scalar())) continue;
      all_pass &= passes(engine, simd, threads);
    }
  }
  for (const core::Simd simd : core::available_simd()) {
    if (threads != 0) all_pass &= pair_join_passes(simd, threads);
  }
  if (!all_pass) throw std::runtime_error("the self-test failed; do not trust this build's counts");
  print("All checks passed.\n");
  return kDone;
}

}  // namespace

std::optional<std::string> first_wrong_count(const BoardCounter& count, int largest) {
  for (int n = 0; n <= largest; ++n) {
    if (auto wrong = compare(n, "", count(core::Board(n)))) return wrong;
  }
  for (const int n : {largest - 3, largest - 2}) {  // One odd board and one even.
    if (auto wrong = compare(n, " with fixed queens", count_square_by_square(count, n))) {
      return wrong;
    }
  }
  return std::nullopt;
}

Command selftest_command() {
  return {.name = "selftest",
          .summary = "Check every engine and instruction set against published counts",
          .options = {kThreads, kGpu},
          .examples = "  nqueens selftest\n  nqueens selftest --gpu",
          .run = selftest};
}

}  // namespace nqueens::cli
