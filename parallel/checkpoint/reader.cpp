#include "parallel/checkpoint/reader.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <new>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "parallel/checkpoint/lines.hpp"
#include "parallel/machine/machine.hpp"
#include "parallel/schedule/cancel.hpp"

namespace nqueens::parallel {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t kBlockBytes = std::size_t{1} << 16;
constexpr std::size_t kMostLinesNamed = 8;

/// Without what an editor or a transfer may put around a line.
std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

[[noreturn]] void refuse_as_no_checkpoint() {
  throw std::invalid_argument("it is not a checkpoint: it does not start with a header line");
}

class Parser {
 public:
  /// Takes whole lines and, in the last call only, what follows the last of them.
  void add_text(std::string_view text) {
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
      add_line(text.substr(0, end), /*has_newline=*/true);
      text.remove_prefix(end + 1);
    }
    reading_.tail = text;
  }

  Reading finish() {
    add_line(reading_.tail, /*has_newline=*/false);
    if (reading_.checkpoint) reading_.checkpoint->sort_claims();
    return std::move(reading_);
  }

 private:
  /// `cat` glues a file's header to a torn line before it, so a header can start anywhere.
  void add_line(std::string_view line, bool has_newline) {
    ++line_number_;
    for (std::size_t next = 0; (next = line.find(kMagic, 1)) != std::string_view::npos;) {
      add_piece(trimmed(line.substr(0, next)), /*may_be_torn=*/true);
      line.remove_prefix(next);
    }
    const bool is_whole = add_piece(trimmed(line), /*may_be_torn=*/!has_newline);
    reading_.is_tail_torn = !has_newline && !is_whole;
  }

  /// Returns whether it was sound.
  bool add_piece(std::string_view piece, bool may_be_torn) {
    if (piece.empty() || add_header(piece)) return true;
    if (!format_) {
      require_torn_header(piece, may_be_torn);
      return false;
    }
    if (format_->parse_into(*reading_.checkpoint, piece)) return true;
    const bool is_marked_torn = piece.ends_with(trimmed(kTornMark));
    if (may_be_torn || is_marked_torn) return false;
    if (++reading_.damaged <= kMostLinesNamed) reading_.damaged_lines.push_back(line_number_);
    return false;
  }

  bool add_header(std::string_view piece) {
    const auto identity = piece.starts_with(kMagic) ? parse_header(piece) : std::nullopt;
    if (!identity) return false;
    if (!format_) {
      format_.emplace(*identity);
      reading_.checkpoint = Checkpoint{*identity};
    } else if (*identity != reading_.checkpoint->identity) {
      throw std::invalid_argument(
          "line " + std::to_string(line_number_) + " starts the checkpoint of another job: " +
          contrast(*identity, "that job", reading_.checkpoint->identity, "the first"));
    }
    return true;
  }

  /// Only a file that was cut short in its very first line may lack a header.
  static void require_torn_header(std::string_view piece, bool may_be_torn) {
    if (const auto version = claimed_version(piece); version > kFormatVersion) {
      throw std::invalid_argument("it is in format " + std::to_string(*version) +
                                  ", which is newer than this version reads");
    }
    if (!piece.starts_with(kMagic) && !(may_be_torn && kMagic.starts_with(piece))) {
      refuse_as_no_checkpoint();
    }
    if (piece.find('\r') != std::string_view::npos) {
      throw std::invalid_argument("its lines end in CR alone; convert them to LF or CRLF");
    }
    if (!may_be_torn) {
      throw std::invalid_argument(
          "its header is damaged; put the first line of another checkpoint of this job before it");
    }
  }

  Reading reading_;
  std::optional<LineFormat> format_;
  std::size_t line_number_ = 0;
};

/// A fault of the disk is std::system_error. Any other error is the user's: the wrong file was
/// named.
[[noreturn]] void fail_to_read(int error) {
  if (error == EIO || error == ESTALE) {
    throw std::system_error(error, std::generic_category(), "cannot read the checkpoint");
  }
  throw std::invalid_argument(std::generic_category().message(error));
}

/// A block's worth, which is less only at the end of the file.
std::string read_block(int descriptor) {
  std::string block(kBlockBytes, '\0');
  std::size_t filled = 0;
  for (ssize_t size = -1; size != 0 && filled < block.size();) {
    size = read(descriptor, &block[filled], block.size() - filled);
    if (size < 0 && errno != EINTR) fail_to_read(errno);
    filled += std::max<ssize_t>(size, 0);
  }
  block.resize(filled);
  return block;
}

void require_within(std::uint64_t bytes, std::uint64_t most, const std::string& what) {
  if (bytes <= most) return;
  throw std::invalid_argument(what + " is over " + format_bytes(most) +
                              ", the limit for a checkpoint");
}

