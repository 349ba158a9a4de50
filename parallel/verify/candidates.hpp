// Which of a checkpoint's units a check may draw, and which of those need it most.
#pragma once

#include "parallel/verify/sampler.hpp"
#include "parallel/verify/terms.hpp"

namespace nqueens::parallel {

struct Candidates {
  std::vector<Candidate> agreed{};  ///< The better confirmed, the higher the rank.
  std::vector<core::UnitId> in_conflict{};
};

/// The units that are done, and that the options allow. Throws std::invalid_argument if they name a
/// unit that is not done, or a run that counted none.
Candidates find_candidates(const Checkpoint& checkpoint, const core::Engine& engine,
                           const VerifyOptions& options);

/// Each run of a check has it.
inline Note seed_note(std::uint64_t seed) { return {"seed", std::to_string(seed)}; }

}  // namespace nqueens::parallel
