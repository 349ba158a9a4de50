// Writes what `verify` finds into checkpoints, as the claims of runs of its own.
//
// A recount that agrees is a confirmation, and one that differs makes a conflict, so that no
// command gives a total. Nothing is taken out, since the recount could be the faulty one.
//
// Each goes into the files that hold its unit. A check may take days, and a count may want its file
// back meanwhile, so a file is locked only for the moment of a write. If that cannot be had, the
// recounts go into a new file beside it. The user may also name one file for them all.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "parallel/checkpoint/kept_file.hpp"
#include "parallel/checkpoint/lines.hpp"

namespace nqueens::parallel {

/// A file that was read, and the units that it has.
struct Holding {
  std::filesystem::path path;
  std::vector<core::UnitId> units;  ///< In ascending order.
};

class Findings {
 public:
  /// They go into the files that hold their units.
  Findings(Identity job, std::vector<Holding> holdings, Warn warn);

  /// They go into this file, which is locked from now on, and made if need be. What it holds is put
  /// in `earlier`. Throws std::invalid_argument if that is of another job than `earlier`.
  Findings(const std::filesystem::path& file, Checkpoint& earlier, Warn warn,
           const std::stop_token& stop);

  /// Keeps it for the next write.
  void add(const Claim& recount);

  /// Writes what has been added, with its runs' lines and times, which the checkpoint must have.
  /// With `is_urgent` it also waits until that would survive a power cut.
  void write(const Checkpoint& runs, bool is_urgent);

  /// The files that have been written to.
  std::vector<std::filesystem::path> files() const;

 private:
  struct Destination {
    Holding holding{};
    std::vector<Claim> waiting{};
    std::set<RunId> runs{};  ///< Those whose lines it has.
    bool is_read_only = false;
    bool is_diverted = false;
    bool is_synced = true;
  };

  std::string lines_for(const Destination& destination, const Checkpoint& runs) const;
  void append(const std::filesystem::path& path, const std::string& lines, bool syncs) const;
  void write_to_input(Destination& input, const Checkpoint& runs, bool is_urgent);
  void divert(Destination& input, const std::string& why);
  void warn(const std::string& message) const;

  Identity job_;
  LineFormat format_;
  Warn warn_;
  std::vector<Destination> inputs_;
  Destination own_;
  std::optional<KeptFile> own_file_;
};

}  // namespace nqueens::parallel
