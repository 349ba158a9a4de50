#include "core/symmetric.hpp"

#include <stdexcept>

namespace nqueens::core {

Count unique_count(int n, Count all, Count half_turn, Count quarter_turn) {
  const Count by_reflections = n < 2 ? 4 : 0;
  const Count unchanged = all + half_turn + 2 * quarter_turn + by_reflections;
  if (unchanged % 8 != 0) {
    throw std::logic_error("a count for n = " + std::to_string(n) + " is wrong: all (" +
                           to_string(all) + ") + half turn (" + to_string(half_turn) +
                           ") + 2 * quarter turn (" + to_string(quarter_turn) +
                           ") does not make whole classes of 8");
  }
  return unchanged / 8;
}

}  // namespace nqueens::core
