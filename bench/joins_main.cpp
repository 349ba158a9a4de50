// nqueens-joins: how many times as fast as the other joins the pair join is, for each k. The table
// in core/split/pairs/batch_engine.cpp comes from these figures.
//
// One batch can take hours, so only a sample of its anchors and products is timed. That takes turns
// with whole units of the other joins, so that both meet the same machine.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <exception>
#include <limits>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include "core/split/pairs/batch.hpp"
#include "core/split/pairs/batch_engine.hpp"
#include "core/split/pairs/batch_tables.hpp"

namespace nqueens::bench {
namespace {

using namespace core;
using namespace core::split;

/// A batch's sample is meant to take this long, unless it would then have too few anchors.
constexpr double kSampleSeconds = 3;
constexpr double kLeastAnchors = 50;

template <class Task>
double cpu_seconds(const Task& task) {
  const std::clock_t start = std::clock();
  task();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Numbers from 0 to 1 that spread more evenly than random ones, and fall in with no period.
class Draws {
 public:
  double next() { return last_ = std::fmod(last_ + std::numbers::phi, 1); }
  std::size_t below(std::size_t end) {
    return static_cast<std::size_t>(next() * static_cast<double>(end));
  }

 private:
  double last_ = 0;
};

/// The pair join's time for one batch, a stage at a time.
class BatchSample {
 public:
  BatchSample(const BatchCounter& counter, Simd simd, std::span<const Chain> chains, int n,
              double likely_seconds)
      : counter_(counter), n_(n) {
    seconds_ = cpu_seconds([&] {
      stages_ = stages_of(n, chains);
      for (int colour = 0; colour < 2; ++colour)
        touch(tables_[colour].emplace(counter.view(colour), chains.size(), simd, kCellBits));
    });
    const auto anchors = static_cast<double>(stages_.size() * tables_[0]->anchors().size());
    share_ = std::min(std::max(kSampleSeconds / likely_seconds, kLeastAnchors / anchors), 1.0);
  }

  bool is_done() const { return next_ == stages_.size(); }
  double seconds() const { return seconds_; }

  void time_next_stage() {
    Stage& stage = stages_[next_++];
    for (Filling& filling : stage.fillings) {
      BatchTables& tables = *tables_[filling.colour];
      seconds_ += cpu_seconds([&] {
        filling.cover = find_cover(n_, filling.target_rows, filling.query_rows,
                                   static_cast<int>(tables.anchors().size()));
      });
      tables.start_filling(filling);
      for (const Anchor& anchor : tables.anchors())
        perhaps([&] { tables.fill(filling, anchor, workspace_, [] {}); });
      tables.finish_filling();
    }
    for (const Products& products : counter_.products()) {
      for (const auto& all : products.by_weight()) {
        for (const auto pairs : parts_of<Products::Pair>(all, BatchCounter::kPairsPerTask))
          perhaps([&] { BatchTables::multiply(*tables_[0], *tables_[1], pairs, stage); });
      }
    }
  }

 private:
  /// Writes a 0 in each cell's row. A batch faults each page in once, and a sample that did so
  /// would multiply that time.
  void touch(BatchTables& tables) {
    Filling nothing{.colour = 0, .target_rows = 1, .tables = {{0, 0}}};
    nothing.cover = {.trie = {.least_moment = std::numeric_limits<int>::max()},
                     .sheets = {Sheet{}},
                     .lanes = {0}};
    for (const Anchor& anchor : tables.anchors()) tables.fill(nothing, anchor, workspace_, [] {});
  }

  template <class Task>
  void perhaps(const Task& task) {
    if (draws_.next() < share_) seconds_ += cpu_seconds(task) / share_;
  }

  const BatchCounter& counter_;
  int n_;
  std::vector<Stage> stages_;
  std::array<std::optional<BatchTables>, 2> tables_;
  PairWorkspace workspace_;
  Draws draws_;
  std::size_t next_ = 0;
  double share_ = 1;
  double seconds_ = 0;
};

/// The other joins' time for a unit, from some of one family's.
class UnitSample {
 public:
  UnitSample(const SplitEngine& engine, Simd simd, std::size_t family,
             std::span<const std::uint16_t> places)
      : worker_(engine.worker({.simd = simd})),
        first_(engine.first_unit_of(family)),
        places_(places) {}

  /// Times at least one, and goes on until they have taken this long in all.
  void time_for(double seconds) {
    while (units_ == 0 || seconds_ < seconds) {
      const UnitId place = places_[draws_.below(places_.size())];
      // In a count, a unit finds the lists that its neighbour has left.
      worker_->count(first_ + std::max<UnitId>(place, 1) - 1, [](double) {});
      seconds_ += cpu_seconds([&] { worker_->count(first_ + place, [](double) {}); });
      ++units_;
    }
  }

  double mean() const { return seconds_ / units_; }

 private:
  std::unique_ptr<Worker> worker_;
  UnitId first_;
  std::span<const std::uint16_t> places_;
  Draws draws_;
  double seconds_ = 0;
  int units_ = 0;
};

struct Seconds {
  double others = 0;
  double pairs = 0;
};

class Comparison {
 public:
  Comparison(int n, Simd simd) : engine_(Board(n)), n_(n), simd_(simd) {
    for (std::size_t family = 0; family < engine_.families().size(); ++family) {
      std::map<double, std::size_t>& before = families_[engine_.families()[family].odd_queens];
      const double cost = unit_cost(family) * static_cast<double>(engine_.families()[family].units);
      before[cost + (before.empty() ? 0 : before.rbegin()->first)] = family;
    }
  }

  std::vector<int> all_k() const {
    std::vector<int> all;
    for (const auto& entry : families_) all.push_back(entry.first);
    return all;
  }

  /// For all of a k's units, from batches that are drawn by cost.
  Seconds time(int k, int batches, bool is_forced) {
    if (!families_.contains(k) || (is_forced && !can_join_by_pairs(n_, k)))
      throw std::invalid_argument("the pair join cannot count k = " + std::to_string(k));
    const double cost = families_[k].rbegin()->first;
    Seconds all;
    for (int i = 0; i < batches; ++i) {
      const std::size_t family = families_[k].lower_bound(cost * (i + 0.5) / batches)->second;
      const std::size_t chains =
          std::min<UnitId>(engine_.families()[family].units, kMostBatchChains);
      const bool takes_pairs = is_forced || gain_of_pairs(n_, k, simd_, chains) >= kLeastGain;
      const Seconds unit = takes_pairs ? time_both(family) : time_others(family);
      const double units = cost / batches / unit_cost(family);
      all = {all.others + unit.others * units, all.pairs + unit.pairs * units};
    }
    return all;
  }

 private:
  double unit_cost(std::size_t family) const { return engine_.cost(engine_.first_unit_of(family)); }

  Group places_of(std::size_t family) const {
    Group places;
    for (const Group& group : engine_.groups_of(family))
      places.insert(places.end(), group.begin(), group.end());
    return places;
  }

  Seconds time_others(std::size_t family) const {
    const Group places = places_of(family);
    UnitSample units(engine_, simd_, family, places);
    units.time_for(kSampleSeconds / 10);
    return {units.mean(), units.mean()};
  }

  /// For one unit, in a batch of this family's class that is as large as a count would make it.
  Seconds time_both(std::size_t family) {
    const Family& own = engine_.families()[family];
    SplitEngine::Tiles tiles(engine_);
    std::optional<BatchCounter> counter;
    const double layout_seconds = cpu_seconds([&] {
      std::vector<ColumnSets> parts(own.parts);
      for (int part = 0; part < own.parts; ++part)
        parts[part] = *tiles.at(engine_.first_unit_of(family - own.part + part)).columns;
      counter.emplace(n_, parts, BatchCounter::Options{simd_}, [] {});
    });
    const Group places = places_of(family);
    const auto batches = parts_of<std::uint16_t>(
        places,
        std::clamp<std::size_t>(counter->chains_that_fit(kMostBatchBytes), 1, kMostBatchChains));
    const std::span batch = batches[draws_.below(batches.size())];
    std::vector<Chain> chains;
    for (const std::uint16_t place : batch)
      chains.push_back(tiles.at(engine_.first_unit_of(family) + place).steps);

    const double units = static_cast<double>(batch.size()) * own.parts;
    BatchSample pairs(*counter, simd_, chains, n_, units * unit_cost(family) * kLikelyPace);
    UnitSample others(engine_, simd_, family, batch);
    for (double spent = 0; !pairs.is_done(); others.time_for(spent / 3))
      spent += cpu_seconds([&] { pairs.time_next_stage(); });
    return {others.mean(),
            (pairs.seconds() + layout_seconds / static_cast<double>(batches.size())) / units};
  }

  SplitEngine engine_;
  int n_;
  Simd simd_;
  std::map<int, std::map<double, std::size_t>> families_;  // by k, and by the cost up to their end
  Draws draws_;
};

void print_row(const std::string& name, Seconds seconds) {
  std::printf("%-4s %14.4g %14.4g %14.2f\n", name.c_str(), seconds.others, seconds.pairs,
              seconds.others / seconds.pairs);
  std::fflush(stdout);
}

void compare(const std::vector<std::string>& words) {
  if (words.size() < 3) throw std::invalid_argument("usage: nqueens-joins SIMD BATCHES N [K...]");
  const Simd simd = simd_named(words[0]);
  const int batches = std::max(std::stoi(words[1]), 1);
  const int n = std::stoi(words[2]);
  Comparison comparison(n, simd);
  std::vector<int> forced;
  for (const std::string& word : std::span(words).subspan(3)) forced.push_back(std::stoi(word));

  std::printf("%-4s %14s %14s %14s\n", "k", "others, s", "with pairs, s", "times as fast");
  Seconds all;
  for (const int k : forced.empty() ? comparison.all_k() : forced) {
    const Seconds own = comparison.time(k, batches, !forced.empty());
    print_row(std::to_string(k), own);
    all = {all.others + own.others, all.pairs + own.pairs};
  }
  print_row("all", all);
}

}  // namespace
}  // namespace nqueens::bench

int main(int argc, char** argv) {
  try {
    nqueens::bench::compare({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
