// Sums the products of each step's two tables, so that a few numbers go back to the host in place
// of megabytes of cells. Its time is that of reading the cells.

/// Work-group (slice, step) takes one slice of the products of that step. `steps` has the first
/// cell of each of its two tables.
///
/// It gives three numbers: the sum of the products' low halves, that of their high halves, and how
/// many products it took, which proves that it was not cut short. A step has under 2^24 products
/// and a weighted half is under 2^34, so no sum can overflow, whatever the cells hold.
kernel void multiply(global const uint2* restrict steps, global const Product* restrict products,
                     uint product_count, global const uint* restrict cells, global ulong* results) {
  const uint2 tables = steps[get_group_id(1)];
  ulong3 own = 0;
  for (uint i = get_global_id(0); i < product_count; i += get_global_size(0)) {
    const Product which = products[i];
    const uint doublings = which.second >> kDoublingsShift;
    const uint second = which.second & ((1u << kDoublingsShift) - 1);
    // The first cells are read in order, and most of a crowded colour's are zero.
    const ulong first = cells[tables.x + which.first];
    const ulong product = first == 0 ? 0 : first * cells[tables.y + second];
    own += (ulong3)((product & UINT_MAX) << doublings, product >> 32 << doublings, 1);
  }

  local ulong3 sums[kMultiplyGroup];
  const uint thread = get_local_id(0);
  sums[thread] = own;
  for (uint span = kMultiplyGroup / 2; span != 0; span /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread < span) sums[thread] += sums[thread + span];
  }
  if (thread == 0) vstore3(sums[0], get_group_id(1) * get_num_groups(0) + get_group_id(0), results);
}
