// The worker of batch_engine.hpp: sorts the units that it is given into batches for the pair join,
// and the rest for the other joins.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <set>
#include <utility>

#include "core/split/pairs/batch.hpp"
#include "core/split/pairs/batch_engine.hpp"

namespace nqueens::core::split {
namespace {

/// Turns the shares of the pieces that are under way into a share of the whole.
class Progress {
 public:
  Progress(double cost, const Poll& poll) : cost_(cost), poll_(poll) {}

  /// Any number of threads may call either at once.
  void add(double cost) {
    if (cost != 0) done_ += cost;  // Most polls have no news, and then they only read.
    show(0);
  }
  void show(double cost) const { poll_(std::min((done_ + cost) / cost_, 1.0)); }

 private:
  double cost_;
  const Poll& poll_;
  std::atomic<double> done_ = 0;
};

class BatchWorker final : public Worker {
 public:
  BatchWorker(const SplitEngine& engine, const WorkerOptions& options, BatchLimits limits)
      : engine_(engine),
        simd_(options.simd),
        is_forced_(options.join == Join::kPairs),
        limits_(std::move(limits)),
        team_(engine.team({.simd = simd_}, limits_.threads.count)),
        others_(limits_.threads.count) {}

  /// Several batches, so that a class can be cut evenly. The threads also wait for each other at
  /// the end of the other joins' units, so each needs many of those.
  std::size_t units_wanted() const override { return 4000; }

  void count_batch(std::span<const UnitId> units, const Poll& poll, const Finish& finish) override {
    std::map<std::size_t, std::set<UnitId>> by_class;
    double cost = 0;
    for (const UnitId unit : units) {
      const std::size_t family = engine_.family_of(unit);
      by_class[family - engine_.families()[family].part].insert(unit);
      cost += engine_.cost(unit);
    }
    Progress progress(cost, poll);
    std::vector<UnitId> rest;
    for (auto& [first_family, left] : by_class) {
      count_by_pairs(first_family, left, progress, finish);
      rest.insert(rest.end(), left.begin(), left.end());
    }
    std::ranges::stable_sort(rest, std::greater(), [&](UnitId unit) { return engine_.cost(unit); });
    count_by_others(rest, progress, finish);
  }

  Work work() const override {
    Work all = work_;
    for (const auto& other : others_) all += other ? other->work() : Work{};
    return all;
  }

 private:
  /// Counts those of one class's units that suit the pair join, and takes them out of `left`.
  void count_by_pairs(std::size_t first_family, std::set<UnitId>& left, Progress& progress,
                      const Finish& finish) {
    const Family& family = engine_.families()[first_family];
    const int n = engine_.board().size();
    const auto is_worth = [&](std::size_t chains) {
      return is_forced_ || gain_of_pairs(n, family.odd_queens, simd_, chains) >= kLeastGain;
    };
    if (!can_join_by_pairs(n, family.odd_queens) || !is_worth(left.size())) return;
    std::vector<Group> series = neighbours_among(first_family, left);
    std::erase_if(series, [&](const Group& places) { return !is_worth(places.size()); });
    if (series.empty()) return;

    SplitEngine::Tiles tiles(engine_);
    std::vector<UnitId> first_units;
    std::vector<ColumnSets> parts;
    for (int part = 0; part < family.parts; ++part) {
      const UnitId first = engine_.first_unit_of(first_family + part);
      if (left.lower_bound(first) == left.lower_bound(first + family.units)) continue;
      first_units.push_back(first);
      parts.push_back(*tiles.at(first).columns);
    }
    const BatchCounter counter(n, parts, {simd_, limits_.threads}, [&] { progress.show(0); });
    for (std::span<const std::uint16_t> places : series) {
      while (!places.empty()) {
        const std::size_t most = std::min(counter.chains_that_fit(limits_.free_bytes()),
                                          chains_in_time(engine_, first_family, limits_, pace_));
        const auto batch = parts_of(places, std::max<std::size_t>(most, 1)).back().size();
        if (!is_worth(batch)) break;
        count_chains(counter, first_units, places.first(batch), left, progress, finish);
        places = places.subspan(batch);
      }
    }
  }

  /// The chains that are wanted with all their parts, as series without a gap in the order of the
  /// groups. If the pair join is forced, any chain that is wanted, in one series.
  std::vector<Group> neighbours_among(std::size_t first_family,
                                      const std::set<UnitId>& wanted) const {
    const int parts = engine_.families()[first_family].parts;
    std::vector<Group> series(1);
    for (const Group& group : engine_.groups_of(first_family)) {
      for (const std::uint16_t place : group) {
        int own = 0;
        for (int part = 0; part < parts; ++part)
          own += wanted.contains(engine_.first_unit_of(first_family + part) + place) ? 1 : 0;
        if (own >= (is_forced_ ? 1 : parts)) {
          series.back().push_back(place);
        } else if (!is_forced_ && !series.back().empty()) {
          series.emplace_back();
        }
      }
    }
    return series;
  }

  void count_chains(const BatchCounter& counter, std::span<const UnitId> first_units,
                    std::span<const std::uint16_t> places, std::set<UnitId>& left,
                    Progress& progress, const Finish& finish) {
    SplitEngine::Tiles tiles(engine_);
    std::vector<Chain> chains;
    const double unit_cost = engine_.cost(first_units.front());
    double cost = 0;
    for (const std::uint16_t place : places) {
      chains.push_back(tiles.at(first_units.front() + place).steps);
      for (const UnitId first : first_units) cost += left.contains(first + place) ? unit_cost : 0;
    }
    const auto start = std::chrono::steady_clock::now();
    const auto counts = counter.count(
        chains, [&](double done) { progress.show(done * cost); }, work_);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    note_pace(took.count() * limits_.threads.count / cost);

    for (std::size_t part = 0; part < first_units.size(); ++part) {
      for (std::size_t chain = 0; chain < places.size(); ++chain) {
        const UnitId unit = first_units[part] + places[chain];
        if (left.erase(unit) != 0) finish(unit, counts[part][chain]);
      }
    }
    progress.add(cost);
  }

  /// A batch in which the process was suspended seems very slow. If that alone set the pace, the
  /// next might be too small for the pair join, and then the pace would never be measured again.
  void note_pace(double pace) { pace_ = std::min(pace, 2 * pace_); }

  void count_by_others(std::span<const UnitId> units, Progress& progress, const Finish& finish) {
    // Each thread takes a few neighbours at a time, as long as there are plenty.
    const std::size_t plenty = units.size() / (16 * others_.size());
    const auto stretches =
        parts_of(units, std::clamp<std::size_t>(plenty, 1, engine_.longest_stretch()));
    share_tasks(limits_.threads, stretches.size(), [&](std::size_t number, int thread) {
      if (!others_[thread]) others_[thread] = team_();
      for (const UnitId unit : stretches[number]) {
        double shown = 0;
        const auto poll = [&](double done) {
          progress.add((done - std::exchange(shown, done)) * engine_.cost(unit));
        };
        finish(unit, others_[thread]->count(unit, poll));
        poll(1);
      }
    });
  }

  const SplitEngine& engine_;
  const Simd simd_;
  const bool is_forced_;
  const BatchLimits limits_;
  const Team team_;
  std::vector<std::unique_ptr<Worker>> others_;  // by thread, once it has needed one
  Work work_;
  double pace_ = kLikelyPace;
};

}  // namespace

std::unique_ptr<Worker> batch_worker(const SplitEngine& engine, const WorkerOptions& options,
                                     const BatchLimits& limits) {
  return std::make_unique<BatchWorker>(engine, options, limits);
}

}  // namespace nqueens::core::split
