// Numbers on the command line are digits and nothing else. One that is out of range is refused, not
// clamped, since a count of another board would look like an answer.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace nqueens::cli {

/// Empty unless the text is all digits of the base, and fits.
std::optional<std::uint64_t> try_number(std::string_view text, int base = 10);

/// Throws std::invalid_argument: "WHAT must be a whole number from LEAST to MOST, not 'TEXT'".
std::uint64_t parse_number(std::string_view what, std::string_view text, std::uint64_t least,
                           std::uint64_t most = std::numeric_limits<std::uint64_t>::max());

}  // namespace nqueens::cli
