#include "parallel/gpu/opencl/table_filler.hpp"

#include <utility>

namespace nqueens::parallel::gpu {
namespace {

using core::Mask;
using core::split::SameTargets;
using core::split::TableGroup;
using Block = core::split::TableLayout::Block;

/// About this many targets are listed at once. Most such lists then fit in one part.
constexpr double kTargetsInAList = 32 * 40'000;

constexpr std::size_t kMostListWords = std::size_t{1} << 31;

/// How far from the middle a table may take its head, in order to share it with others.
constexpr int kSpareRows = 2;

/// Every head of a group that some query set of the block can complete.
std::vector<std::uint32_t> list_heads(const TableGroup& group, const Block& block, int queens) {
  std::vector<std::uint32_t> heads;
  const std::span rows(group.members.front().queries.rows);
  for_each_placement(rows.first(queens), block.query_sets, {}, [&](const auto& head) {
    heads.push_back(static_cast<std::uint32_t>(head.sequence));
  });
  return heads;
}

}  // namespace

/// One call of `fill`.
class TableFiller::Filling {
 public:
  Filling(TableFiller& filler, const ColourRound& round, const cl::Buffer& cells,
          const core::Poll& poll)
      : filler_(filler),
        round_(round),
        cells_(cells),
        pulse_([this, &poll] { poll(share_done_); }),
        pace_(filler.paces_[{round.colour, round.shape.target_queens}]),
        groups_(groups_that_fit()),
        launch_(round.shape, {round.first_cell, round.view.cell_count()}, pace_, groups_) {}

  void run() {
    const JoinShape& shape = round_.shape;
    const std::vector<std::uint32_t> first_query_sets = send_query_sets();
    const int spare_rows = shape.shared_tables == 1 ? 0 : kSpareRows;
    for (const SameTargets& same_targets : group_tables(
             round_.view, round_.tables, {shape.head_queens, shape.shared_tables, spare_rows})) {
      for (std::size_t block = 0; block < first_query_sets.size(); ++block) {
        join_block(same_targets, round_.view.layout().blocks()[block], first_query_sets[block]);
      }
    }
    run_launch();
  }

 private:
  std::size_t groups_that_fit() const {
    const Card& card = filler_.queue_.card();
    const std::size_t bytes = round_.shape.scratch_words(pace_.tail_room) * sizeof(cl_uint);
    return std::clamp<std::size_t>(card.buffer_bytes() / bytes, 1,
                                   card.groups_for(round_.shape.variant));
  }

  /// Returns where each block's start.
  std::vector<std::uint32_t> send_query_sets() {
    std::vector<std::uint32_t> starts;
    std::vector<Mask> sets;
    for (const Block& block : round_.view.layout().blocks()) {
      starts.push_back(static_cast<std::uint32_t>(sets.size()));
      for (const Mask set : round_.view.layout().all_query_sets()) {
        // Both lists ascend, so a set's place here is its number in the block.
        if (block.query_sets.number_of(set) != core::split::SetIndex::kAbsent) sets.push_back(set);
      }
    }
    filler_.query_sets_.assign(sets);
    return starts;
  }

  void join_block(const SameTargets& same_targets, const Block& block,
                  std::uint32_t first_query_set) {
    const core::split::Lattice& targets = same_targets.targets;
    const auto sets_in_a_list = static_cast<std::size_t>(std::clamp<double>(
        kTargetsInAList / core::split::typical_placements(targets.queens(), targets.width), 1,
        kernel::kMostSets));
    const double all_cells = static_cast<double>(round_.tables.size() * round_.view.cell_count());
    for (std::size_t first = 0; first < block.target_sets.size(); first += sets_in_a_list) {
      const std::size_t sets = std::min(sets_in_a_list, block.target_sets.size() - first);
      for (const TableGroup& group : same_targets.groups) {
        pulse_();
        if (live_sets(block, group) > first) {
          const auto heads = list_heads(group, block, round_.shape.head_queens);
          for (const TargetPart& part : parts_of(targets, block, first, sets)) {
            launch_.add({same_targets, group, block, first_query_set, part}, heads,
                        [this] { run_launch(); });
          }
        }
        share_done_ +=
            static_cast<double>(group.members.size() * sets * block.query_sets.size()) / all_cells;
      }
    }
  }

