// Any bytes are either refused, or read as a checkpoint that survives being written and read again.
//
// Mutation alone would never get past a checksum, so the input is tried a second time with good
// checksums on all of its lines.
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "parallel/checkpoint/copy.hpp"
#include "parallel/checkpoint/lines.hpp"
#include "parallel/checkpoint/reader.hpp"

namespace nqueens::parallel {
namespace {

std::string with_good_checksums(const std::string& text) {
  std::istringstream lines(text);
  std::string mended;
  std::uint32_t header_crc = 0;
  for (std::string line; std::getline(lines, line);) {
    line = line.substr(0, line.rfind(' '));
    const bool is_header = line.starts_with(kMagic);
    if (is_header) header_crc = crc32(line + '\n');
    mended += line + ' ' + hex(crc32(line, is_header ? 0 : header_crc), 8) + '\n';
  }
  return mended;
}

void check(const std::string& text) {
  Reading reading;
  try {
    reading = parse_checkpoint(text);
  } catch (const std::invalid_argument&) {
    return;
  }
  if (!reading.checkpoint) return;
  const std::string copy = checkpoint_text(*reading.checkpoint);
  const Reading again = parse_checkpoint(copy);
  if (again.damaged != 0 || checkpoint_text(*again.checkpoint) != copy) std::abort();
  if (again.checkpoint->claims != reading.checkpoint->claims) std::abort();
  for (const Claim& claim : again.checkpoint->claims) {
    if (claim.unit >= again.checkpoint->identity.unit_count) std::abort();
  }
}

}  // namespace
}  // namespace nqueens::parallel

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  nqueens::parallel::check(text);
  nqueens::parallel::check(nqueens::parallel::with_good_checksums(text));
  return 0;
}
