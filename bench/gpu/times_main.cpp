// nqueens-gpu-times [DEVICE [SECONDS FIRST_N LAST_N]]: describes an OpenCL device, by default the
// first GPU, or samples the time of each number of odd queens on it, by each join and with tuned
// settings. It writes Markdown for scripts/gpu-report, a row at a time, so that what it has is kept
// if it is stopped.
//
// A unit may take a millisecond or an hour, so a piece starts as one step and grows while there is
// time. Each is counted twice, and the second time is taken: in a count, a family's layouts and
// lists are made once, and serve hundreds of units.
#include <cmath>
#include <cstdio>
#include <ctime>
#include <optional>

#include "bench/gpu/sample.hpp"
#include "parallel/gpu/choice.hpp"
#include "parallel/gpu/opencl/trials.hpp"
#include "parallel/machine/machine.hpp"

namespace nqueens::bench {
namespace {

namespace gpu = parallel::gpu;
using core::split::Tile;
using gpu::Join;
using gpu::Settings;

/// Where the samples lie in the cost of a k. However many there is time for, they are well spread.
constexpr std::array kDraws{0.5, 0.25, 0.75, 0.125, 0.625, 0.375, 0.875, 0.97};

/// Of the time for one k: each of its three rows has this share, and the tuner has the rest.
constexpr double kShareOfARow = 0.2;

struct TimeIsUp {};

class Deadline {
 public:
  explicit Deadline(double seconds) : seconds_(seconds) {}
  double left() const { return seconds_ - stopwatch_.seconds(); }
  void operator()(double /*done*/ = 0) const {
    if (left() < 0) throw TimeIsUp();
  }

 private:
  double seconds_;
  parallel::Stopwatch stopwatch_;
};

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// The first steps of a batch.
struct Piece {
  Piece(const Batch& batch, std::size_t most_steps) {
    for (const Tile& tile : batch.tiles) {
      const std::size_t own = std::min(tile.steps.size(), most_steps - steps);
      is_whole = own == tile.steps.size();
      if (own == 0) continue;
      tiles.push_back(tile);
      tiles.back().steps.resize(own);
      steps += own;
      share += batch.tile_share * own / tile.steps.size();
    }
  }

  std::vector<Tile> tiles;
  std::size_t steps = 0;
  double share = 0;  ///< Of the cost of k.
  bool is_whole = true;
};

/// Seconds for all of a k, summed over some samples.
struct Times {
  std::array<double, 2> joins{};
  double multiplying = 0;
  double clearing = 0;
  double wall = 0;
  double host = 0;
  int samples = 0;
  std::size_t steps = 0;  // that were counted

  double card() const { return joins[0] + joins[1] + multiplying + clearing; }
};

/// The rows of one n and k.
class Trial {
 public:
  Trial(gpu::Card& card, gpu::VariantCheck& check, const core::split::SplitEngine& engine, int k)
      : card_(card), check_(check), board_(engine.board()), k_(k), sampler_(engine, k) {}

  /// Building a variant of the kernel is bounded only by `all`, since later rows gain by it.
  void print_rows(double seconds, const Deadline& all) {
    const int leader = leader_of(n(), k_);
    Settings settings = card_.default_settings();
    settings.joins = {Join::kDense, Join::kDense};
    print_row("dense", settings, seconds * kShareOfARow, all);
    settings.joins[leader] = Join::kSparse;
    print_row("sparse", settings, seconds * kShareOfARow, all);
    print_row("tuned", tuned(seconds * (1 - 3 * kShareOfARow), all), seconds * kShareOfARow, all);
  }

 private:
  int n() const { return board_.size(); }

  Settings tuned(double seconds, const Deadline& all) {
    const double share = seconds * gpu::kPieceOfBudget / fastest_;
    const Batch batch = sampler_.at(kDraws[0]);
    const double steps = share / batch.tile_share * batch.tiles.front().steps.size();
    const Piece piece(batch, static_cast<std::size_t>(std::clamp(steps, 1.0, 1e6)));
    gpu::Tuner tuner(card_.default_settings(), {});
    try_settings(tuner, counter_, check_, piece.tiles, seconds, all);
    return tuner.settings_for(k_);
  }

  void print_row(const char* name, Settings settings, double seconds, const Deadline& all) {
    settings.is_timed = true;
    check_.require(n(), k_, settings, all);
    const Times times = sample(settings, Deadline(std::min(seconds, all.left())));
    std::printf("| %d | %d | %s | %s | %s |", n(), k_, name, words_for(0, settings).c_str(),
                words_for(1, settings).c_str());
    if (times.samples == 0) {
      std::printf(" no step ended in %.2g s | | | | | | | |\n", seconds);
    } else {
      for (const double sum : {times.card(), times.joins[0], times.joins[1], times.multiplying,
                               times.clearing, times.host}) {
        std::printf(" %.3g |", sum / times.samples);
      }
      std::printf(" %.0f%% | %zu |\n", 100 * times.card() / times.wall, times.steps);
      fastest_ = std::min(fastest_, times.card() / times.samples);
    }
    std::fflush(stdout);
  }

  std::string words_for(int colour, const Settings& settings) const {
    const auto queens = gpu::queens_of_colours(n(), k_)[colour];
    const gpu::Variant variant = card_.variant_for(n(), colour, queens, settings);
    const std::string threads = std::to_string(variant.group_size) + " threads";
    if (variant.join == Join::kSparse) {
      return "sparse, " + threads + ", " + std::to_string(variant.placings) + " placings";
    }
    const gpu::DenseShape shape = card_.shape_for(n(), colour, queens, settings);
    return "dense, " + threads + ", tail " + std::to_string(shape.tail_queens) + ", " +
           std::to_string(shape.shared_tables) + " shared" +
           (variant.register_cap == 0 ? "" : ", cap " + std::to_string(variant.register_cap));
  }

