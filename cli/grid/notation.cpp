// Boards that are written on one line: FEN, the column of each row's queen, and rows side by side.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "cli/grid/margin.hpp"
#include "cli/grid/pattern.hpp"
#include "cli/grid/reading.hpp"

namespace nqueens::cli::grid {
namespace {

using Squares = std::vector<std::string>;

/// The ranks of a FEN record, which may have a tag before it and its other five fields after it.
std::optional<std::string> find_fen(const Line& line) {
  if (!has(line.text, '/')) return std::nullopt;
  static const Pattern fen(R"(^[\s["'`]*(?:(?:fen|board)[\s:=("']+)?([\w.#*]+(?:/[\w.#*]+)+))"
                           R"((?: [wb](?: [-\w]+){0,4})?[\s\]"')`;]*$)");
  const std::optional<Match> match = fen.find(line.text);
  return match ? std::optional(match->groups[1]) : std::nullopt;
}

/// A number stands for that many free squares.
std::string squares_of_rank(const Line& line, std::string_view rank) {
  std::string squares;
  while (!rank.empty()) {
    const std::string_view digits = rank.substr(0, rank.find_first_not_of(kDigits));
    const char symbol = rank.front();
    if (has("kKrRbBnNpP", symbol)) {
      refuse(line, fmt::format("the FEN has a piece '{}', but only queens can be placed", symbol));
    }
    if (symbol == '0' || (digits.empty() && !has("QqxX#._", symbol))) {
      refuse(line, fmt::format("'{}' has no meaning in FEN; write a line for each row", symbol));
    }
    squares += digits.empty() ? std::string{symbol} : std::string(numbers_in(digits).front(), '.');
    rank.remove_prefix(digits.empty() ? 1 : digits.size());
  }
  return squares;
}

Squares squares_of_fen(const Line& line, const std::string& fen) {
  // With its free squares written out, a row such as "1..." could be using 1 for a queen.
  if (has_any(fen, kDigits) && has_any(fen, "._")) {
    refuse(line, "this is neither FEN nor a grid; write a line for each row");
  }
  const std::vector<std::string_view> ranks = split(fen, "/");
  Squares rows;
  for (const std::string_view rank : ranks) {
    rows.push_back(squares_of_rank(line, rank));
    if (rows.back().size() != ranks.size()) {
      refuse(line, fmt::format("the FEN has {} ranks, but rank {} from the top is {} wide",
                               ranks.size(), rows.size(), rows.back().size()));
    }
  }
  return rows;
}

/// The numbers of a line such as "2 4 1 3" or "Solution: [1, 3, 0, 2]", if they are a permutation.
std::optional<Squares> squares_of_columns(const Line& line) {
  static const Pattern columns(R"(^(?:\s*(?:(?:solution|columns)[ #\d]*:|array))?)"
                               R"([\s[({]*(\d+(?:(?:\s*,\s*|\s+)\d+)+)[\s\])}]*$)");
  const std::optional<Match> match = columns.find(line.text);
  if (!match) return std::nullopt;
  const std::vector<std::size_t> numbers = numbers_in(match->groups[1]);
  const bool may_be_one_square = numbers.size() == 2 && has_any(line.text, ",[({");
  if (!is_permutation(numbers) || may_be_one_square) return std::nullopt;
  const std::size_t base = *std::min_element(numbers.begin(), numbers.end());
  Squares rows(numbers.size(), std::string(numbers.size(), '.'));
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row][numbers[row] - base] = 'Q';
  return rows;
}

/// The rows of "[.Q.., ...Q, Q..., ..Q.]", as Java and Go print a list of strings.
std::optional<Squares> squares_of_words(const Line& line) {
  const std::vector<std::string_view> words = split(line.text, " ,[]");
  const auto is_row = [&words](std::string_view word) {
    return word.size() == words.size() && has_only(word, "QqxX#._-");
  };
  const bool is_board = words.size() > 2 && std::all_of(words.begin(), words.end(), is_row) &&
                        has_any(line.text, "Qq.") && has_any(line.text, kFree);
  return is_board ? std::optional(Squares(words.begin(), words.end())) : std::nullopt;
}

/// "1 2 3 4" labels the columns of a drawing, and "1 0" is a row of one, if there is any trace of
/// that drawing: another line that is no prose, or padding to line the numbers up.
void require_no_labels(const Lines& lines, const Line& columns) {
  const std::vector<std::size_t> numbers = numbers_in(columns.text);
  const auto is_trace = [&columns](const Line& line) {
    const std::string& text = line.text;
    if (&line == &columns) return has(text, '\t') || text[0] == ' ' || text.find("  ") != text.npos;
    return line.has_word ? has_several_squares(line) : text.size() > 1;
  };
  const bool is_in_order = numbers.size() == 2 || std::is_sorted(numbers.begin(), numbers.end());
  if (is_in_order && std::any_of(lines.begin(), lines.end(), is_trace)) {
    refuse(columns, "these may be labels or a row; draw the board, with . in every free square");
  }
}

/// A line of column labels, or a row, beside which a line of n numbers may be a labelled row too.
bool is_part_of_a_table(const Line& line, std::size_t n) {
  if (line.has_word) return false;
  return has(line.text, '|') || is_column_labels(line, n) ||
         (n > 2 && (is_column_labels(line, n - 1) || split(line.text, kPunctuation).size() >= n));
}

/// Refuses any line but `except` that is more than a title to a board of n by n.
void require_only_text(const Lines& lines, std::size_t n, const Line* except) {
  const Style style{.n = n, .symbols = except != nullptr && find_fen(*except) ? "Q" : "01"};
  int rules = 0;
  for (const Line& line : lines) {
    if (&line == except || line.is_comment || has_only(line.text, " \t`\"")) continue;
    // More than two rules are rather the rows of a board drawn with - or _.
    if (is_solid(line) && cut_row(line.text).cells.size() != n && ++rules <= 2) continue;
    const bool is_another = squares_of_columns(line) || squares_of_words(line) ||
                            find_list({line}) ||
                            (find_fen(line) && split(line.text, "/").size() > 3);
    if (is_another || is_part_of_a_table(line, n) ||
        looks_like_a_row(line, cut_row(line.text), style)) {
      refuse(line, "this is neither a title nor part of the board; give one board");
    }
    require_no_contradiction(line, style);
  }
}

}  // namespace

std::vector<Reading> read_notations(const Lines& lines) {
  std::vector<Reading> readings;
  for (const Line& line : lines) {
    const std::optional<std::string> fen = find_fen(line);
    const std::optional<Squares> columns = squares_of_columns(line);
    const std::optional<Squares> written = columns ? columns : squares_of_words(line);
    if (!fen && !written) continue;
    Reading reading{.place = line.place, .rows = 1, .squares = fen ? split(*fen, "/").size() : 0};
    try {
      const Squares rows = written ? *written : squares_of_fen(line, fen.value_or(""));
      reading.squares = rows.size();
      if (rows.size() > core::kMaxSize) {
        refuse(line,
               fmt::format("{} rows, but a board has at most {}", rows.size(), core::kMaxSize));
      }
      if (columns) require_no_labels(lines, line);
      require_only_text(lines, rows.size(), &line);
      reading.board = puzzle_of(rows);
    } catch (const std::invalid_argument& refusal) {
      reading.refusal = refusal.what();
    }
    readings.push_back(reading);
    // Each costs a pass over the file, and only one can succeed.
    constexpr std::size_t kEnough = 10;
    if (readings.size() == kEnough) break;
  }
  return readings;
}

Reading read_empty_board(const Lines& others) {
  try {
    require_only_text(others, 0, nullptr);
    return {.board = Puzzle{}, .place = others.front().place};
  } catch (const std::invalid_argument& refusal) {
    return {.refusal = refusal.what()};
  }
}

}  // namespace nqueens::cli::grid
