// Stands in for parallel/threads.cpp under ThreadSanitizer, which cannot see the synchronisation
// inside an uninstrumented oneTBB. Suppressing its false reports would hide true ones too, since
// every lane has oneTBB on its stack.
#include <thread>
#include <vector>

#include "parallel/threads.hpp"

namespace nqueens::parallel {

void for_each_lane(int count, const std::function<void(int)>& body) {
  std::vector<std::jthread> threads(count);
  for (int lane = 0; lane < count; ++lane) threads[lane] = std::jthread(body, lane);
}

int threads_granted(int wanted) { return wanted; }

struct ThreadLimit::Control {};
ThreadLimit::ThreadLimit(int /*threads*/) {}
ThreadLimit::~ThreadLimit() = default;

}  // namespace nqueens::parallel
