// Drawings that make a square board, but may well stand for a different one.
#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <span>

#include "cli/grid/margin.hpp"
#include "cli/grid/reading.hpp"

namespace nqueens::cli::grid {
namespace {

using Rows = std::vector<DrawnRow>;

/// The first row that has one of the symbols, or null.
const Line* first_with(const Rows& rows, std::string_view symbols) {
  for (const DrawnRow& drawn : rows) {
    if (has_any(drawn.row->cells, symbols)) return drawn.line;
  }
  return nullptr;
}

/// Where a line has its spaces, as in "# ##" for "Q xx".
std::string spacing_of(const Line& line) {
  std::string spacing = line.text.substr(0, line.text.find_last_not_of(' ') + 1);
  std::replace_if(
      spacing.begin(), spacing.end(), [](char c) { return c != ' '; }, '#');
  return spacing;
}

/// The lines of nothing but spaces among the rows, and next to them.
std::vector<const Line*> blank_lines_at(const Lines& lines, const Rows& rows) {
  const auto is_blank = [](const Line& line) {
    return !line.is_comment && has_only(line.text, " ");
  };
  const Line* first = rows.front().line;
  while (first != lines.data() && is_blank(first[-1])) --first;
  std::vector<const Line*> blanks;
  for (const Line& line : std::span(first, lines.data() + lines.size())) {
    if (is_blank(line)) blanks.push_back(&line);
    if (!is_blank(line) && &line > rows.back().line) break;
  }
  return blanks;
}

/// How many columns the marks would span, if the spaces between them were squares too.
std::size_t span_of_marks(const Rows& rows) {
  std::set<std::size_t> places;
  for (const DrawnRow& drawn : rows) {
    const std::string& text = drawn.line->text;
    for (const std::string_view marks : split(text, " ")) {
      for (const char& mark : marks) places.insert(&mark - text.data());
    }
  }
  std::size_t pitch = 0;
  for (const std::size_t place : places) pitch = std::gcd(pitch, place - *places.begin());
  return pitch == 0 ? 1 : (*places.rbegin() - *places.begin()) / pitch + 1;
}

/// Whether the lines also draw a larger board, with spaces for its free squares. Its empty rows are
/// lines of spaces as wide as the others, or empty lines if an editor has trimmed them all.
bool spaces_may_be_squares(const Lines& lines, const Rows& rows) {
  const std::size_t n = rows.size();
  const Line& top = *rows.front().line;
  const std::string spacing = spacing_of(top);
  bool is_ragged = false;
  for (const DrawnRow& drawn : rows) {
    if (has_any(drawn.line->text, kPunctuation.substr(1))) return false;
    is_ragged |= spacing_of(*drawn.line) != spacing;
  }
  std::vector<const Line*> blanks = blank_lines_at(lines, rows);
  // Ragged rows are only careless if half of the larger board would be missing.
  if (is_ragged) return n <= 2 || span_of_marks(rows) < 2 * (n + blanks.size());

  const auto is_full_width = [&](const Line* line) {
    const std::size_t width = line->text.size();
    return width >= spacing.size() && (width > 2 || (width == 2 && top.text.size() == 2));
  };
  if (std::any_of(blanks.begin(), blanks.end(), is_full_width)) return true;
  std::erase_if(blanks, [](const Line* line) { return !line->text.empty(); });
  if (blanks.size() > std::max<std::size_t>(2, n + 1)) return true;  // More than double spacing.

  // Marks that fill three columns or more, and no others, are hardly chance.
  if (n > 2 || blanks.empty() || top.text.ends_with(' ') || rows.front().row->cells == "1") {
    return false;
  }
  const auto has_gap = [&spacing](std::size_t width) {
    return spacing.find(std::string(width, ' ')) != std::string::npos;
  };
  if (has_gap(n + 1)) return true;  // Each square may be several characters wide.
  const bool is_parted = std::any_of(blanks.begin(), blanks.end(), [&](const Line* line) {
    return line > &top && line < rows.back().line;
  });
  const bool is_tall_enough = n + blanks.size() >= std::max<std::size_t>(spacing.size(), 3);
  return is_tall_enough && (spacing.starts_with(' ') || has_gap(is_parted ? 1 : 2));
}

/// Whether, Q and x aside, one colour of the chessboard is all in `lights` and the other in
/// `darks`.
bool is_shaded(const Rows& rows, std::string_view lights, std::string_view darks) {
  std::string colours[2];
  for (std::size_t r = 0; r < rows.size(); ++r) {
    for (std::size_t c = 0; c < rows.size(); ++c) {
      const char cell = rows[r].row->cells[c];
      if (!has(kQueens, cell) && !has("xX", cell)) colours[(r + c) % 2] += cell;
    }
  }
  const int light = has_any(colours[0], lights) ? 0 : 1;
  return colours[light].size() > 2 && colours[1 - light].size() > 2 &&
         has_only(colours[light], lights) && has_only(colours[1 - light], darks);
}

/// A blank cell that is narrower than the others may have lost its queen. Between walls or in a
/// bare list, each column may have its own width.
void require_blanks_alike(const Rows& rows) {
  const std::string& top = rows.front().line->text;
  const bool is_by_column = has(top, '|') || (has(top, ',') && !has_any(top, "\"'"));
  std::size_t blanks = 0;
  for (const DrawnRow& drawn : rows) blanks += count_of(drawn.row->cells, kBlankCell);
  std::map<std::size_t, std::size_t> widths;
  for (const DrawnRow& drawn : rows) {
    const std::vector<std::size_t>& own = drawn.row->widths;
    for (std::size_t c = 0; c < own.size(); ++c) {
      // The only blank cell has nothing but full ones to be compared with.
      if ((drawn.row->cells[c] != kBlankCell && blanks > 1) || own[c] == kUnknownWidth) continue;
      if (widths.try_emplace(is_by_column ? c : 0, own[c]).first->second != own[c]) {
        refuse(*drawn.line, "the cells differ in width; write . in every free square");
      }
    }
  }
}

void require_blanks_to_be_free(const Rows& rows) {
  const Line* first_blank = first_with(rows, " ");
  if (first_blank == nullptr) return;
  if (rows.size() == 1 && !(has(first_blank->text, '|') && has_only(first_blank->text, "| "))) {
    refuse(*first_blank, "this is empty, and holds no board");
  }
  if (first_with(rows, kFree) != nullptr && !is_shaded(rows, " ", kFree)) {
    refuse(*first_blank, "a blank cell among written free squares; write . in every free square");
  }
  const Line* digit = first_with(rows, "1");
  if (digit != nullptr && (rows.size() <= 2 || first_with(rows, "Qq") != nullptr)) {
    refuse(*digit, "the 1 may be a label or a queen; remove labels, and write Q for a queen");
  }
  require_blanks_alike(rows);
}

bool is_framed_by(const Rows& rows, char mark) {
  const std::string edge(rows.size(), mark);
  return rows.front().row->cells == edge && rows.back().row->cells == edge &&
         std::all_of(rows.begin(), rows.end(), [mark](const DrawnRow& drawn) {
           return drawn.row->cells.front() == mark && drawn.row->cells.back() == mark;
         });
}

/// Whether the first or last row is all one stroke that the other rows have no use for: dashes or
/// underscores where they agree on another free square, or solid stars where they are spaced out.
bool may_be_a_rule(const DrawnRow& edge, const Rows& rows) {
  const char stroke = edge.row->cells.front();
  if (!has("-_*", stroke) || count_of(edge.row->cells, stroke) != rows.size()) return false;
  std::set<char> free;
  for (const DrawnRow& drawn : rows) {
    if (&drawn == &edge) continue;
    if (has(drawn.row->cells, stroke)) return false;
    for (const char cell : drawn.row->cells) {
      if (has(kFree, cell)) free.insert(cell);
    }
  }
  if (stroke != '*') return rows.size() >= 4 && free.size() == 1;
  return is_solid(*edge.line) && edge.line->text.size() != rows[1].line->text.size();
}

/// Each row, as in "[1.]" or "[0.0]", is also a single entry of a matrix.
bool may_be_one_number_a_line(const Rows& rows) {
  return rows.size() > 1 && std::all_of(rows.begin(), rows.end(), [](const DrawnRow& drawn) {
           return has_any(drawn.row->cells, kDigits) && has(drawn.row->cells, '.') &&
                  cut_row(drawn.line->text).cells.size() == 1;
         });
}

/// Two pairs of 0s and 1s may be the places of two queens.
bool may_be_coordinates(const Rows& rows) {
  return rows.size() == 2 && std::all_of(rows.begin(), rows.end(), [](const DrawnRow& drawn) {
           return has_only(drawn.row->cells, kDigits) && has(drawn.line->text, '(');
         });
}

/// A tiny board's free square proves nothing if it stands among blank cells, or is a 0 that with a
/// 1 may label the rows or the columns.
bool has_written_free_square(const Rows& rows) {
  const auto has_more_cells = [](const DrawnRow& drawn) {
    return cut_row(drawn.line->text, {Cut::kCells}).cells.size() > drawn.row->cells.size();
  };
  if (rows.size() <= 2 && std::any_of(rows.begin(), rows.end(), has_more_cells)) return false;
  if (rows.size() != 2) return first_with(rows, kFree) != nullptr;
  const std::string cells = rows[0].row->cells + rows[1].row->cells;
  const bool may_be_label =
      cells[0] == '0' && has(cells.substr(1, 2), '1') && has_any(cells, "QqxX#*");
  return has_any(cells.substr(may_be_label ? 1 : 0), kFree);
}

/// Rows numbered 0 and 1 start with what could be squares. They show as labels if the labels of
/// the columns pass over them, or if a gap after them has room for a blank square.
bool first_column_may_be_labels(const Lines& lines, const Rows& rows) {
  const auto starts_with_digit = [](const DrawnRow& drawn) {
    return has(kDigits, drawn.row->cells.front());
  };
  const std::size_t n = rows.size();
  if (n > 3 || !std::all_of(rows.begin(), rows.end(), starts_with_digit)) return false;
  const std::string& last = rows.back().line->text;
  const bool has_room = trimmed(rows.front().line->text).starts_with("0   ");
  if (n == 2 && has_room && !has_written_free_square(rows)) return true;
  return std::any_of(lines.begin(), lines.end(), [&](const Line& line) {
    if (line.is_comment) return false;
    const bool is_header = n == 3 && &line < rows.front().line && has(line.text, '|');
    if (is_header && is_column_labels(line, 2)) return true;
    return !line.has_word && is_column_labels(line, n) &&
           line.text.find_first_not_of(kPunctuation) > last.find_first_of(kSquares) + 1;
  });
}

}  // namespace

void require_no_lost_squares(const Lines& lines, const Rows& rows) {
  if (has_written_free_square(rows)) return;
  const auto is_doubtful = [](const Line& line) {
    return !line.is_comment && cut_row(line.text).stranger.empty() && has_empty_cell(line.text);
  };
  const auto row = std::find_if(rows.begin(), rows.end(),
                                [&](const DrawnRow& drawn) { return is_doubtful(*drawn.line); });
  if (std::any_of(lines.begin(), lines.end(), is_doubtful)) {
    refuse(row == rows.end() ? *rows.front().line : *row->line,
           "an empty cell may or may not be a square; write . in every free square");
  }
  if (spaces_may_be_squares(lines, rows)) {
    refuse(*rows.front().line, "a space may or may not be a square; write . in every free square");
  }
}

void require_no_labels_for_squares(const Lines& lines, const Rows& rows) {
  if (first_column_may_be_labels(lines, rows)) {
    refuse(*rows.front().line, "the 0 or 1 at its edge may be a label or a square; remove labels");
  }
}

void require_one_meaning(const Rows& rows) {
  const bool has_free = first_with(rows, kFree) != nullptr || first_with(rows, " ") != nullptr;
  if (const Line* starred = first_with(rows, "*"); starred != nullptr && !has_free) {
    refuse(*starred,
           "* may be a blocked square or a free one; write x for a blocked square and . for a free "
           "one");
  }
  if (has_free && (is_framed_by(rows, '#') || is_framed_by(rows, '*'))) {
    refuse(*rows.front().line,
           "the border may be a frame or blocked squares; remove it, or write it with x");
  }
  if (is_shaded(rows, " ", "#*") || is_shaded(rows, kFree, "*")) {
    refuse(*rows.front().line,
           "the marks on every other square may be shading; write x for a blocked square and . "
           "for a free one");
  }
  for (const DrawnRow* edge : {&rows.front(), &rows.back()}) {
    if (may_be_a_rule(*edge, rows)) {
      refuse(*edge->line, "this may be a rule or a row; remove it, or draw every row alike");
    }
  }
  const auto is_of_values = [](const DrawnRow& drawn) { return drawn.row->is_of_values; };
  if (const Line* dotted = first_with(rows, ".");
      dotted != nullptr && std::any_of(rows.begin(), rows.end(), is_of_values)) {
    refuse(*dotted, "the . may be a free square or a decimal point; write every row alike");
  }
  if (may_be_one_number_a_line(rows)) {
    refuse(*rows.front().line, "each row may be a single number; draw the board with Q, x and .");
  }
  if (may_be_coordinates(rows)) {
    refuse(*rows.front().line, "these may be coordinates; draw the board with Q, x and .");
  }
  require_blanks_to_be_free(rows);
}

}  // namespace nqueens::cli::grid
