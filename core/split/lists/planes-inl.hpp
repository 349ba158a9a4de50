// The vector that the filters and the dense join work on. It is called a plane, because that join
// uses it as one bit for each of some targets: see dense/layers-inl.hpp.
//
// Highway includes this file once for each instruction set, hence the unusual guard.
#if defined(NQUEENS_SPLIT_PLANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_PLANES_INL
#undef NQUEENS_SPLIT_PLANES_INL
#else
#define NQUEENS_SPLIT_PLANES_INL
#endif

#include <array>
#include <cstdint>

#include "core/bits.hpp"
#include "core/highway.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::ScalableTag<std::uint64_t>;
using Plane = hn::Vec<Words>;

/// An array of vectors. std::array will not do: its constructor is not compiled for the instruction
/// set, and so under GCC it cannot construct NEON vectors.
template <class T, std::size_t N>
struct VectorArray {
  VectorArray() {}  // NOLINT(modernize-use-equals-default): = default has the same fault.
  HWY_INLINE T& operator[](std::size_t i) { return items[i]; }
  HWY_INLINE const T& operator[](std::size_t i) const { return items[i]; }
  HWY_INLINE T* data() { return items; }
  HWY_INLINE const T* data() const { return items; }
  HWY_INLINE T* begin() { return items; }
  HWY_INLINE T* end() { return items + N; }

  T items[N];
};

inline constexpr int kPlaneWords = hn::MaxLanes(Words());
inline constexpr int kPlaneBytes = 8 * kPlaneWords;

HWY_INLINE Plane load(const std::uint64_t* words) { return hn::LoadU(Words(), words); }
HWY_INLINE void store(Plane plane, std::uint64_t* words) { hn::StoreU(plane, Words(), words); }
HWY_INLINE Plane empty_plane() { return hn::Zero(Words()); }
HWY_INLINE Plane each_byte(std::uint8_t byte) {
  return hn::Set(Words(), byte * 0x0101010101010101U);
}
HWY_INLINE bool is_empty(Plane plane) { return hn::AllTrue(Words(), hn::Eq(plane, empty_plane())); }

/// Bit i says whether word i is zero.
HWY_INLINE Mask zero_words(Plane plane) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(Words(), hn::Eq(plane, empty_plane()), bits.data());
  return bits[0];
}

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
