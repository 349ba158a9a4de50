// Real pieces of the large boards on an OpenCL device. One unit would leave most of a GPU idle, so
// each case is several neighbours, as a count deals them out.
#include <array>
#include <numeric>

#include "bench/suite.hpp"
#include "parallel/gpu/devices.hpp"

namespace nqueens::bench {
namespace {

struct SampleBatch {
  int n;
  core::UnitId first_unit;
  core::UnitId units;
  std::uint64_t count;  ///< From the CPU's joins.
};

/// Each is from the middle of the work with the number of odd queens that costs its board most.
constexpr std::array<SampleBatch, 7> kBatches{{{22, 3'481, 8, 6'874'827'272},
                                               {23, 48'880, 8, 4'267'298'704},
                                               {24, 18'511, 8, 51'171'029'084},
                                               {25, 76'722, 8, 139'852'149'828},
                                               {26, 57'297, 8, 2'415'661'050'608},
                                               {27, 742'980, 2, 543'750'919'484},
                                               {28, 518'150, 2, 3'524'030'128'408}}};

/// Each member must outlive the next.
struct Rig {
  std::unique_ptr<core::Engine> engine;
  std::unique_ptr<parallel::Crew> device;
  std::unique_ptr<core::Worker> worker;
};

Task prepare(const DeviceInfo& device, const SampleBatch& batch) {
  std::vector<core::UnitId> units(batch.units);
  std::iota(units.begin(), units.end(), batch.first_unit);
  const auto rig = std::make_shared<Rig>();
  rig->engine = make_engine(core::EngineKind::kSplit, core::Board(batch.n));
  rig->device = parallel::gpu::open_device(
      device, *rig->engine, {[&](core::UnitId unit) { return unit == batch.first_unit; }});
  rig->worker = rig->device->worker();
  Task task = [rig, units](bool /*count_nodes*/) {
    Outcome outcome;
    rig->worker->count_batch(
        units, [](double) {}, [&](core::UnitId, core::Count count) { outcome.answer += count; });
    return outcome;
  };
  task(
      false);  // In a count, the family's lists are on the card and the launches have their length.
  return task;
}

}  // namespace

std::vector<SuiteCase> device_cases(const DeviceInfo& device) {
  std::vector<SuiteCase> cases;
  for (const SampleBatch& batch : kBatches) {
    const std::string name = "gpu/split/device:" + std::to_string(device.number) +
                             "/n:" + std::to_string(batch.n) +
                             "/units:" + std::to_string(batch.units);
    cases.push_back({{name, batch.count, [=] { return prepare(device, batch); }}});
  }
  return cases;
}

}  // namespace nqueens::bench
