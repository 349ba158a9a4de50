// A checkpoint file that a run is adding to.
//
// It only ever grows. Rewriting it would leave a moment at which a crash loses everything, and an
// append can at worst leave one torn line.
#pragma once

#include <optional>
#include <span>

#include "parallel/checkpoint/kept_file.hpp"
#include "parallel/checkpoint/lines.hpp"
#include "parallel/machine/stopwatch.hpp"
#include "parallel/schedule/meter.hpp"

namespace nqueens::parallel {

/// What a count has in its checkpoint.
struct Saved {
  std::filesystem::path file{};
  bool had_units = false;  ///< From earlier runs.
  bool has_new_units = false;
};

/// Throws std::invalid_argument, saying how they differ, unless the file's job is the one wanted.
void require_same_job(const std::filesystem::path& file, const Identity& found,
                      const Identity& wanted);

class Journal {
 public:
  /// Locks the file and reads it, but writes nothing. Each run that it records gets these notes.
  Journal(const std::filesystem::path& file, const Warn& warn, const std::stop_token& stop,
          std::set<Note> notes = {});

  /// What the file holds, until `resume` hands that over. Null for a new file.
  const Checkpoint* found() const { return found_.checkpoint ? &*found_.checkpoint : nullptr; }

  /// Hands over what the file holds. Throws std::invalid_argument if it belongs to another job.
  Checkpoint resume(const Identity& identity);

  /// Starts writing, after `resume`. The time from here on is put down to this run.
  void begin(const RunInfo& run);

  /// A run on another machine, whose units come through this one.
  void add_run(RunInfo run);

  /// Writes at once, which `kill -9` cannot undo, and syncs now and then, for power cuts.
  void add_units(std::span<const FinishedUnit> units, RunId run);

  /// Takes a pause out of the run's time.
  void leave_out(double seconds) { stopwatch_.leave_out(seconds); }

  /// Records the time spent, syncs, and makes sure that every line is at `path()`.
  void save();
  Saved saved() const { return {path(), had_units_, has_new_units_}; }

  /// As in KeptFile.
  const std::filesystem::path& path() const { return file_.path(); }
  void require_no_conflict() const { file_.require_no_conflict(); }

 private:
  void add_time();

  KeptFile file_;
  Reading found_;
  std::set<Note> notes_;
  bool had_units_;
  bool has_new_units_ = false;
  std::optional<LineFormat> format_;
  RunId run_ = 0;
  Stopwatch stopwatch_;
  double time_written_ = 0;
  double time_synced_ = 0;
  bool has_unsynced_lines_ = false;
};

}  // namespace nqueens::parallel
