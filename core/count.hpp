// Solution counts. They are 128 bits wide because Q(29) is over 2^64, and nothing can overflow
// them: a board has at most 32! < 2^118 solutions.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nqueens::core {

using Count = __uint128_t;

std::string to_string(Count count);

/// Reads decimal digits. Empty if there is anything else, or the number does not fit.
std::optional<Count> parse_count(std::string_view digits);

}  // namespace nqueens::core
