// Which job a checkpoint belongs to, and how to say that to a person.
//
// A unit's number means something only for one unit list of one board, so files are joined or
// resumed only if their identities are equal. The board is kept as its open squares alone, which
// gives it one spelling however the user posed it. Messages work out again which queens, blocked
// squares or row set closed the others.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/board.hpp"
#include "core/engines/engines.hpp"

namespace nqueens::parallel {

struct Identity {
  core::Board board;
  core::EngineKind engine;
  std::string unit_list;
  core::UnitId unit_count;

  bool operator==(const Identity&) const = default;
};

Identity identify(const core::Board& board, core::EngineKind kind, const core::Engine& engine);

/// Throws std::invalid_argument if this program numbers the job's units in another way.
std::unique_ptr<core::Engine> engine_for(const Identity& identity);

/// As in "n = 8 with the split engine".
std::string describe(const Identity& identity);

/// How two different jobs differ, as in "a.txt has n = 8, but b.txt has n = 9".
std::string contrast(const Identity& one, const std::string& one_name, const Identity& other,
                     const std::string& other_name);

/// The row set that is the board's only constraint, if there is one.
std::optional<core::Mask> sole_row_set(const core::Board& board);

/// Rows of Q, x and . that `--board` reads back as the same board.
std::vector<std::string> draw_grid(const core::Board& board);

/// As in "a queen on 1,2 and 3 blocked squares", or "an empty board".
std::string constraints_in_words(const core::Board& board);

}  // namespace nqueens::parallel
