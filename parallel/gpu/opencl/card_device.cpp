// A card as one of a run's devices: it is checked before the count, tuned during it, and its
// workers turn units into tiles.
#include <set>

#include "core/split/engine.hpp"
#include "parallel/gpu/opencl/card_counter.hpp"
#include "parallel/gpu/opencl/variant_check.hpp"
#include "parallel/gpu/plan/tuner.hpp"
#include "parallel/schedule/cancel.hpp"

namespace nqueens::parallel::gpu {
namespace {

using core::UnitId;
using core::split::SplitEngine;

/// Runs something on a card, and gives its errors the words and the types that a run expects.
template <class Task>
auto guarded(const DeviceInfo& info, const Task& task) {
  try {
    return task();
  } catch (const cl::Error& error) {
    throw DeviceFailure(label_of(info) + " failed: " + describe(error));
  } catch (const DeviceFailure& failure) {
    throw DeviceFailure(label_of(info) + " failed: " + failure.what());
  } catch (const Miscount& miscount) {
    throw std::runtime_error(label_of(info) + " cannot be trusted: " + miscount.what() +
                             "; try another driver or device, and please report it");
  }
}

/// The cost that the device is expected to count, for each number of odd queens that has any units.
std::map<int, double> costs_by_queens(const SplitEngine& engine, const Workload& workload,
                                      const Pulse& pulse) {
  std::map<int, double> costs;
  UnitId first = 0;
  for (const core::split::Family& family : engine.families()) {
    pulse();
    UnitId units = 0;
    for (UnitId unit = first; unit < first + family.units; ++unit) {
      units += !workload.has_unit || workload.has_unit(unit) ? 1 : 0;
    }
    if (units != 0) costs[family.odd_queens] += workload.share * units * engine.cost(first);
    first += family.units;
  }
  return costs;
}

class CardDevice final : public Crew {
 public:
  CardDevice(const DeviceInfo& info, const SplitEngine& engine, const std::map<int, double>& costs,
             const Pulse& pulse)
      : info_(info),
        engine_(engine),
        card_(info, engine.board().size(), pulse),
        tuner_(card_.default_settings(), costs) {
    for (const auto& [odd_queens, cost] : costs) {
      check_.require(engine.board().size(), odd_queens, card_.default_settings(), pulse);
    }
  }

  std::string label() const override { return label_of(info_); }
  bool is_device() const override { return true; }
  int workers() const override { return card_.queues(); }
  std::unique_ptr<core::Worker> worker() override;

 private:
  class Worker;

  DeviceInfo info_;
  const SplitEngine& engine_;
  Card card_;
  VariantCheck check_{card_};
  Tuner tuner_;
};

class CardDevice::Worker final : public core::Worker {
 public:
  explicit Worker(CardDevice& device)
      : device_(device), lookup_(device.engine_), counter_(device.card_, device.engine_.board()) {}

  std::size_t units_wanted() const override { return kUnitsInBatch; }

  void count_batch(std::span<const UnitId> units, const core::Poll& poll,
                   const core::Finish& finish) override {
    std::vector<core::split::Tile> tiles;
    tiles.reserve(units.size());
    for (const UnitId unit : units) tiles.push_back(lookup_.at(unit));
    for (std::size_t first = 0, end = 0; first < tiles.size(); first = end) {
      while (end < tiles.size() && tiles[end].columns == tiles[first].columns) ++end;
      const auto poll_all = [&](double done) {
        poll((first + done * (end - first)) / units.size());
      };
      guarded(device_.info_, [&] {
        count_family(units.subspan(first, end - first),
                     std::span(tiles).subspan(first, end - first), poll_all, finish);
      });
    }
  }

 private:
  struct TimeIsUp {};

  int size() const { return device_.engine_.board().size(); }

  void count_family(std::span<const UnitId> units, CardCounter::Tiles tiles, const core::Poll& poll,
                    const core::Finish& finish) {
    const int odd_queens = queens_of(size(), *tiles.front().columns, 0)[1];
    const Settings settings = device_.tuner_.settings_for(odd_queens);
    device_.check_.require(size(), odd_queens, settings, [&] { poll(0); });
    const double start = counter_.seconds();
    counter_.count(tiles, settings, poll,
                   [&](std::size_t tile, core::Count count) { finish(units[tile], count); });

    const double unit_seconds = (counter_.seconds() - start) / tiles.size();
    const double budget =
        device_.tuner_.claim_time(odd_queens, unit_seconds / device_.engine_.cost(units.front()));
    if (budget == 0) return;
    // As many units as leave time for every trial, since fewer would share less than a count does.
    constexpr double kPiecesInBudget = 20;
    const double piece =
        std::clamp<double>(budget / kPiecesInBudget / unit_seconds, 1, tiles.size());
    tune(odd_queens, tiles.first(static_cast<std::size_t>(piece)), budget, [&] { poll(1); });
  }

  void tune(int odd_queens, CardCounter::Tiles piece, double budget, const Pulse& pulse) {
    const Stopwatch stopwatch;
    const Pulse within_budget = [&] {
      pulse();
      if (stopwatch.seconds() > budget) throw TimeIsUp();
    };
    std::set<std::tuple<Variant, Variant, int>> tried;
    const auto queens = queens_of_colours(size(), odd_queens);
    const auto trial = [&](const Settings& settings) -> std::optional<Tuner::Timing> {
      const auto variant = [&](int colour) {
        return device_.card_.shape_for(size(), colour, queens[colour], settings).variant;
      };
      if (!tried.emplace(variant(0), variant(1), settings.shared_tables).second) return {};
      return time(odd_queens, piece, settings, within_budget);
    };
    if (!device_.tuner_.tune(odd_queens, trial))
      throw Miscount("two settings gave different counts");
  }

  std::optional<Tuner::Timing> time(int odd_queens, CardCounter::Tiles piece, Settings settings,
                                    const Pulse& pulse) {
    settings.is_timed = true;
    try {
      pulse();
      device_.check_.require(size(), odd_queens, settings, pulse);
      const double start = counter_.seconds();
      std::vector<core::Count> counts = counter_.count(piece, settings, [&](double) { pulse(); });
      return Tuner::Timing{counter_.seconds() - start, std::move(counts)};
    } catch (const TimeIsUp&) {
      return {};
    } catch (const cl::Error&) {
      return {};  // Such as a work-group that is too large. If the card is dead, the next unit
                  // shows it.
    }
  }

  CardDevice& device_;
  SplitEngine::Tiles lookup_;
  CardCounter counter_;
};

std::unique_ptr<core::Worker> CardDevice::worker() {
  return guarded(info_, [this] { return std::make_unique<Worker>(*this); });
}

}  // namespace

std::unique_ptr<Crew> open_device(const DeviceInfo& info, const core::Engine& engine,
                                  const Workload& workload, const std::stop_token& stop) {
  const auto& split = dynamic_cast<const SplitEngine&>(engine);
  const Pulse pulse = [&] { throw_if_stopped(stop); };
  return guarded(info, [&] {
    return std::make_unique<CardDevice>(info, split, costs_by_queens(split, workload, pulse),
                                        pulse);
  });
}

}  // namespace nqueens::parallel::gpu
