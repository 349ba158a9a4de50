// Trial pieces: a card counts them to prove a variant of a kernel, and to find its best settings.
//
// Every driver compiles the kernels anew, so no test elsewhere says that this build is right.
// Pieces of the board in hand would not do for that: on a large board they take too long, and on a
// crowded colour most of them count zero. So each variant counts a piece of n = 20, which takes
// milliseconds, and so does the CPU.
//
// Settings are timed on a piece of the count itself. The wrong join can be many times as slow as
// the right one, so a trial is dropped once it is far behind the fastest. Its counts are still
// compared, since every trial begins with the piece's first two steps on their own.
#pragma once

#include <mutex>
#include <set>
#include <stdexcept>

#include "parallel/gpu/opencl/card_counter.hpp"
#include "parallel/gpu/plan/tuner.hpp"

namespace nqueens::parallel::gpu {

/// The card gave a wrong count, so that nothing it has said can be trusted.
class Miscount : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Any number of a card's workers may use it at once.
class VariantCheck {
 public:
  explicit VariantCheck(Card& card) : card_(card) {}

  /// Checks the variants that these settings come to, for the families of an n by n board with this
  /// many odd queens, unless they have passed before. Throws Miscount if one is wrong.
  void require(int n, int odd_queens, const Settings& settings, const Pulse& pulse);

 private:
  void check(const Variant& variant, const Pulse& pulse);

  Card& card_;
  std::mutex mutex_;
  std::set<Variant> passed_;
};

/// A piece should take this share of the time for tuning. That leaves time for every trial, whereas
/// a smaller one would share less between its tables than a count does.
inline constexpr double kPieceOfBudget = 1.0 / 25;

/// Leaves the fastest settings for the piece's number of odd queens with the tuner, after at most
/// `budget` seconds. Throws Miscount if two give different counts.
void try_settings(Tuner& tuner, CardCounter& counter, VariantCheck& check, CardCounter::Tiles piece,
                  double budget, const Pulse& pulse);

}  // namespace nqueens::parallel::gpu
