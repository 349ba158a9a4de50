// What the host and the kernels tell each other. This file is compiled both as C++ and as OpenCL C,
// so the two sides cannot disagree. A place in a buffer is an index, since OpenCL 1.2 cannot pass
// pointers inside one.
#ifdef __cplusplus
#pragma once

#include <cstdint>

namespace nqueens::parallel::gpu::kernel {
using uchar = std::uint8_t;
using ushort = std::uint16_t;
using uint = std::uint32_t;
#endif

// NOLINTBEGIN(modernize-use-using): C has only typedef.

// The dense join.
enum {
  kLongestHead = 8,    // Its columns fill a word, at four bits each.
  kLongestTail = 6,    // Three lookups of two queens each.
  kMostShared = 16,    // Tables in a task.
  kMostSets = 512,     // Target sets in a task.
  kMostWords = 65535,  // Of 32 targets each, in a task. They are numbered in 16 bits.
  kMostEntries = 384,  // In the lookup table. At 128 bytes each, they fill 48 KB.
  kPlanes = 64,        // Rising diagonals from 0, and falling ones from 32.
  kNoDiagonal = 31,    // In each direction, the plane in which only padding has a bit.

  // A row of queries is one word: its index in the lattice, and from kClosedShift up its closed
  // columns. A tail of fewer than four queens is filled up with absent rows.
  kClosedShift = 16,
  kAbsentRow = 1 << 8
};

/// The queries of one table.
typedef struct {
  uint rows[kLongestHead + kLongestTail];  // The head's, and then the tail's.
  int rising;                              // What to add to column + row, to get a plane.
  int falling;                             // The same for column - row.
  uint first_cell;                         // That of the task's first query set and target set.
} Queries;

/// Some target sets, to be joined with the queries of tables whose heads lie on the same rows.
typedef struct {
  uint first_table;
  uint tables;
  uint first_query_set;
  uint query_sets;
  uint row_length;  // A table has a row of cells for each query set.
  uint target_sets;

  // Where the targets are in the buffer of lists: see target_parts.hpp.
  uint starts;
  uint targets;
  uint planes;
  uint plane_length;
  uint stride;
} Task;

/// What a work-group of the dense join does in one go: all of a task's pairs whose queries have
/// this head.
typedef struct {
  uint task;
  uint head;  // Its columns, four bits each, with the last queen's lowest.
} Ticket;

// The sparse join. Its sets of columns lie in the high half of a word, from kColumnsShift up.
//
// A row of the search is one word. Its low byte says how many rows of the lattice further down the
// next one lies, modulo 32. The next byte is its place in Search::next_rows, in bytes. The high
// half is its open squares.
enum {
  kColumnsShift = 16,
  kPlaceShift = 8,
  kSearchRows = 16,

  // Two rows that have no squares and are followed by themselves, so that a thread waits in them.
  kAtLastRows = 4 * (kSearchRows - 2) << kPlaceShift,  // until its pairs are counted
  kAtNoTarget = 4 * (kSearchRows - 1) << kPlaceShift   // until it is given a target
};

/// The queries of two sibling tables, which differ only in the last row, or of one table alone.
typedef struct {
  uint first_row;
  uint next_rows[kSearchRows];  // The one that follows each row. The last rows are kAtLastRows.
  uint rising_turn;             // How far to rotate a target's diagonals, to lie on the first row.
  uint falling_turn;
  uint sibling_turn;     // How far the second table's last row lies below the first's.
  uint last_squares[2];  // That are open, in each table's last row. An absent table has none.
  uint tables[2];        // Their numbers.
  uint first_cells[2];
} Search;

/// A row of cells, whose target set is an anchor or an image of it.
typedef struct {
  uint first_query_set;
  uint query_sets;
  uint shift;       // How many columns further right they lie beside the anchor.
  uint first_cell;  // Within a table.
} Image;

/// What a work-group of the sparse join does: one search, from some targets of one anchor.
typedef struct {
  uint search;
  uint first_target;
  uint targets;
  uint first_image;
  uint first_item;  // Among those of the launch. Only the variant with COUNT_WORK reads it.
  ushort columns;   // That a query may use.
  ushort first_slot;
  ushort images;
  ushort splits;      // A target's first row is halved this many times, to make its items.
  ushort first_part;  // The columns of the first of those. Each other lies one further right.
  ushort is_whole;    // It has all the anchor's targets, so no other ticket adds to its cells.
} SearchTicket;

/// A query set's slot is the sum of an entry for its low byte and one for its high byte.
typedef struct {
  short high[256];
  uchar low[256];
} SlotNumbers;

/// What holds for all the tickets of a launch.
typedef struct {
  uint slots;      // In local memory.
  uint top_bits;   // Of both counts in a slot. Once one is set, the count may overflow.
  uint ruled_out;  // See place_queen in search.cl.
} SlotRules;

/// All zero before a launch of either join, and read back after it.
typedef struct {
  uint tickets_drawn;
  uint threads_done;  // Those that saw the work run out, and so were not cut short.
  uint has_wrapped;   // A cell passed 2^32.

  // If not 0, a ticket was too large, and the tables are void. In the dense join this many tails
  // did not fit. In the sparse join this many targets overflowed a slot.
  uint too_large;

  // Only the dense join's variants with COUNT_WORK set these.
  uint bundles;
  uint tail_steps;
  uint atomic_adds;
} Report;

/// Which cell of one colour's table multiplies which of the other's. The first is that of the
/// colour with more queens.
typedef struct {
  uint first;
  uint second;  // From kDoublingsShift up, how often the product is doubled.
} Product;

enum { kDoublingsShift = 30, kMultiplyGroup = 64 };

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}  // namespace nqueens::parallel::gpu::kernel
#endif
