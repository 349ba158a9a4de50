// nqueens-gate: the cases that scripts/perf-gate compares between two revisions. It is a program of
// its own, without Google Benchmark, so that it builds quickly and starts at once.
//
// The script drives the base's build too, so both must understand these commands:
//   list        every case's name, and the CPU threads that it uses, as JSON
//   work CASE   its answer, its work counts and the process's peak memory, as JSON
//   once CASE   null, after doing its work once for valgrind to count
//   turns CASE  does its work a turn at a time: see turns.hpp
// The status is 1 for a wrong answer, 2 for bad arguments, and 3 for a case that cannot run here.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#include "bench/case.hpp"
#include "bench/turns.hpp"

/// Callgrind finds this by name, so it must be neither mangled nor inlined.
extern "C" [[gnu::noinline]] void nqueens_measured(const std::function<void()>& work) { work(); }

namespace nqueens::bench {
namespace {

using core::EngineKind;

/// The fastest instruction set. Valgrind cannot run AVX-512, so AVX2 is always included.
std::vector<core::Simd> gated_instruction_sets() {
  std::vector<core::Simd> sets = core::available_simd();
  std::erase_if(sets, [](core::Simd s) { return s != core::best_simd() && s.name != "avx2"; });
  return sets;
}

Case count_case(EngineKind kind, core::Simd simd, int n, int threads = 1) {
  std::string name = describe(core::engine_name(kind), simd, n);
  if (threads > 1) name += "/threads:" + std::to_string(threads);
  return whole_count(name, maker_of(kind), simd, n, threads);
}

/// The split uses different symmetries on even and odd boards, so it has a whole count of each.
std::vector<Case> gate_cases() {
  std::vector<Case> cases = list_cases();
  cases.push_back(count_case(EngineKind::kBitboard, core::scalar_simd(), 12));
  for (const core::Simd simd : gated_instruction_sets()) {
    cases.push_back(count_case(EngineKind::kBitboard, simd, 13));
    cases.push_back(count_case(EngineKind::kSplit, simd, 14));
    cases.push_back(count_case(EngineKind::kSplit, simd, 15));
    cases.push_back(tightest_case(simd));
    std::ranges::move(join_cases(simd), std::back_inserter(cases));
    cases.push_back(pair_piece(simd));
    std::ranges::move(large_pieces(simd), std::back_inserter(cases));
  }
  cases.push_back(count_case(EngineKind::kBitboard, core::best_simd(), 14, 2));
  cases.push_back(count_case(EngineKind::kSplit, core::best_simd(), 15, 2));
  std::ranges::move(device_pieces(), std::back_inserter(cases));
  return cases;
}

std::string list(const std::vector<Case>& cases) {
  std::string members;
  for (const Case& listed : cases) {
    members += (members.empty() ? "\"" : ", \"") + listed.name;
    members += "\": " + std::to_string(listed.threads);
  }
  return "{" + members + "}";
}

/// Lets cachegrind count the instructions between two places. Callgrind can do that by itself, but
/// takes nearly twice as long. Cachegrind writes a count only when a process ends, and a child
/// starts with its parent's. So a child that ends at once leaves a file with the count up to here.
void mark_instructions() {
  if (fork() == 0) _exit(0);
  wait(nullptr);
}

/// Of this program alone: getrusage would also count the parent from which it was forked.
std::uint64_t peak_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  std::uint64_t kilobytes = 0;
  status >> kilobytes;
  return kilobytes << 10;
}

std::string work_of(const Outcome& outcome) {
  auto counts = outcome.more_counts;
  counts.insert({{"nodes", outcome.work.nodes},
                 {"vectors", outcome.work.vectors},
                 {"pairs", outcome.work.pairs},
                 {"memory", peak_bytes()}});
  std::string members = R"("answer": ")" + core::to_string(outcome.answer) + '"';
  for (const auto& [name, count] : counts)
    members += ", \"" + name + "\": " + std::to_string(count);
  return "{" + members + "}";
}

std::string measure(std::string_view command, const Case& measured) {
  const Task task = measured.prepare();
  if (command == "work") {
    const Outcome outcome = task(true);
    check(measured, outcome);
    return work_of(outcome);
  }
  const auto do_once = [&] { check(measured, task(false)); };
  if (command == "turns") take_turns(do_once);
  mark_instructions();
  nqueens_measured(do_once);
  mark_instructions();
  return "null";
}

int obey(const std::vector<std::string_view>& words) {
  const std::vector<Case> cases = gate_cases();
  if (words.size() == 1 && words[0] == "list") {
    std::puts(list(cases).c_str());
    return 0;
  }
  const std::set<std::string_view> commands{"work", "once", "turns"};
  if (words.size() != 2 || !commands.contains(words[0])) {
    std::fputs("usage: nqueens-gate list | work CASE | once CASE | turns CASE\n", stderr);
    return 2;
  }
  const auto found = std::ranges::find(cases, words[1], &Case::name);
  if (found == cases.end()) throw Unavailable("its instruction set cannot run here");
  std::puts(measure(words[0], *found).c_str());
  return 0;
}

}  // namespace
}  // namespace nqueens::bench

int main(int argc, char** argv) {
  try {
    return nqueens::bench::obey({argv + 1, argv + argc});
  } catch (const nqueens::bench::Unavailable& lack) {
    std::fprintf(stderr, "%s\n", lack.what());
    return 3;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
