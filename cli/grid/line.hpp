// A grid file as lines of text in which every square, wall and stroke has its ASCII spelling, so
// that the rest of the reader need know no other.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace nqueens::cli::grid {

inline constexpr std::string_view kQueens = "Qq1";
inline constexpr std::string_view kBlocked = "xX#*";
inline constexpr std::string_view kFree = "._-0";
inline constexpr std::string_view kSquares = "Qq1xX#*._-0";
inline constexpr std::string_view kDigits = "0123456789";

/// What may stand between squares or around them.
inline constexpr std::string_view kPunctuation = " \t,;|\"'`[](){}";

struct Line {
  std::string place;        ///< For messages: "line 3".
  std::string text;         ///< Without any comment at its end.
  bool has_word = false;    ///< In the text or in that comment.
  bool is_comment = false;  ///< The whole line is one.
  bool is_item = false;     ///< It was an item of the list of rows, so it cannot be a title.
};

/// Throws std::invalid_argument: "PLACE: CAUSE".
[[noreturn]] void refuse(const Line& line, std::string_view cause);

/// Replaces chess symbols, box-drawing characters and the like, and drops terminal colours.
std::string in_ascii_spelling(std::string_view utf8);

std::vector<Line> split_lines(std::string_view text);

/// Whether two different letters, neither of them a square, stand side by side.
bool has_word(std::string_view text);

/// The pieces of the text between any of the separators, less the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Every run of digits. One too long for a board comes out as 1000.
std::vector<std::size_t> numbers_in(std::string_view text);

/// Whether these are 1 to n, or 0 to n - 1, in any order.
bool is_permutation(std::vector<std::size_t> numbers);

std::string_view trimmed(std::string_view text, std::string_view characters = " \t");

inline bool has(std::string_view text, char character) {
  return text.find(character) != std::string_view::npos;
}

inline std::size_t count_of(std::string_view text, char character) {
  return std::count(text.begin(), text.end(), character);
}

inline bool has_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

inline bool has_only(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

}  // namespace nqueens::cli::grid
