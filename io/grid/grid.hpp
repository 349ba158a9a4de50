// Reads a board from a grid, as people type and save one. docs/boards.md lists the forms.
#pragma once

#include <string>
#include <string_view>

#include "io/puzzle.hpp"

namespace nqueens::io {

/// Over ten times the largest grid, even as indented JSON in UTF-16.
inline constexpr std::size_t kMostGridBytes = std::size_t{512} << 10;

/// Throws std::invalid_argument, naming the line and the cause, unless the bytes hold one board.
Puzzle parse_grid(std::string_view bytes);

/// The same for a file, or for stdin if the path is "-". Reads no further than the limit.
Puzzle read_grid_file(const std::string& path);

/// What a message calls that file.
std::string name_of_grid_file(const std::string& path);

}  // namespace nqueens::io
