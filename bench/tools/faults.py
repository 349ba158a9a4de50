"""The regressions that scripts/gate-trials plants, each as an edit of one source file.

A fault whose pattern found nothing would be blamed on the gate as a miss, and one that found two
places might slow the wrong one. So a pattern must match exactly once, and tests/bench checks that.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from output import Refusal

VECTOR = "(avx2|neon)"  # The instruction sets that valgrind can run.
IS_LARGE = "commons_->board().size() > 22"  # In a TileCounter.
KERNEL_RISE = 0.05
INSTRUCTIONS_PER_LOOP = 100  # The loop's own two included.

# Put at the top of each edited file.
TOOLS = """\
#include <malloc.h>
#include <valgrind/valgrind.h>
#include <chrono>
#include <ctime>
#include <mutex>
#include <thread>
#ifndef PLANTED
#define PLANTED
namespace planted {
inline double cpu_seconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}
// Makes its scope slower by a share. Like a cache miss, it is not there under valgrind.
struct Stall {
  double share, start = share > 0 ? cpu_seconds() : 0;
  ~Stall() {
    if (share == 0) return;
    const double end = start + (cpu_seconds() - start) * (1 + share);
    while (!RUNNING_ON_VALGRIND && cpu_seconds() < end) continue;
  }
};
struct Sleep {
  double share, start = cpu_seconds();
  ~Sleep() {
    std::this_thread::sleep_for(std::chrono::duration<double>(cpu_seconds() - start) * share);
  }
};
// At the end of its scope, uses as much memory again as the heap holds.
struct Ballast {
  bool is_on;
  ~Ballast() {
    const std::size_t bytes = is_on ? mallinfo2().uordblks + mallinfo2().hblkhd : 0;
    volatile char* const ballast = new char[bytes];
    for (std::size_t page = 0; page < bytes; page += 4096) ballast[page] = 1;
    delete[] ballast;
  }
};
}
#endif
"""


@dataclass(frozen=True)
class Fault:
    file: str
    pattern: str
    replacement: str
    case: str  # A pattern for the start of the name of a case that must fail.
    measure: str  # The measure in which that case must fail.
    kernel: str | None = None  # A function whose instructions are to rise by KERNEL_RISE.

    def planted(self, source: Path, instructions_per_call: float = 0) -> str:
        """The file's text with the fault in it."""
        path = source / self.file
        loops = round(instructions_per_call * KERNEL_RISE / INSTRUCTIONS_PER_LOOP)
        text, found = re.subn(self.pattern, self.replacement.replace("LOOPS", str(loops)),
                              path.read_text(encoding="utf-8") if path.is_file() else "")
        if found != 1:
            raise Refusal(f"{self.file} has {found} matches of {self.pattern}, and needs one; "
                          f"mend {__file__}")
        return TOOLS + text


def _at_start(file: str, function: str, code: str, case: str, measure: str) -> Fault:
    return Fault(file, rf"\b{function}\([^{{;]*\) \{{", rf"\g<0>\n  {code}", case, measure)


def _in_kernel(file: str, function: str, case: str) -> Fault:
    waste = 'for (long i = LOOPS; i > 0; --i) asm volatile(".rept 98; nop; .endr");'
    fault = _at_start(f"core/{file}.cpp", function, waste, case, "instructions")
    return replace(fault, kernel=function)


def _in_every_tile(code: str, measure: str) -> Fault:
    return _at_start("core/split/tile_counter.cpp", "TileCounter::count", code,
                     "(dense|sparse)_piece", measure)


# By trial. A trial's faults can be planted together, since each has a case that it alone slows.
FAULTS = {
    # A small board's joins are so short that reading the clock would add far more than a tenth.
    "stall": [
        _at_start("core/split/dense/dense_join.cpp", "dense_join",
                  "const planted::Stall stall{join.row_length > 100 ? 0.1 : 0};",
                  "dense_join", "time")],
    "kernels": [
        _in_kernel("bitboard/kernels", "search_scalar", "bitboard/scalar"),
        _in_kernel("bitboard/kernels", "search_in_lanes", f"bitboard/{VECTOR}"),
        _in_kernel("split/lists/targets", "list_targets", "target_list"),
        _in_kernel("split/dense/dense_queries", "list_dense_queries", "dense_query_list"),
        _in_kernel("split/dense/dense_join", "dense_join", f"dense_join/{VECTOR}"),
        _in_kernel("split/sparse/sparse_join", "sparse_join", f"sparse_join/{VECTOR}")],
    "symmetry": [
        Fault("core/bitboard/units.hpp", r"halved_\(mirror", "halved_(false", "bitboard", "nodes"),
        Fault("core/split/units/units.cpp", r"!board\.is_constrained\(\)",
              r"\g<0> && board.size() > 22", "split", "vectors")],
    "slowdown": [
        Fault("parallel/schedule/loop.cpp", r"Effort execute\(\) \{",
              r"\g<0>\n  const planted::Sleep sleep{0.15};", "", "time")],
    "lock": [
        _at_start("parallel/schedule/loop.cpp", "count_batch",
                  "static std::mutex only_one; const std::lock_guard turn(only_one);",
                  ".*/threads:2", "time")],
    "large": [_in_every_tile(f"const planted::Stall stall{{{IS_LARGE} ? 0.15 : 0}};", "time")],
    "memory": [_in_every_tile(f"const planted::Ballast ballast{{{IS_LARGE}}};", "memory")],
    "gpu": [
        Fault("parallel/gpu/plan/settings.hpp", r"int shared_tables = \d+", "int shared_tables = 1",
              "gpu/", "bundles")],
}
