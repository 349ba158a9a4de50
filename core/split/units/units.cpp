// A constrained board's units, and what they share with the open board's: cutting a family into
// parts.
//
// Closed squares spoil the mirrors and the chains, so every row set costs two tables and has weight
// 1. But a line whose open squares all have one colour must go to that colour. Only the row sets
// and column sets that agree with this are listed, so each such line about halves the number of
// cells.
#include "core/split/units/units.hpp"

#include <algorithm>

namespace nqueens::core::split {
namespace {

/// By number of odd queens, then by parity: the halves that the even colour may take, ascending.
using Halves = std::vector<std::array<std::vector<Mask>, 2>>;

/// `open_to[colour]` is the lines in which that colour has an open square.
Halves possible_halves(int n, std::array<Mask, 2> open_to) {
  Halves halves(half_width(n, 1) + 1);
  for (const int parity : {0, 1}) {
    const Mask all = all_lines(half_width(n, parity));
    const Mask barred = ~half_of(open_to[0], parity);
    const Mask needed = all & ~half_of(open_to[1], parity);
    for (Mask half = 0; half <= all; ++half) {
      const int odd_queens = std::popcount(half) - (parity == 0 ? n % 2 : 0);
      if (odd_queens >= 0 && (half & barred) == 0 && (half & needed) == needed) {
        halves[odd_queens][parity].push_back(half);
      }
    }
  }
  return halves;
}

class ConstrainedBoardUnits : public UnitList {
 public:
  explicit ConstrainedBoardUnits(const Board& board) {
    const int n = board.size();
    std::array<Mask, 2> open_rows{};
    std::array<Mask, 2> open_columns{};
    for (int row = 0; row < n; ++row) {
      for (int column = 0; column < n; ++column) {
        if (!board.is_open(row, column)) continue;
        open_rows[(row + column) % 2] |= line_bit(row);
        open_columns[(row + column) % 2] |= line_bit(column);
      }
    }
    rows_ = possible_halves(n, open_rows);
    columns_ = possible_halves(n, open_columns);

    for (int queens = 0; queens <= half_width(n, 1); ++queens) {
      const auto& [even_rows, odd_rows] = rows_[queens];
      const auto& [even_columns, odd_columns] = columns_[queens];
      if (even_rows.empty() || even_columns.empty() || odd_columns.empty()) continue;
      const std::size_t groups = group_count(even_rows);
      const double steps = static_cast<double>(even_rows.size()) / static_cast<double>(groups);
      const auto column_sets = static_cast<double>(even_columns.size() * odd_columns.size());
      add_families({queens, 0, 0, 1, groups * odd_rows.size(), steps, column_sets},
                   odd_columns.size());
    }
  }

  ColumnSets columns(const Family& family) const override {
    ColumnSets sets;
    for (const int parity : {0, 1}) {
      for (const Mask half : columns_[family.odd_queens][parity])
        sets.halves[parity].push_back({half});
    }
    keep_part(family, sets.halves[1]);
    return sets;
  }

  StepsAt steps(const Family& family) const override {
    return [&halves = rows_[family.odd_queens]](UnitId place) {
      const auto& [even_rows, odd_rows] = halves;
      const std::size_t group = place / odd_rows.size();
      const std::size_t end = even_rows.size() * (group + 1) / group_count(even_rows);
      std::vector<Tile::Step> steps;
      for (std::size_t i = even_rows.size() * group / group_count(even_rows); i < end; ++i) {
        steps.push_back({{interleave(even_rows[i], odd_rows[place % odd_rows.size()]), 0}});
      }
      return steps;
    };
  }

 private:
  static std::size_t group_count(const std::vector<Mask>& even_rows) {
    return divide_up(even_rows.size(), Tile::kMostSteps);
  }

  Halves rows_;
  Halves columns_;
};

}  // namespace

void UnitList::add_families(Family whole, std::size_t odd_halves) {
  // Few enough odd halves to bound a unit's time and memory on the largest boards. Lists of ten
  // queens are the longest that n = 28 has to make, and with 1,024 halves they would take a unit
  // past two minutes. Both numbers are part of the definition of split-1.
  const std::size_t most_odd_halves = whole.odd_queens < 10 ? 1024 : 512;
  if (whole.units == 0) return;
  whole.parts = static_cast<int>(divide_up(odd_halves, most_odd_halves));
  whole.column_sets /= whole.parts;
  for (whole.part = 0; whole.part < whole.parts; ++whole.part) families_.push_back(whole);
}

void UnitList::keep_part(const Family& family, std::vector<HalfSet>& odd_halves) {
  const auto boundary = [&](int part) { return std::ssize(odd_halves) * part / family.parts; };
  odd_halves = {odd_halves.begin() + boundary(family.part),
                odd_halves.begin() + boundary(family.part + 1)};
}

std::unique_ptr<UnitList> units_of(const Board& board) {
  if (!board.is_constrained()) return open_board_units(board.size());
  return std::make_unique<ConstrainedBoardUnits>(board);
}

}  // namespace nqueens::core::split
