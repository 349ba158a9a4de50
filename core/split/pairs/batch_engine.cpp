#include "core/split/pairs/batch_engine.hpp"

#include <algorithm>
#include <cmath>

#include "core/split/pairs/batch.hpp"

namespace nqueens::core::split {
namespace {

constexpr std::array<std::string_view, 3> kTimedSimd{"avx2", "avx512", "avx512-popcnt"};

struct Gain {
  int n;
  int odd_queens;
  std::array<double, kTimedSimd.size()> times;  ///< 0 where it loses, or has not been timed.
};

/// By scripts/time-joins: see docs/performance.md. The pair join gains little or loses on smaller
/// boards, whose buckets are too short, and on crowded colours, most of whose nodes a sparse search
/// would have dropped.
// clang-format off
constexpr std::array kGains{
    Gain{24, 6, {1.42, 0,    1.48}},
    Gain{24, 7, {1.44, 0,    1.56}},
    Gain{25, 5, {1.25, 0,    1.74}},
    Gain{25, 6, {1.93, 1.62, 2.70}},
    Gain{25, 7, {1.28, 0,    1.42}},
    Gain{26, 7, {2.36, 1.99, 2.88}},
    Gain{26, 8, {1.15, 0,    1.37}},
    Gain{27, 5, {0,    0,    1.18}},
    Gain{27, 6, {2.37, 2.51, 2.95}},
    Gain{27, 7, {1.63, 1.06, 2.40}},
    Gain{27, 8, {0,    0,    1.23}},
    Gain{28, 7, {1.98, 1.49, 3.13}},
    Gain{28, 8, {1.44, 1.12, 1.88}},
    Gain{29, 6, {1.63, 0,    2.01}},
    Gain{29, 7, {1.43, 2.41, 3.08}},
    Gain{30, 8, {1.97, 0,    3.15}}};
// clang-format on

class BatchEngine final : public Engine {
 public:
  BatchEngine(const SplitEngine& engine, const WorkerOptions& options, BatchLimits limits)
      : engine_(engine), limits_(std::move(limits)), classes_(engine.families().size()) {
    const int n = engine.board().size();
    const double scratch = limits_.threads.count * static_cast<double>(BatchCounter::kThreadBytes);
    const double free_bytes =
        std::min(static_cast<double>(limits_.free_bytes()), scratch + kMostBatchBytes);
    for (std::size_t number = 0; number < classes_.size(); ++number) {
      const Family& family = engine.families()[number];
      if (family.part != 0 || !can_join_by_pairs(n, family.odd_queens)) continue;
      // A product's pair of cells takes eight bytes. So do a chain's two places in two colours, for
      // each column set that is a representative.
      const double product_bytes = 8 * family.column_sets * family.parts;
      const double chain_bytes = (n % 2 == 0 ? 0.55 : 0.45) * product_bytes;
      const double room = std::max(free_bytes - scratch - product_bytes, 0.0);
      const std::size_t chains = std::min({static_cast<std::size_t>(family.units), kMostBatchChains,
                                           static_cast<std::size_t>(room / chain_bytes),
                                           chains_in_time(engine, number, limits_, kLikelyPace)});
      const double gain = gain_of_pairs(n, family.odd_queens, options.simd, chains);
      if (gain < kLeastGain && options.join != Join::kPairs) continue;
      add_class(number, gain == 0 ? 1 : gain);
      const double bytes = scratch + product_bytes + chain_bytes * static_cast<double>(chains);
      batch_bytes_ = std::max(batch_bytes_, static_cast<std::size_t>(bytes));
    }
    // What worker_bytes promises must hold, even if more becomes free.
    limits_.free_bytes = [free = limits_.free_bytes, most = batch_bytes_] {
      return std::min(free(), most);
    };
  }

  bool is_of_use() const {
    return std::ranges::any_of(classes_, [](const Class& own) { return !own.places.empty(); });
  }

  std::string unit_list() const override { return engine_.unit_list(); }
  UnitId unit_count() const override { return engine_.unit_count(); }

