// A board as the user posed it. An engine sees only open and closed squares, but pictures and
// messages need to know which are queens and which are blocked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/board.hpp"
#include "nqueens/nqueens.hpp"

namespace nqueens::io {

/// Its squares are numbered from 0, though users see and type them from 1.
struct Puzzle {
  int n = 0;
  std::vector<Square> queens{};
  std::vector<Square> blocked{};

  bool is_constrained() const { return !queens.empty() || !blocked.empty(); }
  bool is_fixed(Square square) const;
  bool is_blocked(Square square) const;
  core::Board board() const;

  /// As in "8 by 8, 2 fixed queens, 3 blocked squares".
  std::string summary() const;

  /// Why the fixed queens alone rule out any solution, if they do.
  std::optional<std::string> conflict() const;

  bool operator==(const Puzzle&) const = default;
};

}  // namespace nqueens::io
