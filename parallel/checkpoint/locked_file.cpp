#include "parallel/checkpoint/locked_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace nqueens::parallel {

namespace fs = std::filesystem;

LockedFile::LockedFile(fs::path path) : path_(std::move(path)) {
  if (std::error_code unknown; fs::exists(path_, unknown) && !fs::is_regular_file(path_)) {
    throw std::invalid_argument(path_.string() + " is not a regular file");
  }
  descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    write_error_ = errno;
    descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail(write_error_);
  }
  is_locked_ = flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
  if (!is_locked_ && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw std::runtime_error(path_.string() +
                             " is in use by another run; wait for it, or use another file");
  }
}

LockedFile::~LockedFile() { close(descriptor_); }

void LockedFile::append(std::string_view text) {
  if (write_error_ != 0) fail(write_error_);
  while (!text.empty()) {
    const ssize_t written = write(descriptor_, text.data(), text.size());
    if (written < 0 && errno != EINTR) fail(errno);
    if (written > 0) text.remove_prefix(written);
  }
}

void LockedFile::sync() {
  if (fdatasync(descriptor_) != 0) fail(errno);
  if (std::exchange(is_name_synced_, true)) return;
  // Some file systems cannot sync a folder, and need not, so a failure here is no error.
  const int folder = open(fs::absolute(path_).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

void LockedFile::rename(const fs::path& path) {
  fs::rename(path_, path);
  path_ = path;
  is_name_synced_ = false;
}

void LockedFile::fail(int error) {
  write_error_ = error;
  throw std::system_error(error, std::generic_category(), "cannot write " + path_.string());
}

}  // namespace nqueens::parallel
