#include "parallel/checkpoint/kept_file.hpp"

#include <algorithm>
#include <random>
#include <sstream>
#include <stdexcept>
#include <unordered_set>
#include <utility>

namespace nqueens::parallel {
namespace {

namespace fs = std::filesystem;

// The file's identity and size are looked at before each write, and this often between writes.
constexpr double kSecondsBetweenLooks = 0.5;

// A change that keeps the size is found only by reading the file. A large one is read less often.
constexpr double kLeastSecondsBetweenReadings = 2;
constexpr double kBytesReadPerSecond = 1e6;

constexpr double kSecondsBetweenEqualWarnings = 60;

/// The lines of `ours` that `theirs` lacks.
std::string missing_lines(const std::string& ours, const std::string& theirs) {
  std::unordered_set<std::string> known;
  std::istringstream their_lines(theirs), our_lines(ours);
  for (std::string line; std::getline(their_lines, line);) known.insert(line);
  std::string missing;
  for (std::string line; std::getline(our_lines, line);) {
    if (!known.contains(line)) missing += line + '\n';
  }
  return missing;
}

/// The extension stays last, so that a pattern such as q26-*.txt finds this file too.
std::string rescue_name(const fs::path& path) {
  return path.stem().string() + ".rescued-" + std::to_string(std::random_device()()) +
         path.extension().string();
}

}  // namespace

KeptFile::KeptFile(const fs::path& path, Warn warn)
    : name_(path), file_(std::in_place, path), warn_(std::move(warn)) {}

Reading KeptFile::read(const std::stop_token& stop) {
  Reading reading =
      read_checkpoint(*file_, warn_, stop, [this](std::string_view piece) { text_ += piece; });
  if (warn_ && !file_->is_locked()) {
    warn_(name_.string() + " cannot be locked on this file system; give it to no other run");
  }
  return reading;
}

void KeptFile::append(std::string_view lines) {
  if (lines.empty() && since_looking_.seconds() < kSecondsBetweenLooks) return;
  since_looking_ = {};
  keep([&] {
    const std::size_t written = text_.size();
    text_ += lines;
    // Looking first keeps our lines out of whatever has been written over the file.
    if (!is_in_place(written)) return restore();
    file_->append(lines);
    const double gap = std::max(kLeastSecondsBetweenReadings,
                                static_cast<double>(text_.size()) / kBytesReadPerSecond);
    if (since_reading_.seconds() >= gap && !reads_back()) restore();
  });
}

void KeptFile::sync() {
  keep([&] { file_->sync(); });
}

void KeptFile::save() {
  keep([&] {
    file_->sync();
    if (!reads_back() || !is_in_place(text_.size())) restore();
  });
}

void KeptFile::require_no_conflict() const {
  if (has_foreign_lines_) parse_checkpoint(text_).checkpoint.value().require_no_conflict();
}

/// Every write goes through here, so that the first failure is also the last.
void KeptFile::keep(const std::function<void()>& write) {
  if (failure_) std::rethrow_exception(failure_);
  if (file_->is_parents()) {
    throw std::runtime_error("a forked process cannot go on with its parent's count in " +
                             name_.string());
  }
  try {
    try {
      write();
    } catch (const std::system_error& error) {
      // NFS refuses to write to a file that another machine has deleted.
      if (error.code().value() != ESTALE || !file_) throw;
      restore();
    }
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

bool KeptFile::is_in_place(std::size_t size) const { return file_->size_in_place() == size; }

bool KeptFile::reads_back() {
  since_reading_ = {};
  std::string_view expected = text_;
  bool is_same = true;
  try {
    read_in_pieces(file_->descriptor(), [&](std::string_view piece) {
      is_same = is_same && expected.starts_with(piece);
      if (is_same) expected.remove_prefix(piece.size());
    });
    return is_same && expected.empty();
  } catch (const std::invalid_argument&) {
    return false;
  }
}

/// Writes the lines at the path again or, if something else is there now, beside it.
void KeptFile::restore() {
  const fs::path place = file_->place();
  std::error_code unknown;
  const std::string event =
      name_.string() + (fs::exists(place, unknown) ? " was replaced or changed" : " was deleted");
  std::string remedy = "every finished unit is written there again";
  try {
    write_to(place);
  } catch (const std::exception&) {
    const std::string rescue = rescue_name(place);
    write_to(place.parent_path() / rescue);
    name_.replace_filename(rescue);
    remedy = "that is left as it is, and every finished unit is now in " + name_.string();
  }
  warn_unless_repeated(event + " during the count; " + remedy);
}

/// Throws if what is there is in use, cannot be written, or is no checkpoint of this job.
void KeptFile::write_to(const fs::path& place) {
  file_.reset();  // First, since the path may still lead to the file that we have locked.
  fs::create_directories(place.parent_path());
  file_.emplace(place);
  std::string found;
  read_in_pieces(file_->descriptor(), [&](std::string_view piece) { found += piece; });
  if (text_.starts_with(found)) {
    file_->append(std::string_view(text_).substr(found.size()));
  } else if (found.ends_with('\n') && text_.find('\n' + found) != std::string::npos) {
    // Our own lines with no header: the file was emptied between a look and a write.
    file_->clear();
    file_->append(text_);
  } else {
    add_to_other_text(found);
  }
  file_->sync();
}

/// Appends what another copy of the checkpoint lacks. From then on its lines are ours too.
void KeptFile::add_to_other_text(const std::string& found) {
  const Reading theirs = parse_checkpoint(found);
  const bool is_blank = !theirs.checkpoint && theirs.tail.empty();
  const bool is_same_job =
      theirs.checkpoint &&
      theirs.checkpoint->identity == parse_checkpoint(text_).checkpoint.value().identity;
  if (!is_blank && !is_same_job) throw std::invalid_argument("it belongs to another job");
  const std::string addition = theirs.end_of_tail() + missing_lines(text_, found);
  file_->append(addition);
  text_ = found + addition;
  has_foreign_lines_ = true;
}

void KeptFile::warn_unless_repeated(const std::string& message) {
  if (message == last_warning_ && since_warning_.seconds() < kSecondsBetweenEqualWarnings) return;
  last_warning_ = message;
  since_warning_ = {};
  if (warn_) warn_(message);
}

}  // namespace nqueens::parallel
