// Writes what `verify` finds into the files that it read.
//
// A wrong count has a good checksum, so `merge` and `resume` would go on adding it in. The recount
// is therefore appended to each file that holds the wrong count. That makes a conflict, and no
// command gives a total for a file with one. Nothing is taken out, since the recount could be the
// faulty one.
#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <set>
#include <vector>

#include "parallel/checkpoint/reader.hpp"

namespace nqueens::parallel {

class Findings {
 public:
  /// The recounts are claims of `run`. No file is opened before the first of them.
  Findings(const std::vector<std::filesystem::path>& files, Identity job, RunInfo run, Warn warn);

  /// Appends the recount, and syncs. Warns, once for each, of a file that cannot take it.
  void add(const Claim& wrong, core::Count recount);

 private:
  struct File {
    std::filesystem::path path;
    std::optional<Checkpoint> held{};
    std::optional<LockedFile> writer{};  ///< From the first recount that it needs.
    std::set<core::UnitId> recounted{};
    bool has_failed = false;
  };

  void add_to(File& file, const Claim& wrong, core::Count recount) const;
  void start_writing(File& file) const;

  std::list<File> files_;
  Identity job_;
  RunInfo run_;
  Warn warn_;
};

}  // namespace nqueens::parallel
