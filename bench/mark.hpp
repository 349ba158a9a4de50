// Lets cachegrind count the instructions between two places in a program.
//
// Callgrind can do that by itself, but takes nearly twice as long. The gate lends this file to
// revisions that lack it, so it includes nothing else of the project.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

namespace nqueens::bench {

/// Cachegrind writes a count only when a process ends, and a child starts with its parent's. So a
/// child that ends at once leaves a file with the count up to here.
inline void mark_instructions() {
  if (fork() == 0) _exit(0);
  wait(nullptr);
}

}  // namespace nqueens::bench
