// Finds a board that is written as a nested list. JSON, Python, NumPy, C and MATLAB differ in their
// brackets, quotes and commas, but agree that the items of the outer list are the rows. So each
// item is put on a line of its own, and the result is read as any other drawing.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "cli/grid/reading.hpp"

namespace nqueens::cli::grid {
namespace {

constexpr std::string_view kOpening = "[({";
constexpr std::string_view kClosing = "])}";

/// A pair of brackets or of quotes, with what is between them.
struct Item {
  std::string_view text;
  std::vector<Item> items{};
  bool has_bare_text = false;  ///< Something that is no item and no separator.

  bool is_string() const { return !has(kOpening, text.front()); }
  bool is_list_of_items() const { return !items.empty() && !has_bare_text; }

  /// As in MATLAB's [0 1; 0 0].
  bool is_flat_matrix() const { return items.empty() && has_bare_text && has_any(text, ";\n"); }
};

std::size_t weight_of(const Item& item) {
  return std::count_if(item.text.begin(), item.text.end(), [](char character) {
    return has(kSquares, character) || has("[({\"'", character);
  });
}

/// Of all the lists whose brackets match, the one with most squares and items in it.
std::optional<Item> largest_list(std::string_view text) {
  constexpr std::size_t kDeepest = 8;
  std::optional<Item> largest;
  std::size_t most = 0;
  std::vector<Item> open;  // The text of each runs on to the end of the file until it closes.
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (has(kOpening, character)) {
      if (open.size() == kDeepest) return std::nullopt;
      open.push_back({text.substr(at)});
    } else if (open.empty() || has(" \t\n,;", character)) {
      continue;
    } else if (character == kClosing[kOpening.find(open.back().text.front())]) {
      Item item = std::move(open.back());
      open.pop_back();
      item.text.remove_suffix(text.size() - at - 1);
      if ((item.is_list_of_items() || item.is_flat_matrix()) && weight_of(item) >= most) {
        largest = item;
        most = weight_of(item);
      }
      if (!open.empty()) open.back().items.push_back(std::move(item));
    } else if (const std::size_t end =
                   has("\"'", character) ? text.find_first_of(std::string{character, '\n'}, at + 1)
                                         : std::string_view::npos;
               end != std::string_view::npos && text[end] == character) {
      open.back().items.push_back({text.substr(at, end + 1 - at)});
      at = end;
    } else {
      open.back().has_bare_text = true;
    }
  }
  return largest;
}

/// The item on one line, with JSON's escapes undone: Python writes a queen as "\u265b".
std::string text_of(std::string_view source) {
  std::string text(source);
  if (has(text, '\\')) {
    std::replace(text.begin(), text.end(), '\'', '"');
    const auto json = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (json.is_string()) text = fmt::format("\"{}\"", json.get<std::string>());
    if (json.is_array() && !has(source.substr(1), '[')) text = json.dump();
    text = in_ascii_spelling(text);
  }
  std::replace(text.begin(), text.end(), '\n', ' ');
  return text;
}

/// Python prints NumPy's rows and numbers inside a list as "array([0, 1])" and "np.int64(0)".
std::string without_type_names(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    const bool is_item = kept.ends_with('[') || kept.ends_with(' ');
    if (is_item && (text.starts_with("np.") || text.starts_with("array("))) {
      constexpr std::size_t kLongest = 400;  // A row of 32 truth values takes about 250.
      const std::string_view call = text.substr(0, text.substr(0, kLongest).find(')') + 1);
      const std::string_view argument = call.substr(call.find('(') + 1);
      if (has(call, '(') && !has_word(argument) && !has(argument, '(')) {
        kept += argument.substr(0, argument.size() - 1);
        text.remove_prefix(call.size());
        continue;
      }
    }
    kept += text.front();
    text.remove_prefix(1);
  }
  return kept;
}

