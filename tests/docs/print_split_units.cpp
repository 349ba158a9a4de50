// print_split_units N UNITS [OPEN...]: the number of units of split-1, and then the first UNITS of
// them, each as a line of JSON. OPEN is a decimal mask of the open columns for each row.
// print_split_units N parts K: for each unit of the open board, which of K parts has it.
#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <string>

#include "core/split/engine.hpp"
#include "parallel/schedule/shard.hpp"

namespace nqueens::core::split {
namespace {

template <class Items, class Print>
void print_list(const Items& items, const Print& print) {
  std::cout << '[';
  for (const auto& item : items) {
    std::cout << (&item == items.data() ? "[" : ",[");
    print(item);
    std::cout << ']';
  }
  std::cout << ']';
}

void print_tile(const Tile& tile) {
  std::cout << '[';
  print_list(tile.steps, [](const Tile::Step& step) {
    std::cout << step.row_set.rows << ',' << step.row_set.parity << ',' << step.weight;
  });
  for (const auto& halves : tile.columns->halves) {
    std::cout << ',';
    print_list(halves, [](HalfSet half) { std::cout << half.columns << ',' << half.ties; });
  }
  std::cout << "]\n";
}

void print_owners(const SplitEngine& engine, std::uint64_t parts) {
  std::vector<std::uint64_t> owners(engine.unit_count());
  parallel::for_each_owner({.modulus = parts, .is_part = true}, engine,
                           [&](UnitId unit, std::uint64_t owner) { owners[unit] = owner; });
  for (const std::uint64_t owner : owners) std::cout << owner << '\n';
}

void print_units(const std::vector<std::string>& arguments) {
  Board board(std::stoi(arguments.at(0)));
  if (arguments.at(1) == "parts")
    return print_owners(SplitEngine(board), std::stoull(arguments.at(2)));
  for (int row = 0; row + 2 < std::ssize(arguments); ++row) {
    const auto open = static_cast<Mask>(std::stoul(arguments[row + 2]));
    for (int column = 0; column < board.size(); ++column) {
      if (!has_line(open, column)) board.block(row, column);
    }
  }
  const SplitEngine engine(board);
  SplitEngine::Tiles tiles(engine);
  std::cout << engine.unit_count() << '\n';
  const UnitId end = std::min<UnitId>(engine.unit_count(), std::stoull(arguments.at(1)));
  for (UnitId unit = 0; unit < end; ++unit) print_tile(tiles.at(unit));
}

}  // namespace
}  // namespace nqueens::core::split

int main(int argc, char** argv) try {
  std::ios::sync_with_stdio(false);
  nqueens::core::split::print_units({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
