// Alone in its file, since it is compiled again after every commit.
#include "commit.hpp"
#include "parallel/machine/machine.hpp"

namespace nqueens::parallel {

std::string build_commit() { return NQUEENS_COMMIT; }

std::string build_compiler() {
#ifdef __clang__
  return "Clang " __clang_version__;
#else
  return "GCC " __VERSION__;
#endif
}

}  // namespace nqueens::parallel
