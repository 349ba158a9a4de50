// What std::string lacks: showing a user's text safely, UTF-8, splitting, and patterns.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace nqueens::io {

using Texts = std::vector<std::string>;

/// The text with \xNN for each byte that a terminal could not show.
std::string printable(std::string_view text);

/// A user's text for a message: printable, in quotes, and cut short if it is long.
std::string quote(std::string_view text);

/// The first character of a text that is not empty, or its first byte if that is not valid UTF-8.
std::string_view first_character(std::string_view text);
bool starts_with_utf8(std::string_view text);

inline bool has(std::string_view text, char symbol) { return text.find(symbol) != text.npos; }
inline bool has(std::string_view text, const char* part) { return text.find(part) != text.npos; }

inline bool has_any(std::string_view text, std::string_view symbols) {
  return text.find_first_of(symbols) != text.npos;
}

inline bool has_only(std::string_view text, std::string_view symbols) {
  return text.find_first_not_of(symbols) == text.npos;
}

inline std::size_t count_any(std::string_view text, std::string_view symbols) {
  return std::ranges::count_if(text, [&](char symbol) { return has(symbols, symbol); });
}

/// The pieces between any of the separators, less the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Without the spaces and tabs at its ends.
std::string_view trimmed(std::string_view text);

// Patterns are in ECMAScript's syntax, and blind to case. std::regex recurses on each character
// that it matches, so either the pattern or the text must keep a match to a few thousand bytes.

/// Every match, as its groups. Group 0 is the whole match.
std::vector<Texts> find_all(const std::string& pattern, std::string_view text);
bool matches(const std::string& pattern, std::string_view text);
std::string replace_all(const std::string& pattern, const std::string& text, const char* with);

}  // namespace nqueens::io
