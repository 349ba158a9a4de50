// The dense join on a GPU: adds to each cell the pairs of a target and a query that share no
// diagonal. docs/gpu.md walks through it.
//
// A thread for each pair, or for each placement, would spend its time on branches and memory. Here
// a tail is tested against a bundle of 1,024 targets by three reads of local memory, two ANDs and a
// popcount, so the bandwidth of local memory sets the speed. Tickets differ too much in length to
// be dealt out beforehand, so work-groups stay alive and draw them from one counter.
//
// The hot loop and the layout of its table were chosen by timing on an H100. Change them only with
// a GPU to time them on.

/// Fills the lookup table: for each entry, the bundle's targets that its squares allow. An entry is
/// 128 bytes and a team reads it whole, so no two threads of a team meet in one bank.
void fill_lookups(local uint4* lookups, Scratch scratch, uint bundle, uint table, uint entries) {
  const uint member = thread_id() % 8;
  global const uint4* const planes =
      (global const uint4*)scratch.planes + bundle * kPlanes * 8 + member;
#pragma unroll 2
  for (uint entry = 1 + thread_id() / 8; entry < entries; entry += TEAMS) {
    const uint4 at = convert_uint4(scratch.entry_planes[table * kMostEntries + entry]) * 8;
    lookups[entry * 8 + member] = ~(planes[at.x] | planes[at.y] | planes[at.z] | planes[at.w]);
  }
}

/// Of this thread's 128 targets, those that a tail allows.
uint4 partners_of(local const uint4* own_lookups, uint tail) {
  uint4 partners = own_lookups[(tail & 1023) * 8] & own_lookups[(tail >> 10 & 1023) * 8];
  if (LOOKUPS > 2) partners &= own_lookups[(tail >> 20 & 1023) * 8];
  return partners;
}

void add_to_cell(global uint* cell, uint pairs, global Report* report) {
  if (pairs == 0) return;
  const uint before = atomic_add(cell, pairs);
  // An atomic whose result is used must be waited for, so this is left out where it cannot happen.
  if (WATCH_CELLS && before + pairs < before) atomic_or(&report->has_wrapped, 1);
  if (COUNT_WORK) atomic_inc(&report->atomic_adds);
}

/// Joins one table's tails with one bundle. Each team takes its stretch of the tails, and each of
/// its threads four words of the bundle, whose sums go to their cells at the end of each tail
/// group.
__attribute__((always_inline)) void join_bundle(local const Shared* shared, local uint4* lookups,
                                                Scratch scratch, uint bundle, uint table,
                                                global uint* cells, global Report* report) {
  const uint member = thread_id() % 8;
  barrier(BOTH_FENCES);
  global const uint* tails =
      scratch.tails + shared->listings[table].first_tail + slot_of(thread_id() / 8, 0);
  uint4 next = *(global const uint4*)tails;  // Always read four tails ahead, to hide the wait.
  fill_lookups(lookups, scratch, bundle, table, shared->listings[table].entries);
  barrier(CLK_LOCAL_MEM_FENCE);

  local const ushort* const set_of = shared->phase.packing.set_of_word + bundle * 32 + member;
  const uint4 sets = (uint4)(set_of[0], set_of[8], set_of[16], set_of[24]);
  local const uint4* const own_lookups = lookups + member;
  uint4 sums = 0;
  for (uint left = shared->listings[table].stretch; left != 0; left -= 4, tails += 4 * TEAMS) {
    const uint four[4] = {next.x, next.y, next.z, next.w};
    next = *(global const uint4*)(tails + 4 * TEAMS);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      sums += popcount(partners_of(own_lookups, four[i]));
      if (four[i] < LAST_OF_GROUP) continue;
      const uint row = tails[scratch.tail_room + i];
      add_to_cell(cells + (row + sets.x), sums.x, report);
      add_to_cell(cells + (row + sets.y), sums.y, report);
      add_to_cell(cells + (row + sets.z), sums.z, report);
      add_to_cell(cells + (row + sets.w), sums.w, report);
      sums = 0;
    }
  }
  if (COUNT_WORK && thread_id() == 0) {
    atomic_add(&report->tail_steps, shared->listings[table].stretch);
  }
}

/// Packs the allowed targets GROUP words at a time, and joins each bundle with every table.
__attribute__((always_inline)) void join_targets(local Shared* shared, local uint4* lookups,
                                                 Scratch scratch, global const Task* task,
                                                 global const uint* lists, uint head_queens,
                                                 global uint* cells, global Report* report) {
  const uint tables = task->tables;
  const uint words = number_words(shared, task, lists, head_queens);
  if (COUNT_WORK && thread_id() == 0) atomic_add(&report->bundles, (words + 31) / 32);
  for (uint first = 0; first < words; first += GROUP) {
    barrier(BOTH_FENCES);
    if (first + thread_id() / 32 * 32 < words) {
      pack_word(shared, scratch, task, lists, head_queens, first + thread_id(), words);
    }
    for (uint bundle = 0; bundle < GROUP / 32 && first + 32 * bundle < words; ++bundle) {
      for (uint table = 0; table < tables; ++table) {
        join_bundle(shared, lookups, scratch, bundle, table, cells, report);
      }
    }
  }
}

__attribute__((always_inline)) uint draw_ticket(local Shared* shared, global Report* report) {
  barrier(BOTH_FENCES);
  if (thread_id() == 0) {
    shared->ticket = atomic_inc(&report->tickets_drawn);
    shared->tail_group_count = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared->ticket;
}

kernel void join(global const Ticket* restrict tickets, uint ticket_count,
                 global const Task* restrict tasks, global const Queries* restrict all_queries,
                 global const uint* restrict all_query_sets, uint head_queens,
                 global const uint* restrict lists, global uint* cells, global Report* report,
                 global uint* scratch_buffer, uint tail_group_room, uint tail_room,
                 local uint4* lookups) {
  local Shared shared;
  const Scratch scratch = scratch_of_group(scratch_buffer, tail_group_room, tail_room);

  for (;;) {
    const uint number = draw_ticket(&shared, report);
    if (number >= ticket_count) break;
    const uint head = tickets[number].head;
    global const Task* const task = tasks + tickets[number].task;
    global const Queries* const queries = all_queries + task->first_table;
    global const uint* const query_sets = all_query_sets + task->first_query_set;

    if (thread_id() == 0) note_head_planes(&shared, task, queries, head, head_queens);
    find_tail_groups(&shared, scratch, task, query_sets,
                     place_head(queries, head, head_queens).columns);
    uint tails = 0;
    for (uint table = 0; table < task->tables; ++table) {
      tails = list_tails(&shared, scratch, task, queries + table, table, query_sets, head,
                         head_queens, tails);
    }
    if (thread_id() < 8) lookups[thread_id()] = 0;  // Entry 0.
    barrier(BOTH_FENCES);
    if (tails > tail_room && thread_id() == 0) atomic_max(&report->too_large, tails);
    if (tails == 0 || tails > tail_room) continue;
    join_targets(&shared, lookups, scratch, task, lists, head_queens, cells, report);
  }

  // A watchdog may stop a thread, and some drivers silently end a loop that has run long. So every
  // thread signs off, and only if it reads afresh that the tickets have run out.
  if (*(volatile local uint*)&shared.ticket >= ticket_count) atomic_inc(&report->threads_done);
}
