// The engines by name, and which suits a board. No one engine would do: split wins on open boards,
// tightest on crowded ones, and bitboard on small ones. Choosing takes a millisecond or two.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "core/board.hpp"
#include "core/engine.hpp"
#include "core/turn.hpp"

namespace nqueens::core {

/// The last two answer another question: they count only the solutions that a turn leaves
/// unchanged.
enum class EngineKind { kReference, kBitboard, kSplit, kTightest, kHalfTurn, kQuarterTurn };

/// The engines that count all of a board's solutions, which are those that a user may choose among.
inline constexpr std::array kEngineKinds{EngineKind::kReference, EngineKind::kBitboard,
                                         EngineKind::kSplit, EngineKind::kTightest};

/// As `--engine` takes it, and as a checkpoint records it.
std::string_view engine_name(EngineKind kind);

/// One of kEngineKinds. Throws std::invalid_argument, naming the choices, if there is none such.
EngineKind engine_named(std::string_view name);

/// Like engine_named, but for the name in a checkpoint, which may also be that of a turn's engine.
EngineKind recorded_engine_named(std::string_view name);

/// As `--join` takes them, in the order of Join.
inline constexpr std::array<std::string_view, 4> kJoinNames{"dense", "sparse", "pairs", "other"};

inline std::string_view join_name(Join join) { return kJoinNames.at(static_cast<int>(join)); }

EngineKind turn_engine(Turn turn);

/// Empty for an engine that counts all the solutions.
std::optional<Turn> turn_of(EngineKind kind);

/// An engine without vector code is the same whichever instruction set is asked for.
bool has_vector_code(EngineKind kind);

/// The choice depends on the board alone, so `estimate` and `count` agree. But it may change from
/// one version to the next.
EngineKind fastest_engine(const Board& board);

/// The choice for a shard, which no version may change.
EngineKind shard_engine(const Board& board);

/// The number of rows and columns that have open squares of both colours. Each doubles split's
/// work.
int two_coloured_lines(const Board& board);

std::unique_ptr<Engine> make_engine(EngineKind kind, const Board& board);

}  // namespace nqueens::core
