#include "cli/grid/pattern.hpp"

#include <regex>

namespace nqueens::cli::grid {

namespace {

/// For every [...], \s and \d, std::regex asks the locale about each of 256 characters, which added
/// milliseconds to every run. These answers are enough for ASCII patterns without [[=a=]].
struct AsciiTraits : std::regex_traits<char> {
  static char translate_nocase(char character) {
    return character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a')
                                                : character;
  }

  template <typename Iterator>
  static std::string transform_primary(Iterator first, Iterator last) {
    return {first, last};
  }
};

using Regex = std::basic_regex<char, AsciiTraits>;

}  // namespace

struct Pattern::Compiled {
  Regex regex;
  bool is_anchored;  ///< std::regex would go on to try "^..." at every later character.
};

Pattern::Pattern(const char* expression)
    : compiled_(std::make_shared<Compiled>(
          Compiled{Regex(expression, Regex::icase), expression[0] == '^'})) {}

std::optional<Match> Pattern::find(const std::string& text) const {
  constexpr std::size_t kLongest = 1200;  // A row of 32 from numpy.savetxt takes 800.
  const auto flags = compiled_->is_anchored ? std::regex_constants::match_continuous
                                            : std::regex_constants::match_default;
  std::smatch match;
  if (text.size() > kLongest || !std::regex_search(text, match, compiled_->regex, flags)) {
    return std::nullopt;
  }
  return Match{{match.begin(), match.end()}, match.prefix().str() + match.suffix().str()};
}

}  // namespace nqueens::cli::grid
