// A card as one of a run's devices: it is checked before the count, tuned during it, and its
// workers turn units into tiles.
#include "core/split/engine.hpp"
#include "parallel/gpu/opencl/trials.hpp"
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
  double busy_seconds() const override { return card_.busy_seconds(); }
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

  core::Work work() const override {
    return {.tables = {counter_.work().dense_tables, counter_.work().sparse_tables}};
  }

 private:
  int size() const { return device_.engine_.board().size(); }

  void count_family(std::span<const UnitId> units, CardCounter::Tiles tiles, const core::Poll& poll,
                    const core::Finish& finish) {
    const int odd_queens = queens_of(size(), *tiles.front().columns, 0)[1];
    const Settings settings = device_.tuner_.settings_for(odd_queens);
    device_.check_.require(size(), odd_queens, settings, [&] { poll(0); });
    const double start = counter_.profile().launches();
    counter_.count(tiles, settings, poll,
                   [&](std::size_t tile, core::Count count) { finish(units[tile], count); });

    const double unit_seconds = (counter_.profile().launches() - start) / tiles.size();
    const double budget =
        device_.tuner_.claim_time(odd_queens, unit_seconds / device_.engine_.cost(units.front()));
    if (budget == 0) return;
    const double piece =
        std::clamp<double>(budget * kPieceOfBudget / unit_seconds, 1, tiles.size());
    try_settings(device_.tuner_, counter_, device_.check_,
                 tiles.first(static_cast<std::size_t>(piece)), budget, [&] { poll(1); });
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