  Times sample(const Settings& settings, const Deadline& deadline) {
    Times times;
    try {
      std::size_t steps = 1;
      for (const Batch batch = sampler_.at(kDraws[0]);; steps *= 4) {
        const Piece piece(batch, steps);
        Times first;
        const double seconds = add(piece, settings, deadline, first);
        times = first;
        if (piece.is_whole || 16 * seconds > deadline.left()) break;
      }
      for (const double draw : std::span(kDraws).subspan(1)) {
        add({sampler_.at(draw), steps}, settings, deadline, times);
      }
    } catch (const TimeIsUp&) {
      // The samples that ended stand.
    }
    return times;
  }

  /// Returns how long the second count took.
  double add(const Piece& piece, const Settings& settings, const Deadline& deadline, Times& times) {
    const double cold = thread_seconds();
    const std::vector<core::Count> counts = counter_.count(piece.tiles, settings, deadline);
    const double warm = thread_seconds();
    const gpu::Profile before = counter_.profile();
    const parallel::Stopwatch stopwatch;
    if (counter_.count(piece.tiles, settings, deadline) != counts) {
      throw gpu::Miscount("one piece gave two different counts");
    }
    const double seconds = stopwatch.seconds();
    const double host = thread_seconds() - warm;
    const double preparing = std::max(warm - cold - host, 0.0) * sampler_.families();
    const gpu::Profile& after = counter_.profile();
    for (const int colour : {0, 1}) {
      times.joins[colour] += (after.joins[colour] - before.joins[colour]) / piece.share;
    }
    times.multiplying += (after.multiplying - before.multiplying) / piece.share;
    times.clearing += (after.clearing - before.clearing) / piece.share;
    times.wall += seconds / piece.share + preparing;
    times.host += host / piece.share + preparing;
    times.steps += piece.steps;
    ++times.samples;
    return seconds;
  }

  gpu::Card& card_;
  gpu::VariantCheck& check_;
  core::Board board_;
  int k_;
  Sampler sampler_;
  gpu::CardCounter counter_{card_, board_};
  double fastest_ = INFINITY;  // of the rows so far
};

void describe(const DeviceInfo& info) {
  const cl::Device device = gpu::device_numbered(info.number);
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  const auto line = [](const char* name, const std::string& value) {
    std::printf("%-14s %s\n", name, value.c_str());
  };
  line("device", gpu::label_of(info));
  line("is a GPU", info.is_gpu ? "yes" : "no");
  line("platform", platform.getInfo<CL_PLATFORM_NAME>());
  line("version", device.getInfo<CL_DEVICE_VERSION>());
  line("driver", device.getInfo<CL_DRIVER_VERSION>());
  line("compute units", std::to_string(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()));
  line("clock, MHz", std::to_string(device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>()));
  line("memory", parallel::format_bytes(info.memory_bytes));
  line("local bytes", std::to_string(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()));
  line("largest group", std::to_string(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()));
}

/// Each k has an equal share of the time that is left.
void sample_boards(const DeviceInfo& info, double seconds, int first_n, int last_n) {
  const Deadline all(seconds);
  int left = 0;
  for (int n = first_n; n <= last_n; ++n) {
    for (int k = 0; k <= n; ++k) left += has_work(n, k) ? 1 : 0;
  }
  std::puts(
      "| n | k | row | first colour | second colour | card, s | first | second | multiplying | "
      "clearing | host CPU, s | card busy | steps sampled |\n"
      "|---|---|---|---|---|---|---|---|---|---|---|---|---|");
  try {
    gpu::Card card(info, last_n, all);
    gpu::VariantCheck check(card);
    for (int n = first_n; n <= last_n; ++n) {
      const core::split::SplitEngine engine{core::Board(n)};
      for (int k = 0; k <= n; ++k) {
        if (has_work(n, k)) Trial(card, check, engine, k).print_rows(all.left() / left--, all);
      }
    }
  } catch (const TimeIsUp&) {
    std::puts("\nThe time ran out here.");
  }
}

}  // namespace
}  // namespace nqueens::bench

int main(int argc, char** argv) try {
  using namespace nqueens;
  const auto number = [&](int index, int least, int most) {
    const auto value = argc == 2 || argc == 5 ? core::parse_count(argv[index]) : std::nullopt;
    if (value && *value >= core::Count(least) && *value <= core::Count(most)) {
      return static_cast<int>(*value);
    }
    throw std::invalid_argument(
        "usage: nqueens-gpu-times [DEVICE [SECONDS FIRST_N LAST_N]], with N from 12 to 32");
  };
  const std::vector picked = argc == 1 ? std::vector<int>{} : std::vector{number(1, 0, 9999)};
  const DeviceInfo info = parallel::gpu::choose_devices(picked).front();
  if (argc <= 2) {
    bench::describe(info);
  } else {
    const int first_n = number(3, 12, core::kMaxSize);
    bench::sample_boards(info, number(2, 0, 1'000'000), first_n,
                         number(4, first_n, core::kMaxSize));
  }
} catch (const cl::Error& error) {
  std::fprintf(stderr, "%s\n", nqueens::parallel::gpu::describe(error).c_str());
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
