#include "parallel/gpu/opencl/trials.hpp"

#include <limits>
#include <set>
#include <tuple>

namespace nqueens::parallel::gpu {
namespace {

/// A trial is dropped when it has taken this many times as long as the fastest.
constexpr double kMostSlowdown = 2;

constexpr double kForever = std::numeric_limits<double>::infinity();

class Trials {
 public:
  Trials(CardCounter& counter, VariantCheck& check, CardCounter::Tiles piece, double budget,
         const Pulse& pulse)
      : counter_(counter),
        check_(check),
        piece_(piece),
        opening_{piece.front()},
        n_(counter.board().size()),
        odd_queens_(queens_of(n_, *piece.front().columns, 0)[1]),
        pulse_([&pulse, budget, stopwatch = Stopwatch()] {
          pulse();
          if (stopwatch.seconds() > budget) throw TimeIsUp();
        }) {
    opening_[0].steps.resize(std::min<std::size_t>(opening_[0].steps.size(), 2));
  }

  int odd_queens() const { return odd_queens_; }

  std::optional<Tuner::Timing> operator()(Settings settings) {
    settings.is_timed = true;
    try {
      pulse_();
      if (!tried_.emplace(variant(0, settings), variant(1, settings), settings.shared_tables)
               .second) {
        return {};
      }
      check_.require(n_, odd_queens_, settings, pulse_);
      return time(settings);
    } catch (const TimeIsUp&) {
      return {};
    } catch (const std::invalid_argument&) {
      return {};  // The settings need more local memory than the card has.
    } catch (const cl::Error&) {
      // Such as a work-group that is too large. If the card is dead, the next unit shows it.
      return {};
    }
  }

 private:
  struct TimeIsUp {};
  struct FarBehind {};

  Variant variant(int colour, const Settings& settings) const {
    const auto queens = queens_of_colours(n_, odd_queens_)[colour];
    return counter_.queue().card().variant_for(n_, colour, queens, settings);
  }

  Tuner::Timing time(const Settings& settings) {
    Tuner::Timing timing{kForever, counter_.count(opening_, settings, [&](double) { pulse_(); })};
    const double limit = counter_.queue().seconds() + kMostSlowdown * fastest_;
    const double start = counter_.profile().launches();
    try {
      const auto poll = [&](double) {
        pulse_();
        if (counter_.queue().seconds() > limit) throw FarBehind();
      };
      counter_.count(piece_, settings, poll,
                     [&](std::size_t, core::Count count) { timing.counts.push_back(count); });
    } catch (const FarBehind&) {
      return timing;
    }
    timing.seconds = counter_.profile().launches() - start;
    fastest_ = std::min(fastest_, timing.seconds);
    return timing;
  }

  CardCounter& counter_;
  VariantCheck& check_;
  CardCounter::Tiles piece_;
  std::array<core::split::Tile, 1> opening_;
  int n_;
  int odd_queens_;
  Pulse pulse_;
  std::set<std::tuple<Variant, Variant, int>> tried_;  // with their shared tables
  double fastest_ = kForever;
};

}  // namespace

void run_trials(Tuner& tuner, CardCounter& counter, VariantCheck& check, CardCounter::Tiles piece,
                double budget, const Pulse& pulse) {
  Trials trials(counter, check, piece, budget, pulse);
  if (!tuner.tune(trials.odd_queens(), std::ref(trials))) {
    throw Miscount("two settings gave different counts");
  }
}

}  // namespace nqueens::parallel::gpu
