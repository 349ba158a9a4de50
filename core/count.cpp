#include "core/count.hpp"

#include <algorithm>

namespace nqueens::core {

std::string to_string(Count count) {
  std::string digits;
  do {
    digits += static_cast<char>('0' + count % 10);
    count /= 10;
  } while (count != 0);
  std::reverse(digits.begin(), digits.end());
  return digits;
}

std::optional<Count> parse_count(std::string_view digits) {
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
