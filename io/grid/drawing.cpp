// Finds the one square block of rows. Its width is the one that accounts for most squares, and its
// rows are the lines of that width that are not rules. Then the block must be square, and its
// labels, blanks and marks must each have only one meaning.
#include <map>

#include "core/board.hpp"
#include "io/grid/grammar.hpp"

namespace nqueens::io::grid {
namespace {

using Rows = std::vector<Row>;

bool is_walled(const Row& row) { return has(row.line->text, '|'); }

/// A row such as "----" or "| * | * |" may be a rule.
bool is_one_stroke(const Row& row) {
  return is_strokes(row) && has_only(row.cells, row.cells.substr(0, 1));
}

/// A line of one stroke is a row only if it is drawn like the other rows, and its stroke could be
/// one of their squares.
void set_rules_aside(Drawing& drawing) {
  Rows& rows = drawing.rows;
  std::string used;
  for (const Row& row : rows) used += is_one_stroke(row) ? "" : row.cells;
  const Row model = std::ranges::min(rows, {}, [](const Row& row) {
    return std::tuple(is_one_stroke(row), !is_walled(row), row.is_packed);
  });
  const auto is_row = [&](const Row& row) {
    const bool is_alike = is_walled(row) == is_walled(model) && (model.is_packed || !row.is_packed);
    const bool may_be_square = has_any(row.cells, used + "*#") || !has_any(used, kFree);
    return !is_one_stroke(row) || (is_alike && may_be_square);
  };
  const auto rules = std::stable_partition(rows.begin(), rows.end(), is_row);
  drawing.rest.insert(drawing.rest.end(), rules, rows.end());
  rows.erase(rules, rows.end());
}

/// Stars above a board that is whole without them are a rule, and so are stars below it then.
/// Markdown demands a header, so a table that wants none has a blank one.
void drop_surplus_rows(Drawing& drawing) {
  Rows& rows = drawing.rows;
  const std::size_t n = drawing.width;
  if (n < kLeastDrawnSize || rows.size() <= n) return;
  const bool is_starred = has_only(rows[0].cells, "*");
  if (is_starred && rows.size() == n + 2 && has_only(rows.back().cells, "*")) rows.pop_back();
  const bool is_header = has_only(rows[0].cells, " ") && rows[1].line == rows[0].line + 2 &&
                         rows[n].line == rows[0].line + n + 1 && has(rows[0].line[1].text, '-');
  if (rows.size() == n + 1 && (is_starred || is_header)) rows.erase(rows.begin());
}

/// A drawing with no free square may be a larger one, with spaces or empty cells for those.
void require_no_lost_blanks(const Drawing& drawing, const std::vector<Line>& lines) {
  const std::size_t empty_lines = std::ranges::count(lines, "", &Line::text);
  const bool may_have_empty_rows = empty_lines > 0 && empty_lines + 1 >= drawing.width;
  const bool is_indented = drawing.rows[0].line->text.starts_with(' ');
  for (const Line& line : lines) {
    const std::string& text = line.text;
    if (!has_only(text, "Qq1xX#* \t,;|\"") || text.empty() || text == " ") continue;
    const bool has_spare_separator = count_any(text, ",;\t") >= count_any(text, "Qq1xX#*\"");
    if (has(text, "\"\"") || has(text, "||") || (has_any(text, ",;\t") && has_spare_separator)) {
      refuse(line, "an empty cell may or may not be a square; write . in every free square");
    }
    const bool is_ragged = has(text, "  ") || text.starts_with(' ') != is_indented;
    if (has_only(text, "Qq1xX#* ") && (is_ragged || (has(text, ' ') && may_have_empty_rows))) {
      refuse(line, "a space may or may not be a square; write . in every free square");
    }
  }
}

void require_square(const Drawing& drawing, const std::string& symbols) {
  const auto& [n, rows, rest] = drawing;
  const Line &first = *rows.front().line, &last = *rows.back().line;
  constexpr std::string_view kAdvice = "give one square board, with a line for each row";
  if (n > core::kMaxSize) refuse(first, "{} squares, but a row has at most 32; {}", n, kAdvice);
  if (rows.size() > n) refuse(*rows[n].line, "too many rows for a grid {} wide; {}", n, kAdvice);
  for (const Row& row : rest) {
    const std::size_t width = row.cells.size(), squares = count_any(row.cells, kSquares);
    const bool is_missed = rows.size() < n && width <= n + 1 && squares + 1 >= n;
    if (is_missed && squares == n && width == n) {
      refuse(*row.line, "this may be a rule or a row; remove it, or draw every row alike");
    }
    const bool is_among = row.line > &first && row.line < &last && !is_strokes(row);
    if (!is_missed && !is_among && !looks_like_a_row(row, n, symbols, row.line < &first)) continue;
    if (!row.stranger.empty()) refuse_stranger(row);
    refuse(*row.line, "the row is {} wide, but {} is {} wide; write all its squares", width,
           first.place, n);
  }
  if (rows.size() < n) {
    refuse(last, "the grid is {} wide but ends after row {}; {}", n, rows.size(), kAdvice);
  }
}

/// Labels count from 0 or 1, down the board or up it.
void require_labels_in_order(const Rows& rows) {
  const auto label = [](const Row& row) { return std::max(row.left_label, row.right_label); };
  const int first = label(rows.front()), last = label(rows.back());
  if (label(std::ranges::max(rows, {}, label)) < 0) return;
  const bool starts_low = std::min(first, last) == 0 || std::min(first, last) == 1;
  for (int expected = first; const Row& row : rows) {
    const int other_end = std::min(row.left_label, row.right_label);
    if (label(row) != expected || (other_end >= 0 && other_end != expected) || !starts_low) {
      refuse(*row.line, "the row labels do not count off the rows; mend or remove them");
    }
    expected += first < last ? 1 : -1;
  }
}

/// A blank must be as wide as its column's other blanks or, if there is none, as one of its marks.
bool has_usual_width(const Rows& rows, std::size_t column, std::size_t width) {
  int alike = 0;
  for (const Row& row : rows) {
    const bool is_alike = column < row.widths.size() && row.widths[column] == width;
    if (!is_alike && row.cells[column] == ' ') return false;
    alike += is_alike ? 1 : 0;
  }
  return alike > 1;
}

/// Free squares must be written in one way, or a cell that has lost its mark could pass for one.
void require_free_squares_alike(const Rows& rows, const std::string& symbols) {
  std::string decimals;
  for (const Row& row : rows) decimals += row.decimals;
  for (const Row& row : rows) {
    const bool has_plain_zero = count_any(row.cells, "0") > count_any(row.decimals, "0");
    if ((has(row.cells, '.') && !decimals.empty()) || (has_plain_zero && has(decimals, '0'))) {
      refuse(*row.line, "a number may have been cut at its point; write every free square alike");
    }
    if (has(row.cells, ' ') && has_any(symbols, "._-0")) {
      refuse(*row.line, "a blank cell among written free squares; write . in every free square");
    }
    for (std::size_t column = 0; column < std::min(row.widths.size(), rows.size()); ++column) {
      if (row.cells[column] != ' ' || has_usual_width(rows, column, row.widths[column])) continue;
      refuse(*row.line, "the blank cells differ in width; write . in every free square");
    }
  }
}

/// People also write *, # and X for queens, free squares, shading and frames.
void require_blocked(const Rows& rows, const std::string& symbols, std::string_view mark) {
  const std::size_t first = symbols.find(mark);
  if (first == symbols.npos) return;
  const auto refuse_if = [&](bool is_doubtful, std::string_view doubt) {
    if (is_doubtful) refuse(*rows[first / rows.size()].line, "{} {}; {}", mark, doubt, kHowToDraw);
  };
  std::string colours[2], border = rows.front().cells + rows.back().cells;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    for (std::size_t c = 0; c < rows.size(); ++c) colours[(r + c) % 2] += rows[r].cells[c];
    border += {rows[r].cells.front(), rows[r].cells.back()};
  }
  const auto is_shaded = [&](const std::string& dark, const std::string& light) {
    return !has_any(dark, kFree) && 2 * count_any(dark, mark) > dark.size() &&
           4 * count_any(light, mark) < light.size();
  };
  const auto has_one = [&](const Row& row) { return count_any(row.cells, mark) == 1; };
  refuse_if(!has_any(symbols, kFree), "leaves no square free, so it may mark the free squares");
  refuse_if(is_shaded(colours[0], colours[1]) || is_shaded(colours[1], colours[0]),
            "follows a chessboard's colours, so it may be shading");
  refuse_if(!has_any(symbols, kQueens) && std::ranges::all_of(rows, has_one),
            "stands once in each row, so it may mark the queens");
  refuse_if(mark == "*" && 2 * count_any(symbols, mark) > symbols.size(),
            "covers over half the board, so it may mark the free squares");
  refuse_if(mark != "X" && has_only(border, mark), "goes round the board, so it may be a frame");
}

}  // namespace

