// The sparse join on a GPU: searches the squares that each target leaves free for its queries, and
// counts them by column set. docs/gpu.md walks through it.
//
// Nested loops would leave most of a warp waiting for its deepest thread. So every thread goes
// round one loop whatever its depth, and placing a queen has no branch. Global atomics could not
// keep up with the pairs, so a work-group counts them in local memory, in a slot for each query
// set. A slot is one word, with 16 bits for each of two sibling tables.
//
// The host builds it with these macros:
//   GROUP       the threads in a work-group, from 32
//   PLACINGS    the queens that a thread places in one lap of the loop
//   COUNT_WORK  1 to write down how many laps each item took

#define FIRST_COLUMN (1u << kColumnsShift)
#define ALL_COLUMNS (~0u << kColumnsShift)

/// A target with some of a query's queens, as the next row sees them. The diagonals are rotated as
/// the row changes. A colour has at most 32 in each direction, so no two ever share a bit.
typedef struct {
  uint row;      // As in records.h, with only the squares that are still to be tried.
  uint columns;  // Those that are free in the high half, and those that are taken in the low half.
  uint rising;
  uint falling;
} Node;

/// What the threads of a work-group share, beside the slots.
typedef struct {
  uint next_rows[kSearchRows];
  SlotNumbers numbers;  // Counted from the ticket's first slot.
  uint next_item;
  uint bits_in_cells;  // Of all the slots that went to a cell.
  uint threads_done;
} Shared;

// The threads' stacks are interleaved, so that neighbours use different banks at any depths.
void push(local uint4** top, Node node) {
  **top = (uint4)(node.row, node.columns, node.rising, node.falling);
  *top += GROUP;
}

Node pop(local uint4** top) {
  *top -= GROUP;
  const uint4 saved = **top;
  return (Node){saved.x, saved.y, saved.z, saved.w};
}

// These use only the low five bits of the turn. Each becomes one instruction, which `rotate` does
// not under every compiler.
uint rotated_left(uint bits, uint turn) { return bits << turn | bits >> -turn; }
uint rotated_right(uint bits, uint turn) { return bits >> turn | bits << -turn; }

/// Its low half means nothing.
uint free_squares(Node node) { return node.columns & ~(node.rising | node.falling); }

Node moved_down(Node node, uint rows) {
  node.rising = rotated_right(node.rising, rows);
  node.falling = rotated_left(node.falling, rows);
  return node;
}

Node in_row(Node node, uint row) {
  node.row = row & (free_squares(node) | ~ALL_COLUMNS);
  return node;
}

/// An item is a target with every second, fourth or eighth square of the first row, or with all.
Node root_of(uint item, SearchTicket ticket, Search search, global const uint2* targets) {
  const uint part = (uint)ticket.first_part << kColumnsShift << (item & ((1 << ticket.splits) - 1));
  const uint2 target = targets[ticket.first_target + (item >> ticket.splits)];
  const Node root = {0, (uint)ticket.columns << kColumnsShift,
                     rotated_left(target.x, search.rising_turn),
                     rotated_left(target.y, search.falling_turn)};
  return in_row(root, search.first_row & (part | ~ALL_COLUMNS));
}

/// Puts a queen on the node's first untried square, and returns the child. If the node has none,
/// the latest on the stack takes its place: only nodes with more to try are pushed. A node in
/// kAtLastRows or kAtNoTarget comes back unchanged.
///
/// A column times `ruled_out` has, in its high half, that column and all that are too far from it
/// to lie on one board with it.
Node place_queen(Node node, local uint4** top, local const Shared* shared, uint ruled_out) {
  if (node.row < kAtLastRows) node = pop(top);
  const uint queen = node.row & ~(node.row - FIRST_COLUMN);
  node.row -= queen;
  if (node.row >= FIRST_COLUMN) push(top, node);
  const uint column = queen >> kColumnsShift;
  node.columns = (node.columns & ~(column * ruled_out & ALL_COLUMNS)) + column;
  node.rising += queen;
  node.falling += queen;
  const uchar place = node.row >> kPlaceShift;
  const uint next_row = *(local const uint*)((local const uchar*)shared->next_rows + place);
  return in_row(moved_down(node, node.row), next_row);
}

/// Only the low half of `columns` counts. A slot that is not this ticket's is out of range.
uint slot_of(local const Shared* shared, uint columns) {
  return shared->numbers.low[columns & 255] + shared->numbers.high[columns >> 8 & 255];
}

