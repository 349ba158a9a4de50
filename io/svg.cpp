// A sheet of chessboards. Its size depends on how many there are, so they are kept until the end.
// A square is 1 by 1. The queen is a drawn shape, since not every viewer has a chess font.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>
#include <vector>

#include "io/formats.hpp"

namespace nqueens::io {
namespace {

// Without --limit a sheet has room for the 724 solutions of n = 10, and with it for as many as a
// browser can open.
constexpr std::size_t kMostBoardsUnasked = 1000;
constexpr std::size_t kMostBoards = 10000;

// From this size even the distinct solutions overflow a sheet. That is refused at once, since to
// find so many can take minutes.
constexpr int kFirstCrowdedSize = 14;

constexpr int kPixelsPerSquare = 24;
constexpr int kGap = 1;

constexpr std::string_view kShapes =
    R"(<path id="queen" d="M.26 .72L.12 .28 .33 .52 .34 .17 .45 .49 .5 .11 .55 .49 .66 .17 )"
    R"(.67 .52 .88 .28 .74 .72ZM.22 .77h.56v.1h-.56Z"/>
<g id="blocked"><rect width="1" height="1" fill="#777"/>)"
    R"(<path d="M.25 .25l.5 .5m0 -.5l-.5 .5" stroke="#fff" stroke-width=".08"/></g>
<g id="fixed"><circle cx=".5" cy=".5" r=".48" fill="#fff"/>)"
    R"(<use xlink:href="#queen" fill="#c01c28"/></g>
)";

[[noreturn]] void ask_for_a_limit(std::size_t most_boards) {
  throw std::invalid_argument(fmt::format(
      "over {} boards are too many for one sheet; draw the first few, as with --limit 24",
      most_boards));
}

std::string use(std::string_view shape, Square square) {
  return fmt::format(R"(<use xlink:href="#{}" x="{}" y="{}"/>)", shape, square.column, square.row);
}

/// What every board of a sheet has in common: the chequers and the blocked squares.
std::string empty_board(const Puzzle& puzzle) {
  std::string dark;
  for (int row = 0; row < puzzle.n; ++row) {
    for (int column = 1 - row % 2; column < puzzle.n; column += 2) {
      dark += fmt::format("M{} {}h1v1h-1Z", column, row);
    }
  }
  std::string board =
      fmt::format(R"(<g id="board"><rect width="{0}" height="{0}" fill="#f0d9b5" stroke="#5c4326" )"
                  R"(stroke-width=".1"/><path d="{1}" fill="#c49a6c"/>)",
                  puzzle.n, dark);
  for (const Square square : puzzle.blocked) board += use("blocked", square);
  return board + "</g>\n";
}

std::string placed_queens(const Puzzle& puzzle, core::Placement placement) {
  std::string queens;
  for (int row = 0; row < std::ssize(placement); ++row) {
    const Square square{row, placement[row]};
    queens += use(puzzle.is_fixed(square) ? "fixed" : "queen", square);
  }
  return queens;
}

std::string header(int n, int width, int height, std::string_view more_shapes) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
      R"(width="{0}" height="{1}" viewBox="0 0 {2} {3}">
<title>{4} queens</title>
<defs>
{5}{6}</defs>
<rect width="{2}" height="{3}" fill="#fff"/>
)",
      width * kPixelsPerSquare, height * kPixelsPerSquare, width, height, n, kShapes, more_shapes);
}

class SvgFormat : public Format {
 public:
  SvgFormat(Puzzle puzzle, std::size_t most_boards)
      : puzzle_(std::move(puzzle)), most_boards_(most_boards) {}

  void add(core::Placement placement, std::string& /*out*/) override {
    if (boards_.size() == most_boards_) ask_for_a_limit(most_boards_);
    boards_.emplace_back(placement.begin(), placement.end());
  }

  void finish(std::string& out) override {
    const int count = static_cast<int>(boards_.size());
    const int across = std::max(1, static_cast<int>(std::ceil(std::sqrt(count))));
    const int down = std::max(1, (count + across - 1) / across);
    const int pitch = (count == 0 ? kCaptionWidth : puzzle_.n) + kGap;
    out += header(puzzle_.n, across * pitch + kGap, down * pitch + kGap, empty_board(puzzle_));
    for (int i = 0; i < count; ++i) {
      out += board(i, kGap + i % across * pitch, kGap + i / across * pitch);
    }
    if (count == 0) out += kNoSolution;
    out += "</svg>\n";
  }

 private:
  static constexpr int kCaptionWidth = 6;
  static constexpr std::string_view kNoSolution =
      R"(<text x="4" y="4" font-size="1" font-family="sans-serif" text-anchor="middle">)"
      "No solution</text>\n";

  std::string board(int index, int x, int y) const {
    return fmt::format(R"svg(<g transform="translate({} {})"><title>{}</title>{}{}</g>)svg"
                       "\n",
                       x, y, index + 1, use("board", {0, 0}),
                       placed_queens(puzzle_, boards_[index]));
  }

  Puzzle puzzle_;
  std::size_t most_boards_;
  std::vector<std::vector<int>> boards_;
};

}  // namespace

std::unique_ptr<Format> svg_format(const Puzzle& puzzle, std::optional<std::uint64_t> limit) {
  const std::size_t most_boards = limit ? kMostBoards : kMostBoardsUnasked;
  const bool is_crowded = puzzle.n >= kFirstCrowdedSize && !puzzle.is_constrained();
  if (is_crowded && (!limit || *limit > most_boards)) ask_for_a_limit(most_boards);
  return std::make_unique<SvgFormat>(puzzle, most_boards);
}

// A notebook may put several pictures in one page, where they share their ids. So the board, which
// differs from one to the next, is drawn in place and never referred to.
std::string svg_picture(const Puzzle& puzzle, core::Placement placement) {
  std::string queens = placed_queens(puzzle, placement);
  if (placement.empty()) {
    for (const Square queen : puzzle.queens) queens += use("fixed", queen);
  }
  const int side = puzzle.n + 2 * kGap;
  return fmt::format("{0}<g transform=\"translate({1} {1})\">{2}{3}</g>\n</svg>\n",
                     header(puzzle.n, side, side, ""), kGap, empty_board(puzzle), queens);
}

}  // namespace nqueens::io