std::string damage_report(const Reading& reading) {
  std::string numbers;
  for (const std::size_t line : reading.damaged_lines) {
    numbers += (numbers.empty() ? "" : ", ") + std::to_string(line);
  }
  if (reading.damaged == 1) {
    return "line " + numbers + " is damaged; any unit on it counts as not done";
  }
  if (reading.damaged > kMostLinesNamed) {
    numbers += " and " + std::to_string(reading.damaged - kMostLinesNamed) + " more";
  }
  return "lines " + numbers + " are damaged; any units on them count as not done";
}

/// Parses the file, puts its name on any error, and warns of damage.
Reading read_named(const std::filesystem::path& file, int descriptor, const Warn& warn,
                   const std::stop_token& stop,
                   const std::function<void(std::string_view)>& on_text) {
  Reading reading;
  try {
    if (descriptor < 0) fail_to_read(errno);
    Parser parser;
    const auto take = [&](std::string_view piece) {
      parser.add_text(piece);
      if (on_text) on_text(piece);
    };
    read_in_pieces(descriptor, take, stop);
    reading = parser.finish();
  } catch (const std::invalid_argument& refusal) {
    throw std::invalid_argument(file.string() + ": " + refusal.what());
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), file.string());
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(file.string() + ": there is not enough memory to read it");
  }
  if (warn && reading.damaged != 0) warn(file.string() + ": " + damage_report(reading));
  return reading;
}

}  // namespace

std::string Reading::end_of_tail() const {
  return tail.empty() ? "" : std::string(is_tail_torn ? kTornMark : "") + '\n';
}

void read_in_pieces(int descriptor, const std::function<void(std::string_view)>& take,
                    const std::stop_token& stop, std::uint64_t most_bytes) {
  struct stat file {};
  if (fstat(descriptor, &file) == 0) require_within(file.st_size, most_bytes, "its size");
  lseek(descriptor, 0, SEEK_SET);  // It fails on a pipe, which is at its start anyway.

  std::string block = read_block(descriptor);
  if (block.size() == kBlockBytes && block.find(kMagic) == block.npos) refuse_as_no_checkpoint();
  std::string unfinished;
  for (std::uint64_t bytes = 0; !block.empty(); block = read_block(descriptor)) {
    throw_if_stopped(stop);
    bytes += block.size();  // A pipe or a device has no size to check beforehand.
    require_within(bytes, most_bytes, "its size");
    const std::size_t line_bytes = unfinished.size() + std::min(block.find('\n'), block.size());
    require_within(line_bytes, kMostLineBytes, "one of its lines");
    if (const std::size_t last = block.rfind('\n'); last != block.npos) {
      take(unfinished.append(block, 0, last + 1));
      unfinished = block.substr(last + 1);
    } else {
      unfinished += block;
    }
  }
  take(unfinished);
}

Reading parse_checkpoint(std::string_view text) {
  Parser parser;
  parser.add_text(text);
  return parser.finish();
}

Reading read_checkpoint(const std::filesystem::path& file, const Warn& warn,
                        const std::stop_token& stop,
                        const std::function<void(std::string_view)>& on_text) {
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(file.c_str(), "re"), std::fclose);
  return read_named(file, stream ? fileno(stream.get()) : -1, warn, stop, on_text);
}

Reading read_checkpoint(const LockedFile& file, const Warn& warn, const std::stop_token& stop,
                        const std::function<void(std::string_view)>& on_text) {
  return read_named(file.path(), file.descriptor(), warn, stop, on_text);
}

Checkpoint read_checkpoints(const std::vector<std::filesystem::path>& files, const Warn& warn,
                            const std::stop_token& stop, const Onlooker& onlooker) {
  if (files.empty()) throw std::invalid_argument("give one or more checkpoint files");
  std::optional<Checkpoint> all;
  std::string first_file;
  for (const auto& file : files) {
    Reading reading = read_checkpoint(file, warn, stop, onlooker.on_text);
    if (onlooker.on_file) onlooker.on_file(file, reading);
    std::optional<Checkpoint>& one = reading.checkpoint;
    if (!one) {
      if (warn && files.size() > 1) warn(file.string() + " holds nothing yet");
    } else if (!all) {
      all = std::move(one);
      first_file = file.string();
    } else if (one->identity == all->identity) {
      all->absorb(*one);
    } else {
      throw std::invalid_argument(
          file.string() + " and " + first_file + " are of different jobs: " +
          contrast(one->identity, file.string(), all->identity, first_file));
    }
  }
  if (!all) throw std::invalid_argument("there is no checkpoint to read: no file has a header yet");
  if (files.size() > 1) all->sort_claims();
  return std::move(*all);
}

}  // namespace nqueens::parallel
