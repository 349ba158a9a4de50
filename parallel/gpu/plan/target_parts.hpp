// A list of targets in the forms that the kernels read.
//
// The sparse join needs only the targets. The dense join must find what a head allows without
// reading every target, and must then fetch only those. So the list is there twice: as planes, with
// a bit for each target, and as the targets themselves. That is about 24 bytes a target. The
// longest lists would take gigabytes and overflow the kernel's 16-bit numbers of words, so a list
// is cut into parts, whose counts simply add up.
//
// A part is three arrays of 32-bit words:
//   starts   for each set, and for the end: its first word of 32 targets
//   targets  two words each, the rising and the falling diagonals; padding has every bit set
//   planes   by diagonal, then by word of a set, then by set, so that neighbouring threads, which
//            have neighbouring sets, read neighbouring memory
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/split/lists/targets.hpp"
#include "parallel/gpu/kernel/records.h"

namespace nqueens::parallel::gpu {

struct TargetPart {
  std::uint32_t first_set;  ///< Among those that were listed.
  std::uint32_t sets;
  std::uint32_t words;
  std::uint32_t depth;  ///< The words of its longest set.

  // Where its arrays start.
  std::uint32_t starts;
  std::uint32_t targets;
  std::uint32_t planes;
};

struct SlicedTargets {
  std::vector<TargetPart> parts;     ///< Each has some targets.
  std::vector<std::uint32_t> words;  ///< An even number, to keep the next list's targets aligned.
};

/// Lists the placements on a lattice in these column sets. A set that has more than `most_words`
/// is spread over several parts.
SlicedTargets slice_targets(const core::split::Lattice& lattice, std::span<const core::Mask> sets,
                            const core::split::Pulse& pulse,
                            std::uint32_t most_words = kernel::kMostWords);

struct PlainTargets {
  std::vector<std::uint32_t> starts;  ///< Each set's first target, and the end.
  std::vector<std::uint32_t> words;   ///< Two for each target, as above, with no padding.
};

PlainTargets list_targets(const core::split::Lattice& lattice, std::span<const core::Mask> sets,
                          const core::split::Pulse& pulse);

}  // namespace nqueens::parallel::gpu
