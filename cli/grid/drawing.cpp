// Reads a board that has a line for each row. For one layout and one width, the rows are all the
// lines that cut into that many squares. There must be as many of them as they are wide, and every
// other line must be a rule, a comment, or a title or footer that looks like no row.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "cli/grid/margin.hpp"
#include "cli/grid/pattern.hpp"
#include "cli/grid/reading.hpp"
#include "cli/terminal/output.hpp"

namespace nqueens::cli::grid {
namespace {

bool is_made_of_strokes(const DrawnRow& drawn) {
  return has_only(drawn.row->cells, "-_*") && !strokes_of(drawn.line->text).empty();
}

bool has_free_square(const std::string& symbols) {
  return has_any(symbols, kFree) || has(symbols, kBlankCell);
}

std::string without_repeats(std::string symbols) {
  std::sort(symbols.begin(), symbols.end());
  symbols.erase(std::unique(symbols.begin(), symbols.end()), symbols.end());
  return symbols;
}

Style style_of(const std::vector<DrawnRow>& rows, std::size_t n, const Layout& layout) {
  Style style{.n = n, .is_framed = true, .has_labels = layout.has_labels()};
  for (const DrawnRow& drawn : rows) {
    style.symbols += drawn.row->cells;
    style.is_packed |=
        split(drawn.line->text, kPunctuation).size() < n && drawn.row->widths.empty();
    style.is_framed &= layout.has_labels() || has(drawn.line->text, '|');
  }
  style.symbols = without_repeats(style.symbols);
  style.is_slight = n <= 2 || !has_free_square(style.symbols);
  return style;
}

/// The line of dashes under the first line of a Markdown table, or null.
const Line* markdown_rule(const Lines& lines) {
  const auto is_walled = [](const Line& line) { return has_any(line.text, "|+"); };
  const auto header = std::find_if(lines.begin(), lines.end(), is_walled);
  if (lines.end() - header < 2 || !has(header->text, '|')) return nullptr;
  const std::string& text = header[1].text;
  return has(text, '|') && has(text, '-') && has_only(text, "|-: ") ? &header[1] : nullptr;
}

class Drawing {
 public:
  Drawing(const Lines& lines, const std::vector<Row>& cuts, const Layout& layout, std::size_t n)
      : lines_(lines), cuts_(cuts), layout_(layout), n_(n), markdown_rule_(markdown_rule(lines)) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const Row& row = cuts[i];
      if (row.fits && row.is_all_squares() && row.cells.size() == n && !lines[i].is_comment) {
        rows_.push_back({&lines[i], &row});
      }
    }
    drop_rules();
    drop_blank_header();
    style_ = style_of(rows_, n, layout);
  }

  Puzzle read() const {
    if (layout_.cut == Cut::kSymbols) require_no_lost_squares(lines_, rows_);
    if (n_ > 2 && rows_.size() >= 2 * n_) require_square();  // Not the title between two boards.
    account_for_other_lines();
    for (const Line& line : lines_) {
      if (&line > rows_.back().line) require_no_coordinates(line, n_);
    }
    require_square();
    if (layout_.has_left_labels) require_labels_in_order(&Row::left_label);
    if (layout_.has_right_labels) require_labels_in_order(&Row::right_label);
    if (layout_.has_left_labels && layout_.has_right_labels) require_labels_alike();
    if (!layout_.has_left_labels) require_no_labels_for_squares(lines_, rows_);
    if (n_ == 1) require_no_larger_board(lines_, rows_.front());
    require_one_meaning(rows_);
    std::vector<std::string> squares;
    squares.reserve(n_);
    for (const DrawnRow& drawn : rows_) squares.push_back(drawn.row->cells);
    return puzzle_of(squares);
  }

 private:
  /// A rule of n dashes, underscores or stars also cuts into n squares. It is a rule if it lacks
  /// the walls of the rows, or if it is one row too many and no row uses its stroke.
  void drop_rules() {
    drop_rules_without_walls();
    std::string used;
    for (const DrawnRow& drawn : rows_) used += is_made_of_strokes(drawn) ? "" : drawn.row->cells;
    const bool are_too_many = rows_.size() > n_;
    const bool has_header = markdown_rule_ != nullptr && rows_.front().line == markdown_rule_;
    const bool is_all_strokes = used.empty() && rows_.size() > 1;
    if (has_header && rows_.size() > 1 && (are_too_many || !(is_all_strokes || has(used, '-')))) {
      dropped_ = rows_.front().line;
      rows_.erase(rows_.begin());
    } else if (are_too_many && rows_[1].line == markdown_rule_ && has_free_square(used) &&
               !has(used, '-')) {
      dropped_ = rows_[1].line;
      rows_.erase(rows_.begin() + 1);
    } else if (are_too_many) {
      drop_surplus_strokes(without_repeats(used));
    }
  }

