// What the threads of one work-group of the join share.
//
// The host builds the join with these macros:
//   GROUP        the threads in a work-group, a power of two from 32
//   TAIL         the queens in a tail, from 4 to 6
//   WATCH_CELLS  1 where a cell's 32 bits are not proved to be enough
//   COUNT_WORK   1 to fill in the Report's counts of work
//
// Threads meet only at barriers and in atomics, so nothing depends on the width of a warp.

// A team is eight threads that read one 128-byte entry of the lookup table together.
#define TEAMS (GROUP / 8)

// A tail is looked up two queens at a time. If its length is odd, the first lookup has only one.
#define LOOKUPS ((TAIL + 1) / 2)
#define QUEENS_IN_FIRST_LOOKUP (2 - TAIL % 2)

// A listed tail is a 10-bit entry number for each lookup, and this flag.
#define LAST_OF_GROUP 0x80000000u

#define BOTH_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/// Where one table's tails have been listed.
typedef struct {
  uint entries;
  uint first_tail;
  uint stretch;  // How many each team takes.
} Listing;

/// In local memory. It is kept small, since the lookup table needs nearly all that there is.
typedef struct {
  uint ticket;
  uint tail_group_count;
  uint entry_count;
  uint tail_count;
  uint head_planes[2 * kLongestHead];  // Where the planes that the head clashes with start.
  Listing listings[kMostShared];
  union {
    ushort entry_of[LOOKUPS * 256];  // While tails are listed: by lookup and columns.
    struct {                         // After that, while targets are packed and joined:
      uint words_in_32_sets[kMostSets / 32];
      ushort words[kMostSets];
      ushort first_word[kMostSets + 1];
      ushort set_of_word[GROUP];
    } packing;
  } phase;
} Shared;

/// The work-group's own part of a buffer in global memory. DenseShape::scratch_words is its size.
typedef struct {
  global uint* planes;          // Of GROUP / 32 bundles.
  global uint2* tail_groups;    // A query set's number, and the place of its first tail.
  global uchar4* entry_planes;  // By table and entry: the planes that its squares clash with.
  global uint* tails;
  // The tails' number of words. As many again follow, in which the last tail of each tail group has
  // its row of cells. They also make it safe for the hot loop to read a little past the last tail.
  uint tail_room;
} Scratch;

Scratch scratch_of_group(global uint* buffer, uint tail_group_room, uint tail_room) {
  const size_t words =
      kPlanes * GROUP + 2 * tail_group_room + kMostShared * kMostEntries + 2 * tail_room;
  Scratch scratch;
  scratch.planes = buffer + get_group_id(0) * words;
  scratch.tail_groups = (global uint2*)(scratch.planes + kPlanes * GROUP);
  scratch.entry_planes = (global uchar4*)(scratch.tail_groups + tail_group_room);
  scratch.tails = (global uint*)(scratch.entry_planes + kMostShared * kMostEntries);
  scratch.tail_room = tail_room;
  return scratch;
}

uint thread_id(void) { return get_local_id(0); }

uint lowest_bit(uint mask) { return 31 - clz(mask & -mask); }
