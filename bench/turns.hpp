// Lets several programs take turns on one CPU, so that all of them meet the same machine.
//
// A shared machine's speed changes within a fraction of a second, so two timings, one after the
// other, can differ by more than the slowdown that is sought. Here a timer stops the work every
// millisecond or two, wherever it is, and the program waits until bench/tools/program.py gives it
// another turn. The work knows nothing of this, so work of any length can be paired.
//
// The program prints "ready", and then reads one byte for each turn, until its input ends:
//   s  a slice: work until the timer fires or the work ends
//   w  the whole work, if it has several threads, which cannot be stopped from one of them
// After each turn it prints its nanoseconds, and 1 if the work has ended or else 0.
#pragma once

#include <functional>

namespace nqueens::bench {

/// Does the work again and again, a turn at a time. Ends the process when there are no more turns.
[[noreturn]] void take_turns(const std::function<void()>& do_once);

}  // namespace nqueens::bench