  void drop_rules_without_walls() {
    const auto is_bare = [](const DrawnRow& drawn) { return !has(drawn.line->text, '|'); };
    const auto could_be_in_a_frame = [&](const DrawnRow& drawn) {
      return !is_bare(drawn) || is_made_of_strokes(drawn);
    };
    const std::size_t bare = std::count_if(rows_.begin(), rows_.end(), is_bare);
    const std::size_t walled = rows_.size() - bare;
    if (walled > 0 && bare <= walled + 1 &&
        std::all_of(rows_.begin(), rows_.end(), could_be_in_a_frame)) {
      std::erase_if(rows_, is_bare);
    }
  }

  /// Rules stand around the rows, or between every two. Anywhere else, one is a further row. So is
  /// a line of stars under the board, unless there is one above it too.
  void drop_surplus_strokes(const std::string& used) {
    const auto is_ruling = [&used](const DrawnRow& drawn) {
      return is_made_of_strokes(drawn) && !has_any(used, drawn.row->cells) &&
             (has_free_square(used) || has_only(drawn.row->cells, "*"));
    };
    std::string order;
    for (const DrawnRow& drawn : rows_) order += is_ruling(drawn) ? drawn.row->cells.front() : 'r';
    if (!has(order, 'r') || (order.ends_with('*') && !order.starts_with('*'))) return;
    if (order.starts_with('*') && order.size() == n_ + 1) order.replace(1, n_, n_, 'r');
    const std::vector<std::string_view> runs = split(order, "-_*");
    const bool alternates = n_ > 2 && runs.size() == n_ && order.size() <= 2 * n_ + 1;
    if (runs.size() > 1 && !alternates) return;
    std::vector<DrawnRow> kept;
    for (std::size_t i = 0; i < order.size(); ++i) {
      if (order[i] == 'r') kept.push_back(rows_[i]);
    }
    rows_ = kept;
  }

  /// Markdown demands a header, so a table that wants none has a blank one.
  void drop_blank_header() {
    if (markdown_rule_ == nullptr || !has_only(markdown_rule_[-1].text, "| ")) return;
    const auto is_ruled = [](const Line& line) { return line.text.find("--") != line.text.npos; };
    if (std::any_of(markdown_rule_ + 1, &lines_.back() + 1, is_ruled) && rows_.size() > n_) return;
    blank_header_ = markdown_rule_ - 1;
    if (rows_.size() > n_ && rows_.front().line == blank_header_) rows_.erase(rows_.begin());
  }

  /// Beside a slight board, a line of blank cells may be a row of the true one.
  bool is_blank(const Line& line, const Row& row) const {
    if (!row.cells.empty() || !has_only(line.text, kPunctuation)) return false;
    if (n_ > 1 && has_any(style_.symbols, kFree)) return true;
    return !style_.is_slight || (line.text.find("||") == line.text.npos &&
                                 cut_row(line.text, {Cut::kCells}).cells.size() <= n_);
  }

  /// A table's header may hold any text, but a line below it with the same walls is a row.
  bool continues_the_table(const Line& line) const {
    const Line& last = *rows_.back().line;
    const std::size_t walls = count_of(line.text, '|');
    return &line > &last && walls > 1 && walls == count_of(last.text, '|') &&
           !is_column_labels(line, n_);
  }

  /// A queen by itself, or the 1 that numbers a solution, is too short to be a row of a sure board.
  bool is_emblem(const Line& line) const {
    const std::string_view text = trimmed(line.text);
    return &line < rows_.front().line && !style_.is_slight && text.size() == 1 &&
           has_only(text, kQueens);
  }

  bool is_set_aside(const Line& line) const {
    return line.is_comment || &line == dropped_ || &line == blank_header_ || is_emblem(line);
  }

