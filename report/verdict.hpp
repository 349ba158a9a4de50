// What `verify` says when it has ended.
#pragma once

#include "parallel/verify/verify.hpp"
#include "report/status.hpp"

namespace nqueens::report {

struct Verification {
  /// It moves the verdict's checkpoint into the status.
  Verification(parallel::Verdict found, const parallel::VerifyOptions& options);

  parallel::Verdict verdict;
  Status status;
  std::uint64_t seed;
  std::filesystem::path repaired;

  /// Why the files, or the repaired copy, cannot be trusted. Empty if nothing says so.
  std::string failure() const;
};

/// As in "unit 5 differs: run 5f3a9c21d07e wrote 7, and the recount is 5".
std::string wrong_in_words(const parallel::WrongClaim& wrong);

std::string forecast_in_words(const parallel::UnitsByMeans& means, std::optional<double> seconds);

/// Without the seed and the wrong units, which the command has printed as they came.
std::string verification_text(const Verification& verification);

std::string verification_json(const Verification& verification);

}  // namespace nqueens::report
