// Names what a file holds when it is not a grid. Nothing here decides whether a file is read: it
// only replaces a reason such as "too many rows for a grid 1 wide" with the true one.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/grid/margin.hpp"
#include "cli/grid/pattern.hpp"
#include "cli/grid/reading.hpp"

namespace nqueens::cli::grid {
namespace {

constexpr std::string_view kDrawIt =
    "draw the board with Q, x and . or give N and each --queen ROW,COL";

const Line* first_match(const Lines& lines, const Pattern& pattern) {
  const auto found = std::find_if(lines.begin(), lines.end(), [&](const Line& line) {
    return !line.is_comment && pattern.find(line.text).has_value();
  });
  return found == lines.end() ? nullptr : &*found;
}

void refuse_all_on_one_line(const Line& line) {
  const Row row = cut_row(line.text);
  const auto n = static_cast<std::size_t>(std::lround(std::sqrt(row.cells.size())));
  if (row.is_all_squares() && n > 2 && n * n == row.cells.size()) {
    refuse(line, fmt::format("{0} squares on one line; for a board of {1} by {1}, write each row "
                             "on a line of its own",
                             n * n, n));
  }
}

/// The first of several lines that seem to leave their free squares blank, if no line writes one.
const Line* first_with_gaps(const Lines& lines) {
  static const Pattern label(R"(^[\s|]*(row )?\d\d?\b:?)");
  std::vector<const Line*> found;
  bool has_mark = false;
  bool has_bare_label = false;  // An empty row, once its spaces are trimmed.
  for (const Line& line : lines) {
    const std::optional<Match> labelled = label.find(line.text);
    const std::string& text = labelled ? labelled->rest : line.text;
    if (line.is_comment || has_word(text) || !strokes_of(text).empty()) continue;
    if (numbers_in(text).size() > 2 && is_permutation(numbers_in(line.text))) continue;
    const Row row = cut_row(text);
    if (has_any(row.cells, kFree)) return nullptr;
    has_mark |= has_any(row.cells, "QqxX#");
    if (has_only(row.cells, "QqxX#*123456789") &&
        (text.find("  ") != text.npos || has_empty_cell(text))) {
      found.push_back(&line);
    }
    has_bare_label |= labelled && text.empty();
  }
  const std::size_t enough = !has_mark ? 3 : has_bare_label ? 1 : 2;
  return found.size() >= enough ? found.front() : nullptr;
}

/// `data` is the lines that hold more than words and punctuation.
void refuse_numbers(const Lines& data) {
  const auto all = [&data](auto holds) {
    return std::all_of(data.begin(), data.end(), [&](const Line& line) {
      return has_only(line.text, fmt::format("{}{}-", kDigits, kPunctuation)) &&
             holds(numbers_in(line.text), line.text);
    });
  };
  using Numbers = std::vector<std::size_t>;
  const auto is_not_binary = [](const Line& line) { return has_any(line.text, "23456789"); };
  if (std::none_of(data.begin(), data.end(), is_not_binary)) return;
  if (all([](const Numbers& numbers, auto&) { return numbers.size() == 1; })) {
    refuse(data.front(),
           fmt::format("{} not a grid; put the columns on one line, {}",
                       data.size() == 1 ? "a single number is" : "one number a line is", kDrawIt));
  }
  if (data.size() > 1 &&
      all([](const Numbers& numbers, auto&) { return is_permutation(numbers); })) {
    refuse(data[1], "a second line of columns; give one board");
  }
  if (data.size() == 1 &&
      all([](const Numbers& numbers, auto&) { return !is_permutation(numbers); })) {
    refuse(data.front(), fmt::format("one line of numbers is read as columns only if it has each "
                                     "of 1 to n, or of 0 to n - 1, once; otherwise {}",
                                     kDrawIt));
  }
}

}  // namespace

void refuse_other_data(const Lines& lines, const Reading& best) {
  static const Pattern shortened(R"(\d\.?,? +\.\.\.,? +\d)");
  if (const Line* line = first_match(lines, shortened)) {
    refuse(*line, "the array was shortened with ... when it was printed; print all of it");
  }
  const bool is_mostly_a_grid = best.rows > 1 && best.squares > 2 * best.rows;
  constexpr std::string_view kAdvice = "write . in every free square";
  const bool says_so = best.refusal.ends_with(kAdvice);
  if (const Line* line = says_so ? nullptr : first_with_gaps(lines)) {
    if (!is_mostly_a_grid) {
      refuse(*line, fmt::format("the blank squares cannot be counted; {}", kAdvice));
    }
    throw std::invalid_argument(fmt::format("{}; if blanks were lost, {}", best.refusal, kAdvice));
  }
  if (is_mostly_a_grid) return;

  static const Pattern parameters(R"(^\s*(letting\s|given\s|language\s+essence)"
                                  R"(|(int: *)?\w+\s*=\s*(\d+\s*;|\[[^[]*\]\s*;|\[\||array\dd)))");
  if (const Line* line = first_match(lines, parameters)) {
    refuse(*line, fmt::format("MiniZinc or Essence parameters are not a grid; {}", kDrawIt));
  }
  static const Pattern coordinates(R"([[({] ?\d\d?(, ?| )\d\d? ?[\])}])"         // (4, 2)
                                   R"(|^\s*([a-z]\w* )?\d\d?[\s,;]+\d\d?\s*$)"   // Q 4 2
                                   R"(|^\s*(\d\d?,\d\d?[ ;]+)+\d\d?,\d\d?\s*$)"  // 4,2 5,7
                                   R"(|^\s*(Q?[a-h][1-8][ ,]*)+$)"               // d2, e7
                                   R"(|"(row|col|column).:)");
  const Line* pair = first_match(lines, coordinates);
  const auto has_large_number = [](const Line& line) { return has_any(line.text, "23456789("); };
  if (pair != nullptr && std::any_of(lines.begin(), lines.end(), has_large_number)) {
    refuse(*pair, fmt::format("a list of coordinates is not a grid; {}", kDrawIt));
  }
  require_paired_brackets(lines);

  Lines data;
  std::copy_if(lines.begin(), lines.end(), std::back_inserter(data), [](const Line& line) {
    return !line.is_comment && !has_word(line.text) && !has_only(line.text, kPunctuation);
  });
  if (!data.empty() && best.rows <= 1 && count_of(data.back().text, '[') < 2) {
    refuse_all_on_one_line(data.back());
  }
  refuse_numbers(data);
}

}  // namespace nqueens::cli::grid
