// Writes a checkpoint whole, as `merge -o` and `verify --repair` do.
//
// One mistyped file name could replace days of work, so the copy takes the place only of an empty
// file, or of a checkpoint of the same job that has no unit which the copy lacks.
#pragma once

#include <filesystem>
#include <vector>

#include "parallel/checkpoint/checkpoint.hpp"

namespace nqueens::parallel {

std::string checkpoint_text(const Checkpoint& checkpoint);

/// Throws std::invalid_argument if writing `output` would lose anything, or it is one of `inputs`.
void require_safe_output(const std::filesystem::path& output, const Checkpoint& checkpoint,
                         const std::vector<std::filesystem::path>& inputs);

/// Makes the same check. The file appears complete or not at all.
void write_copy(const std::filesystem::path& output, const Checkpoint& checkpoint,
                const std::vector<std::filesystem::path>& inputs);

}  // namespace nqueens::parallel
