#include "cli/grid/line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <utility>

#include "cli/terminal/output.hpp"

namespace nqueens::cli::grid {
namespace {

struct Spelling {
  std::string_view ascii;
  std::string_view others;
};

constexpr Spelling kSpellings[] = {
    {"Q", "♛♕👑"},
    {"x", "×"},
    {".", "·⋅∙⭘□⬜"},
    {"...", "…"},  // What a word processor makes of three dots.
    {"|", "│┃║┆┊¦⎡⎢⎣⎤⎥⎦"},
    {"=", "─━═┄┈‾¯"},
    {"\"", "“”‘’"},
    {" ", "\u00a0\u2003\u2009\u202f\u3000"},
    // A zero-width space, the selectors that follow a pasted chess symbol, and DOS's end of file.
    {"", "\u200b\ufe0e\ufe0f\x1a"},
};

std::string_view spelling_of(std::string_view character) {
  if (!starts_with_utf8(character)) return character;
  for (const Spelling& spelling : kSpellings) {
    if (spelling.others.find(character) != std::string_view::npos) return spelling.ascii;
  }
  const bool is_box_corner = character >= "\u2500" && character <= "\u257f";
  return is_box_corner ? "+" : character;
}

/// Beyond ASCII, anything counts that is not in Unicode's blocks of symbols or emoji.
bool is_letter_of_a_word(std::string_view character) {
  if (character < "\x80") {
    return std::isalpha(character.front()) != 0 && !has(kSquares, character.front());
  }
  const bool is_symbol = (character >= "\u2000" && character < "\u2c00") || character >= "\xf0\x9f";
  return !is_symbol || !starts_with_utf8(character);
}

/// A # is also a blocked square, so here it opens a comment only if a word comes next.
std::string without_comments(std::string_view text) {
  std::string kept;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//")) break;
    if (rest.starts_with('#') && (at == 0 || text[at - 1] == ' ') &&
        has_word(rest.substr(1, rest.starts_with("# ") ? 3 : 2))) {
      break;
    }
    if (rest.starts_with("/*") && (at == 0 || has(kPunctuation, text[at - 1]))) {
      const std::size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos) break;
      at += end + 1;
    } else {
      kept += text[at];
    }
  }
  return kept;
}

/// YAML puts "- " before each item of a list. Before a bracket or a quote, it is no square.
std::string_view without_bullet(std::string_view text) {
  const std::string_view item = trimmed(text);
  const bool has_bullet = item.starts_with("- ") && has_any(item.substr(2, 1), "[\"'");
  return has_bullet ? item.substr(2) : text;
}

/// Tells "# . . Q" from a comment. `text` is the whole line less any comment at its end.
bool could_be_a_row(std::string_view text, std::string_view whole) {
  return has_only(text, fmt::format("{}{}", kSquares, kPunctuation)) && !has_any(text, "*(){}") &&
         (text == whole || trimmed(text) != "#");
}

}  // namespace

void refuse(const Line& line, std::string_view cause) {
  throw std::invalid_argument(fmt::format("{}: {}", line.place, cause));
}

std::string in_ascii_spelling(std::string_view utf8) {
  std::string text;
  while (!utf8.empty()) {
    if (utf8.starts_with("\x1b[")) {
      const std::size_t end = utf8.find_first_not_of("0123456789;", 2);
      if (end != std::string_view::npos && utf8[end] == 'm') {
        utf8.remove_prefix(end + 1);
        continue;
      }
    }
    const std::string_view character = first_character(utf8);
    text += spelling_of(character);
    utf8.remove_prefix(character.size());
  }
  return text;
}

std::vector<Line> split_lines(std::string_view text) {
  // Each line is read in many ways, so this bounds the time. Indented JSON needs 1,090.
  constexpr std::size_t kMostLines = 5000;
  std::vector<Line> lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size());
    const std::string_view whole = without_bullet(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
    Line line{fmt::format("line {}", lines.size() + 1), without_comments(whole), has_word(whole)};
    if (lines.size() == kMostLines) refuse(line, "too many lines for a grid");
    line.is_comment = (whole.starts_with("# ") && !could_be_a_row(line.text, whole)) ||
                      (line.text != whole && trimmed(line.text).empty());
    lines.push_back(std::move(line));
  }
  return lines;
}

bool has_word(std::string_view text) {
  for (std::string_view previous; !text.empty();) {
    const std::string_view character = first_character(text);
    text.remove_prefix(character.size());
    const bool is_letter = is_letter_of_a_word(character);
    if (is_letter && !previous.empty() && previous != character) return true;
    previous = is_letter ? character : "";
  }
  return false;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find_first_of(separators));
    if (!piece.empty()) pieces.push_back(piece);
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
  }
  return pieces;
}

std::vector<std::size_t> numbers_in(std::string_view text) {
  std::vector<std::size_t> numbers;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!has(kDigits, text[at])) continue;
    if (at == 0 || !has(kDigits, text[at - 1])) numbers.push_back(0);
    numbers.back() = std::min<std::size_t>(numbers.back() * 10 + (text[at] - '0'), 1000);
  }
  return numbers;
}

bool is_permutation(std::vector<std::size_t> numbers) {
  std::sort(numbers.begin(), numbers.end());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i] != numbers.front() + i) return false;
  }
  return !numbers.empty() && numbers.front() <= 1;
}

std::string_view trimmed(std::string_view text, std::string_view characters) {
  text = text.substr(0, text.find_last_not_of(characters) + 1);
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

}  // namespace nqueens::cli::grid
