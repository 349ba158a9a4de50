// What `nqueens bench` has measured: the scores, the table, and the file that Google Benchmark's
// readers take.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/count.hpp"

namespace nqueens::score {

// A name has no instruction set and no number of threads, so that any two machines' line up.
inline constexpr std::string_view kOneThread = "threads:1";
inline constexpr std::string_view kAllThreads = "threads:all";

/// For the first of the devices that were chosen, the second, and so on, from 0.
inline std::string device_workers(std::size_t place) { return "gpu:" + std::to_string(place); }

/// One piece on some workers.
struct Series {
  std::string piece;
  std::string workers;
  core::Count solutions;
  std::vector<double> rates{};        ///< Solutions a second, in each round.
  std::vector<double> other_loads{};  ///< The CPUs that other processes kept busy meanwhile.
};

struct Results {
  std::string work{};
  std::string version{};
  std::string cpu{};
  std::string simd{};
  int threads = 0;
  std::vector<std::string> devices{};
  std::vector<Series> series{};
};

/// With no series yet.
Results results_here(std::string_view simd, int threads);

bool is_scored(std::string_view piece);
double geometric_mean(std::span<const double> values);

struct Score {
  double value;                  ///< The geometric mean of the pieces' median rates.
  std::optional<double> spread;  ///< The standard deviation of the rounds' own scores, as a share.
};

/// Empty if those workers counted nothing.
std::optional<Score> score_of(const Results& results, std::string_view workers);

/// A warning, if other processes took enough of the machine to lower a score.
std::optional<std::string> busy_warning(double other_load, int threads);
std::optional<std::string> busy_warning(const Results& results);

/// The version, the CPU, the instruction set, the threads and the work, as a line.
std::string heading(const Results& results);

/// What follows the heading.
std::string results_text(const Results& results);

/// The second's figures as multiples of the first's. Throws std::invalid_argument unless both are
/// of the same work.
std::string comparison_text(const Results& first, const Results& second);

inline constexpr std::size_t kMostFileBytes = std::size_t{4} << 20;

std::string results_json(const Results& results);

/// Throws std::invalid_argument, naming the file and the cause, unless results_json wrote it.
Results read_results(const std::filesystem::path& file);

}  // namespace nqueens::score
