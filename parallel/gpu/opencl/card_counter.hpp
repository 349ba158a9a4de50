// Counts tiles on a card: the GPU's twin of core::split::TileCounter.
//
// One tile has too little work to fill a card, so it takes several of one family at once. They are
// counted a round at a time: the card fills all of the round's tables, multiplies them, and sends
// back only the sums. The colour with more queens leads, since its tables may prove empty, and then
// their partners need not be filled.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "parallel/gpu/opencl/filler.hpp"
#include "parallel/gpu/opencl/multiplier.hpp"

namespace nqueens::parallel::gpu {

/// Where the card's time went, in seconds.
struct Profile {
  std::array<double, 2> joins{};  ///< By colour.
  double multiplying = 0;

  /// It waits for other queues' launches, so it is right only if there are none.
  double clearing = 0;

  double launches() const { return joins[0] + joins[1] + multiplying; }
};

class CardCounter {
 public:
  using Tiles = std::span<const core::split::Tile>;
  using Finish = std::function<void(std::size_t tile, core::Count count)>;

  /// In a round. More tables would share little more, and be longer in reaching the checkpoint.
  static constexpr std::size_t kMostCells = 1 << 27;

  CardCounter(Card& card, const core::Board& board) : board_(board), queue_(card) {}

  /// Calls `finish` for each tile in turn. The tiles must share their column sets. `poll` is told
  /// the share of them that is done. Throws DeviceFailure or cl::Error if the card fails.
  void count(Tiles tiles, const Settings& settings, const core::Poll& poll, const Finish& finish);
  std::vector<core::Count> count(Tiles tiles, const Settings& settings, const core::Poll& poll);

  const core::Board& board() const { return board_; }
  const Queue& queue() const { return queue_; }

  /// So far, without any round that had to start again.
  const Profile& profile() const { return profile_; }
  const DeviceWork& work() const { return work_; }

 private:
  /// What a colour keeps for as long as the family and its join stay the same.
  struct Colour {
    std::array<int, 2> queens;
    Join join;
    core::split::ColourView view;
    std::optional<AnchorRecords> anchors;  // for the sparse join
  };

  void prepare(const core::split::Tile& tile, const Settings& settings, const Pulse& pulse);
  void count_round(core::split::Round round, const Settings& settings, const core::Poll& poll,
                   std::span<core::Count> counts);
  void fill(int colour, core::split::Round& round, std::size_t first_cell, const Settings& settings,
            const core::Poll& poll);

  core::Board board_;
  Queue queue_;
  Profile profile_;
  DeviceWork work_;
  TargetLists lists_{queue_};
  DenseFiller dense_{queue_, lists_, work_};
  SparseFiller sparse_{queue_, lists_, work_};
  Multiplier multiplier_{queue_};
  Buffer<cl_uint> cells_{queue_};
  std::shared_ptr<const core::split::ColumnSets> prepared_for_;
  std::array<std::optional<Colour>, 2> colours_;
  int leader_ = 0;
};

/// The share of the tiles that lies before a place in them.
double share_before(core::split::StepPlace place, CardCounter::Tiles tiles);

}  // namespace nqueens::parallel::gpu
