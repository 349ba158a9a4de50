// Checks the text that is set aside: titles, footers and comments. To skip "queen at b2" would
// count another board than the writer meant, so such text may not name a square, give another
// size, or say what a mark means. "Solution 3" and "Solved in 2 ms" are harmless.
#include "io/grid/grammar.hpp"

namespace nqueens::io::grid {
namespace {

const std::string kSizeName = "(?:n|(?:board_?)?size|dimension|width|height|rows|columns|cols)";
const std::string kBoardName = "((chess)?board|grid|rows|squares|cells|matrix|puzzle|solution)";
constexpr const char* kSizesFromFour = "four five six seven eight nine ten eleven twelve";
const std::string kSizes[] = {
    R"(\b(\d{1,3}) ?(?:x|\*|-?by-?) ?(\d{1,3})\b)",                     // 8x8
    R"(\w\[(\d\d?)\]\[\d\d?\](?! ?= ?\w))",                             // board[8][8]
    "\\b" + kSizeName + R"(["']? ?(?:[=:]|is|be|of)? ?"?(\d{1,3})\b)",  // n = 8
    R"(\bboard of (\d{1,3})\b)",                                        // a board of 8
    R"(\b(\d{1,3})[ -]?(?:queens|rows|columns)\b)"};                    // 8 queens

constexpr const char* kSquare =
    R"((^|[^\d.:])[1-9]?\d ?[,;] ?\d\d?\b(?! ?(m?s|sec|seconds)\b))"         // 1,2
    R"(|[[({] ?\d\d?[ /|:]\d\d? ?[\])}]|\[\d\d?\] ?\[\d\d?\])"               // (1 2) and [1][2]
    R"(|\b(queens?|q|x|block(ed)?)( at| on| in)?\W{1,3}\d\d?[ :/-]\d\d?\b)"  // queen 1 2
    R"(|\b[xri] ?[=:]? ?\d\d?\W{0,3}[ycj] ?[=:]? ?\d)";                      // r1c2

const std::string kMark =
    R"((["'`]?[qx01#*._-]["'`]?|(dot|star|asterisk|zero|one)s|(hash|cross)es))";
const std::string kBlocking = R"(\b(block|obstacle|forbid|wall|hole|allow|(un)?avail))";
const std::string kMeaning = R"((\b(queen|free|empty|open|vacant|occup|taken)|)" + kBlocking + ")";
const std::string kIs = R"(( ?([=:(]|[-=]>|→) ?| (is|are|as|by|with|for|(mean|mark|denote)s?) ))";
const std::string kWords = R"(( ?\b\w{1,9}\b){0,3} ?["']?)";
const std::string kLegends[] = {
    "(^|[ (,;])" + kMark + "( stands?)?(" + kIs + R"(|\b - ))" + kWords + kMeaning,  // 1 = blocked
    kMeaning + R"(\w{0,4})" + kWords + kIs + kMark + R"((\.?$|[ ,;)]))",             // queens are X
    R"((\bx\b|\b[01]('?s| represents?| shows?) ).{0,40})" + kMeaning,                // x queen
    "(^|[(,;:/*#] ?)(x ?:|" + kMark + " ?=) ?[^ -@[-`{-~]{2,20}($|[ ,;)])"};         // X = Dame

/// As in "row 2", "column c" and "the first row".
bool names_one(const std::string& line, std::string_view text) {
  return matches("\\b" + line + R"(s?\W{0,3}(\d|[a-z]\b|one|two|three))", text) ||
         matches(R"((\d(st|nd|rd|th)|first|second|third|last|top) )" + line + "\\b", text);
}

bool names_a_square(const std::string& text, std::size_t n) {
  for (const Texts& square : find_all(R"(\b(?:qx?)?([a-z])[1-9]\d?\b(?!\.\d))", text)) {  // b2
    if (label_value(square[1]) <= std::max<int>(n, 8)) return true;
  }
  const bool row = names_one("(row|rank)", text), column = names_one("(col|column|file)", text);
  return matches(kSquare, text) || (row && column) || ((row || column) && matches(kMeaning, text));
}

/// Refuses another size than the board's, and takes its own out of the text. True if it had that.
bool take_sizes(const Line& line, std::string& text, const std::string& squares, bool is_above) {
  const std::size_t n = side_of(squares), queens = count_any(squares, kQueens);
  const auto require = [&](bool fits) {
    if (!fits) refuse(line, "this does not fit a board of {0} by {0}; correct or remove it", n);
  };
  // A judge's first line gives the size, and may add the number of columns, queens or obstacles.
  for (const std::size_t second : {n, queens, count_any(squares, kBlocked)}) {
    if (is_above && fmt::format("{} {}", n, second) == text) text = std::to_string(n);
  }
  if (is_above && text == std::to_string(n)) return true;
  require(!is_above || !matches("^([4-9]|[12]\\d|3[012])$", text));
  for (int number = 4; const auto word : split(kSizesFromFour, " ")) {
    text = replace_all(fmt::format("\\b{}\\b", word), text, std::to_string(number++).c_str());
  }
  bool gives_size = false;
  for (const std::string& pattern : kSizes) {
    for (const Texts& size : find_all(pattern, text)) {
      const bool is_size = std::stoul(size[1]) == n && std::stoul(size.back()) == n;
      require(is_size || (std::stoul(size[1]) == queens && matches("queens", size[0])));
      gives_size |= is_size;
    }
    text = replace_all(pattern, text, "~");
  }
  return gives_size;
}

}  // namespace

