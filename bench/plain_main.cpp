// nqueens-plain: the search that anyone might write in ten minutes, for scripts/board-trials to
// measure against. It always fills the row or column that has the fewest open squares. It uses
// nothing of the library, so it checks the answers too.
//
// In a grid, a line is a row, and x is closed.
//   nqueens-plain < GRID            prints the number of solutions
//   nqueens-plain estimate < GRID   prints a guess at the seconds that counting would take
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <random>
#include <string>

namespace {

constexpr int kLargest = 32;

/// Index 0 is for the rows, and 1 for the columns.
struct Position {
  std::array<std::uint32_t, 2> unfilled{};
  std::array<std::array<std::uint32_t, kLargest>, 2> open{};
};

struct Line {
  int axis = 0;
  int index = 0;
  std::uint32_t open = 0;
};

Line tightest_line(const Position& position) {
  Line tightest;
  int fewest = kLargest + 1;
  for (const int axis : {0, 1}) {
    for (auto lines = position.unfilled[axis]; lines != 0; lines &= lines - 1) {
      const int index = std::countr_zero(lines);
      const std::uint32_t open = position.open[axis][index];
      if (std::popcount(open) >= fewest) continue;
      fewest = std::popcount(open);
      tightest = {axis, index, open};
      if (fewest == 0) return tightest;
    }
  }
  return tightest;
}

Position with_queen(Position position, const Line& line, int place) {
  for (const int axis : {0, 1}) {
    const int own = axis == line.axis ? line.index : place;
    const std::uint32_t queen = 1U << (axis == line.axis ? place : line.index);
    position.unfilled[axis] &= ~(1U << own);
    for (auto lines = position.unfilled[axis]; lines != 0; lines &= lines - 1) {
      const int distance = std::abs(std::countr_zero(lines) - own);
      position.open[axis][std::countr_zero(lines)] &=
          ~(queen | queen << distance | queen >> distance);
    }
  }
  return position;
}

std::uint64_t count(const Position& position) {
  if (position.unfilled[0] == 0) return 1;
  const Line line = tightest_line(position);
  std::uint64_t solutions = 0;
  for (auto moves = line.open; moves != 0; moves &= moves - 1) {
    solutions += count(with_queen(position, line, std::countr_zero(moves)));
  }
  return solutions;
}

/// Knuth's estimate of the tree's nodes, from random walks, times what a step of them took.
double estimated_seconds(const Position& root) {
  constexpr int kWalks = 10'000;
  std::mt19937 random;
  double nodes = 0;
  double steps = 1;
  const std::clock_t start = std::clock();
  for (int walk = 0; walk < kWalks; ++walk) {
    Position position = root;
    double width = 1;
    for (Line line; (line = tightest_line(position)).open != 0; ++steps) {
      width *= std::popcount(line.open);
      nodes += width / kWalks;
      for (auto skip = random() % std::popcount(line.open); skip > 0; --skip) {
        line.open &= line.open - 1;
      }
      position = with_queen(position, line, std::countr_zero(line.open));
    }
  }
  return nodes / steps * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace

int main(int argc, char** argv) {
  const bool wants_estimate = argc == 2 && std::string(argv[1]) == "estimate";
  bool is_valid = argc == 1 || wants_estimate;
  Position root;
  std::string squares;
  for (int row = 0; is_valid && std::cin >> squares; ++row) {
    is_valid = row < kLargest && squares.size() <= kLargest;
    for (int column = 0; is_valid && column < std::ssize(squares); ++column) {
      root.unfilled[0] |= 1U << row;
      root.unfilled[1] |= 1U << column;
      if (squares[column] == 'x') continue;
      root.open[0][row] |= 1U << column;
      root.open[1][column] |= 1U << row;
    }
  }
  if (!is_valid || root.unfilled[0] != root.unfilled[1]) {
    std::cerr << "usage: nqueens-plain [estimate] < GRID, a square of . and x up to 32 by 32\n";
    return 2;
  }
  if (wants_estimate) {
    std::cout << estimated_seconds(root) << '\n';
  } else {
    std::cout << count(root) << '\n';
  }
}