  void account_for_other_lines() const {
    auto next = rows_.begin();
    std::size_t rules_of_squares = 0;
    const std::size_t most_rules = style_.is_framed ? n_ + 2 : 2;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const Line& line = lines_[i];
      const Row& row = cuts_[i];
      if (next != rows_.end() && next->line == &line) {
        ++next;
        continue;
      }
      if (line.is_item) refuse_row(line, row);
      if (is_blank(line, row) || is_set_aside(line)) continue;
      if (is_rule(line, style_) || (&line == markdown_rule_ && layout_.has_labels())) {
        // More of them than a frame has are rather the rows of a larger board.
        rules_of_squares += style_.is_slight && cut_row(line.text).is_all_squares() ? 1 : 0;
        if (rules_of_squares > most_rules) refuse_row(line, row);
        continue;
      }
      const bool is_among_rows = next != rows_.begin() && next != rows_.end();
      if (is_among_rows || continues_the_table(line) || looks_like_a_row(line, row, style_)) {
        refuse_row(line, row);
      }
      require_no_contradiction(line, style_);
    }
  }

  [[noreturn]] void refuse_row(const Line& line, const Row& row) const {
    const std::string& first = rows_.front().line->place;
    if (!row.stranger.empty()) refuse(line, explain_stranger(row.stranger));
    if (row.cells.size() == n_ || !row.fits) {
      refuse(line, fmt::format("the row is not drawn like {}; draw every row alike", first));
    }
    refuse(line, fmt::format("the row is {} wide, but {} is {} wide", row.cells.size(), first, n_));
  }

  void require_square() const {
    if (n_ > core::kMaxSize) {
      refuse(*rows_.front().line,
             fmt::format("{} squares, but a board is at most {} wide", n_, core::kMaxSize));
    }
    if (rows_.size() > n_) {
      refuse(*rows_[n_].line,
             fmt::format("too many rows for a grid {} wide; give one square board", n_));
    }
    if (rows_.size() == n_) return;
    std::string hint;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const std::string& cells = cuts_[i].cells;
      const auto is_square = [](char cell) { return has(kSquares, cell); };
      const std::size_t squares = std::count_if(cells.begin(), cells.end(), is_square);
      if (cuts_[i].stranger.empty() || 2 * squares <= n_ || is_rule(lines_[i], style_)) continue;
      hint = fmt::format(" ({} was skipped, since {} is not a square)", lines_[i].place,
                         quote(cuts_[i].stranger));
    }
    refuse(*rows_.back().line,
           fmt::format("the grid is {} wide but ends after row {}{}", n_, rows_.size(), hint));
  }

  /// Labels count from 0 or 1, down the board or up it.
  void require_labels_in_order(std::size_t Row::*label) const {
    const std::size_t first = rows_.front().row->*label;
    const std::size_t last = rows_.back().row->*label;
    for (std::size_t i = 0; i < n_; ++i) {
      if (std::min(first, last) > 1 ||
          rows_[i].row->*label != (first < last ? first + i : first - i)) {
        refuse(*rows_[i].line, "the row labels do not count off the rows; mend or remove them");
      }
    }
    const auto labels_columns = [this](const Line& line) {
      const auto is_it = [&line](const DrawnRow& drawn) { return drawn.line == &line; };
      return is_column_labels(line, n_) && !has_any(line.text, "QqX#*") &&
             numbers_in(line.text) != std::vector<std::size_t>{1, 0} &&
             std::none_of(rows_.begin(), rows_.end(), is_it);
    };
    const bool could_be_squares =
        std::max(first, last) <= 1 && cut_row(rows_.front().line->text).is_all_squares();
    if (could_be_squares &&
        (n_ == 1 || std::none_of(lines_.begin(), lines_.end(), labels_columns))) {
      refuse(*rows_.front().line,
             "the 0 or 1 at its edge may be a label or a square; remove labels");
    }
  }

  void require_labels_alike() const {
    if (n_ == 1) refuse(*rows_.front().line, "these may be labels or squares; remove labels");
    for (const DrawnRow& drawn : rows_) {
      if (drawn.row->left_label != drawn.row->right_label) {
        refuse(*drawn.line, "the labels at its two ends differ; mend or remove them");
      }
    }
  }

  const Lines& lines_;
  const std::vector<Row>& cuts_;
  Layout layout_;
  std::size_t n_;
  const Line* markdown_rule_;
  const Line* dropped_ = nullptr;
  const Line* blank_header_ = nullptr;
  std::vector<DrawnRow> rows_;
  Style style_;
};

/// Reads the lines at each width that could make a square, and at the one that has most squares.
void read_in_layout(const Lines& lines, const Layout& layout, std::vector<Reading>& readings) {
  std::vector<Row> cuts;
  std::map<std::size_t, Reading> by_width;
  std::size_t most_squares = 0;
  for (const Line& line : lines) {
    const Row& row = cuts.emplace_back(cut_row(line.text, layout));
    if (!row.fits || !row.is_all_squares() || line.is_comment) continue;
    Reading& reading = by_width[row.cells.size()];
    if (reading.rows++ == 0) reading.place = line.place;
    const bool may_be_a_rule = line.text.find("---") != line.text.npos && has_only(row.cells, "-");
    reading.squares += may_be_a_rule ? 1 : row.cells.size();
    most_squares = std::max(most_squares, reading.squares);
  }
  for (auto& [width, reading] : by_width) {
    if (reading.rows < width && reading.squares < most_squares) continue;
    try {
      reading.board = Drawing(lines, cuts, layout, width).read();
    } catch (const std::invalid_argument& refusal) {
      reading.refusal = refusal.what();
    }
    readings.push_back(reading);
  }
}

/// Whether the board has no outer wall, as "---+---" and "Q |   |" show, or a rule that starts to
/// the left of the first wall.
bool has_open_sides(const Lines& lines) {
  static const Pattern open(R"(^\s*([-=]+(\+[-=]+)+\s*$|[QqxX#*]\s*\|))");
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const bool overhangs = i > 0 && i + 1 < lines.size() && lines[i].text.starts_with("---") &&
                           lines[i - 1].text.starts_with("  |") && has(lines[i + 1].text, '|');
    if (overhangs || open.find(lines[i].text)) return true;
  }
  return false;
}

}  // namespace

std::vector<Reading> read_drawings(const Lines& lines) {
  std::vector<Reading> readings;
  for (const Cut cut : {Cut::kSymbols, Cut::kCells, Cut::kCharacters}) {
    for (const bool right : {false, true}) {
      for (const bool left : {false, true}) read_in_layout(lines, {cut, left, right}, readings);
    }
  }
  if (has_open_sides(lines)) read_in_layout(lines, {Cut::kOpenCells}, readings);
  return readings;
}

}  // namespace nqueens::cli::grid
