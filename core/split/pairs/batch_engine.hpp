// SplitEngine::in_batches: the open board's units, for one worker whose threads share each batch.
//
// The pair join needs chains that are alike, with all their parts, and those are not neighbours by
// number. So where it wins, the units are counted in the order of their groups. The worker cuts
// what it is given into batches that fit its memory and its time. What is left, such as a scattered
// unit or a k on which the pair join loses, goes to the other joins, a unit to a thread.
#pragma once

#include <memory>

#include "core/split/engine.hpp"

namespace nqueens::core::split {

/// How many times as fast as the other joins the pair join counts a batch of this many chains. It
/// is 0 where the pair join is not known to win at all.
double gain_of_pairs(int n, int odd_queens, Simd simd, std::size_t chains);

/// The engine must be the open board's, and outlive the worker.
std::unique_ptr<Worker> batch_worker(const SplitEngine& engine, const WorkerOptions& options,
                                     const BatchLimits& limits);

/// Larger batches have fuller sheets. This gains up to a tenth on 512, and few classes have more.
inline constexpr std::size_t kMostBatchChains = 1024;

/// A batch's tables take no more than this, however much is free. Ctrl-C waits while they are
/// freed.
inline constexpr std::size_t kMostBatchBytes = std::size_t{8} << 30;

/// Below this gain the other joins count, since the timings are no surer.
inline constexpr double kLeastGain = 1.03;

/// The pair join's seconds for a unit of cost on one thread, until a batch has been timed. It is
/// about that of a Zen 3.
inline constexpr double kLikelyPace = 4e-12;

/// The most chains of this family's class that take no longer than the limits allow, if the pair
/// join takes `pace` seconds on one thread for a unit of cost.
std::size_t chains_in_time(const SplitEngine& engine, std::size_t family, const BatchLimits& limits,
                           double pace);

}  // namespace nqueens::core::split
