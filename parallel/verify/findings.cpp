#include "parallel/verify/findings.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <stdexcept>
#include <thread>
#include <utility>

namespace nqueens::parallel {
namespace {

namespace fs = std::filesystem;

// Another check of the same file holds its lock for milliseconds, and a count for much longer.
constexpr int kTriesForLock = 20;
constexpr std::chrono::milliseconds kWaitForLock{25};

constexpr std::size_t kEndBytes = std::size_t{1} << 16;

/// By its mode, which holds for root too: the kernel would let root write to it.
bool is_read_only(const fs::path& path) {
  const fs::perms write = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  return (fs::status(path).permissions() & write) == fs::perms::none ||
         access(path.c_str(), W_OK) != 0;
}

void lock_patiently(std::optional<LockedFile>& file, const fs::path& path) {
  for (int tries = 1; !file; ++tries) {
    // Locking would make an empty file in the place of one that is gone.
    if (!fs::is_regular_file(path)) throw std::runtime_error(path.string() + " is gone");
    try {
      file.emplace(path);
    } catch (const std::runtime_error&) {
      if (tries == kTriesForLock) throw;
      std::this_thread::sleep_for(kWaitForLock);
    }
  }
}

/// Its first lines and its last, which tell the job and how it ends. All of it may be gigabytes.
Reading read_ends(const LockedFile& file) {
  const auto read_from = [&](std::size_t offset) {
    std::string text(kEndBytes, '\0');
    const ssize_t size =
        pread(file.descriptor(), text.data(), text.size(), static_cast<off_t>(offset));
    text.resize(std::max<ssize_t>(size, 0));
    return text;
  };
  const std::size_t size = file.size_in_place().value_or(0);
  const std::string start = read_from(0);
  const std::string end = read_from(size - std::min(size, kEndBytes));
  return parse_checkpoint(start.substr(0, start.rfind('\n') + 1) + end.substr(end.rfind('\n') + 1));
}

}  // namespace

Findings::Findings(Identity job, std::vector<Holding> holdings, Warn warn)
    : job_(std::move(job)), format_(job_), warn_(std::move(warn)) {
  std::set<fs::path> seen;
  for (Holding& holding : holdings) {
    std::error_code is_pipe;
    if (seen.insert(fs::canonical(holding.path, is_pipe)).second || is_pipe) {
      inputs_.push_back({std::move(holding)});
    }
  }
  for (Destination& input : inputs_) {
    const fs::path& path = input.holding.path;
    input.is_read_only = !fs::is_regular_file(path) || is_read_only(path);
  }
  const auto unwritable = std::ranges::count(inputs_, true, &Destination::is_read_only);
  if (unwritable == 0) return;
  const fs::path& first =
      std::ranges::find(inputs_, true, &Destination::is_read_only)->holding.path;
  this->warn("cannot record the recounts in " + first.string() + ", which is " +
             (fs::is_regular_file(first) ? "read-only" : "not a regular file") +
             (unwritable == 1 ? "" : ", or in " + std::to_string(unwritable - 1) + " more") +
             "; --into FILE would keep them");
}

Findings::Findings(const fs::path& file, Checkpoint& earlier, Warn warn,
                   const std::stop_token& stop)
    : job_(earlier.identity), format_(job_), warn_(std::move(warn)) {
  Reading found = own_file_.emplace(file, warn_).read(stop);
  if (found.checkpoint && found.checkpoint->identity != job_) {
    throw std::invalid_argument(
        file.string() + " is of another job: " +
        contrast(found.checkpoint->identity, "that file", job_, "the one to check"));
  }
  if (!found.checkpoint && !format_.header().starts_with(found.tail)) {
    throw std::invalid_argument(file.string() + " holds part of another job's header; remove it");
  }
  own_file_->append(found.checkpoint ? found.end_of_tail()
                                     : format_.header().substr(found.tail.size()));
  if (found.checkpoint) earlier = std::move(*found.checkpoint);
}

void Findings::add(const Claim& recount) {
  bool is_own = inputs_.empty();
  for (Destination& input : inputs_) {
    if (input.is_read_only || !std::ranges::binary_search(input.holding.units, recount.unit)) {
      continue;
    }
    is_own |= input.is_diverted;
    if (!input.is_diverted) input.waiting.push_back(recount);
  }
  if (is_own) own_.waiting.push_back(recount);
}

void Findings::write(const Checkpoint& runs, bool is_urgent) {
  for (Destination& input : inputs_) write_to_input(input, runs, is_urgent);
  if (!own_file_) return;
  own_file_->append(lines_for(own_, runs));
  for (const Claim& claim : std::exchange(own_.waiting, {})) own_.runs.insert(claim.run);
  if (is_urgent) own_file_->save();
}

std::vector<fs::path> Findings::files() const {
  std::vector<fs::path> paths;
  for (const Destination& input : inputs_) {
    if (!input.runs.empty()) paths.push_back(input.holding.path);
  }
  if (own_file_ && !own_.runs.empty()) paths.push_back(own_file_->path());
  return paths;
}

std::string Findings::lines_for(const Destination& destination, const Checkpoint& runs) const {
  std::set<RunId> authors;
  std::string lines;
  for (const Claim& claim : destination.waiting) {
    const bool is_new = authors.insert(claim.run).second && !destination.runs.contains(claim.run);
    lines += (is_new ? format_.run(runs.runs.at(claim.run)) : "") + format_.unit(claim);
  }
  for (const RunId run : authors) lines += format_.time(run, runs.run_seconds.at(run));
  return lines;
}

void Findings::append(const fs::path& path, const std::string& lines, bool syncs) const {
  std::optional<LockedFile> file;
  lock_patiently(file, path);
  // Only under the lock is it certain how the file ends, and that it is still this job's.
  const Reading ends = read_ends(*file);
  if (!ends.checkpoint || ends.checkpoint->identity != job_) {
    throw std::runtime_error("another file has taken the place of " + path.string());
  }
  file->append(ends.end_of_tail() + lines);
  if (syncs) file->sync();
}

void Findings::write_to_input(Destination& input, const Checkpoint& runs, bool is_urgent) {
  if (input.is_diverted || (input.waiting.empty() && (input.is_synced || !is_urgent))) return;
  try {
    append(input.holding.path, lines_for(input, runs), is_urgent);
  } catch (const std::exception& error) {
    return divert(input, error.what());
  }
  input.is_synced = is_urgent;
  for (const Claim& claim : std::exchange(input.waiting, {})) input.runs.insert(claim.run);
}

/// The new file's name keeps the extension, so that a pattern such as q26-*.txt finds it too.
void Findings::divert(Destination& input, const std::string& why) {
  input.is_diverted = true;
  own_.waiting.insert(own_.waiting.end(), input.waiting.begin(), input.waiting.end());
  if (own_file_) return;
  fs::path beside = input.holding.path;
  beside.replace_extension(".checks-" + std::to_string(std::random_device()()) +
                           beside.extension().string());
  own_file_.emplace(beside, warn_).append(format_.header());
  warn(why.substr(0, why.find("; ")) + "; so the recounts go into " + beside.string() +
       ", which must be given with it from now on");
}

void Findings::warn(const std::string& message) const {
  if (warn_) warn_(message);
}

}  // namespace nqueens::parallel
