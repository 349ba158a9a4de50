// A cancelled count can leave a driver's compiler running. It must not meet its statics destroyed.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "parallel/gpu/opencl/card.hpp"

namespace nqueens::parallel::gpu {
namespace {

/// Exits with 0 only if the call has ended before the newest static is destroyed.
void exit_during_a_call() {
  static std::atomic<bool> has_ended = false;
  run_in_background([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    has_ended = true;
  });
  std::atexit([] { std::_Exit(has_ended ? 0 : 1); });
  std::exit(2);
}

TEST(ExitDeathTest, WaitsForTheDriverBeforeItDestroysAnyStatic) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_during_a_call(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace nqueens::parallel::gpu
