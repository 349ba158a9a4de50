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
#include <functional>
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

/// What one piece says of all of its k, in seconds.
struct Sample {
  gpu::Profile card;
  double wall;
  double host;
  std::size_t steps;  ///< That were counted.

  double on_card() const { return card.launches() + card.clearing; }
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
    const std::vector<Sample> samples = sample(settings, Deadline(std::min(seconds, all.left())));
    std::printf("| %d | %d | %s | %s | %s |", n(), k_, name, words_for(0, settings).c_str(),
                words_for(1, settings).c_str());
    const auto mean = [&](const auto& figure) {
      double sum = 0;
      for (const Sample& sample : samples) sum += std::invoke(figure, sample);
      return sum / samples.size();
    };
    if (samples.empty()) {
      std::printf(" no step ended in %.2g s | | | | | | | |\n", seconds);
    } else {
      const double on_card = mean(&Sample::on_card);
      std::printf(" %.3g | %.3g | %.3g | %.3g | %.3g | %.3g | %.0f%% | %.0f |\n", on_card,
                  mean([](const Sample& some) { return some.card.joins[0]; }),
                  mean([](const Sample& some) { return some.card.joins[1]; }),
                  mean([](const Sample& some) { return some.card.multiplying; }),
                  mean([](const Sample& some) { return some.card.clearing; }), mean(&Sample::host),
                  100 * on_card / mean(&Sample::wall), mean(&Sample::steps) * samples.size());
      fastest_ = std::min(fastest_, on_card);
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

  std::vector<Sample> sample(const Settings& settings, const Deadline& deadline) {
    std::vector<Sample> samples;
    try {
      std::size_t steps = 1;
      for (const Batch batch = sampler_.at(kDraws[0]);; steps *= 4) {
        const Piece piece(batch, steps);
        const parallel::Stopwatch stopwatch;
        add(piece, settings, deadline, samples);
        samples = {samples.back()};
        if (piece.is_whole || 8 * stopwatch.seconds() > deadline.left()) break;
      }
      for (const double draw : std::span(kDraws).subspan(1)) {
        add({sampler_.at(draw), steps}, settings, deadline, samples);
      }
    } catch (const TimeIsUp&) {
      // The samples that ended stand.
    }
    return samples;
  }

  /// If there is no other sample, the first count stands until the second has ended. What the host
  /// spends on it alone is spent once in each family.
  void add(const Piece& piece, const Settings& settings, const Deadline& deadline,
           std::vector<Sample>& samples) {
    const double families = piece.share * sampler_.families();
    const auto [cold, counts] = count(piece, settings, deadline);
    const bool stands_in = samples.empty();
    if (stands_in) {
      const double host = cold.host * families;
      samples.push_back({cold.card, cold.on_card() + host, host, cold.steps});
    }
    auto [warm, again] = count(piece, settings, deadline);
    if (again != counts) throw gpu::Miscount("one piece gave two different counts");
    const double preparing = std::max(cold.host - warm.host, 0.0) * families;
    warm.wall += preparing;
    warm.host += preparing;
    if (stands_in) samples.clear();
    samples.push_back(warm);
  }

  std::pair<Sample, std::vector<core::Count>> count(const Piece& piece, const Settings& settings,
                                                    const Deadline& deadline) {
    const gpu::Profile before = counter_.profile();
    const double host = thread_seconds();
    const parallel::Stopwatch stopwatch;
    const std::vector<core::Count> counts = counter_.count(piece.tiles, settings, deadline);
    const gpu::Profile& after = counter_.profile();
    const auto scaled = [&](double seconds) { return seconds / piece.share; };
    const gpu::Profile card{
        {scaled(after.joins[0] - before.joins[0]), scaled(after.joins[1] - before.joins[1])},
        scaled(after.multiplying - before.multiplying),
        scaled(after.clearing - before.clearing)};
    return {{card, scaled(stopwatch.seconds()), scaled(thread_seconds() - host), piece.steps},
            counts};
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

/// Of the time that is left, for each k. A step of n = 30 can take a fast card a second.
double weight_of(int n) { return std::exp2(n / 3.0); }

void sample_boards(const DeviceInfo& info, double seconds, int first_n, int last_n) {
  const Deadline all(seconds);
  double weights = 0;
  for (int n = first_n; n <= last_n; ++n) {
    for (int k = 0; k <= n; ++k) weights += has_work(n, k) ? weight_of(n) : 0;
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
        if (!has_work(n, k)) continue;
        Trial(card, check, engine, k).print_rows(all.left() * weight_of(n) / weights, all);
        weights -= weight_of(n);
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