/// Does items until none is left. Returns the bits of all that it found in the slots that it added
/// to. A count goes up by ones, so it cannot overflow unless some thread has seen its top bit.
__attribute__((always_inline)) uint search_items(SearchTicket ticket, Search search,
                                                 global const uint2* targets, SlotRules rules,
                                                 local Shared* shared, local uint4* top,
                                                 local uint* slots, global uint* laps_by_item) {
  Node node = {kAtNoTarget, 0, 0, 0};
  *top = (uint4)(kAtNoTarget, 0, 0, 0);  // What an empty stack gives.
  uint item = get_local_id(0);
  uint seen = 0;
  uint latest = 0;  // It joins `seen` a pair later, so that no thread waits for its atomic.

  // The loop must end with code that every thread runs. If it ended with a branch, a compiler would
  // make nested loops of it.
  for (bool is_first_lap = true;; is_first_lap = false) {
    if (node.row == kAtLastRows) {  // Counts the pairs in one column of both tables' last rows.
      const uint first = free_squares(node) & search.last_squares[0];
      const uint second =
          free_squares(moved_down(node, search.sibling_turn)) & search.last_squares[1];
      const uint queen = (first | second) & -(first | second);
      const uint slot = slot_of(shared, node.columns + (queen >> kColumnsShift));
      const uint pairs = ((first & queen) != 0 ? 1 : 0) + ((second & queen) != 0 ? 1 << 16 : 0);
      node.columns -= queen;
      if ((first | second) == queen) node.row = 0;
      seen |= latest;
      if (queen != 0 && slot < rules.slots) latest = atomic_add(&slots[slot], pairs);
    }
    if (node.row == kAtNoTarget) {
      if (!is_first_lap) item = atomic_inc(&shared->next_item);
      if (item >= ticket.targets << ticket.splits) return seen | latest;
      node = root_of(item, ticket, search, targets);
      top += GROUP;
    }
    if (COUNT_WORK) ++laps_by_item[ticket.first_item + item];
#pragma unroll
    for (int i = 0; i < PLACINGS; ++i) node = place_queen(node, &top, shared, rules.ruled_out);
  }
}

void write_cell(global uint* cell, uint pairs, bool is_whole, global Report* report) {
  if (pairs == 0) return;
  if (is_whole) {
    *cell = pairs;
  } else if (atomic_add(cell, pairs) + pairs < pairs) {
    atomic_or(&report->has_wrapped, 1);
  }
}

/// A work-group does one ticket. `cells` must start as zeros. `has_pairs` has a word for each
/// table, which is set if any of its cells is.
kernel void search(global const SearchTicket* restrict tickets,
                   global const Search* restrict searches, global const uint2* restrict targets,
                   global const Image* restrict images, global const uint* restrict query_sets,
                   global const SlotNumbers* restrict numbers, SlotRules rules, global uint* cells,
                   global uint* has_pairs, global Report* report, global uint* laps_by_item,
                   local uint4* stacks, local uint* slots) {
  local Shared shared;
  const uint thread = get_local_id(0);
  const SearchTicket ticket = tickets[get_group_id(0)];
  const Search search = searches[ticket.search];
  for (uint i = thread; i < rules.slots; i += GROUP) slots[i] = 0;
  for (uint i = thread; i < 256; i += GROUP) {
    shared.numbers.low[i] = numbers->low[i];
    shared.numbers.high[i] = numbers->high[i] - ticket.first_slot;
  }
  if (thread < kSearchRows) shared.next_rows[thread] = searches[ticket.search].next_rows[thread];
  if (thread == 0) {
    shared.next_item = GROUP;
    shared.bits_in_cells = shared.threads_done = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint seen =
      search_items(ticket, search, targets, rules, &shared, stacks + thread, slots, laps_by_item);
  if ((seen & rules.top_bits) != 0) atomic_max(&report->too_large, ticket.targets);
  barrier(CLK_LOCAL_MEM_FENCE);

  uint bits = 0;
  for (uint number = 0; number < ticket.images; ++number) {
    const Image image = images[ticket.first_image + number];
    for (uint i = thread; i < image.query_sets; i += GROUP) {
      const uint slot = slot_of(&shared, query_sets[image.first_query_set + i] << image.shift);
      const uint pairs = slot < rules.slots ? slots[slot] : 0;
      const uint cell = image.first_cell + i;
      write_cell(cells + (search.first_cells[0] + cell), pairs & 0xFFFF, ticket.is_whole, report);
      write_cell(cells + (search.first_cells[1] + cell), pairs >> 16, ticket.is_whole, report);
      bits |= pairs;
    }
  }
  atomic_or(&shared.bits_in_cells, bits);
  atomic_inc(&shared.threads_done);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (thread != 0) return;
  if ((shared.bits_in_cells & 0xFFFF) != 0) atomic_or(&has_pairs[search.tables[0]], 1);
  if (shared.bits_in_cells >> 16 != 0) atomic_or(&has_pairs[search.tables[1]], 1);
  // A watchdog may stop a thread, and some drivers silently end a loop that has run long. A thread
  // draws one number for each item that it finishes, so the counter shows whether all were.
  if (shared.next_item == GROUP + (ticket.targets << ticket.splits)) {
    atomic_add(&report->threads_done, shared.threads_done);
  }
}
