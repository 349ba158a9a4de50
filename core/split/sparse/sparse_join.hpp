// The sparse join: finds the compatible pairs one by one, by searching for the queries that each
// target leaves room for.
//
// The dense join tests every query against every target that its head allows. When a colour has
// many queens, only one pair in thousands is compatible, and nearly all those tests add up zeros.
// But a target attacks two squares in three of the other lattice, so a search of what is left is
// short, and needs no list of queries.
//
// The search drops a node as soon as any later row has no free square, and takes a vector of nodes
// at a time. It costs about one cycle for each node and two for each pair. It cannot aim at some
// query sets only, so it also finds pairs that no cell wants.
#pragma once

#include "core/split/sparse/sparse_task.hpp"

namespace nqueens::core::split {

/// Adds to each cell the number of its pairs of a target and a query with no diagonal in common.
void sparse_join(Simd simd, const SparseJoin& join);

}  // namespace nqueens::core::split
