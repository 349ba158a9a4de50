// The pair join jumps about in more memory than the caches hold, but it knows where it goes next.
#pragma once

#include <cstddef>

namespace nqueens::core::split {

template <class Item>
[[gnu::always_inline]] inline void prefetch(const Item* first, std::size_t count) {
  constexpr std::size_t kLineBytes = 64;
  for (std::size_t i = 0; i < count; i += kLineBytes / sizeof(Item)) __builtin_prefetch(first + i);
}

}  // namespace nqueens::core::split
