#include "parallel/checkpoint/findings.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "parallel/checkpoint/lines.hpp"

namespace nqueens::parallel {
namespace {

namespace fs = std::filesystem;

/// By its mode, which holds for root too: the kernel would let root write to it.
bool is_read_only(const fs::path& path) {
  const fs::perms write = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  return (fs::status(path).permissions() & write) == fs::perms::none;
}

}  // namespace

Findings::Findings(const std::vector<fs::path>& files, Identity job, RunInfo run, Warn warn)
    : job_(std::move(job)), run_(std::move(run)), warn_(std::move(warn)) {
  // A file that is named twice is taken once, or our own lock would shut us out of it.
  std::set<fs::path> seen;
  for (const fs::path& path : files) {
    std::error_code is_pipe;
    const fs::path real = fs::canonical(path, is_pipe);
    if (seen.insert(is_pipe ? path : real).second) files_.emplace_back().path = path;
  }
}

void Findings::add(const Claim& wrong, core::Count recount) {
  for (File& file : files_) {
    if (file.has_failed) continue;
    try {
      add_to(file, wrong, recount);
    } catch (const std::exception& error) {
      file.has_failed = true;
      warn_("cannot record the recount in " + file.path.string() +
            ", so do not trust its total: " + error.what());
    }
  }
}

void Findings::add_to(File& file, const Claim& wrong, core::Count recount) const {
  if (!file.held) {
    if (!fs::is_regular_file(file.path)) throw std::runtime_error("it is not a regular file");
    file.held = read_checkpoint(file.path, {}).checkpoint.value_or(Checkpoint{job_});
  }
  const std::span<const Claim> claims = file.held->claims_for(wrong.unit);
  const bool has_wrong_count = std::ranges::count(claims, wrong) != 0;
  const bool has_recount = std::ranges::count(claims, recount, &Claim::count) != 0;
  if (!has_wrong_count || has_recount || !file.recounted.insert(wrong.unit).second) return;

  if (!file.writer) start_writing(file);
  file.writer->append(LineFormat(job_).unit({wrong.unit, run_.id, recount}));
  file.writer->sync();
}

void Findings::start_writing(File& file) const {
  if (is_read_only(file.path)) throw std::runtime_error("it is read-only");
  LockedFile& writer = file.writer.emplace(file.path);
  // Only under the lock is it certain how the file ends, and that it is still this job's.
  const Reading now = read_checkpoint(writer, {});
  if (!now.checkpoint || now.checkpoint->identity != job_) {
    throw std::runtime_error("another file has taken its place");
  }
  writer.append(now.end_of_tail() + LineFormat(job_).run(run_));
}

}  // namespace nqueens::parallel
