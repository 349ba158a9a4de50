// The second part of a ticket: packs the targets that its head allows into bundles.
//
// Each queen of a head strikes out about two targets in three, so joining the whole list would
// spend most of the hot loop on zeros. Those that are left are packed 32 to a word, each word from
// one column set, and 32 words are a bundle. With a long head this is most of a ticket's time,
// which is why several tables share it.

/// Notes where the planes that the head clashes with start. With no head, only padding is struck.
void note_head_planes(local Shared* shared, global const Task* task, global const Queries* queries,
                      uint head, uint head_queens) {
  shared->head_planes[0] = shared->head_planes[1] = kNoDiagonal * task->plane_length;
  for (uint queen = 0; queen < head_queens; ++queen) {
    const uchar2 planes =
        planes_of(queries, queries->rows[queen], column_in_head(head, head_queens, queen));
    shared->head_planes[2 * queen] = planes.x * task->plane_length;
    shared->head_planes[2 * queen + 1] = planes.y * task->plane_length;
  }
}

/// Of the 32 targets of a word in the first plane, those that the head allows.
uint allowed_in(global const uint* word, local const Shared* shared, uint head_queens) {
  local const uint* const planes = shared->head_planes;
  // The usual lengths are written out, so that their loads are in flight together.
  uint clashes = word[planes[0]] | word[planes[1]];
  if (head_queens > 1) clashes |= word[planes[2]] | word[planes[3]];
  if (head_queens > 2) clashes |= word[planes[4]] | word[planes[5]];
  for (uint i = 6; i < 2 * head_queens; ++i) clashes |= word[planes[i]];
  return ~clashes;
}

/// Gives each target set whole words for the targets that the head allows. Returns their number.
__attribute__((always_inline)) uint number_words(local Shared* shared, global const Task* task,
                                                 global const uint* lists, uint head_queens) {
  const uint sets = task->target_sets;
  const uint stride = task->stride;
  global const uint* const starts = lists + task->starts;
  global const uint* const planes = lists + task->planes;
  if (thread_id() < kMostSets / 32) shared->phase.packing.words_in_32_sets[thread_id()] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint set = thread_id(); set < sets; set += GROUP) {
    const uint length = starts[set + 1] - starts[set];
    uint allowed = 0;
#pragma unroll 4
    for (uint i = 0; i < length; ++i) {
      allowed += popcount(allowed_in(planes + i * stride + set, shared, head_queens));
    }
    const uint words = (allowed + 31) / 32;
    shared->phase.packing.words[set] = words;
    atomic_add(&shared->phase.packing.words_in_32_sets[set / 32], words);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint set = thread_id(); set < sets; set += GROUP) {
    uint end = 0;
    for (uint i = 0; i < set / 32; ++i) end += shared->phase.packing.words_in_32_sets[i];
    for (uint i = set / 32 * 32; i <= set; ++i) end += shared->phase.packing.words[i];
    shared->phase.packing.first_word[set + 1] = end;
  }
  if (thread_id() == 0) shared->phase.packing.first_word[0] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared->phase.packing.first_word[sets];
}

/// Which set a packed word belongs to, by binary search.
uint set_with_word(local const Shared* shared, uint sets, uint word) {
  uint set = 0;
  for (uint span = kMostSets / 2; span != 0; span /= 2) {
    if (set + span < sets && shared->phase.packing.first_word[set + span] <= word) set += span;
  }
  return set;
}

/// Finds the numbers of up to 32 allowed targets of a set, after the first `skip` of them. Returns
/// how many it found.
__attribute__((always_inline)) uint find_targets(local const Shared* shared,
                                                 global const Task* task, global const uint* lists,
                                                 uint head_queens, uint set, uint skip,
                                                 uint* numbers) {
  const uint start = lists[task->starts + set];
  const uint length = lists[task->starts + set + 1] - start;
  const uint stride = task->stride;
  global const uint* const words = lists + task->planes + set;
  uint found = 0;
  for (uint first = 0; first < length && found < 32; first += 4) {
    uint masks[4];  // Loaded together, to wait for memory once.
#pragma unroll
    for (uint i = 0; i < 4; ++i) {
      masks[i] = allowed_in(words + min(first + i, length - 1) * stride, shared, head_queens);
    }
#pragma unroll
    for (uint i = 0; i < 4; ++i) {
      uint mask = first + i < length ? masks[i] : 0;
      if (skip >= popcount(mask)) {
        skip -= popcount(mask);
        mask = 0;
      }
      for (; mask != 0 && found < 32; mask &= mask - 1) {
        if (skip > 0) {
          --skip;
        } else {
          numbers[found++] = (start + first + i) * 32 + lowest_bit(mask);
        }
      }
    }
  }
  return found;
}

/// Transposes 32 by 32 bits, by swapping ever smaller blocks across the diagonal.
__attribute__((always_inline)) void transpose(uint* words) {
  uint mask = 0x0000FFFF;
#pragma unroll
  for (int span = 16; span != 0; span >>= 1, mask ^= mask << span) {
#pragma unroll
    for (int i = 0; i < 32; ++i) {
      if (i & span) continue;
      const uint low = words[i];
      const uint high = words[i + span];
      words[i] = bitselect(high << span, low, mask);
      words[i + span] = bitselect(high, low >> span, mask);
    }
  }
}

/// Gathers the targets of one packed word, and writes them as one word of each of its bundle's
/// planes. A word past the last is all padding.
__attribute__((always_inline)) void pack_word(local Shared* shared, Scratch scratch,
                                              global const Task* task, global const uint* lists,
                                              uint head_queens, uint word, uint word_count) {
  uint set = 0;
  uint found = 0;
  uint waiting[32];  // The targets' numbers, and then their falling diagonals.
  if (word < word_count) {
    set = set_with_word(shared, task->target_sets, word);
    const uint skip = 32 * (word - shared->phase.packing.first_word[set]);
    found = find_targets(shared, task, lists, head_queens, set, skip, waiting);
  }
  shared->phase.packing.set_of_word[thread_id()] = set;

  global const uint2* const targets = (global const uint2*)(lists + task->targets);
  uint diagonals[32];
#pragma unroll
  for (uint i = 0; i < 32; ++i) {
    const uint2 target = i < found ? targets[waiting[i]] : (uint2)(UINT_MAX);
    diagonals[i] = target.x;
    waiting[i] = target.y;
  }

  // Member m of a team reads words m, m + 8, m + 16 and m + 24 of a bundle as one vector, so that
  // neighbouring threads add to neighbouring cells.
  const uint place = thread_id() % 8 * 4 + thread_id() % 32 / 8;
  global uint* const planes = scratch.planes + thread_id() / 32 * kPlanes * 32 + place;
  for (uint first_plane = 0; first_plane < kPlanes; first_plane += 32) {
    transpose(diagonals);
#pragma unroll
    for (uint i = 0; i < 32; ++i) {
      planes[(first_plane + i) * 32] = diagonals[i];
      diagonals[i] = waiting[i];
    }
  }
}
