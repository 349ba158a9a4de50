// Highway's configuration. Include this before any Highway header, so that every kernel is compiled
// for the same instruction sets, which Highway calls targets.
#pragma once

// Native popcount and byte compress on Ice Lake, Zen 4 and later.
#define HWY_WANT_AVX3_DL
// Keep the portable code even where the compiler's baseline is better, as on AArch64.
#define HWY_COMPILE_ALL_ATTAINABLE
// The kernels keep vectors in classes and arrays. C++ forbids that for SVE and RISC-V vectors,
// whose size is not known when compiling. So a build for a CPU that has SVE uses its NEON.
#define NQUEENS_SIZELESS_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
// Compile only those that core/simd.cpp names, and the compiler's baseline, which includes NEON.
#define HWY_DISABLED_TARGETS                                                  \
  (~(HWY_AVX3_DL | HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR | \
     HWY_BASELINE_TARGETS) |                                                  \
   NQUEENS_SIZELESS_TARGETS)

#include <hwy/targets.h>

#include <cstddef>
#include <cstdint>

namespace nqueens::core {

/// An instruction set's place in a table made by HWY_EXPORT. Highway's own dispatch is
/// process-wide; this lets each caller choose.
static inline std::size_t dispatch_index(std::int64_t highway_bit) {
  hwy::ChosenTarget chosen;
  chosen.Update(highway_bit);
  return chosen.GetIndex();
}

}  // namespace nqueens::core

/// The version of an exported function for one instruction set, given as a Simd.
#define NQUEENS_DISPATCH(function, simd) \
  HWY_DISPATCH_TABLE(function)[::nqueens::core::dispatch_index((simd).highway_bit)]