Drawing find_drawing(const std::vector<Line>& lines) {
  const Style style = style_of(lines);
  Rows cuts;
  std::map<std::size_t, std::size_t> squares_by_width{{0, 0}};
  for (const Line& line : lines) {
    const Row& row = cuts.emplace_back(cut(line, style));
    if (!row.is_all_squares()) continue;
    squares_by_width[row.cells.size()] += is_strokes(row) && row.is_packed ? 1 : row.cells.size();
  }
  const auto squares = [](const auto& width) { return width.second; };
  Drawing drawing{std::ranges::max_element(squares_by_width, {}, squares)->first};
  for (const Row& row : cuts) {
    const bool fits = row.is_all_squares() && row.cells.size() == drawing.width;
    if (!row.cells.empty()) (fits ? drawing.rows : drawing.rest).push_back(row);
  }
  if (!drawing.rows.empty()) set_rules_aside(drawing);
  drop_surplus_rows(drawing);
  return drawing;
}

std::string read_drawing(const Drawing& drawing, const std::vector<Line>& lines) {
  std::string squares;
  for (const Row& row : drawing.rows) squares += row.cells;
  if (!has_any(squares, kFree)) require_no_lost_blanks(drawing, lines);
  require_square(drawing, squares);
  require_labels_in_order(drawing.rows);
  require_free_squares_alike(drawing.rows, squares);
  for (const char* mark : {"*", "#", "X"}) require_blocked(drawing.rows, squares, mark);
  return squares;
}

}  // namespace nqueens::io::grid
