#pragma once

#include <string>
#include <string_view>

namespace nqueens::cli {

/// A text file's bytes as UTF-8 with plain newlines and no byte-order mark. It recognises UTF-16 in
/// either byte order, with or without a mark. Other encodings pass through as they are.
std::string plain_text(std::string_view bytes);

}  // namespace nqueens::cli
