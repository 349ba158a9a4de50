// nqueens-gpu-laps N K [DRAWS [PLACINGS]]: the work that the GPU's sparse join does on the colour
// with more queens, for all the units with K odd queens. It counts laps of the kernel's loop, so
// any OpenCL device gives the figures that a card would: see docs/gpu.md.
//
// Each draw plans one real round, so that tables find the siblings that they would in a count. Only
// a few of its searches are then run, from a few anchors, and their work is scaled up.
#include <cstdio>
#include <random>

#include "bench/gpu/sample.hpp"
#include "parallel/gpu/choice.hpp"
#include "parallel/gpu/opencl/card_counter.hpp"
#include "parallel/gpu/plan/searches.hpp"

namespace nqueens::bench {
namespace {

namespace gpu = parallel::gpu;
using core::split::ColourView;
using core::split::Round;

constexpr std::size_t kSearchesInADraw = 4;
constexpr std::size_t kAnchorsInADraw = 4;

void no_pulse() {}

struct Totals {
  double tables = 0;
  double searches = 0;
  double items = 0;
  double laps = 0;
  double warp_laps = 0;
};

class LapCounter {
 public:
  LapCounter(gpu::Card& card, int n, int k, const gpu::Settings& settings)
      : board_(n),
        leader_(leader_of(n, k)),
        shape_(n, gpu::queens_of_colours(n, k)[leader_], settings),
        queue_(card) {}

  const gpu::SparseShape& shape() const { return shape_; }

  /// Adds what the batch says of all of k, times `weight`.
  void add(const Batch& batch, double weight, Totals& totals) {
    const std::array views{view_of(batch, 0), view_of(batch, 1)};
    Round round;
    double start = 0;
    double end = 0;
    do {
      round =
          plan_round(batch.tiles, round.end, {&views[0], &views[1]}, gpu::CardCounter::kMostCells);
      start = std::exchange(end, gpu::share_before(round.end, batch.tiles) * batch.tiles.size());
    } while (end <= batch.drawn && round.end.tile < batch.tiles.size());
    add(views[leader_], round.tables[leader_], weight / (batch.tile_share * (end - start)), totals);
  }

 private:
  ColourView view_of(const Batch& batch, int colour) const {
    using Rows = core::split::TableLayout::Rows;
    return {
        board_,
        *batch.tiles.front().columns,
        colour,
        gpu::target_parity_of(colour, colour == leader_ ? gpu::Join::kSparse : gpu::Join::kDense),
        colour == leader_ ? Rows::kTargetSets : Rows::kQuerySets,
        no_pulse};
  }

  void add(const ColourView& view, std::span<const core::split::RowSet> tables, double scale,
           Totals& totals) {
    const std::vector<gpu::kernel::Search> searches = gpu::plan_searches(view, tables, 0).searches;
    totals.tables += scale * tables.size();
    totals.searches += scale * searches.size();
    const gpu::AnchorRecords all(view);
    scale *= static_cast<double>(searches.size() * all.anchors.size()) /
             (kSearchesInADraw * kAnchorsInADraw);
    for (std::size_t i = 0; i < kSearchesInADraw && !searches.empty(); ++i) {
      const auto [first, second] = searches[random_() % searches.size()].tables;
      std::vector siblings{tables[first]};
      if (second != first) siblings.push_back(tables[second]);
      search(view, siblings, some_of(all));
      totals.items += scale * work_.items;
      totals.laps += scale * work_.laps;
      totals.warp_laps += scale * work_.warp_laps;
    }
  }

  /// Leaves its work in `work_`.
  void search(const ColourView& view, std::span<const core::split::RowSet> siblings,
              const gpu::AnchorRecords& anchors) {
    lists_.forget();
    cells_.reserve(2 * view.cell_count());
    for (work_ = {}; work_.searches == 0;) {
      try {
        cells_.clear(0, 2 * view.cell_count(), no_pulse);
        filler_.fill({leader_, view, siblings, cells_.memory(), 0}, anchors, shape_, [](double) {});
      } catch (const gpu::StartAgain&) {
        work_ = {};
      }
    }
  }

  /// Evenly spaced, from a random start.
  gpu::AnchorRecords some_of(const gpu::AnchorRecords& all) {
    gpu::AnchorRecords some = all;
    some.anchors.clear();
    some.target_sets.clear();
    const std::size_t start = random_() % all.anchors.size();
    for (std::size_t i = 0; i < kAnchorsInADraw; ++i) {
      const std::size_t anchor = (start + i * all.anchors.size()) / kAnchorsInADraw;
      some.anchors.push_back(all.anchors[anchor]);
      some.target_sets.push_back(all.target_sets[anchor]);
    }
    return some;
  }

  core::Board board_;
  int leader_;
  gpu::SparseShape shape_;
  gpu::Queue queue_;
  gpu::DeviceWork work_;
  gpu::TargetLists lists_{queue_};
  gpu::SparseFiller filler_{queue_, lists_, work_};
  gpu::Buffer<cl_uint> cells_{queue_};
  std::mt19937 random_;
};

void report(int n, int k, int draws, int placings) {
  gpu::Card card(gpu::choose_devices(std::array{0}).front(), n, no_pulse);
  LapCounter counter(card, n, k, {.placings = placings, .counts_work = true});
  const core::split::SplitEngine engine{core::Board(n)};
  Sampler sampler(engine, k);
  Totals totals;
  for (int draw = 0; draw < draws; ++draw) {
    counter.add(sampler.at((draw + 0.5) / draws), 1.0 / draws, totals);
  }
  const gpu::SparseShape& shape = counter.shape();
  std::printf(
      "n = %d, k = %d: %.2e laps of %d placings, %.0f to an item; %.0f%% of lanes busy; %.2f "
      "tables "
      "to a search; %d threads in %zu bytes\n",
      n, k, totals.laps, shape.variant.placings, totals.laps / totals.items,
      100 * totals.laps / (32 * totals.warp_laps), totals.tables / totals.searches,
      shape.variant.group_size, shape.local_bytes());
}

}  // namespace
}  // namespace nqueens::bench

int main(int argc, char** argv) try {
  using namespace nqueens;
  const auto number = [&](int index, int otherwise) {
    const auto value = index < argc ? core::parse_count(argv[index]) : otherwise;
    return value && *value < 100'000 ? static_cast<int>(*value) : -1;
  };
  const int n = number(1, 0);
  const int k = number(2, 0);
  if (argc > 5 || n < 16 || n > core::kMaxSize || !bench::has_work(n, k) || number(3, 1) < 1) {
    throw std::invalid_argument(
        "usage: nqueens-gpu-laps N K [DRAWS [PLACINGS]], with N from 16 and a K that has work");
  }
  bench::report(n, k, number(3, 64), number(4, parallel::gpu::Settings{}.placings));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
