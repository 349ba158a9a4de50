// One line of a grid, with the many ways to write a square reduced to three.
#pragma once

#include <string>
#include <string_view>

namespace nqueens::cli {

inline constexpr char kQueenSquare = 'Q';
inline constexpr char kBlockedSquare = 'x';
inline constexpr char kFreeSquare = '.';

struct Row {
  std::string place;     ///< For messages: "line 3".
  std::string squares;   ///< One of the three characters above for each.
  std::string stranger;  ///< The first character that has no place in a grid, if there is one.
  bool has_empty_cell = false;  ///< As in "Q,,x".
};

Row scan_row(std::string_view text, std::string place);

}  // namespace nqueens::cli
