// The first part of a ticket: lists the tails that complete its head, for each of its tables.
//
// Lists made on the host would have to cross the bus for every table, and the host could not keep
// up. A thread finds one query set's tails by a search at most six deep. It searches twice, first
// to count them and then to write them in their place, which costs little beside joining each with
// thousands of targets.

/// Some queens on the queries' lattice, as in core/split/lists/lattice.hpp.
typedef struct {
  uint columns;
  uint rising;
  uint falling;
  uint sequence;
} Placement;

uint index_of(uint row) { return row & 15; }

bool is_absent(uint row) { return TAIL == 4 && row == kAbsentRow; }

uint free_columns(Placement placed, uint row) {
  if (is_absent(row)) return 1;
  const uint attacked = placed.rising >> index_of(row) | placed.falling << index_of(row) >> 15;
  return ~(row >> kClosedShift | placed.columns | attacked);
}

Placement with_queen(Placement placed, uint row, uint column) {
  placed.sequence = placed.sequence << 4 | column;
  if (is_absent(row)) return placed;
  placed.columns |= 1u << column;
  placed.rising |= 1u << column << index_of(row);
  placed.falling |= 1u << column << 15 >> index_of(row);
  return placed;
}

/// The two planes that a square clashes with. A diagonal that misses the targets' lattice is out of
/// range, above or below.
uchar2 planes_of(global const Queries* queries, uint row, uint column) {
  if (is_absent(row)) return (uchar2)(kNoDiagonal);
  return (uchar2)(min(column + index_of(row) + queries->rising, (uint)kNoDiagonal),
                  32 + min(column - index_of(row) + queries->falling, (uint)kNoDiagonal));
}

uint column_in_head(uint head, uint head_queens, uint queen) {
  return head >> 4 * (head_queens - 1 - queen) & 15;
}

/// Its sequence is left empty for the tail's columns.
Placement place_head(global const Queries* queries, uint head, uint head_queens) {
  Placement placed = {0, 0, 0, 0};
  for (uint queen = 0; queen < head_queens; ++queen) {
    placed = with_queen(placed, queries->rows[queen], column_in_head(head, head_queens, queen));
  }
  placed.sequence = 0;
  return placed;
}

/// Gives an entry of the lookup table to each way to place a lookup's queens beside the head.
void number_entries(local Shared* shared, global uchar4* entry_planes,
                    global const Queries* queries, Placement head, uint head_queens) {
  for (uint key = thread_id(); key < LOOKUPS * 256; key += GROUP) {
    const uint lookup = key / 256;
    const uint queens = lookup == 0 ? QUEENS_IN_FIRST_LOOKUP : 2;
    const uint last_queen = head_queens + QUEENS_IN_FIRST_LOOKUP + 2 * lookup - 1;
    if (key % 256 >> 4 * queens != 0) continue;
    Placement placed = head;
    uchar4 planes = kNoDiagonal;
    bool fits = true;
    for (uint age = 0; age < queens; ++age) {
      const uint row = queries->rows[last_queen - age];
      const uint column = key >> 4 * age & 15;
      fits &= free_columns(placed, row) >> column & 1;
      placed = with_queen(placed, row, column);
      planes = (uchar4)(planes_of(queries, row, column), planes.lo);
    }
    if (!fits) continue;
    const uint entry = atomic_inc(&shared->entry_count);
    shared->phase.entry_of[key] = entry;
    entry_planes[entry] = planes;
  }
}

/// Each team has a stretch of the tails. The stretches are interleaved four tails at a time, so
/// that the teams read neighbouring memory.
uint slot_of(uint team, uint place) { return place / 4 * 4 * TEAMS + team * 4 + place % 4; }

/// Writes one tail group. A tail group that passes from one team's stretch into the next is cut in
/// two.
typedef struct {
  local const ushort* entry_of;
  global uint* tails;
  uint tail_room;
  uint stretch;
  uint row_of_cells;
  uint team;
  uint place;
  uint last_slot;
  uint last_tail;
} TailWriter;

void end_tail_group(TailWriter* writer) {
  writer->tails[writer->last_slot] = writer->last_tail | LAST_OF_GROUP;
  writer->tails[writer->tail_room + writer->last_slot] = writer->row_of_cells;
}

void write_tail(TailWriter* writer, uint sequence) {
  writer->last_tail = 0;
  for (uint lookup = 0; lookup < LOOKUPS; ++lookup) {
    const uint columns = sequence >> 8 * (LOOKUPS - 1 - lookup) & 255;
    writer->last_tail |= writer->entry_of[lookup * 256 + columns] << 10 * lookup;
  }
  writer->last_slot = slot_of(writer->team, writer->place);
  writer->tails[writer->last_slot] = writer->last_tail;
  if (++writer->place < writer->stretch) return;
  end_tail_group(writer);
  ++writer->team;
  writer->place = 0;
}

