#include <cstdint>
#include <cstdlib>

#include "tests/io/grid_support.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (!nqueens::test::is_read_or_refused({reinterpret_cast<const char*>(data), size})) std::abort();
  return 0;
}
