// Which join fills a colour's tables on a device, and how it is run. Every choice gives the same
// counts, but the fastest differs from card to card and with the number of queens, so tuner.hpp
// tries several.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "core/split/units/tile.hpp"
#include "parallel/gpu/kernel/records.h"

namespace nqueens::parallel::gpu {

enum class Join { kDense, kSparse };

struct Settings {
  /// For each colour, if it is not left to the rule in `join_for`.
  std::array<std::optional<Join>, 2> joins = {};

  // The dense join's. The defaults were the fastest on an H100.
  int group_size = 256;   ///< Threads in a work-group: a power of two from 32.
  int register_cap = 0;   ///< For each thread, on NVIDIA's driver. 0 leaves it to the compiler.
  int tail_queens = 0;    ///< From 4 to 6, as far as the lattice and the device allow. 0 chooses.
  int shared_tables = 8;  ///< At most this many share a ticket's packed targets; up to 16.

  // The sparse join's. The defaults run the fewest instructions; no card has timed them.
  int search_group_size = 0;  ///< Like `group_size`. 0 chooses.
  int placings = 2;           ///< Queens that a thread places in a lap of its loop, from 1 to 4.
  std::size_t local_bytes = 48 << 10;  ///< That a work-group may have.

  /// A cell counts pairs of placements in given columns, so it is at most the product of two
  /// factorials. Up to eight queens on each lattice that is below 2^32; past that the dense join
  /// watches for overflow. A trial lowers this, to reach that variant on a small board.
  int most_unwatched_queens = 8;

  /// Of a count in the sparse join's local memory. A trial lowers this, to make one overflow.
  int slot_bits = 16;

  bool is_timed = false;     ///< Gives each launch the card to itself, so that its time is exact.
  bool counts_work = false;  ///< Fills in all of DeviceWork, which slows the kernels.

  bool operator==(const Settings&) const = default;
};

/// One build of a join's kernel.
struct Variant {
  Join join;
  int group_size;
  bool counts_work;
  int tail = 0;  ///< Of the dense join, from 4 to 6. The variant for 4 also takes shorter tails.
  int register_cap = 0;
  bool watches_cells = false;
  int placings = 0;  ///< Of the sparse join.

  std::string build_options() const;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted comparison.
  auto operator<=>(const Variant&) const = default;
};

/// The parity of the columns of a colour's targets.
///
/// The dense join's lie on the family's odd rows, whose few patterns let many tables share their
/// packing. Those are in the odd columns for the first colour, and in the even ones for the second.
/// The sparse join's are in the odd columns for both. A family has only some of the odd halves, and
/// a search would find queries in all of them, which doubles the second colour's work at n = 27.
constexpr int target_parity_of(int colour, Join join) {
  return join == Join::kSparse ? 1 : 1 - colour;
}

/// Each colour's queens in the even and in the odd columns, in a family with this many odd queens.
inline std::array<std::array<int, 2>, 2> queens_of_colours(int n, int odd_queens) {
  return {{{odd_queens + n % 2, odd_queens}, {n / 2 - odd_queens, n / 2 - odd_queens}}};
}

/// The join that the settings ask for, if it can take this colour. If they ask for none, a crowded
/// colour gets the sparse join. `queens` is how many it has in the even and in the odd columns.
Join join_for(int n, int colour, std::array<int, 2> queens, const Settings& settings);

/// What the settings come to for the dense join of one colour of a family.
struct DenseShape {
  /// `lookup_room` is the local memory that the lookup table may have, in bytes. Throws
  /// std::invalid_argument if a setting is out of range.
  DenseShape(int n, int colour, std::array<int, 2> queens, const Settings& settings,
             std::size_t lookup_room);

  /// The size of one work-group's Scratch in kernel/group.cl.
  std::size_t scratch_words(std::size_t tail_room) const;

  int target_queens;
  int query_width;
  int head_queens;
  int tail_queens;
  int shared_tables;
  std::size_t lookup_bytes;
  std::uint32_t tail_group_room;  ///< No head has more tail groups.
  Variant variant;
};

/// What 32 KB of local memory leave for the lookup table. It holds a tail of six in nine columns.
inline constexpr std::size_t kLeastLookupRoom = 28 << 10;

/// The same for the sparse join.
///
/// Every query set that fits on a board has a slot. They are numbered in order of their last
/// column, so an anchor with fewer columns needs only the first slots. If they do not all fit in
/// local memory, an anchor is searched once for each range of them.
struct SparseShape {
  SparseShape(int n, std::array<int, 2> queens, const Settings& settings);

  /// How many slots, from the first, hold all the query sets within these columns.
  std::uint32_t slots_for(core::Mask columns) const;

  /// All that a work-group takes.
  std::size_t local_bytes() const;

  int target_queens;
  int query_queens;
  int query_width;
  kernel::SlotNumbers numbers{};
  kernel::SlotRules rules{};
  std::size_t stack_bytes;  ///< Of a work-group.
  Variant variant;
};

}  // namespace nqueens::parallel::gpu