  /// A class's families are neighbours in the engine's order, so it keeps its positions.
  UnitId unit_at(UnitId position) const override {
    const UnitId unit = engine_.unit_at(position);
    const std::size_t first = first_family_of(unit);
    const std::vector<std::uint16_t>& places = classes_[first].places;
    if (places.empty()) return unit;
    const UnitId within = unit - engine_.first_unit_of(first);
    const int parts = engine_.families()[first].parts;
    return engine_.first_unit_of(first + within % parts) + places[within / parts];
  }

  double cost(UnitId unit) const override {
    return engine_.cost(unit) / classes_[first_family_of(unit)].gain;
  }

  /// A group, where there are groups. It is named by a unit of its class that names no other.
  std::uint64_t family_of(UnitId unit) const override {
    const std::size_t first = first_family_of(unit);
    const UnitId start = engine_.first_unit_of(engine_.family_of(unit));
    if (classes_[first].places.empty()) return start;
    return engine_.first_unit_of(first) + classes_[first].groups[unit - start];
  }

  /// The worker holds no units beyond those that it has started on.
  UnitId longest_stretch() const override { return 1; }

  UnitId shortest_stretch() const override {
    return std::max<UnitId>(kMostBatchChains, UnitId{32} * limits_.threads.count);
  }

  std::size_t worker_bytes() const override {
    return engine_.team_bytes(limits_.threads.count) + batch_bytes_;
  }

  std::unique_ptr<Worker> worker(const WorkerOptions& options) const override {
    return batch_worker(engine_, options, limits_);
  }

  std::unique_ptr<Worker> checker() const override { return engine_.checker(); }

 private:
  /// It has no places if the other joins count it.
  struct Class {
    std::vector<std::uint16_t> places;  ///< Of its chains, group by group.
    std::vector<std::uint8_t> groups;   ///< By place.
    double gain = 1;
  };

  void add_class(std::size_t first_family, double gain) {
    Class& added = classes_[first_family];
    added.gain = gain;
    added.groups.resize(engine_.families()[first_family].units);
    const std::vector<Group> groups = engine_.groups_of(first_family);
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (const std::uint16_t place : groups[group]) {
        added.places.push_back(place);
        added.groups[place] = static_cast<std::uint8_t>(group);
      }
    }
  }

  std::size_t first_family_of(UnitId unit) const {
    const std::size_t family = engine_.family_of(unit);
    return family - engine_.families()[family].part;
  }

  const SplitEngine& engine_;
  BatchLimits limits_;
  std::vector<Class> classes_;  // by the first of their families
  std::size_t batch_bytes_ = 0;
};

}  // namespace

double gain_of_pairs(int n, int odd_queens, Simd simd, std::size_t chains) {
  const auto* const timed = std::ranges::find(kTimedSimd, simd.name);
  if (timed == kTimedSimd.end() || chains < 16) return 0;
  for (const Gain& gain : kGains) {
    if (gain.n != n || gain.odd_queens != odd_queens) continue;
    // Fitted to the covers of batches of 32 to 512 chains at n = 26.
    return gain.times[timed - kTimedSimd.begin()] * 1.09 /
           (1 + 1.9 / std::sqrt(static_cast<double>(chains)));
  }
  return 0;
}

std::size_t chains_in_time(const SplitEngine& engine, std::size_t family, const BatchLimits& limits,
                           double pace) {
  const double cost = engine.cost(engine.first_unit_of(family)) * engine.families()[family].parts;
  const double chains = limits.seconds * limits.threads.count / (cost * pace);
  return static_cast<std::size_t>(std::min<double>(chains, kMostBatchChains));
}

std::unique_ptr<Engine> SplitEngine::in_batches(const WorkerOptions& options,
                                                const BatchLimits& limits) const {
  if (board_.is_constrained() || options.join.value_or(Join::kPairs) != Join::kPairs)
    return nullptr;
  const auto is_timed = [&](const Gain& gain) { return gain.n == board_.size(); };
  if (!options.join && std::ranges::none_of(kGains, is_timed)) return nullptr;
  auto batched = std::make_unique<BatchEngine>(*this, options, limits);
  return batched->is_of_use() ? std::move(batched) : nullptr;
}

}  // namespace nqueens::core::split
