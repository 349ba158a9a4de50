#include "parallel/checkpoint/journal.hpp"

#include <stdexcept>
#include <utility>

namespace nqueens::parallel {
namespace {

constexpr double kSecondsBetweenSyncs = 2;

// A time line is written when the time has grown by this factor. One at every sync would outweigh
// the units in a run of months.
constexpr double kTimeLineGrowth = 1.01;
constexpr double kLeastSecondsBetweenTimeLines = 1;

}  // namespace

void require_same_job(const std::filesystem::path& file, const Identity& found,
                      const Identity& wanted) {
  if (found == wanted) return;
  engine_for(found);  // An unknown unit list has a message of its own.
  throw std::invalid_argument(file.string() + " is the checkpoint of another " +
                              (found.board == wanted.board ? "engine: " : "board: ") +
                              contrast(found, "the file", wanted, "this count") +
                              "; 'nqueens resume FILE' goes on with the file's job");
}

Journal::Journal(const std::filesystem::path& file, const Warn& warn, const std::stop_token& stop,
                 std::set<Note> notes)
    : file_(file, warn),
      found_(file_.read(stop)),
      notes_(std::move(notes)),
      had_units_(found() != nullptr && !found()->claims.empty()) {}

Checkpoint Journal::resume(const Identity& identity) {
  format_.emplace(identity);
  const std::string file = file_.path().string();
  if (!found_.checkpoint) {
    if (format_->header().starts_with(found_.tail)) return Checkpoint{identity};
    throw std::invalid_argument(file + " holds only part of another job's header; remove it");
  }
  require_same_job(file_.path(), found_.checkpoint->identity, identity);
  return std::move(*found_.checkpoint);
}

void Journal::begin(const RunInfo& run) {
  file_.append(found_.checkpoint ? found_.end_of_tail()
                                 : format_->header().substr(found_.tail.size()));
  run_ = run.id;
  stopwatch_ = {};
  add_run(run);
}

void Journal::add_run(RunInfo run) {
  run.notes.insert(notes_.begin(), notes_.end());
  file_.append(format_->run(run));
  has_unsynced_lines_ = true;
}

void Journal::add_units(std::span<const FinishedUnit> units, RunId run) {
  std::string lines;
  for (const FinishedUnit& unit : units) lines += format_->unit({unit.unit, run, unit.count});
  file_.append(lines);
  has_unsynced_lines_ |= !lines.empty();
  has_new_units_ |= !lines.empty();

  const double now = stopwatch_.seconds();
  if (now >= time_written_ * kTimeLineGrowth + kLeastSecondsBetweenTimeLines) add_time();
  if (has_unsynced_lines_ && now >= time_synced_ + kSecondsBetweenSyncs) {
    file_.sync();
    time_synced_ = stopwatch_.seconds();
    has_unsynced_lines_ = false;
  }
}

void Journal::save() {
  add_time();
  file_.save();
}

void Journal::add_time() {
  time_written_ = stopwatch_.seconds();
  file_.append(format_->time(run_, time_written_));
}

}  // namespace nqueens::parallel
