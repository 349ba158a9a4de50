// The host's side of the dense join. It goes through the tables by their targets, so that a list is
// sent once, and makes a ticket of each head of each group of tables.
#include <algorithm>

#include "parallel/gpu/opencl/filler.hpp"

namespace nqueens::parallel::gpu {
namespace {

using core::Mask;
using core::split::SameTargets;
using core::split::TableGroup;
using Block = core::split::TableLayout::Block;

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
class DenseFiller::Filling {
 public:
  Filling(DenseFiller& filler, const ColourRound& round, const DenseShape& shape,
          const core::Poll& poll)
      : filler_(filler),
        round_(round),
        shape_(shape),
        pulse_([this, &poll] { poll(share_done_); }),
        pace_(filler.paces_[{round.colour, shape.target_queens}]),
        groups_(groups_that_fit()),
        launch_(shape, {round.first_cell, round.view.cell_count()}, pace_, groups_) {}

  void fill() {
    const std::vector<std::uint32_t> first_query_sets = send_query_sets();
    const int spare_rows = shape_.shared_tables == 1 ? 0 : kSpareRows;
    for (const SameTargets& same_targets : group_tables(
             round_.view, round_.tables, {shape_.head_queens, shape_.shared_tables, spare_rows})) {
      for (std::size_t block = 0; block < first_query_sets.size(); ++block) {
        join_block(same_targets, round_.view.layout().blocks()[block], first_query_sets[block]);
      }
    }
    send_launch();
  }

 private:
  std::size_t groups_that_fit() const {
    const Card& card = filler_.queue_.card();
    const std::size_t bytes = shape_.scratch_words(pace_.tail_room) * sizeof(cl_uint);
    return std::clamp<std::size_t>(card.buffer_bytes() / bytes, 1, card.groups_for(shape_.variant));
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
    const std::size_t sets_in_a_list = TargetLists::sets_in_a_list(targets);
    const std::function<void()> send = [this] { send_launch(); };
    const double all_cells = static_cast<double>(round_.tables.size() * round_.view.cell_count());
    for (std::size_t first = 0; first < block.target_sets.size(); first += sets_in_a_list) {
      const std::size_t sets = std::min(sets_in_a_list, block.target_sets.size() - first);
      for (const TableGroup& group : same_targets.groups) {
        pulse_();
        if (live_sets(block, group) > first) {
          const auto heads = list_heads(group, block, shape_.head_queens);
          const auto some = std::span(block.target_sets).subspan(first, sets);
          for (TargetPart part :
               filler_.lists_.parts({round_.colour, targets, some, pulse_, send})) {
            part.first_set += first;
            launch_.add({same_targets, group, block, first_query_set, part}, heads, send);
          }
        }
        share_done_ +=
            static_cast<double>(group.members.size() * sets * block.query_sets.size()) / all_cells;
      }
    }
  }

  void send_launch() {
    if (launch_.tickets().empty()) return;
    Queue& queue = filler_.queue_;
    const auto tickets = static_cast<cl_uint>(launch_.tickets().size());
    const std::size_t groups = std::min<std::size_t>(groups_, tickets);
    const std::size_t group_size = shape_.variant.group_size;
    const double seconds = queue.launch(
        queue.join_kernel(shape_.variant, pulse_), groups * group_size, group_size, pulse_,
        filler_.tickets_.assign(launch_.tickets()), tickets, filler_.tasks_.assign(launch_.tasks()),
        filler_.queries_.assign(launch_.queries()), filler_.query_sets_.memory(),
        static_cast<cl_uint>(shape_.head_queens), filler_.lists_.memory(), round_.cells,
        filler_.report_.assign(std::array{kernel::Report{}}),
        filler_.scratch_.reserve(groups * shape_.scratch_words(pace_.tail_room)),
        shape_.tail_group_room, pace_.tail_room, cl::Local(shape_.lookup_bytes));
    accept(filler_.report_.read(1).front(), tickets, groups);
    // The pace decides where tickets are cut, so counts of work would vary with the clock.
    if (!shape_.variant.counts_work) pace_.learn(launch_.work_of_a_group(), seconds);
    launch_.clear();
  }

  void accept(const kernel::Report& report, std::size_t tickets, std::size_t groups) {
    // Each work-group draws one number past the last ticket, and then all its threads sign off.
    require_sound(report, tickets + groups, groups * shape_.variant.group_size);
    if (report.too_large != 0) {
      pace_.make_room(report.too_large);
      throw StartAgain();
    }
    DeviceWork& work = filler_.work_;
    ++work.launches;
    work.tickets += tickets;
    work.bundles += report.bundles;
    work.tail_steps += report.tail_steps;
    work.atomic_adds += report.atomic_adds;
  }

  DenseFiller& filler_;
  const ColourRound& round_;
  const DenseShape& shape_;
  double share_done_ = 0;
  Pulse pulse_;
  Pace& pace_;
  std::size_t groups_;
  DenseLaunch launch_;
};

void DenseFiller::fill(const ColourRound& round, const DenseShape& shape, const core::Poll& poll) {
  Filling(*this, round, shape, poll).fill();
}

}  // namespace nqueens::parallel::gpu
