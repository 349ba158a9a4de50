#include "cli/grid/row.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace nqueens::cli {
namespace {

bool is_one_of(std::string_view character, std::initializer_list<std::string_view> spellings) {
  return std::find(spellings.begin(), spellings.end(), character) != spellings.end();
}

std::string_view first_character(std::string_view utf8) {
  std::size_t length = 1;
  while (length < utf8.size() && (utf8[length] & 0xc0) == 0x80) ++length;
  return utf8.substr(0, length);
}

std::string squares_of(std::string_view character) {
  if (is_one_of(character, {"Q", "q", "1", "♛", "♕"})) return {kQueenSquare};
  if (is_one_of(character, {"x", "X", "#", "×"})) return {kBlockedSquare};
  if (is_one_of(character, {".", "_", "-", "0", "·"})) return {kFreeSquare};
  if (character == "…") return std::string(3, kFreeSquare);  // A word processor's "...".
  return "";
}

bool ends_a_cell(std::string_view character) { return is_one_of(character, {",", ";", "\t", "|"}); }

/// Spaces, the no-break and zero-width ones too; what quotes a cell or a row; the selectors that
/// follow a pasted chess symbol; and the end-of-file mark of DOS.
bool means_nothing(std::string_view character) {
  return is_one_of(character,
                   {" ", "\u00a0", "\u200b", "\"", "'", "`", "[", "]", "\ufe0e", "\ufe0f", "\x1a"});
}

}  // namespace

Row scan_row(std::string_view text, std::string place) {
  Row row;
  row.place = std::move(place);
  std::size_t cells = 1;
  while (!text.empty() && row.stranger.empty()) {
    const std::string_view character = first_character(text);
    text.remove_prefix(character.size());
    if (ends_a_cell(character)) {
      ++cells;
    } else if (!means_nothing(character)) {
      const std::string squares = squares_of(character);
      if (squares.empty()) row.stranger = character;
      row.squares += squares;
    }
  }
  row.has_empty_cell = cells > 1 && cells > row.squares.size();
  return row;
}

}  // namespace nqueens::cli
