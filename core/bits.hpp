// Sets of rows or columns as bit masks: bit i stands for line i. Every search and join works on
// these, so the bit tricks have names here, and assert what they need.
#pragma once

#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace nqueens::core {

using Mask = std::uint32_t;

/// The lines 0 to width - 1. Goes through 64 bits, since `1u << 32` is undefined.
constexpr Mask all_lines(int width) {
  assert(0 <= width && width <= 32);
  return static_cast<Mask>((std::uint64_t{1} << width) - 1);
}

constexpr Mask line_bit(int line) {
  assert(0 <= line && line < 32);
  return Mask{1} << line;
}

constexpr bool has_line(Mask set, int line) { return (set & line_bit(line)) != 0; }

constexpr int first_line(Mask set) {
  assert(set != 0);
  return std::countr_zero(set);
}

constexpr int last_line(Mask set) {
  assert(set != 0);
  return 31 - std::countl_zero(set);
}

constexpr Mask without_first(Mask set) { return set & (set - 1); }

/// The mirror image of a set within lines 0 to width - 1.
constexpr Mask reversed(Mask set, int width) {
  assert((set & ~all_lines(width)) == 0);
  Mask image = 0;
  for (; set != 0; set = without_first(set)) image |= line_bit(width - 1 - first_line(set));
  return image;
}

constexpr std::size_t divide_up(std::size_t count, std::size_t divisor) {
  return (count + divisor - 1) / divisor;
}

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
  return divide_up(count, multiple) * multiple;
}

/// Cuts the items into as few parts as hold at most `most` each, of about equal sizes.
template <class Item>
std::vector<std::span<const Item>> parts_of(std::span<const Item> items, std::size_t most) {
  std::vector<std::span<const Item>> parts(divide_up(items.size(), most));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t first = i * items.size() / parts.size();
    parts[i] = items.subspan(first, (i + 1) * items.size() / parts.size() - first);
  }
  return parts;
}

}  // namespace nqueens::core
