// The one place that knows every engine, so that nothing above core/ has to include one.
// Checkpoints record the engines' names, which therefore never change.
//
// The share of closed squares does not tell which engine is fastest: where they lie matters as
// much. So each engine's time is estimated, in units of one bitboard node. The two searches' times
// follow the nodes of their trees, which are sampled. Split's follows the ways to give each row and
// column a colour, which shrink only when a line is left with a single colour.
//
// Timing the engines would be simpler, but `estimate` and `count` could then choose differently.
// The samples take a few milliseconds at most, and a small or empty board needs none.
#include "core/engines/engines.hpp"

#include <bit>
#include <cmath>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/bitboard/engine.hpp"
#include "core/bitboard/tree.hpp"
#include "core/search/position.hpp"
#include "core/search/presolve.hpp"
#include "core/search/reference.hpp"
#include "core/search/symmetric.hpp"
#include "core/search/tightest.hpp"
#include "core/split/engine.hpp"

namespace nqueens::core {

std::string_view engine_name(EngineKind kind) {
  constexpr std::array<std::string_view, 6> kNames{"reference", "bitboard",  "split",
                                                   "tightest",  "half-turn", "quarter-turn"};
  return kNames.at(static_cast<std::size_t>(kind));
}

EngineKind engine_named(std::string_view name) {
  std::string choices;
  for (const EngineKind kind : kEngineKinds) {
    if (engine_name(kind) == name) return kind;
    choices += (choices.empty() ? "" : ", ") + std::string(engine_name(kind));
  }
  throw std::invalid_argument("there is no engine '" + std::string(name) + "'; choose from " +
                              choices);
}

EngineKind recorded_engine_named(std::string_view name) {
  for (const EngineKind kind : {EngineKind::kHalfTurn, EngineKind::kQuarterTurn}) {
    if (engine_name(kind) == name) return kind;
  }
  return engine_named(name);
}

EngineKind turn_engine(Turn turn) {
  return turn == Turn::kHalf ? EngineKind::kHalfTurn : EngineKind::kQuarterTurn;
}

std::optional<Turn> turn_of(EngineKind kind) {
  if (kind == EngineKind::kHalfTurn) return Turn::kHalf;
  if (kind == EngineKind::kQuarterTurn) return Turn::kQuarter;
  return std::nullopt;
}

bool has_vector_code(EngineKind kind) { return kind != EngineKind::kReference && !turn_of(kind); }

std::unique_ptr<Engine> make_engine(EngineKind kind, const Board& board) {
  switch (kind) {
    case EngineKind::kReference:
      return make_reference_engine(board);
    case EngineKind::kBitboard:
      return make_bitboard_engine(board);
    case EngineKind::kSplit:
      return std::make_unique<split::SplitEngine>(board);
    case EngineKind::kTightest:
      return make_tightest_engine(board);
    case EngineKind::kHalfTurn:
      return make_turn_engine(board, Turn::kHalf);
    case EngineKind::kQuarterTurn:
      return make_turn_engine(board, Turn::kQuarter);
  }
  throw std::invalid_argument("there is no such engine");
}

namespace {

// From timing the engines with AVX2. Split was timed against bitboard on 52 boards of n = 8 to 28:
// empty, with up to 10 queens, up to half blocked, and row sets. Tightest was timed on random
// boards of n = 20 to 32, with 50 to 85% of their squares blocked or with 8 to 20 queens.
constexpr double kSplitStartUp = 1 << 24;
constexpr double kSplitPerColouring = 1.0 / 32;
constexpr double kTightestPerNode = 16;

// Bitboard is taken without further thought where it needs only a few milliseconds: on any board up
// to this size, and on any tree of up to this many nodes.
constexpr int kLargestSmallBoard = 13;
constexpr double kNodesNotWorthAChoice = 1 << 20;

/// The tree of the tightest-line search, with the same functions as a bitboard::Tree, so that one
/// sampler serves both.
struct TightestTree {
  struct Node {
    Position position;
    Line line;
  };

  static Node node_of(const Position& position) {
    return {position, position.unfilled() == 0 ? 0 : position.tightest_line()};
  }

  static Mask moves(const Node& node) {
    return node.position.unfilled() == 0 ? 0 : node.position.open_squares(node.line);
  }

  static Node child(const Node& node, int place) {
    Position position = node.position;
    position.place_queen(square_of(node.line, place));
    return node_of(position);
  }
};

/// Goes down the tree with a sample of each depth's nodes, and takes the rest to branch as they do
/// (Rubinstein's stochastic enumeration). Separate random walks, as in Knuth's estimate, would
/// nearly all die early on a crowded board, and miss the depths where most of the nodes are.
template <class Tree, class Node>
double estimated_nodes(const Tree& tree, const Node& root, int sample_size) {
  std::minstd_rand random;  // Always the same seed.
  std::vector<Node> sample{root};
  std::vector<Node> next;
  double width = 1;
  double nodes = 0;
  for (; !sample.empty(); sample.swap(next)) {
    int children = 0;
    for (const Node& node : sample) children += std::popcount(tree.moves(node));
    width *= children / static_cast<double>(sample.size());
    nodes += width;

    next.clear();
    for (const Node& node : sample) {
      for (Mask moves = tree.moves(node); moves != 0 && children > 0;
           moves = without_first(moves)) {
        const bool is_drawn =
            static_cast<int>(random() % children--) < sample_size - std::ssize(next);
        if (is_drawn) next.push_back(tree.child(node, first_line(moves)));
      }
    }
  }
  return nodes;
}

double bitboard_time(const Board& board) {
  const bitboard::Tree tree(board);
  const double nodes = estimated_nodes(tree, bitboard::Node{}, 512);
  return tree.board().is_own_mirror_image() ? nodes / 2 : nodes;
}

double tightest_time(const Board& board) {
  const std::optional<Board> reduced = presolve(board);
  if (!reduced) return 0;
  const auto root = TightestTree::node_of(Position(*reduced));
  return kTightestPerNode * estimated_nodes(TightestTree{}, root, 128);
}

double split_time(const Board& board) {
  return std::max(kSplitStartUp, std::ldexp(kSplitPerColouring, two_coloured_lines(board)));
}

}  // namespace

EngineKind fastest_engine(const Board& board) {
  if (board.size() <= kLargestSmallBoard) return EngineKind::kBitboard;
  if (!board.is_constrained()) return EngineKind::kSplit;
  const double bitboard = bitboard_time(board);
  if (bitboard <= kNodesNotWorthAChoice) return EngineKind::kBitboard;
  const double tightest = tightest_time(board);
  const double split = split_time(board);
  if (split <= bitboard && split <= tightest) return EngineKind::kSplit;
  return tightest < bitboard ? EngineKind::kTightest : EngineKind::kBitboard;
}

}  // namespace nqueens::core
