// The moment bound, against every placement of one colour's queens on small boards.
#include "core/split/tables/moment.hpp"

#include <gtest/gtest.h>

#include <map>

#include "core/split/units/tile.hpp"

namespace nqueens::core::split {
namespace {

/// Tries every way to put queens on one colour's squares, with any rows left empty. Each must also
/// meet the bound about its own mean.
class BruteForce {
 public:
  explicit BruteForce(int n) : n_(n) {
    for (const int colour : {0, 1}) place(colour, 0, {});
  }

  /// For each set of rows that can be filled, the least moment of the columns that fill it.
  const std::map<Mask, int>& least_moments() const { return least_; }

 private:
  struct Queens {
    Mask rows = 0;
    Mask columns = 0;
    Mask rising = 0;
    Mask falling = 0;
    int moment = 0;
  };

  void place(int colour, int row, Queens queens) {
    if (row == n_) {
      int& least = least_.try_emplace(queens.rows, queens.moment).first->second;
      least = std::min(least, queens.moment);
      if (queens.rows == 0) return;
      const std::array odd{spread_of(half_of(queens.columns, 1), 1, n_)};
      EXPECT_GE(greatest_moment_about_mean(spread_of(half_of(queens.columns, 0), 0, n_), odd),
                least_moment(queens.rows));
      return;
    }
    place(colour, row + 1, queens);
    for (int column = (row + colour) % 2; column < n_; column += 2) {
      const Mask up = line_bit(row + column);
      const Mask down = line_bit(row - column + n_);
      if (has_line(queens.columns, column) || (queens.rising & up) != 0 ||
          (queens.falling & down) != 0) {
        continue;
      }
      const int from_middle = 2 * column + 1 - n_;
      place(colour, row + 1,
            {queens.rows | line_bit(row), queens.columns | line_bit(column), queens.rising | up,
             queens.falling | down, queens.moment + from_middle * from_middle});
    }
  }

  int n_;
  std::map<Mask, int> least_;
};

TEST(MomentBound, AddsUpTheColumnsSquaredDistancesFromTheMiddle) {
  for (int n = 1; n <= 32; ++n) {
    int all = 0;
    for (int column = 0; column < n; ++column) {
      const int from_middle = 2 * column + 1 - n;
      EXPECT_EQ(moment(line_bit(column / 2), column % 2, n), from_middle * from_middle);
      all += from_middle * from_middle;
    }
    EXPECT_EQ(moment(all_lines(half_width(n, 0)), 0, n) + moment(all_lines(n / 2), 1, n), all);
  }
}

TEST(MomentBound, TakesTheGreatestAboutEachSetsOwnMean) {
  // Columns 0 and 2 with column 1 or 7, and the same slid along. In half squares, the three lie at
  // -6, -2 and 8 from their mean.
  for (int slide = 0; slide < 6; ++slide) {
    const std::array others{spread_of(0b1 << slide, 1, 20), spread_of(0b1000 << slide, 1, 20)};
    EXPECT_EQ(greatest_moment_about_mean(spread_of(0b11 << slide, 0, 20), others), 36 + 4 + 64);
  }
  // Columns 0, 2 and 3 have a moment of 18 and two thirds.
  EXPECT_EQ(greatest_moment_about_mean(spread_of(0b11, 0, 8), std::array{spread_of(0b10, 1, 8)}),
            19);
}

TEST(MomentBound, AllowsEveryPlacementAndSomeMeetItExactly) {
  Mask met_exactly = 0;  // by the number of queens
  for (int n = 1; n <= 12; ++n) {
    const BruteForce search(n);
    for (const auto& [rows, least] : search.least_moments()) {
      ASSERT_LE(least_moment(rows), least) << "n = " << n << ", rows " << std::hex << rows;
      if (least_moment(rows) == least) met_exactly |= line_bit(std::popcount(rows));
    }
  }
  // The bound is met where the diagonals are neighbours both ways. Turned by 45 degrees, that is a
  // solution of the board of that many queens. Those of 2 and 3 have none, and 9 do not fit here.
  EXPECT_EQ(met_exactly, 0b111110011U);
}

}  // namespace
}  // namespace nqueens::core::split
