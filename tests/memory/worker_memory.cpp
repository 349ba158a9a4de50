// worker_memory ENGINE N WORKERS STRETCHES UNITS [blocked]: fails if a team takes more memory than
// team_bytes() promises, which is what decides how many threads may start.
//
// The workers count UNITS neighbouring units at each of STRETCHES places in the order of running.
// Each has a thread and places of its own, so they share as little as they can.
// The measure is the rise in the process's peak resident memory, so it includes the stack and what
// the allocator wastes. A peak cannot be reset everywhere, so each trial is a process of its own.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "core/engines/engines.hpp"
#include "tests/core/support.hpp"

namespace nqueens::core {
namespace {

std::size_t peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> word) return std::stoull(word) * 1024;
  }
  throw std::runtime_error("/proc/self/status has no VmHWM");
}

struct Trial {
  int workers;
  int stretches;
  UnitId units;
};

void count_stretches(const Engine& engine, Worker& worker, const Trial& trial, int first) {
  const auto [workers, stretches, units] = trial;
  UnitId position = 0;
  for (int stretch = first; stretch < stretches; stretch += workers) {
    // The units with the longest lists run first and are few, so most stretches start early.
    const double start = std::pow(1.0 * stretch / stretches, 2);
    position = std::max(position, static_cast<UnitId>(start * engine.unit_count()));
    const UnitId end = std::min(position + units, engine.unit_count());
    for (; position < end; ++position) worker.count(engine.unit_at(position), never_stop);
  }
}

void run(const Engine& engine, const Trial& trial) {
  // The workers outlive the threads, so one that ends early keeps its memory.
  std::vector<std::unique_ptr<Worker>> workers(trial.workers);
  std::ranges::generate(workers, engine.team({}, trial.workers));
  std::vector<std::jthread> threads(trial.workers - 1);
  for (int i = 1; i < trial.workers; ++i) {
    threads[i - 1] = std::jthread([&, i] { count_stretches(engine, *workers[i], trial, i); });
  }
  count_stretches(engine, *workers[0], trial, 0);
}

/// A blocked square of each colour takes away every symmetry, so the tables are at their largest.
Board board_to_try(int n, bool is_blocked) {
  Board board(n);
  if (is_blocked) {
    board.block(0, 0);
    board.block(0, 1);
  }
  return board;
}

bool keeps_its_promise(EngineKind kind, const Board& board, const Trial& trial) {
  total(*make_engine(kind, Board(8)));  // Loads most of the code, which all workers share.
  const auto engine = make_engine(kind, board);
  const std::size_t before = peak_resident_bytes();
  run(*engine, trial);
  const std::size_t used = peak_resident_bytes() - before;
  const std::size_t bound = engine->team_bytes(trial.workers);
  std::cout << "used " << used / 1024 << " KiB of " << bound / 1024 << '\n';
  // A sample that comes nowhere near the split's bound says nothing about it.
  const std::size_t least = kind == EngineKind::kSplit ? bound / 16 : 0;
  return least <= used && used <= bound;
}

}  // namespace
}  // namespace nqueens::core

int main(int argc, char** argv) try {
  const bool is_blocked = argc == 7 && std::string(argv[6]) == "blocked";
  if (argc != 6 && !is_blocked) {
    throw std::invalid_argument("usage: worker_memory ENGINE N WORKERS STRETCHES UNITS [blocked]");
  }
  namespace core = nqueens::core;
  const core::Board board = core::board_to_try(std::stoi(argv[2]), is_blocked);
  const core::Trial trial{std::max(std::stoi(argv[3]), 1), std::stoi(argv[4]),
                          std::stoull(argv[5])};
  return core::keeps_its_promise(core::engine_named(argv[1]), board, trial) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
