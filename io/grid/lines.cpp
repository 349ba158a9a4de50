// Turns a file's bytes into lines, so that the rest of the reader sees only ASCII symbols, no
// comments, and one row on a line. JSON, Python, NumPy, C and MATLAB break their lines anywhere,
// but agree that an innermost list holds either one row or all of them.
#include <iconv.h>

#include "io/grid/grammar.hpp"

namespace nqueens::io::grid {
namespace {

// These bound the time and the stack that patterns take. Indented JSON needs 1,090 lines, and a row
// from numpy.savetxt 800 bytes.
constexpr std::size_t kMostLines = 5000;
constexpr std::size_t kLongestLine = 2000;

// Marks in the text: a row of a list starts or ends, or a line ended inside one.
constexpr char kRowStart = '\v', kRowEnd = '\f', kWrap = '\r';

// clang-format off
constexpr std::string_view kSpellings[][2] = {
    {"Q", "♛♕👑"}, {"x", "×"}, {".", "·⋅∙⭘□⬜"}, {"...", "…"}, {"|", "│┃║┆┊¦⎡⎢⎣⎤⎥⎦"},
    {"=", "─━═┄┈‾¯"}, {"\"", "“”‘’"}, {"\n", "\r"}, {" ", "\v\f\u00a0\u2003\u2009\u202f\u3000"},
    {"", "\ufeff\u200b\ufe0e\ufe0f\x1a"}};
// clang-format on

/// What programs wrap around squares: a terminal's colours, JSON's escapes and NumPy's types.
constexpr const char* kWrappers[][2] = {
    {R"(\x1b\[[\d;]{0,40}m|\\ufe0[ef]|dtype=[^)\n]{1,20})", ""},
    {R"(\\u265[b5]|\\ud83d\\udc51)", "Q"},
    {R"(\\u00d7)", "x"},
    {R"(\\u(00b7|22c5|2219|2b58|25a1|2b1c))", "."},
    {R"(np\.\w{1,9}\(([^()[]{1,9})\)|np\.(True|False)_|(?:np\.)?array(\())", "$1$2$3"}};

/// UTF-8, unless a byte-order mark names another encoding.
std::string decoded(std::string bytes) {
  const bool is_utf32 =
      bytes.starts_with({"\xff\xfe\0\0", 4}) || bytes.starts_with({"\0\0\xfe\xff", 4});
  if (!is_utf32 && !bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) return bytes;
  std::string text(2 * bytes.size(), '\0');
  char *in = bytes.data(), *out = text.data();
  std::size_t in_left = bytes.size(), out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", is_utf32 ? "UTF-32" : "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left > 1) throw std::invalid_argument("it cannot be decoded; save it as UTF-8");
  return text.substr(0, text.size() - out_left);
}

std::string in_ascii(std::string_view utf8) {
  std::string text;
  while (!utf8.empty()) {
    if (utf8.starts_with("\r\n")) utf8.remove_prefix(1);
    const std::string_view character = first_character(utf8);
    std::string_view spelling = character >= "\u2500" && character <= "\u257f" ? "+" : character;
    for (const auto& [ascii, others] : kSpellings) {
      if (starts_with_utf8(character) && others.find(character) != others.npos) spelling = ascii;
    }
    text += spelling;
    utf8.remove_prefix(character.size());
  }
  if (!has_any(text, "\x1b\\(p")) return text;  // Every wrapper has one of these.
  for (const auto& [pattern, symbol] : kWrappers) text = replace_all(pattern, text, symbol);
  return text;
}

/// Takes any comment out of the text, and returns it. A # is also a blocked square, so it opens a
/// comment only before a word, or at the start of a line that is no row.
std::string take_comment(std::string& text) {
  std::size_t start = std::min(text.find("//"), text.find("/*"));
  const auto is_square = [](auto word) { return word.size() == 1 && has_only(word, kSquares); };
  if (text.starts_with("# ") && !std::ranges::all_of(split(text, " \t,;|"), is_square)) start = 0;
  for (std::size_t at = text.find('#'); at < start; at = text.find('#', at + 1)) {
    const bool follows_space = at == 0 || text[at - 1] == ' ';
    const char* word = R"(^#( |(?!\w+[/!?]))(?![qx]{2})[a-z]{2})";  // But not "#REF!".
    if (follows_space && matches(word, text.substr(at, 8))) start = at;
  }
  if (start == text.npos) return "";
  const std::size_t end = text.compare(start, 2, "/*") == 0 ? text.find("*/", start) : text.npos;
  std::string comment = text.substr(start, end == text.npos ? end : end + 2 - start);
  text.erase(start, comment.size());
  return comment;
}

/// Marks the rows of an innermost list. It may hold a whole board, as [".Q", "Q."] and [0 1; 1 0]
/// do, or be one row, which may have been wrapped. A file's only list is not one row.
std::string with_rows_marked(std::string list, bool is_nested, bool is_the_only) {
  const bool is_quoted = has_any(list, "\"'");
  const bool is_by_lines = has(list, ';') || (is_the_only && has(list, '\n'));
  const char* item = is_quoted     ? R"("[^"\n]{0,99}"|'[^'\n]{0,99}')"
                     : is_by_lines ? R"([^;\s[\](){}][^;\n[\](){}]{0,999})"
                                   : R"([^,\s[\](){}]{1,99})";
  const std::vector<Texts> items = find_all(item, list);
  std::size_t rows = 0, squares = 0;
  for (const Texts& match : items) {
    const Row row = cut({"", "[" + match[0] + "]"});
    const bool is_padded = is_quoted && match[0].size() == items.size() + 2;  // As in " Q  ".
    if (row.stranger.empty()) (is_padded || row.cells.size() > 1 ? rows : squares) += 1;
  }
  if (items.size() > 1 && 2 * rows >= items.size()) return replace_all(item, list, "\v$&\f");
  const bool is_row = (items.size() > 1 || has(list, ',')) && 2 * squares >= items.size();
  if (is_the_only || !is_row) return list;
  std::ranges::replace(list, '\n', kWrap);
  return is_nested ? kRowStart + list + kRowEnd : list;
}

std::string with_lists_marked(std::string_view text) {
  const bool is_the_only = !matches(R"([\])}][\s,]{0,99}[[({])", text);
  std::string done;
  int depth = 0;
  for (std::size_t start = text.npos; const char character : text) {
    done += character;
    if (has("[({", character)) {
      start = done.size() - 1;
      ++depth;
    } else if (has("])}", character) && depth > 0) {
      const bool is_nested = --depth > 0;
      if (start == text.npos) continue;  // The list that ends here had others inside it.
      done.replace(start, text.npos, with_rows_marked(done.substr(start), is_nested, is_the_only));
      start = text.npos;
    }
  }
  return done;
}

/// Returns the text without its comments, which it adds to the file.
std::string take_comments(const std::string& text, File& file) {
  std::string kept;
  Line last_outside_a_list;
  std::size_t open = 0;
  for (std::size_t at = 0, number = 1; at < text.size(); ++number) {
    Line line{fmt::format("line {}", number), text.substr(at, text.find('\n', at) - at)};
    at += line.text.size() + 1;
    if (number > kMostLines) refuse(line, "a grid file has at most {} lines", kMostLines);
    if (has(line.text, '\0')) refuse(line, "a zero byte is not text; save the file as UTF-8");
    const std::string comment = take_comment(line.text);
    if (!comment.empty()) file.comments.push_back({line.place, comment.substr(0, kLongestLine)});
    if (open == 0) last_outside_a_list = line;
    open += count_any(line.text, "[{") - count_any(line.text, "]}");
    const std::string_view item = trimmed(line.text);  // YAML's bullet is no square.
    const bool has_bullet = item.starts_with("- ") && has_any(item.substr(2, 1), "[\"'");
    kept += fmt::format("{}\n", has_bullet ? item.substr(2) : line.text);
  }
  if (open != 0) refuse(last_outside_a_list, "a bracket lacks its partner; give the whole list");
  return kept;
}

}  // namespace

File split_into_lines(const std::string& bytes) {
  File file;
  const std::string text = with_lists_marked(take_comments(in_ascii(decoded(bytes)), file));
  char before = '\n';
  for (std::size_t at = 0, number = 1, rows = 0; at < text.size(); before = text[at++]) {
    const std::size_t end = text.find_first_of(std::string{'\n', kRowStart, kRowEnd}, at);
    Line line{fmt::format("line {}", number), text.substr(at, end - at)};
    at = end;
    number += count_any(line.text, {&kWrap, 1}) + (text[end] == '\n' ? 1 : 0);
    std::ranges::replace(line.text, kWrap, ' ');
    if (before == kRowStart) line.place += fmt::format(", row {}", ++rows);
    if (line.text.size() > kLongestLine || rows > kMostLines) {
      refuse(line, "this is too long for a row or a title; write each row on a line of its own");
    }
    const bool is_beside_a_row = before == kRowEnd || text[end] == kRowStart;
    if (!is_beside_a_row || !has_only(line.text, kPunctuation)) file.lines.push_back(line);
  }
  return file;
}

}  // namespace nqueens::io::grid
