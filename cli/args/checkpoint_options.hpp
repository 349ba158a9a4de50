// The options of the commands that read checkpoints. Most take any number of one job's files, and
// work on their union as if it were one file.
#pragma once

#include <filesystem>
#include <vector>

#include "cli/args/command.hpp"
#include "parallel/checkpoint/checkpoint.hpp"

namespace nqueens::cli {

inline constexpr Option kFiles{"FILE", "", "Checkpoints of one job, in any order", "", true};
inline constexpr Option kOutput{"--output", "FILE", "Write one checkpoint that holds it all", "-o"};
inline constexpr Option kDropRun{"--drop-run", "ID",
                                 "Leave out all that this run wrote; repeatable", "", true};

std::vector<std::filesystem::path> input_files(const Arguments& arguments);

std::vector<parallel::RunId> read_runs(const Arguments& arguments, const Option& option);

/// Refuses --unique unless the checkpoint's job counts every solution of an empty board.
void check_unique(const Arguments& arguments, const parallel::Identity& job);

}  // namespace nqueens::cli
