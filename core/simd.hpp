// The instruction sets that the kernels are compiled for, and which of them this CPU has.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace nqueens::core {

struct Simd {
  std::string_view name;  ///< As `--simd` takes it.
  std::int64_t highway_bit;

  /// The portable fallback: plain code, with no vectors.
  bool is_scalar() const { return name == "scalar"; }
  bool operator==(const Simd&) const = default;
};

/// Those that this CPU has, fastest first. The last is always "scalar".
std::vector<Simd> available_simd();

Simd best_simd();
Simd scalar_simd();

/// Throws std::invalid_argument, naming the choices, if this CPU has no such instruction set.
Simd simd_named(std::string_view name);

}  // namespace nqueens::core
