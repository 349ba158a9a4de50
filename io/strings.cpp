// Only this file sees std::regex, which costs ten seconds of compiling in every file that uses it.
#include "io/strings.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <regex>
#include <utility>

namespace nqueens::io {
namespace {

/// A pattern is compiled when it is first used, so a plain board pays for few of them.
const std::regex& compiled(const std::string& pattern) {
  thread_local std::map<std::string, std::regex> known;
  return known.try_emplace(pattern, pattern, std::regex::icase).first->second;
}

/// Control characters, and those that are invisible or change the direction of the text.
bool is_unprintable(std::string_view character) {
  const auto is_within = [character](std::string_view first, std::string_view last) {
    return first <= character && character <= last;
  };
  return character < " " || is_within("\x7f", "\xc2\x9f") ||
         is_within("\xe2\x80\x8b", "\xe2\x80\x8f") || is_within("\xe2\x80\xa8", "\xe2\x80\xaf") ||
         is_within("\xe2\x81\xa0", "\xe2\x81\xaf");
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view character = first_character(text);
    text.remove_prefix(character.size());
    if (starts_with_utf8(character) && !is_unprintable(character)) {
      shown += character;
      continue;
    }
    for (const unsigned char byte : character) shown += fmt::format("\\x{:02x}", byte);
  }
  return shown;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

std::string_view first_character(std::string_view text) {
  const int length = std::countl_one(static_cast<unsigned char>(text.front()));
  const std::string_view character = text.substr(0, std::max(length, 1));
  const auto continues = [](unsigned char byte) { return (byte & 0xc0) == 0x80; };
  // Each code point has one form, the shortest, and UTF-16's surrogates have none.
  const bool is_code_point = (character >= "\xc2\x80" && character < "\xe0") ||
                             (character >= "\xe0\xa0" && character < "\xed\xa0") ||
                             (character >= "\xee" && character < "\xf0") ||
                             (character >= "\xf0\x90" && character < "\xf4\x90");
  const bool is_whole = std::cmp_equal(character.size(), length) &&
                        std::all_of(character.begin() + 1, character.end(), continues);
  return is_code_point && is_whole ? character : text.substr(0, 1);
}

bool starts_with_utf8(std::string_view text) {
  return text < "\x80" || first_character(text).size() > 1;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != text.npos;) {
    at += pieces.emplace_back(text.substr(at, text.find_first_of(separators, at) - at)).size();
  }
  return pieces;
}

std::string_view trimmed(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

std::vector<Texts> find_all(const std::string& pattern, std::string_view text) {
  std::vector<Texts> found;
  if (text.empty()) return found;
  for (std::cregex_iterator match(text.data(), text.data() + text.size(), compiled(pattern)), end;
       match != end; ++match) {
    found.emplace_back(match->begin(), match->end());
  }
  return found;
}

bool matches(const std::string& pattern, std::string_view text) {
  return std::regex_search(text.data(), text.data() + text.size(), compiled(pattern));
}

std::string replace_all(const std::string& pattern, const std::string& text, const char* with) {
  return std::regex_replace(text, compiled(pattern), with);
}

}  // namespace nqueens::io
