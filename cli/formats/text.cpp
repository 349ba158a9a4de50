// The formats that other programs read.
#include <utility>

#include "cli/formats/format.hpp"

namespace nqueens::cli {
namespace {

void append_row(std::size_t width, int queen, std::string& out) {
  out.append(width, '.');
  out[out.size() - width + queen] = 'Q';
}

class BoardFormat : public Format {
 public:
  void add(core::Placement placement, std::string& out) override {
    if (!std::exchange(is_first_, false)) out += '\n';
    for (const int column : placement) {
      append_row(placement.size(), column, out);
      out += '\n';
    }
  }

 private:
  bool is_first_ = true;
};

class ColumnsFormat : public Format {
 public:
  void add(core::Placement placement, std::string& out) override {
    for (std::size_t row = 0; row < placement.size(); ++row) {
      if (row > 0) out += ' ';
      out += std::to_string(placement[row] + 1);
    }
    out += '\n';
  }
};

class JsonFormat : public Format {
 public:
  void add(core::Placement placement, std::string& out) override {
    out += std::exchange(is_empty_, false) ? "[[" : ",[";
    for (std::size_t row = 0; row < placement.size(); ++row) {
      if (row > 0) out += ',';
      out += '"';
      append_row(placement.size(), placement[row], out);
      out += '"';
    }
    out += ']';
  }

  void finish(std::string& out) override { out += is_empty_ ? "[]\n" : "]\n"; }

 private:
  bool is_empty_ = true;
};

}  // namespace

std::unique_ptr<Format> board_format() { return std::make_unique<BoardFormat>(); }
std::unique_ptr<Format> columns_format() { return std::make_unique<ColumnsFormat>(); }
std::unique_ptr<Format> json_format() { return std::make_unique<JsonFormat>(); }

}  // namespace nqueens::cli
