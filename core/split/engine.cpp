#include "core/split/engine.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/split/plain.hpp"
#include "core/split/tile_counter.hpp"

namespace nqueens::core::split {
namespace {

/// Which of the ranges that start at `starts` holds `value`.
std::size_t range_of(const std::vector<UnitId>& starts, UnitId value) {
  assert(value < starts.back());
  return std::upper_bound(starts.begin(), starts.end(), value) - starts.begin() - 1;
}

/// Each step of a unit fills one table for each colour.
double cost_of_unit(int n, const Family& family) {
  const int first = family.odd_queens;
  const int second = half_width(n, 1) - first;
  const auto cost = [&](std::array<int, 2> queens) {
    return cost_of_table(n, queens, family.column_sets, static_cast<double>(family.units));
  };
  return family.steps * (cost({first + n % 2, first}) + cost({second, second}));
}

class FastWorker : public UnitWorker {
 public:
  FastWorker(const SplitEngine& engine, std::shared_ptr<Commons> commons)
      : tiles_(engine), counter_(std::move(commons)) {}

  Count count_unit(UnitId unit, const Poll& poll) override {
    return counter_.count(tiles_.at(unit), poll);
  }
  Work work() const override { return counter_.work(); }

 private:
  SplitEngine::Tiles tiles_;
  TileCounter counter_;
};

class PlainWorker : public UnitWorker {
 public:
  PlainWorker(const SplitEngine& engine, const Board& board) : tiles_(engine), board_(board) {}

  Count count_unit(UnitId unit, const Poll& poll) override {
    return count_plainly(board_, tiles_.at(unit), poll);
  }

 private:
  SplitEngine::Tiles tiles_;
  Board board_;
};

}  // namespace

SplitEngine::SplitEngine(const Board& board)
    : board_(board),
      units_(units_of(board)),
      first_units_{0},
      running_order_(units_->families().size()),
      first_positions_{0} {
  for (const Family& family : units_->families()) {
    first_units_.push_back(first_units_.back() + family.units);
    costs_.push_back(cost_of_unit(board.size(), family));
  }
  // Long units run first, so that all threads end together. A family's first unit also lays out
  // its tables, so that time counts as part of the length.
  const auto longest = [&](std::size_t family) {
    return costs_[family] + cost_of_preparing(units_->families()[family].column_sets);
  };
  std::iota(running_order_.begin(), running_order_.end(), 0);
  std::stable_sort(running_order_.begin(), running_order_.end(),
                   [&](std::size_t a, std::size_t b) { return longest(a) > longest(b); });
  for (const std::size_t family : running_order_) {
    first_positions_.push_back(first_positions_.back() + units_->families()[family].units);
  }
}

UnitId SplitEngine::unit_at(UnitId position) const {
  const std::size_t turn = range_of(first_positions_, position);
  return first_units_[running_order_[turn]] + (position - first_positions_[turn]);
}

std::uint64_t SplitEngine::family_of(UnitId unit) const { return range_of(first_units_, unit); }

UnitId SplitEngine::longest_stretch() const {
  if (!Commons::needs_close_workers(board_.size())) return unit_count();
  return board_.size() <= 24 ? 8 : 4;
}

std::unique_ptr<Worker> SplitEngine::worker(const WorkerOptions& options) const {
  return team(options, 1)();
}

std::size_t SplitEngine::team_bytes(int workers) const {
  return Commons::most_bytes(board_.size(), workers);
}

Team SplitEngine::team(const WorkerOptions& options, int workers) const {
  Overrides overrides{.takes_other_join = options.join == Join::kOther};
  if (options.join == Join::kDense) overrides.join = JoinKind::kDense;
  if (options.join == Join::kSparse) overrides.join = JoinKind::kSparse;
  return [this, commons = std::make_shared<Commons>(board_, options.simd, workers, overrides)] {
    return std::make_unique<FastWorker>(*this, commons);
  };
}

std::unique_ptr<Worker> SplitEngine::checker() const {
  return std::make_unique<PlainWorker>(*this, board_);
}

Tile SplitEngine::Tiles::at(UnitId unit) {
  const std::size_t number = engine_.family_of(unit);
  const Family& family = engine_.units_->families()[number];
  if (!columns_ || family_ != number) {
    columns_ = std::make_shared<ColumnSets>(engine_.units_->columns(family));
    steps_at_ = engine_.units_->steps(family);
    family_ = number;
  }
  return {steps_at_(unit - engine_.first_units_[number]), columns_};
}

}  // namespace nqueens::core::split
