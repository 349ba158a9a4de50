// The lines of a checkpoint file, as docs/checkpoints.md specifies them.
//
// Every line ends in a CRC-32 that starts from the header's text. A checksum of the line alone
// would let another job's lines pass if `cat` put them here and their own header was lost.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "parallel/checkpoint/checkpoint.hpp"

namespace nqueens::parallel {

inline constexpr std::string_view kMagic = "nqueens-checkpoint ";
inline constexpr std::uint64_t kFormatVersion = 1;

/// A writer that finds the last line unfinished ends it with this, in place of cutting it off.
inline constexpr std::string_view kTornMark = " (torn)";

/// As zlib's crc32: `previous` is the checksum of the text that came before.
std::uint32_t crc32(std::string_view text, std::uint32_t previous = 0);

/// The format version that a header claims, whether or not it is whole.
std::optional<std::uint64_t> claimed_version(std::string_view line);

/// Empty if the line is damaged. Throws std::invalid_argument if it is intact, but of a format or
/// an engine that this program does not know.
std::optional<Identity> parse_header(std::string_view line);

/// Writes and reads the lines of one job. It writes them with their newline, and reads without.
class LineFormat {
 public:
  explicit LineFormat(const Identity& identity);

  std::string header() const;
  std::string run(const RunInfo& run) const;  ///< Its notes, and its own line.
  std::string time(RunId run, double seconds) const;
  std::string unit(const Claim& claim) const;

  /// Adds what any line but a header says. Returns false, adding nothing, if it is damaged.
  bool parse_into(Checkpoint& checkpoint, std::string_view line) const;

 private:
  std::string header_text_;
  std::uint32_t header_crc_;
};

}  // namespace nqueens::parallel
