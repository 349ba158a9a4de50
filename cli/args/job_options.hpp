// The options that say what to count and how, as `count` and `estimate` take them.
#pragma once

#include <vector>

#include "cli/args/options.hpp"
#include "parallel/job.hpp"

namespace nqueens::cli {

inline constexpr Option kRowSet{"--row-set", "HEX",
                                "Queens with even r + c fill exactly these rows; bit r is row r"};
inline constexpr Option kCheckpoint{"--checkpoint", "FILE",
                                    "Record finished units there, and resume from it"};
inline constexpr Option kShard{"--shard", "I/K",
                               "Only the units whose number mod K is I, or in a range: I-J/K"};
inline constexpr Option kPart{"--part", "I/K",
                              "Like --shard, but it keeps neighbours together, and so is faster"};

inline constexpr Option kLabel{"--label", "TEXT", "A name for this run, such as the machine's"};

/// Empty if neither --shard nor --part was given.
std::optional<parallel::Shard> read_shard(const Arguments& arguments);

/// What a checkpoint is to record of each run, from --label.
std::set<parallel::Note> read_notes(const Arguments& arguments);

/// One job, or one for each n of a range. Throws std::invalid_argument for bad options.
std::vector<parallel::Job> read_jobs(const Arguments& arguments);

/// All of a job but its board.
parallel::Job read_job_but_board(const Arguments& arguments);

/// The option's value, or else 0 with --gpu, or else the CPUs that this process may use.
int threads_to_use(const Arguments& arguments);

}  // namespace nqueens::cli
