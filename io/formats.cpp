// The formats that are text: three for other programs to read, and a chessboard for a terminal.
// Every square of that holds a symbol that the grid reader knows, so a board copied from the screen
// reads back.
#include "io/formats.hpp"

#include <fmt/format.h>

#include <iterator>
#include <utility>

namespace nqueens::io {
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

// From the 256-colour palette, which a terminal's theme leaves alone.
constexpr int kLightSquare = 223;
constexpr int kDarkSquare = 179;
constexpr int kGrey = 244;
constexpr int kBlack = 16;
constexpr int kRed = 124;

struct Look {
  std::string_view symbol;
  int ink;
  int paper;
};

class ChessboardFormat : public Format {
 public:
  explicit ChessboardFormat(Puzzle puzzle) : puzzle_(std::move(puzzle)) {}

  void add(core::Placement placement, std::string& out) override {
    if (!std::exchange(is_first_, false)) out += '\n';
    for (int row = 0; row < puzzle_.n; ++row) {
      for (int column = 0; column < puzzle_.n; ++column) {
        const Look look = look_of({row, column}, placement[row] == column);
        fmt::format_to(std::back_inserter(out), "\x1b[38;5;{};48;5;{}m {} ", look.ink, look.paper,
                       look.symbol);
      }
      out += "\x1b[0m\n";
    }
  }

 private:
  Look look_of(Square square, bool has_queen) const {
    const int paper = (square.row + square.column) % 2 == 0 ? kLightSquare : kDarkSquare;
    if (has_queen) return {"♛", puzzle_.is_fixed(square) ? kRed : kBlack, paper};
    if (puzzle_.is_blocked(square)) return {"x", kBlack, kGrey};
    return {".", paper, paper};
  }

  Puzzle puzzle_;
  bool is_first_ = true;
};

}  // namespace

std::unique_ptr<Format> board_format() { return std::make_unique<BoardFormat>(); }
std::unique_ptr<Format> columns_format() { return std::make_unique<ColumnsFormat>(); }
std::unique_ptr<Format> json_format() { return std::make_unique<JsonFormat>(); }

std::unique_ptr<Format> chessboard_format(const Puzzle& puzzle) {
  return std::make_unique<ChessboardFormat>(puzzle);
}

}  // namespace nqueens::io