/// Such a line may be a further row, mistyped or with a remark. Numbers, times and dates are not.
bool looks_like_a_row(const Row& row, std::size_t n, const std::string& symbols, bool is_above) {
  const std::string familiar = symbols + "QqxX";
  const std::string_view text = trimmed(row.line->text);
  const char* number = R"(^(0|[#(]? ?[1-9]\d?[.):]?|(\d\d) ?[x ] ?\2|[1-9]\d* solutions)$)";
  const char* time = R"(^(\d+([:/]\d+)+|\d+([-.])\d\d?\3\d+|\d+\.\d+ ?[a-z]*)$)";
  if (is_above && (text == "Q" || has_only(row.cells, " "))) return false;  // An emblem or header.
  if (is_strokes(row) || count_column_labels(text) > 0) return false;
  if (matches(number, text) || matches(time, text)) return false;
  if (row.is_all_squares()) return true;
  if (!matches("[a-pr-wyz]{2}", text)) return 2 * count_any(row.cells, familiar) > row.cells.size();
  const std::string_view start = std::string_view(row.cells).substr(0, n);  // A remark may follow.
  return start.size() == n && has_only(start, familiar) && !has_only(start, "-_*#");
}

/// As in "a b c d" and "| (index) | 0 | 1 | 2 | 3 |". It is 0 for any other text.
std::size_t count_column_labels(std::string_view text) {
  const std::vector<std::string_view> words = split(text, fmt::format("{}*", kPunctuation));
  std::vector<int> labels;
  for (const std::string_view word : words) {
    if (label_value(word) >= 0) labels.push_back(label_value(word));
  }
  if (labels.size() < kLeastDrawnSize || 2 * labels.size() < words.size()) return 0;
  if (labels.front() > labels.back()) std::ranges::reverse(labels);
  const auto skips = [](int label, int next) { return next != label + 1; };
  const bool count_up = std::ranges::adjacent_find(labels, skips) == labels.end();
  return count_up && labels[0] <= 1 ? labels.size() : 0;
}

void require_known_keys(const std::vector<Line>& lines) {
  if (std::ranges::none_of(lines, [](const Line& line) { return has(line.text, '{'); })) return;
  for (int others = 0; const Line& line : lines) {
    for (const Texts& key : find_all(R"(["']([^"']{0,99})["']\s{0,8}:\s{0,8}(\[?))", line.text)) {
      const bool is_list = key[2] == "[";  // "rows" may be the size or the board.
      if (!is_list && matches("^" + kSizeName + "$", key[1])) continue;
      if (++others > 1 || !matches("^" + kBoardName + "$", key[1])) {
        refuse(line, "the key {} may change the board; draw it all under 'board'", quote(key[1]));
      }
    }
  }
}

/// Returns whether the line gives the board's size.
bool check_margin(const Line& line, const std::string& squares, bool is_above) {
  const std::size_t n = side_of(squares);
  const std::size_t labels = count_column_labels(line.text);
  if (labels > n) refuse(line, "this labels more columns than the board's {}; draw all of it", n);
  if (labels > 0) return false;
  std::string text = replace_all("\\s+", std::string(trimmed(line.text)), " ");
  const bool gives_size = take_sizes(line, text, squares, is_above);
  const char* numbered = R"(\b(solution|puzzle|board|example|problem|case|test) #?\d+\b(?!,\d))";
  text = replace_all(numbered, text, "~");
  const std::size_t numbers = has_only(text, "0123456789 \t") ? split(text, " \t").size() : 0;
  if (names_a_square(text, n) || (numbers > 1 && !(is_above && numbers == 3))) {  // As "8 8 2".
    refuse(line, "this may name a square; draw it or use --queen or --block, and remove this");
  }
  const auto is_here = [&](const std::string& pattern) { return matches(pattern, text); };
  const bool may_mean_ones = has(squares, '1') && !has_any(squares, kBlocked);
  if (std::ranges::any_of(kLegends, is_here) || (may_mean_ones && is_here(kBlocking))) {
    refuse(line, "this says what a mark means; remove it, and {}", kHowToDraw);
  }
  return gives_size;
}

}  // namespace nqueens::io::grid
