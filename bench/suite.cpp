// The suite's families of cases. A case's name is FAMILY/SETTING/SETTING/..., and
// bench/tools/figures.py takes it apart again. Saved results are matched by name, so a case whose
// work changes needs a new one.
#include "bench/suite.hpp"

#include <algorithm>
#include <string>

#include "core/bitboard/engine.hpp"
#include "parallel/machine/machine.hpp"

namespace nqueens::bench {
namespace {

using core::EngineKind;

// Each engine stops at a size that takes it at most a few seconds.
constexpr int kSmallestSize = 8;
constexpr int kLargestReference = 13;

int largest_size(EngineKind kind, core::Simd simd) {
  const bool is_best = simd == core::best_simd();
  if (kind == EngineKind::kBitboard) return is_best ? 16 : 15;
  return is_best ? 19 : 17;
}

SuiteCase count_case(const std::string& name, EngineKind kind, core::Simd simd, int n,
                     int threads = 1) {
  SuiteCase counted{whole_count(name, maker_of(kind), simd, n, threads)};
  counted.has_nodes = kind == EngineKind::kBitboard;
  if (n <= kLargestReference) counted.reference_size = n;
  return counted;
}

std::string count_name(const std::string& family, EngineKind kind, core::Simd simd, int n) {
  return family + "/" + describe(core::engine_name(kind), simd, n);
}

void add_counts(std::vector<SuiteCase>& cases) {
  for (int n = kSmallestSize; n <= kLargestReference; ++n) cases.push_back(reference_case(n));
  for (const EngineKind kind : {EngineKind::kBitboard, EngineKind::kSplit}) {
    for (const core::Simd simd : core::available_simd()) {
      for (int n = kSmallestSize; n <= largest_size(kind, simd); ++n) {
        cases.push_back(count_case(count_name("count", kind, simd, n), kind, simd, n));
      }
    }
  }
}

/// The powers of two below the number of CPUs, and that number.
std::vector<int> thread_counts(int cpus) {
  std::vector<int> counts;
  for (int threads = 1; threads < cpus; threads *= 2) counts.push_back(threads);
  counts.push_back(cpus);
  return counts;
}

void add_threads(std::vector<SuiteCase>& cases, int cpus) {
  for (const EngineKind kind : {EngineKind::kBitboard, EngineKind::kSplit}) {
    for (const core::Simd simd : core::available_simd()) {
      const int n = largest_size(kind, simd) - 1;
      for (const int threads : thread_counts(cpus)) {
        const std::string name =
            count_name("threads", kind, simd, n) + "/threads:" + std::to_string(threads);
        cases.push_back(count_case(name, kind, simd, n, threads));
      }
    }
  }
}

SuiteCase bitboard_variant(const std::string& family, const std::string& setting, int n,
                           const core::BitboardOptions& options, int threads) {
  const core::Simd simd = core::best_simd();
  const auto make = [options](const core::Board& board) {
    return core::make_bitboard_engine(board, options);
  };
  const std::string name = count_name(family, EngineKind::kBitboard, simd, n) + "/" + setting;
  SuiteCase variant{whole_count(name, make, simd, n, threads)};
  variant.has_nodes = true;
  return variant;
}

void add_bitboard_variants(std::vector<SuiteCase>& cases, int cpus) {
  for (const int n : {14, 15}) {
    cases.push_back(bitboard_variant("mirror", "mirror:off", n, {.mirror = false}, 1));
    cases.push_back(bitboard_variant("mirror", "mirror:on", n, {.mirror = true}, 1));
  }
  // Deeper units are smaller, so threads finish closer together. That shows only on many CPUs.
  for (int depth = 0; depth <= 5; ++depth) {
    cases.push_back(bitboard_variant("depth", "depth:" + std::to_string(depth), 15,
                                     {.split_depth = depth}, cpus));
  }
}

void add_split_cases(std::vector<SuiteCase>& cases) {
  const auto add_parts = [&](std::vector<Case> parts) {
    for (Case& part : parts) {
      part.name = "part/" + part.name;
      cases.push_back({std::move(part), /*finds_solutions=*/false});
    }
  };
  add_parts(list_cases());
  for (const core::Simd simd : core::available_simd()) {
    add_parts(join_cases(simd));
    add_parts({pair_piece(simd)});
  }
  for (Case& unit : sample_units(core::best_simd())) cases.push_back({std::move(unit)});
}

}  // namespace

SuiteCase reference_case(int n) {
  const core::Simd simd = core::scalar_simd();
  return count_case(count_name("count", EngineKind::kReference, simd, n), EngineKind::kReference,
                    simd, n);
}

std::vector<SuiteCase> suite_cases() {
  const int cpus = parallel::cpu_allowance().threads;
  std::vector<SuiteCase> cases;
  add_counts(cases);
  add_threads(cases, cpus);
  add_bitboard_variants(cases, cpus);
  add_split_cases(cases);
  for (Case& board : board_cases()) cases.push_back({std::move(board)});
  return cases;
}

}  // namespace nqueens::bench