/// Tells [".Q", "Q."], a board, from [".", "Q"], a row.
bool holds_whole_rows(const Item& item) {
  if (item.is_flat_matrix() && has(item.text, ';') && has(item.text, ' ')) {
    return cut_row(text_of(item.text.substr(0, item.text.find(';')))).cells.size() > 1;
  }
  if (!item.is_list_of_items()) return false;
  const Item& first = item.items.front();
  return !first.is_string() || cut_row(text_of(first.text)).cells.size() > 1 ||
         (item.items.size() > 1 && text_of(first.text).size() == item.items.size() + 2);
}

std::vector<std::string_view> rows_of(const Item& board) {
  std::vector<std::string_view> rows;
  if (board.items.empty()) rows = split(board.text.substr(1, board.text.size() - 2), ";\n");
  std::erase_if(rows, [](std::string_view row) { return has_only(row, " \t"); });
  for (const Item& item : board.items) rows.push_back(item.text);
  return rows;
}

}  // namespace

std::optional<List> find_list(const Lines& lines) {
  std::string text;
  for (const Line& line : lines) text += fmt::format("{}\n", line.is_comment ? "" : line.text);
  text = without_type_names(text);
  const std::optional<Item> outer = largest_list(text);
  if (!outer) return std::nullopt;
  const auto line_at = [&text](const char* at) {
    return static_cast<std::size_t>(std::count(std::as_const(text).data(), at, '\n'));
  };
  const char* const begin = outer->text.data();
  const char* const end = begin + outer->text.size();
  const std::size_t first = line_at(begin);
  const std::size_t last = line_at(end);

  const Item* board = &*outer;
  while (board->items.size() == 1 && holds_whole_rows(board->items.front())) {
    board = &board->items.front();
  }
  if (board->items.size() > 1 && has_any(board->text, kSquares) && !has_word(board->text) &&
      std::all_of(board->items.begin(), board->items.end(), holds_whole_rows)) {
    refuse(lines[first], fmt::format("the list holds {} boards; give one", board->items.size()));
  }

  List list{.lines = {lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(first)}};
  const auto add = [&list](const std::string& place, std::string_view part) {
    list.lines.push_back({place, std::string(part), has_word(part)});
  };
  const std::string_view before(text.data(), begin);
  add(lines[first].place, trimmed(before.substr(before.rfind('\n') + 1), " \t[({"));

  const std::vector<std::string_view> rows = rows_of(*board);
  list.is_empty_board = board == &*outer && rows.size() == 1 && has_only(rows.front(), "[] \t\n");
  list.is_surely_the_board = rows.size() > 1 && board->is_list_of_items();
  constexpr std::size_t kMostRows = 200;  // Far more than a board has, with its rules.
  if (rows.size() > kMostRows) return std::nullopt;
  for (std::size_t i = 0; i < rows.size() && !list.is_empty_board; ++i) {
    const std::string& place = lines[line_at(rows[i].data())].place;
    add(first == last ? fmt::format("{}, row {}", place, i + 1) : place, text_of(rows[i]));
    const Row row = cut_row(list.lines.back().text);
    list.is_surely_the_board &= row.is_all_squares() && (i > 0 || row.cells.size() > 1);
    list.lines.back().is_item = true;
  }

  const std::string_view after(end, std::as_const(text).data() + text.size());
  add(lines[last].place, trimmed(after.substr(0, after.find('\n')), " \t,;])}"));
  list.lines.insert(list.lines.end(), lines.begin() + static_cast<std::ptrdiff_t>(last) + 1,
                    lines.end());
  return list;
}

void require_paired_brackets(const Lines& lines) {
  std::vector<const Line*> open;
  for (const Line& line : lines) {
    for (const char character : line.is_comment ? "" : line.text) {
      if (has("[{", character)) open.push_back(&line);
      if (!has("]}", character)) continue;
      if (open.empty()) refuse(line, "a bracket is closed that was never opened");
      open.pop_back();
    }
  }
  if (!open.empty()) refuse(*open.back(), "a bracket is opened and never closed");
}

}  // namespace nqueens::cli::grid
