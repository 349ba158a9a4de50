#include "parallel/checkpoint/locked_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>
#include <set>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace nqueens::parallel {
namespace {

namespace fs = std::filesystem;

struct flock whole_file(short type) {
  struct flock lock {};
  lock.l_type = type;
  return lock;
}

/// The descriptors of this process's LockedFiles. A lock belongs to the open file, so a forked
/// child would hold it for as long as it lived. The child therefore closes its copies at once,
/// which leaves the parent's lock as it is.
class Descriptors {
 public:
  /// It is never destroyed, since other threads may still be counting when the process exits.
  static Descriptors& all() {
    static Descriptors* const all = new Descriptors;
    return *all;
  }

  /// Returns errno, or 0. No fork can come between opening the file and listing it.
  int open(int& descriptor, const fs::path& path, int flags) {
    const std::lock_guard lock(mutex_);
    descriptor = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
    if (descriptor < 0) return errno;
    open_.insert(&descriptor);
    return 0;
  }

  void close(int& descriptor) {
    const std::lock_guard lock(mutex_);
    if (open_.erase(&descriptor) != 0) ::close(descriptor);
  }

 private:
  Descriptors() {
    pthread_atfork([] { all().mutex_.lock(); }, [] { all().mutex_.unlock(); },
                   [] { all().close_in_child(); });
  }

  void close_in_child() {
    for (int* descriptor : open_) ::close(std::exchange(*descriptor, -1));
    open_.clear();
    mutex_.unlock();
  }

  std::mutex mutex_;
  std::set<int*> open_;
};

/// Whether the file system is of a kind that only one machine can have mounted.
bool is_on_local_disk(const fs::path& path) {
  constexpr std::uint32_t kZfsMagic = 0x2fc12fc1;
  constexpr std::array<std::uint32_t, 8> kLocalKinds{
      EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,   BTRFS_SUPER_MAGIC,     F2FS_SUPER_MAGIC,
      TMPFS_MAGIC,      MSDOS_SUPER_MAGIC, OVERLAYFS_SUPER_MAGIC, kZfsMagic};
  struct statfs disk {};
  return statfs(path.c_str(), &disk) == 0 &&
         std::ranges::count(kLocalKinds, static_cast<std::uint32_t>(disk.f_type)) != 0;
}

}  // namespace

LockedFile::LockedFile(fs::path path) : path_(std::move(path)), place_(fs::absolute(path_)) {
  if (std::error_code unknown; fs::exists(path_, unknown) && !fs::is_regular_file(path_)) {
    throw std::invalid_argument(path_.string() + " is not a regular file");
  }
  Descriptors& descriptors = Descriptors::all();
  write_error_ = descriptors.open(descriptor_, path_, O_RDWR | O_APPEND | O_CREAT);
  if (write_error_ != 0 && descriptors.open(descriptor_, path_, O_RDONLY) != 0) fail(write_error_);
  is_locked_ = flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
  if (!is_locked_ && errno == EWOULDBLOCK) {
    descriptors.close(descriptor_);
    throw std::runtime_error(path_.string() +
                             " is in use by another run; wait for it, or use another file");
  }
  // No call can ask about flock's lock without taking it, so has_writer asks about this one.
  const struct flock sign = whole_file(F_WRLCK);
  fcntl(descriptor_, F_OFD_SETLK, &sign);
}

LockedFile::~LockedFile() {
  if (is_parents()) return;
  // Closing is not enough: a child that was forked a moment ago may not have closed its copy yet.
  const struct flock no_sign = whole_file(F_UNLCK);
  fcntl(descriptor_, F_OFD_SETLK, &no_sign);
  flock(descriptor_, LOCK_UN);
  Descriptors::all().close(descriptor_);
}

std::optional<std::size_t> LockedFile::size_in_place() const {
  struct stat ours {};
  struct stat there {};
  if (fstat(descriptor_, &ours) != 0 || stat(place_.c_str(), &there) != 0) return std::nullopt;
  if (ours.st_dev != there.st_dev || ours.st_ino != there.st_ino) return std::nullopt;
  return ours.st_size;
}

void LockedFile::append(std::string_view text) {
  if (write_error_ != 0) fail(write_error_);
  while (!text.empty()) {
    const ssize_t written = write(descriptor_, text.data(), text.size());
    if (written < 0 && errno != EINTR) fail(errno);
    if (written > 0) text.remove_prefix(written);
  }
}

void LockedFile::clear() {
  if (ftruncate(descriptor_, 0) != 0) fail(errno);
}

void LockedFile::sync() {
  if (fdatasync(descriptor_) != 0) fail(errno);
  if (std::exchange(is_name_synced_, true)) return;
  // Some file systems cannot sync a folder, and need not, so a failure here is no error.
  const int folder = open(place_.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

void LockedFile::rename(const fs::path& path) {
  fs::rename(path_, path);
  path_ = path;
  place_ = fs::absolute(path);
  is_name_synced_ = false;
}

void LockedFile::fail(int error) {
  write_error_ = error;
  throw std::system_error(error, std::generic_category(), "cannot write " + path_.string());
}

std::optional<bool> has_writer(const fs::path& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return std::nullopt;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  struct flock lock = whole_file(F_WRLCK);
  const bool is_answered = fcntl(descriptor, F_OFD_GETLK, &lock) == 0;
  close(descriptor);
  if (is_answered && lock.l_type == F_WRLCK) return true;
  return is_answered && is_on_local_disk(path) ? std::optional(false) : std::nullopt;
}

}  // namespace nqueens::parallel
