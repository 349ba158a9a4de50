// Boards for a terminal. Every square holds a symbol that the grid reader knows, so a board copied
// from the screen reads back.
#include <fmt/format.h>

#include <iterator>
#include <utility>

#include "cli/formats/format.hpp"

namespace nqueens::cli {
namespace {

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

std::unique_ptr<Format> chessboard_format(const Puzzle& puzzle) {
  return std::make_unique<ChessboardFormat>(puzzle);
}

}  // namespace nqueens::cli
