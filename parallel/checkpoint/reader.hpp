// Reads checkpoint files, whatever a crash, a disk or `cat` has done to them.
//
// Nothing is guessed: a line whose checksum fails is skipped, and its unit is simply not done. A
// file is parsed as it is read, so the memory that it takes is that of its claims, and one that is
// no checkpoint is given up early, however large it is.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "parallel/checkpoint/checkpoint.hpp"
#include "parallel/checkpoint/locked_file.hpp"

namespace nqueens::parallel {

using Warn = std::function<void(const std::string&)>;

/// Eight times a complete count of n = 32, which has 41 million lines of about 52 bytes.
inline constexpr std::uint64_t kMostCheckpointBytes = std::uint64_t{16} << 30;

/// A sound line is under a kilobyte. This leaves room for the zeros that a power cut can leave in
/// place of the last lines.
inline constexpr std::size_t kMostLineBytes = std::size_t{16} << 20;

struct Reading {
  std::optional<Checkpoint> checkpoint{};    ///< Empty if the text ends before its header does.
  std::size_t damaged = 0;                   ///< Lines that were skipped, torn ones aside.
  std::vector<std::size_t> damaged_lines{};  ///< The numbers of the first few, from 1.
  std::string tail{};                        ///< What follows the last newline.
  bool is_tail_torn = false;                 ///< Whether it lacks more than its newline.

  /// What a writer must append before lines of its own.
  std::string end_of_tail() const;
};

/// Hands over all of a file, in pieces of whole lines; only the last piece lacks its newline.
/// Throws std::invalid_argument if the file is past either limit, or plainly no checkpoint.
void read_in_pieces(int descriptor, const std::function<void(std::string_view)>& take,
                    const std::stop_token& stop = {},
                    std::uint64_t most_bytes = kMostCheckpointBytes);

/// Throws std::invalid_argument for text that is no checkpoint, is of a newer format, or mixes
/// jobs.
Reading parse_checkpoint(std::string_view text);

/// The same for a file, which its errors name. Warns, in one line, of any damage. `on_text` is
/// given all of the file, in pieces.
Reading read_checkpoint(const std::filesystem::path& file, const Warn& warn,
                        const std::stop_token& stop = {},
                        const std::function<void(std::string_view)>& on_text = {});

Reading read_checkpoint(const LockedFile& file, const Warn& warn, const std::stop_token& stop = {},
                        const std::function<void(std::string_view)>& on_text = {});

/// For a caller that needs to know of each file by itself. A second reading would not do, since a
/// pipe has none, and a file may have grown.
struct Onlooker {
  std::function<void(std::string_view piece)> on_text{};

  /// Follows a file's last piece.
  std::function<void(const std::filesystem::path&, const Reading&)> on_file{};
};

/// The union of the files. Throws std::invalid_argument unless they all belong to one job.
Checkpoint read_checkpoints(const std::vector<std::filesystem::path>& files, const Warn& warn,
                            const std::stop_token& stop = {}, const Onlooker& onlooker = {});

}  // namespace nqueens::parallel
