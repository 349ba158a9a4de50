// Highway picks one instruction set for a whole process. Tests, benchmarks and `--simd` need to
// pick one for each count, so this file lists those that the CPU has, and highway.hpp finds a
// kernel's code for any of them.
#include "core/simd.hpp"

#include <stdexcept>
#include <string>

#include "core/highway.hpp"

namespace nqueens::core {
namespace {

/// Fastest first.
std::vector<Simd> vector_instruction_sets() {
#if HWY_ARCH_ARM_A64 && defined(__ARM_NEON)
  // Every such CPU has NEON. Asked, Highway 1.0.3 would deny it to one without AES, such as a
  // Raspberry Pi 4, though the kernels use no AES.
  return {{"neon", HWY_STATIC_TARGET}};
#else
  std::vector<Simd> sets{
      {"avx512-popcnt", HWY_AVX3_DL}, {"avx512", HWY_AVX3}, {"avx2", HWY_AVX2}, {"sse4", HWY_SSE4}};
  // Asking the CPU is slow in a virtual machine, and its answer never changes.
  static const std::int64_t runnable = hwy::SupportedTargets() & HWY_TARGETS;
  std::erase_if(sets, [](const Simd& simd) { return (runnable & simd.highway_bit) == 0; });
  return sets;
#endif
}

}  // namespace

std::vector<Simd> available_simd() {
  std::vector<Simd> available = vector_instruction_sets();
  available.push_back(scalar_simd());
  return available;
}

Simd best_simd() { return available_simd().front(); }

Simd scalar_simd() { return {"scalar", HWY_BASELINE_SCALAR}; }

Simd simd_named(std::string_view name) {
  std::string choices;
  for (const Simd& simd : available_simd()) {
    if (simd.name == name) return simd;
    choices += (choices.empty() ? "" : ", ") + std::string(simd.name);
  }
  throw std::invalid_argument("this CPU has no instruction set '" + std::string(name) +
                              "'; choose from " + choices);
}

}  // namespace nqueens::core
