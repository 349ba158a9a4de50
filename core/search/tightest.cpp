// Each node has to strike the new queen's squares out of 64 lines, and count what is left in each.
// One line at a time, that takes hundreds of instructions. So the lines lie side by side, one in
// each byte lane, and a line's mask is cut into four bytes that lie in four vectors. What a queen
// strikes out of 32 neighbouring lines is then a load from a table, and the count is the sum of
// four byte popcounts. With AVX2, a node loads, strikes and counts eight vectors.
#include "core/search/tightest.hpp"

#include <bit>
#include <optional>

#include "core/highway.hpp"
#include "core/search/presolve.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/search/tightest.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {
namespace {

// A branch that has visited this many nodes is presolved before it goes on, in case it is hopeless
// for a reason that no single line shows. The presolve costs as much as some 400 nodes.
constexpr std::uint64_t kNodesBeforePresolve = 1 << 14;

/// Of lines that are equally tight, the last. The listing fills the board from the top left, which
/// makes the bottom right the hard part: taking that first was 1.5 to 7 times as fast at finding
/// the first solution of most 32 by 32 boards with up to three queens.
HWY_INLINE Line choose_among(LineSet tightest) { return kLines - 1 - std::countl_zero(tightest); }

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

/// A Position's masks. Without vectors, whole masks are five times as fast as masks cut into bytes.
class Node {
 public:
  void load(const Position& position) {
    for (Line line = 0; line < kLines; ++line) open_[line] = position.open_squares(line);
  }

  Mask open_squares(Line line) const { return open_[line]; }

  LineSet lines_with(int count, LineSet among) const {
    LineSet lines = 0;
    for (; among != 0; among &= among - 1) {
      if (std::popcount(open_[std::countr_zero(among)]) == count) lines |= among & -among;
    }
    return lines;
  }

  void place_queen(const Node& parent, Square queen) {
    open_ = parent.open_;
    strike_attacked_squares(open_, queen);
  }

 private:
  LineMasks open_;
};

#else

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<std::uint8_t, kMaxSize>;

constexpr int kMaskBytes = sizeof(Mask);

/// One byte for each line.
using LineBytes = std::array<std::uint8_t, kLines>;

/// By the queen's place, by byte of the mask, and by 32 plus the line's distance from her.
alignas(64) constexpr auto kAttackedBytes = [] {
  std::array<std::array<LineBytes, kMaskBytes>, kMaxSize> table{};
  for (int place = 0; place < kMaxSize; ++place) {
    for (int byte = 0; byte < kMaskBytes; ++byte) {
      for (int distance = 1 - kMaxSize; distance < kMaxSize; ++distance) {
        table[place][byte][kMaxSize + distance] = attacked_at(distance, place) >> 8 * byte & 0xff;
      }
    }
  }
  return table;
}();

/// A Position's masks, laid out for vectors.
class alignas(64) Node {
 public:
  void load(const Position& position) {
    for (Line line = 0; line < kLines; ++line) {
      const Mask squares = position.open_squares(line);
      for (int byte = 0; byte < kMaskBytes; ++byte) open_[byte][line] = squares >> 8 * byte & 0xff;
      counts_[line] = std::popcount(squares);
    }
  }

  HWY_INLINE Mask open_squares(Line line) const {
    Mask squares = 0;
    for (int byte = 0; byte < kMaskBytes; ++byte) squares |= Mask{open_[byte][line]} << 8 * byte;
    return squares;
  }

  /// Those of the lines that have exactly this many open squares.
  HWY_INLINE LineSet lines_with(int count, LineSet among) const {
    LineSet lines = 0;
    for (std::size_t at = 0; at < kLines; at += hn::Lanes(Tag())) {
      std::uint64_t bits = 0;
      hn::StoreMaskBits(Tag(), hn::Eq(hn::Load(Tag(), &counts_[at]), hn::Set(Tag(), count)),
                        reinterpret_cast<std::uint8_t*>(&bits));
      lines |= bits << at;
    }
    return lines & among;
  }

