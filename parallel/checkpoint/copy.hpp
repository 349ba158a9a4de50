// Writes a checkpoint whole, as `merge -o` and `verify --repair` do.
//
// One mistyped file name could replace days of work. So the copy replaces a file only if nothing is
// lost by it: the file is empty, or it is of the same job and the copy has all its counts too.
// Runs that only the file has, such as those that confirmed its units, are carried over.
#pragma once

#include <filesystem>
#include <vector>

#include "parallel/checkpoint/checkpoint.hpp"

namespace nqueens::parallel {

std::string checkpoint_text(const Checkpoint& checkpoint);

/// Throws std::invalid_argument if writing `output` would lose anything, or it is one of `inputs`.
/// The counts are not compared, so a repair can ask before it has recounted.
void require_safe_output(const std::filesystem::path& output, const Checkpoint& checkpoint,
                         const std::vector<std::filesystem::path>& inputs);

/// Makes the same check, and throws std::runtime_error if `output` has another count for a unit.
/// The file appears complete or not at all.
void write_copy(const std::filesystem::path& output, Checkpoint checkpoint,
                const std::vector<std::filesystem::path>& inputs);

}  // namespace nqueens::parallel