  /// The targets of some of a block's sets, which it sends to the card if they are not there.
  const std::vector<TargetPart>& parts_of(const core::split::Lattice& targets, const Block& block,
                                          std::size_t first_set, std::size_t sets) {
    const ListKey key{round_.colour, targets.rows, block.target_sets[first_set]};
    const auto known = filler_.parts_on_card_.find(key);
    if (known != filler_.parts_on_card_.end()) return known->second;

    auto [parts, words] =
        slice_targets(targets, std::span(block.target_sets).subspan(first_set, sets), pulse_);
    const auto offset = static_cast<std::uint32_t>(make_room_for_list(words.size()));
    filler_.lists_.write(offset, words);
    for (TargetPart& part : parts) {
      part.first_set += first_set;
      part.starts += offset;
      part.targets += offset;
      part.planes += offset;
    }
    return filler_.parts_on_card_[key] = std::move(parts);
  }

  /// Returns where the list goes.
  std::size_t make_room_for_list(std::size_t words) {
    if (words >= kMostListWords) throw DeviceFailure("a list is too long for 32-bit indices");
    Buffer<cl_uint>& lists = filler_.lists_;
    if (filler_.list_words_ + words > lists.capacity()) {
      run_launch();  // Its tickets need the lists that are about to go.
      filler_.forget_lists();
      const std::size_t most = filler_.queue_.card().buffer_bytes() / sizeof(cl_uint);
      lists.reserve(std::max(words, std::min(4 * (lists.capacity() + words), most)));
    }
    return std::exchange(filler_.list_words_, filler_.list_words_ + words);
  }

  void run_launch() {
    if (launch_.tickets().empty()) return;
    const JoinShape& shape = round_.shape;
    Queue& queue = filler_.queue_;
    cl::Kernel& join = filler_.kernels_[shape.variant];
    if (join() == nullptr) join = queue.card().join_kernel(shape.variant, pulse_);

    const auto tickets = static_cast<cl_uint>(launch_.tickets().size());
    const std::size_t groups = std::min<std::size_t>(groups_, tickets);
    const std::size_t group_size = shape.variant.group_size;
    const double seconds = queue.launch(
        join, groups * group_size, group_size, pulse_, filler_.tickets_.assign(launch_.tickets()),
        tickets, filler_.tasks_.assign(launch_.tasks()), filler_.queries_.assign(launch_.queries()),
        filler_.query_sets_.memory(), static_cast<cl_uint>(shape.head_queens),
        filler_.lists_.memory(), cells_, filler_.report_.assign(std::array{kernel::Report{}}),
        filler_.scratch_.reserve(groups * shape.scratch_words(pace_.tail_room)), shape.run_room,
        pace_.tail_room, cl::Local(shape.lookup_bytes));
    accept(filler_.report_.read(1).front(), tickets, groups);
    // The pace decides where tickets are cut, so counts of work would vary with the clock.
    if (!shape.variant.counts_work) pace_.learn(launch_.work_of_a_group(), seconds);
    launch_.clear();
  }

  void accept(const kernel::Report& report, std::size_t tickets, std::size_t groups) {
    // Each work-group draws one number past the last ticket, and then all its threads sign off.
    if (report.tickets_drawn != tickets + groups ||
        report.threads_done != groups * round_.shape.variant.group_size) {
      throw DeviceFailure("a launch was cut short, perhaps by the driver's watchdog");
    }
    if (report.has_wrapped != 0) throw DeviceFailure("a count passed the 32 bits of its cell");
    if (report.room_needed != 0) {
      pace_.make_room(report.room_needed);
      ++filler_.work_.restarts;
      throw OutOfRoom();
    }
    DeviceWork& work = filler_.work_;
    ++work.launches;
    work.tickets += tickets;
    work.bundles += report.bundles;
    work.tail_steps += report.tail_steps;
    work.atomic_adds += report.atomic_adds;
  }

  TableFiller& filler_;
  const ColourRound& round_;
  const cl::Buffer& cells_;
  double share_done_ = 0;
  Pulse pulse_;
  Pace& pace_;
  std::size_t groups_;
  Launch launch_;
};

void TableFiller::forget_lists() {
  parts_on_card_.clear();
  list_words_ = 0;
}

void TableFiller::fill(const ColourRound& round, const cl::Buffer& cells, const core::Poll& poll) {
  Filling(*this, round, cells, poll).run();
}

}  // namespace nqueens::parallel::gpu
