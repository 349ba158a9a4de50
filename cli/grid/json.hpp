#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nqueens::cli {

/// The text of each row, if this is a JSON array: of rows, of rows of cells, or of one board as
/// LeetCode nests it. Empty if it is not JSON. Throws std::invalid_argument for any other array.
std::optional<std::vector<std::string>> json_rows(std::string_view text);

}  // namespace nqueens::cli
