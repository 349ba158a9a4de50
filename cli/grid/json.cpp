#include "cli/grid/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "cli/grid/row.hpp"

namespace nqueens::cli {
namespace {

using nlohmann::json;

/// Tells [".Q", "Q."], a board, from [".", "Q"], a row.
bool holds_whole_rows(const json& value) {
  if (!value.is_array()) return false;
  if (value.empty()) return true;  // The board of n = 0.
  const json& first = value.front();
  return first.is_array() ||
         (first.is_string() && scan_row(first.get<std::string>(), "").squares.size() > 1);
}

std::string text_of_cell(const json& cell) {
  if (cell.is_string()) return cell.get<std::string>();
  if (cell.is_number_integer()) return cell.dump();
  throw std::invalid_argument("the JSON array holds something other than rows or squares");
}

std::string text_of_row(const json& row) {
  if (row.is_string()) return row.get<std::string>();
  if (!row.is_array()) throw std::invalid_argument("each row in JSON must be a string or an array");
  std::string text;
  for (std::size_t i = 0; i < row.size(); ++i) text += (i == 0 ? "" : ",") + text_of_cell(row[i]);
  return text;
}

}  // namespace

std::optional<std::vector<std::string>> json_rows(std::string_view text) {
  std::string source(text);
  std::replace(source.begin(), source.end(), '\'', '"');  // As Python prints a list.
  const json array = json::parse(source, nullptr, /*allow_exceptions=*/false);
  if (!array.is_array()) return std::nullopt;
  if (array.empty()) throw std::invalid_argument("the JSON array holds no board");

  const bool is_list_of_boards = std::all_of(array.begin(), array.end(), holds_whole_rows);
  if (is_list_of_boards && array.size() > 1) {
    throw std::invalid_argument("the JSON array holds " + std::to_string(array.size()) +
                                " boards; give one");
  }
  std::vector<std::string> rows;
  for (const json& row : is_list_of_boards ? array.front() : array) {
    rows.push_back(text_of_row(row));
  }
  return rows;
}

}  // namespace nqueens::cli