  /// Becomes the parent with one more queen.
  HWY_INLINE void place_queen(const Node& parent, Square queen) {
    strike(parent, 0, queen.row, queen.column);
    strike(parent, kMaxSize, queen.column, queen.row);
  }

 private:
  /// Updates the 32 lines from `first` on. The queen is in the one at `own`, at `place` along it.
  HWY_INLINE void strike(const Node& parent, Line first, int own, int place) {
    for (std::size_t at = 0; at < kMaxSize; at += hn::Lanes(Tag())) {
      auto count = hn::Zero(Tag());
      for (int byte = 0; byte < kMaskBytes; ++byte) {
        const auto attacked = hn::LoadU(Tag(), &kAttackedBytes[place][byte][kMaxSize - own + at]);
        const auto left = hn::AndNot(attacked, hn::Load(Tag(), &parent.open_[byte][first + at]));
        hn::Store(left, Tag(), &open_[byte][first + at]);
        count = hn::Add(count, hn::PopulationCount(left));
      }
      hn::Store(count, Tag(), &counts_[first + at]);
    }
  }

  std::array<LineBytes, kMaskBytes> open_;
  LineBytes counts_;
};

#endif

class Search {
 public:
  Search(int n, std::uint64_t enough, Pacer& pacer) : n_(n), enough_(enough), pacer_(pacer) {}

  Findings from(const Position& root) {
    Node node;
    node.load(root);
    if (node.lines_with(0, root.unfilled()) == 0) fill(node, root.unfilled(), 0);
    return findings_;
  }

 private:
  /// Every unfilled line must have an open square. Returns false once there are enough solutions.
  bool fill(Node& node, LineSet unfilled, int depth) {
    if (unfilled == 0) return add_solution(node);
    int fewest = 1;
    LineSet tightest = 0;
    while ((tightest = node.lines_with(fewest, unfilled)) == 0) ++fewest;
    const Line line = choose_among(tightest);

    path_.enter(depth, fewest);
    std::uint64_t presolve_at = pacer_.nodes() + kNodesBeforePresolve;
    Node child;
    for (Mask moves = node.open_squares(line); moves != 0; path_.finish_move(depth)) {
      pacer_.count_node([this, depth] { return path_.share_done(depth); });
      const Square queen = square_of(line, first_line(moves));
      const LineSet rest = unfilled & ~lines_through(queen);
      child.place_queen(node, queen);
      if (child.lines_with(0, rest) == 0 && !fill(child, rest, depth + 1)) return false;
      moves = without_first(moves);
      if (pacer_.nodes() >= presolve_at && moves != 0) {
        presolve_at = ~std::uint64_t{0};
        moves &= presolve_node(node) ? node.open_squares(line) : 0;
      }
    }
    return true;
  }

  bool add_solution(const Node& node) {
    if (++findings_.solutions < enough_) return true;
    for (int row = 0; row < n_; ++row) findings_.columns[row] = first_line(node.open_squares(row));
    return false;
  }

  /// Returns false if the node is hopeless.
  HWY_NOINLINE bool presolve_node(Node& node) const {
    Board board(n_);
    for (int row = 0; row < n_; ++row) board.keep_columns(row, node.open_squares(row));
    const std::optional<Board> reduced = presolve(board);
    if (reduced) node.load(Position(*reduced));
    return reduced.has_value();
  }

  int n_;
  std::uint64_t enough_;
  Pacer& pacer_;
  Path path_;
  Findings findings_;
};

}  // namespace

Findings search_tightest(const Position& root, std::uint64_t enough, Pacer& pacer) {
  return Search(root.size(), enough, pacer).from(root);
}

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core {

HWY_EXPORT(search_tightest);

Findings search_tightest_first(Simd simd, const Position& root, std::uint64_t enough,
                               Pacer& pacer) {
  return NQUEENS_DISPATCH(search_tightest, simd)(root, enough, pacer);
}

}  // namespace nqueens::core
#endif
