#include "cli/grid/encoding.hpp"

#include <array>
#include <optional>

namespace nqueens::cli {
namespace {

/// Which byte of each pair is the high one, if this is UTF-16. With no mark, the zero bytes of its
/// ASCII characters tell.
std::optional<int> utf16_high_byte(std::string_view bytes) {
  if (bytes.starts_with("\xfe\xff")) return 0;
  if (bytes.starts_with("\xff\xfe")) return 1;
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < bytes.size(); ++i) zeros[i % 2] += bytes[i] == '\0' ? 1 : 0;
  const int likelier = zeros[1] > zeros[0] ? 1 : 0;
  if (zeros[likelier] > bytes.size() / 8) return likelier;
  return std::nullopt;
}

/// Surrogate pairs stay apart: no symbol of a grid needs one.
std::string from_utf16(std::string_view bytes, int high_byte) {
  std::string text;
  const auto put = [&text](unsigned byte) { text += static_cast<char>(byte); };
  for (; bytes.size() >= 2; bytes.remove_prefix(2)) {
    const unsigned code = static_cast<unsigned char>(bytes[high_byte]) << 8 |
                          static_cast<unsigned char>(bytes[1 - high_byte]);
    if (code < 0x80) {
      put(code);
      continue;
    }
    if (code < 0x800) {
      put(0xc0 | code >> 6);
    } else {
      put(0xe0 | code >> 12);
      put(0x80 | (code >> 6 & 0x3f));
    }
    put(0x80 | (code & 0x3f));
  }
  return text;
}

}  // namespace

std::string plain_text(std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  const std::optional<int> high_byte = utf16_high_byte(bytes);
  const std::string utf8 = high_byte ? from_utf16(bytes, *high_byte) : std::string(bytes);

  std::string text;
  for (std::string_view rest = utf8; !rest.empty();) {
    if (rest.starts_with(kByteOrderMark)) {
      rest.remove_prefix(kByteOrderMark.size());
    } else {
      text += rest.front() == '\r' ? '\n' : rest.front();
      rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
    }
  }
  return text;
}

}  // namespace nqueens::cli