/// The columns in which the tail's next queen may stand. Past the last queen there is one
/// choice, which places nothing.
uint choices(const uint* rows, uint queen, Placement placed) {
  if (queen >= TAIL || is_absent(rows[queen])) return 1;
  return free_columns(placed, rows[queen]);
}

Placement take_first(const uint* rows, uint queen, uint columns, Placement placed) {
  return queen >= TAIL ? placed : with_queen(placed, rows[queen], lowest_bit(columns));
}

/// Counts the tails that complete the head to this column set, and writes them if `is_writing`.
/// OpenCL has no recursion, and a stack would not stay in registers, so each queen has a loop.
__attribute__((always_inline)) uint search_tails(const uint* rows, uint set, Placement head,
                                                 bool is_writing, TailWriter* writer) {
  head.columns |= ~set;  // As good as taken, which saves a register for each queen.
  uint count = 0;
  for (uint a = choices(rows, 0, head); a != 0; a &= a - 1) {
    const Placement one = take_first(rows, 0, a, head);
    for (uint b = choices(rows, 1, one); b != 0; b &= b - 1) {
      const Placement two = take_first(rows, 1, b, one);
      for (uint c = choices(rows, 2, two); c != 0; c &= c - 1) {
        const Placement three = take_first(rows, 2, c, two);
        for (uint d = choices(rows, 3, three); d != 0; d &= d - 1) {
          const Placement four = take_first(rows, 3, d, three);
          for (uint e = choices(rows, 4, four); e != 0; e &= e - 1) {
            const Placement five = take_first(rows, 4, e, four);
            for (uint f = choices(rows, 5, five); f != 0; f &= f - 1) {
              if (is_writing) write_tail(writer, take_first(rows, 5, f, five).sequence);
              ++count;
            }
          }
        }
      }
    }
  }
  return count;
}

/// Starts a tail group for each query set that has the head's columns.
void find_tail_groups(local Shared* shared, Scratch scratch, global const Task* task,
                      global const uint* query_sets, uint head_columns) {
  for (uint set = thread_id(); set < task->query_sets; set += GROUP) {
    if ((head_columns & ~query_sets[set]) != 0) continue;
    scratch.tail_groups[atomic_inc(&shared->tail_group_count)].x = set;
  }
}

/// Lists one table's tails from `first_tail` on, unless they would pass the end of the scratch.
/// Either way, returns where they end.
__attribute__((always_inline)) uint list_tails(local Shared* shared, Scratch scratch,
                                               global const Task* task,
                                               global const Queries* queries, uint table,
                                               global const uint* query_sets, uint head_sequence,
                                               uint head_queens, uint first_tail) {
  barrier(BOTH_FENCES);
  if (thread_id() == 0) {
    shared->entry_count = 1;  // Entry 0 allows no target, and pads the stretches.
    shared->tail_count = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const Placement head = place_head(queries, head_sequence, head_queens);
  uint rows[kLongestTail];
#pragma unroll
  for (uint queen = 0; queen < TAIL; ++queen) rows[queen] = queries->rows[head_queens + queen];
  number_entries(shared, scratch.entry_planes + table * kMostEntries, queries, head, head_queens);
  for (uint group = thread_id(); group < shared->tail_group_count; group += GROUP) {
    const uint count = search_tails(rows, query_sets[scratch.tail_groups[group].x], head, false, 0);
    scratch.tail_groups[group].y = count == 0 ? UINT_MAX : atomic_add(&shared->tail_count, count);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint stretch = (shared->tail_count + 4 * TEAMS - 1) / (4 * TEAMS) * 4;
  const uint end = first_tail + stretch * TEAMS;
  if (end <= scratch.tail_room) {
    global uint* const tails = scratch.tails + first_tail;
    if (thread_id() == 0) {
      shared->listings[table] = (Listing){shared->entry_count, first_tail, stretch};
    }
    for (uint group = thread_id(); group < shared->tail_group_count; group += GROUP) {
      const uint set = scratch.tail_groups[group].x;
      const uint first = scratch.tail_groups[group].y;
      if (first == UINT_MAX) continue;
      TailWriter writer = {.entry_of = shared->phase.entry_of,
                           .tails = tails,
                           .tail_room = scratch.tail_room,
                           .stretch = stretch,
                           .row_of_cells = queries->first_cell + set * task->row_length,
                           .team = first / stretch,
                           .place = first % stretch};
      search_tails(rows, query_sets[set], head, true, &writer);
      end_tail_group(&writer);
    }
    for (uint idle = shared->tail_count + thread_id(); idle < stretch * TEAMS; idle += GROUP) {
      tails[slot_of(idle / stretch, idle % stretch)] = 0;
    }
  }
  return end;
}
