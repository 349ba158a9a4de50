// Times the pieces, and checks every answer.
//
// A shared machine's speed wanders from second to second. So each piece gets a short slice of time
// in each of several rounds, and its figure is the median of those.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "score/results.hpp"
#include "score/work.hpp"

namespace nqueens::score {

/// The CPU's threads, or one device, with the pieces that it counts.
struct Subject {
  std::string label;  ///< As in "2 threads" or "device 0 (NVIDIA H100)".
  bool is_device = false;
  std::vector<Piece> pieces{};
};

struct Schedule {
  int rounds = 7;
  double slice_seconds = 0.2;

  /// A slow device gets no further round of a piece after this long.
  double most_seconds_for_piece = 5;
};

// Each of these throws std::runtime_error at the first wrong answer, naming the thread or the
// device, and nqueens::Cancelled on a stop.

/// On one thread, and on all.
std::vector<Series> time_cpu(const Subject& cpu, const Schedule& schedule,
                             const std::stop_token& stop);

/// `workers` names it in the series.
std::vector<Series> time_device(const Subject& device, const std::string& workers,
                                const Schedule& schedule, const std::stop_token& stop);

/// One subject's pace over the last part of a burn-in.
struct Lap {
  const Subject& subject;
  double seconds;  ///< Since the start.
  double pace;     ///< The geometric mean of its pieces' solutions a second.
  double first_pace;
  double other_load;  ///< As in Series.
};

/// Keeps all the subjects counting for this long, and returns how many answers it checked. `on_lap`
/// is called about twenty times for each, or once a minute if that is more, one call at a time.
std::uint64_t burn_in(const std::vector<Subject>& subjects, double seconds,
                      const std::function<void(const Lap&)>& on_lap, const std::stop_token& stop);

}  // namespace nqueens::score
