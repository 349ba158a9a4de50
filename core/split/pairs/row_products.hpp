// Multiplies rows of interleaved tables (batch_tables.hpp), in vectors.
//
// Sums of 32 bits take half the work of wider ones. Counts are mostly small, so the sums are kept
// that narrow for as many products as the greatest counts allow.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/simd.hpp"
#include "core/split/lists/targets.hpp"

namespace nqueens::core::split {

/// A cell of each colour: its counts by place, and then by chain.
struct Rows {
  const Cell* first;
  const Cell* second;
};

/// The sums of products by the first colour's place, then by the second's, then by chain. Those of
/// two places are 0 unless they have a bit in `wanted`. No product may exceed `greatest`.
std::vector<std::uint64_t> multiply_rows(Simd simd, std::span<const Rows> rows, std::size_t chains,
                                         Mask wanted, std::uint32_t greatest);

}  // namespace nqueens::core::split
