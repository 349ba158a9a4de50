#include "parallel/gpu/plan/sparse_launch.hpp"

#include <algorithm>
#include <map>

#include "core/split/tables/anchors.hpp"

namespace nqueens::parallel::gpu {
namespace {

constexpr int kWarp = 32;

// A rough model of a ticket, in the dense join's pairs. The pace mends whatever it gets wrong
// throughout a family.
constexpr double kPairsPerNode = 400;
constexpr double kPairsPerSlot = 100;

/// With fewer, threads would stand idle at the end of a ticket. With more, they would spend longer
/// on taking items than that saves.
constexpr std::uint32_t kItemsForAThread = 8;

/// By how often the first row is halved.
constexpr std::array<kernel::ushort, 4> kFirstParts{0xFFFF, 0x5555, 0x1111, 0x0101};
constexpr int kMostSplits = kFirstParts.size() - 1;

/// Each queen is taken to strike out an equal share of the diagonals in each direction.
double nodes_of_a_target(const SparseShape& shape) {
  double nodes = 1;
  double level = 1;
  for (int placed = 0; placed < shape.query_queens; ++placed) {
    const double free =
        std::max(1 - (shape.target_queens + placed) / (1.5 * shape.query_width), 0.0);
    level *= (shape.query_width - placed) * free * free;
    nodes += level;
  }
  return nodes;
}

}  // namespace

AnchorRecords::AnchorRecords(const core::split::ColourView& view) {
  const core::split::Anchors all(view);
  std::map<const core::split::SetIndex*, std::uint32_t> starts;
  for (const core::split::Anchor& anchor : all.all()) {
    target_sets.push_back(anchor.set);
    anchors.push_back({anchor.query_columns, anchor.greatest_moment,
                       static_cast<std::uint32_t>(images.size()),
                       static_cast<std::uint32_t>(anchor.rows.size())});
    for (const core::split::ImageRow& row : anchor.rows) {
      const std::span sets = row.query_sets->sets();
      const auto [start, is_new] = starts.try_emplace(row.query_sets, query_sets.size());
      if (is_new) query_sets.insert(query_sets.end(), sets.begin(), sets.end());
      images.push_back({start->second, static_cast<std::uint32_t>(sets.size()),
                        static_cast<std::uint32_t>(row.shift),
                        static_cast<std::uint32_t>(row.first_cell)});
    }
  }
}

SparseLaunch::SparseLaunch(const SparseShape& shape, const Pace& pace, std::size_t groups)
    : shape_(shape),
      pace_(pace),
      groups_(static_cast<double>(groups)),
      work_of_a_target_(kPairsPerNode * nodes_of_a_target(shape)) {}

void SparseLaunch::add(std::uint32_t search, const AnchorRecords::Anchor& anchor,
                       TargetRange targets, const std::function<void()>& send) {
  const std::uint32_t slots = shape_.slots_for(anchor.query_columns);
  const std::uint32_t threads = shape_.variant.group_size;
  for (std::uint32_t done = 0; done < targets.count;) {
    // A ticket with fewer items than threads would end no sooner.
    const double fitting =
        std::max<double>(pace_.work_per_group / work_of_a_target_, threads >> kMostSplits);
    const auto most = static_cast<std::uint32_t>(std::min<double>(fitting, pace_.most_targets));
    const std::uint32_t left = targets.count - done;
    const auto count = static_cast<std::uint32_t>(left / core::divide_up(left, most));
    int splits = 0;
    while (splits < kMostSplits && count << splits < kItemsForAThread * threads) ++splits;
    const double work = count * work_of_a_target_ + shape_.rules.slots * kPairsPerSlot;

    for (std::uint32_t first_slot = 0; first_slot < slots; first_slot += shape_.rules.slots) {
      tickets_.push_back({.search = search,
                          .first_target = targets.first + done,
                          .targets = count,
                          .first_image = anchor.first_image,
                          .first_item = static_cast<std::uint32_t>(items_),
                          .columns = static_cast<kernel::ushort>(anchor.query_columns),
                          .first_slot = static_cast<kernel::ushort>(first_slot),
                          .images = static_cast<kernel::ushort>(anchor.images),
                          .splits = static_cast<kernel::ushort>(splits),
                          .first_part = kFirstParts[splits],
                          .is_whole = count == targets.count});
      items_ += count << splits;
      work_ += work;
      longest_ticket_ = std::max(longest_ticket_, work);
      if (work_ >= pace_.work_per_group * groups_ || tickets_.size() == kMostTickets) send();
    }
    done += count;
  }
}

void SparseLaunch::clear() {
  tickets_.clear();
  items_ = 0;
  work_ = 0;
  longest_ticket_ = 0;
}

std::uint64_t SparseLaunch::warp_laps(std::span<const std::uint32_t> laps_by_item) const {
  std::uint64_t sum = 0;
  for (const kernel::SearchTicket& ticket : tickets_) {
    std::vector<std::uint32_t> ends(shape_.variant.group_size);
    for (const std::uint32_t laps :
         laps_by_item.subspan(ticket.first_item, ticket.targets << ticket.splits)) {
      *std::ranges::min_element(ends) += laps;
    }
    for (std::size_t first = 0; first < ends.size(); first += kWarp) {
      sum += std::ranges::max(std::span(ends).subspan(first, kWarp));
    }
  }
  return sum;
}

}  // namespace nqueens::parallel::gpu
