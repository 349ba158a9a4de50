// Times the tuner's settings on a card, all on one piece of a real count.
//
// The wrong join can be a hundred times as slow as the right one, and would use up all the time for
// tuning. So a trial is dropped once it is far behind the fastest. Its counts are still compared,
// since every trial begins with the piece's first two steps on their own.
#pragma once

#include "parallel/gpu/opencl/card_counter.hpp"
#include "parallel/gpu/opencl/variant_check.hpp"
#include "parallel/gpu/plan/tuner.hpp"

namespace nqueens::parallel::gpu {

/// A piece should take this share of the time for tuning. That leaves time for every trial, whereas
/// a smaller one would share less between its tables than a count does.
inline constexpr double kPieceOfBudget = 1.0 / 25;

/// Leaves the fastest settings for the piece's number of odd queens with the tuner, after at most
/// `budget` seconds. Throws Miscount if two give different counts.
void run_trials(Tuner& tuner, CardCounter& counter, VariantCheck& check, CardCounter::Tiles piece,
                double budget, const Pulse& pulse);

}  // namespace nqueens::parallel::gpu
