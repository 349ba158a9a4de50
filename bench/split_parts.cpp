// The split's kernels, each on its own, on the even squares of fixed rows and every column set.
//
// A list's answer is how many placements it holds, and a join's is how many pairs it found. The
// expected values are from plain backtracking over those squares. The pair join has a piece of a
// real batch instead.
#include <algorithm>
#include <numeric>

#include "bench/case.hpp"
#include "core/split/engine.hpp"
#include "core/split/pairs/batch.hpp"
#include "core/split/tile_counter.hpp"
#include "score/cuts.hpp"

namespace nqueens::bench {
namespace {

namespace split = core::split;
using core::Mask;

void no_pulse() {}

std::vector<Mask> every_set(int width, int members) {
  std::vector<Mask> sets;
  for (Mask set = 0; set <= core::all_lines(width); ++set) {
    if (std::popcount(set) == members) sets.push_back(set);
  }
  return sets;
}

// The lists are those of six even rows of this board.
constexpr int kListSize = 26;
constexpr Mask kListRows = 0x0505041;
constexpr core::Count kListPlacements = 225'434;

/// What a thread keeps from one list to the next.
struct Listing {
  split::Lattice lattice;
  std::vector<Mask> sets;
  split::SetIndex index;
  split::Workspace workspace;
};

std::size_t count_targets(Listing& listing) {
  const auto list = listing.workspace.target_lister.list_targets(
      listing.lattice, listing.sets, split::TargetFormat(kListSize), no_pulse);
  return list.targets.size() - std::ranges::count(list.targets.words(), split::kPadding);
}

std::size_t count_dense_queries(Listing& listing) {
  const auto list = split::list_dense_queries(listing.lattice, listing.index, /*head_queens=*/1,
                                              listing.workspace.tail_lister, no_pulse);
  std::size_t tails = 0;
  for (const auto& head : list.heads) {
    tails += std::ranges::count_if(head.tails, [](const auto& entries) { return entries[0] != 0; });
  }
  return tails;
}

Case list_case(const std::string& name, decltype(&count_targets) count) {
  const auto prepare = [count]() -> Task {
    split::Lattice lattice(core::Board(kListSize), {kListRows, 0}, 0);
    lattice.sort_middle_first();
    const std::vector<Mask> sets = every_set(lattice.width, lattice.queens());
    const auto listing = std::make_shared<Listing>(
        Listing{lattice, sets, {sets, lattice.width}, split::Workspace(core::best_simd(), {})});
    return [=](bool) { return Outcome{count(*listing)}; };
  };
  return {name + "/n:" + std::to_string(kListSize), kListPlacements, prepare};
}

constexpr int kJoinSize = 22;

/// Two, since a table is not filled again for the rows that it holds.
using RowSets = std::array<Mask, 2>;

split::ColumnSets every_column_set(Mask rows) {
  split::ColumnSets columns;
  for (const int parity : {0, 1}) {
    const int queens = std::popcount(split::half_of(rows, parity));
    for (const Mask half : every_set(split::half_width(kJoinSize, parity), queens)) {
      columns.halves[parity].push_back({half});
    }
  }
  return columns;
}

/// Fills one colour's table as the engine would. Its lists are cached, so only the join is left.
class TableFiller {
 public:
  TableFiller(split::JoinKind join, core::Simd simd, RowSets row_sets,
              const split::ColumnSets& columns)
      : row_sets_(row_sets),
        workspace_(simd, {.join = join}),
        plan_(core::Board(kJoinSize), columns, 0, workspace_.overrides, store_, no_pulse),
        colour_(plan_, workspace_),
        readers_(colour_.cells().size()) {
    for (const split::HalfSet even : columns.halves[0]) {
      for (const split::HalfSet odd : columns.halves[1]) {
        ++readers_[colour_.view().cell_of(even.columns, odd.columns)];
      }
    }
    fill();
  }

  Outcome fill() {
    workspace_.work = {};
    std::uint32_t pairs = 0;
    for (const Mask rows : row_sets_) {
      colour_.fill(std::array{split::RowSet{rows, 0}}, no_pulse);
      pairs = std::inner_product(readers_.begin(), readers_.end(), colour_.cells().begin(), pairs);
    }
    return {pairs, workspace_.work};
  }

 private:
  RowSets row_sets_;
  split::Workspace workspace_;
  split::ListStore store_{SIZE_MAX};
  split::ColourPlan plan_;
  split::Colour colour_;
  std::vector<std::uint16_t> readers_;  // How many column sets share each cell.
};

Case join_case(const std::string& name, split::JoinKind join, core::Simd simd, RowSets row_sets,
               core::Count pairs) {
  const auto prepare = [=]() -> Task {
    const auto filler =
        std::make_shared<TableFiller>(join, simd, row_sets, every_column_set(row_sets[0]));
    return [filler](bool) { return filler->fill(); };
  };
  return {describe(name, simd, kJoinSize), pairs, prepare};
}

/// The middle group of this unit's class has 127 chains. With few odd halves there are few anchors,
/// but each has buckets of about their real length.
constexpr struct {
  int n = 26;
  core::UnitId unit = 55'000;
  std::size_t steps = 2;
  core::Count count = 1'135'834'456;
} kPairPiece;
constexpr std::array<std::size_t, 2> kPairPieceHalves{600, 4};

Task prepare_for_pairs(core::Simd simd) {
  const score::CutBatch batch =
      score::cut_batch(split::SplitEngine(core::Board(kPairPiece.n)), kPairPiece.unit,
                       kPairPiece.steps, kPairPieceHalves);
  return [=](bool) {
    const split::BatchCounter counter(kPairPiece.n, {&batch.columns, 1}, {.simd = simd}, [] {});
    Outcome outcome;
    const core::Poll no_poll = [](double) {};
    const auto counts = counter.count(batch.chains, no_poll, outcome.work).front();
    outcome.answer = std::reduce(counts.begin(), counts.end());
    return outcome;
  };
}

}  // namespace

std::vector<Case> list_cases() {
  return {list_case("target_list", count_targets),
          list_case("dense_query_list", count_dense_queries)};
}

std::vector<Case> join_cases(core::Simd simd) {
  // Twelve queens and fourteen: each join gets a colour that the engine would give it.
  return {join_case("dense_join", split::JoinKind::kDense, simd, {0x2d2d2d, 0x369a65},
                    2'706'940 + 2'493'683),
          join_case("sparse_join", split::JoinKind::kSparse, simd, {0x1b6d9b, 0x1b6db6},
                    81'734 + 42'850)};
}

Case pair_piece(core::Simd simd) {
  return {describe("pair_piece", simd, kPairPiece.n), kPairPiece.count,
          [=] { return prepare_for_pairs(simd); }};
}

}  // namespace nqueens::bench
