// A file that one process at a time may append to.
//
// The lock is the kernel's, so it goes with the process: a lock file would outlive `kill -9`, and
// stand in the way of resuming. On SMB the lock also shuts out every other descriptor, even one of
// the same process, so whoever holds it reads through this one.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace nqueens::parallel {

/// Errors of the disk are std::system_error, and name the file.
class LockedFile {
 public:
  /// Creates the file if need be. One that is read-only opens too, and fails at its first write.
  /// Throws std::runtime_error if another writer has it, and std::invalid_argument if it is not a
  /// regular file.
  explicit LockedFile(std::filesystem::path path);
  ~LockedFile();
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;

  const std::filesystem::path& path() const { return path_; }

  /// The path made absolute, so that it outlasts a change of the working directory.
  const std::filesystem::path& place() const { return place_; }

  int descriptor() const { return descriptor_; }

  /// Empty if the path no longer leads to this file.
  std::optional<std::size_t> size_in_place() const;

  /// False on a file system that has no locks.
  bool is_locked() const { return is_locked_; }

  /// True in a forked child, which has neither the file nor its lock: every write fails there.
  bool is_parents() const { return descriptor_ < 0; }

  /// After one failure every write fails, so that no line is ever glued to part of another.
  void append(std::string_view text);

  void clear();

  /// Waits until the contents, and the file's name, would survive a power cut.
  void sync();

  /// Moves the file, replacing any other of that name atomically.
  void rename(const std::filesystem::path& path);

 private:
  [[noreturn]] void fail(int error);

  std::filesystem::path path_;
  std::filesystem::path place_;
  int descriptor_ = -1;
  int write_error_ = 0;
  bool is_locked_ = false;
  bool is_name_synced_ = false;
};

/// Whether a LockedFile is open on it, in any process. It takes no lock, since even a shared one
/// would turn away a writer that is just starting. Empty if a writer could be on another machine.
std::optional<bool> has_writer(const std::filesystem::path& path);

}  // namespace nqueens::parallel
