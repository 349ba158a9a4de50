// The ways that `list` writes solutions. Each takes them one at a time and appends to a buffer,
// which its caller empties.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/search/listing.hpp"
#include "io/puzzle.hpp"

namespace nqueens::io {

class Format {
 public:
  virtual ~Format() = default;

  virtual void add(core::Placement placement, std::string& out) = 0;

  /// Called once, after the last placement.
  virtual void finish(std::string& /*out*/) {}
};

/// A line for each row, as in ".Q..", and a blank line between solutions.
std::unique_ptr<Format> board_format();

/// The same boards in a terminal's colours, with the puzzle's squares marked.
std::unique_ptr<Format> chessboard_format(const Puzzle& puzzle);

/// A line for each solution: its columns, from 1.
std::unique_ptr<Format> columns_format();

/// One array of boards, each an array of rows, as LeetCode has it.
std::unique_ptr<Format> json_format();

/// One sheet of chessboards, written at the end. Throws std::invalid_argument, asking for --limit,
/// as soon as it is clear that there are too many.
std::unique_ptr<Format> svg_format(const Puzzle& puzzle, std::optional<std::uint64_t> limit);

/// One chessboard by itself. With an empty placement it has only the puzzle's queens.
std::string svg_picture(const Puzzle& puzzle, core::Placement placement);

}  // namespace nqueens::io
