// Solution counts. They are 128 bits wide because Q(29) is over 2^64, and nothing can overflow
// them: a board has at most 32! < 2^118 solutions. The standard library can neither print nor read
// such a number, so both are done here.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace nqueens::core {

using Count = __uint128_t;

inline std::string to_string(Count count) {
  std::string digits;
  do {
    digits += static_cast<char>('0' + count % 10);
    count /= 10;
  } while (count != 0);
  std::reverse(digits.begin(), digits.end());
  return digits;
}

/// Reads decimal digits. Empty if there is anything else, or the number does not fit.
inline std::optional<Count> parse_count(std::string_view digits) {
  if (digits.empty()) return std::nullopt;
  Count count = 0;
  for (const char character : digits) {
    if (character < '0' || character > '9') return std::nullopt;
    const unsigned digit = character - '0';
    if (count > (~Count{0} - digit) / 10) return std::nullopt;
    count = count * 10 + digit;
  }
  return count;
}

}  // namespace nqueens::core
