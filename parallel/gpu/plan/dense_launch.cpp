#include "parallel/gpu/plan/dense_launch.hpp"

#include <cmath>
#include <stdexcept>
#include <utility>

namespace nqueens::parallel::gpu {
namespace {

using core::split::Lattice;
using core::split::TableGroup;
using Block = core::split::TableLayout::Block;

// A rough model of a ticket, in pairs. The pace mends whatever it gets wrong throughout a family.
constexpr double kKeptByAQueen = 0.35;    // of the targets
constexpr double kPairsPerScan = 30;      // to test a target against the head
constexpr double kTailsPerTable = 1000;   // to fill the lookup table
constexpr double kTargetsPerList = 2000;  // to list a tail

std::size_t live_sets(const Block& block, int least_moment) {
  const int of_queries = block.greatest_moment - block.target_moments.front();
  const auto is_live = [&](int moment) { return moment + of_queries >= least_moment; };
  return std::partition_point(block.target_moments.begin(), block.target_moments.end(), is_live) -
         block.target_moments.begin();
}

kernel::Queries record_of(const Lattice& queries, const Lattice& targets, std::size_t first_cell) {
  kernel::Queries record{};
  std::fill(std::begin(record.rows), std::end(record.rows), kernel::kAbsentRow);
  for (int queen = 0; queen < queries.queens(); ++queen) {
    const core::Mask closed = ~core::Mask{queries.rows[queen].open};
    record.rows[queen] = queries.rows[queen].index | closed << kernel::kClosedShift;
  }
  // From the targets' square (0, 0) to the queries'. Both are odd, since the lattices interleave.
  const int down = queries.top - targets.top;
  const int across = queries.column_parity - targets.column_parity;
  record.rising = (across + down) / 2;
  record.falling = (across - down) / 2 + core::split::kMaxHalfWidth - 1;
  record.first_cell = static_cast<std::uint32_t>(first_cell);
  return record;
}

}  // namespace

std::size_t live_sets(const Block& block, const TableGroup& group) {
  std::size_t most = 0;
  for (const TableGroup::Member& member : group.members) {
    most = std::max(most, live_sets(block, member.least_moment));
  }
  return most;
}

void DenseLaunch::add(const Assignment& assignment, std::span<const std::uint32_t> heads,
                      const std::function<void()>& send) {
  const TargetPart& part = assignment.part;
  const std::size_t live = live_sets(assignment.block, assignment.group);
  if (live <= part.first_set || heads.empty()) return;
  const std::size_t sets = std::min<std::size_t>(live - part.first_set, part.sets);
  const double excess = work_of_a_ticket(assignment, sets, heads.size()) / pace_.work_per_group;
  const auto ranges = static_cast<std::size_t>(std::clamp<double>(std::ceil(excess), 1, sets));

  for (std::size_t range = 0; range < ranges; ++range) {
    const auto first = static_cast<std::uint32_t>(range * sets / ranges);
    const auto count = static_cast<std::uint32_t>((range + 1) * sets / ranges - first);
    const double work = work_of_a_ticket(assignment, count, heads.size());
    bool has_task = false;
    for (const std::uint32_t head : heads) {
      if (!std::exchange(has_task, true)) add_task(assignment, first, count);
      tickets_.push_back({static_cast<std::uint32_t>(tasks_.size() - 1), head});
      work_ += work;
      longest_ticket_ = std::max(longest_ticket_, work);
      const bool is_full = work_ >= pace_.work_per_group * static_cast<double>(groups_);
      if (!is_full && tickets_.size() < kMostTickets) continue;
      send();
      has_task = false;
    }
  }
}

void DenseLaunch::clear() {
  tickets_.clear();
  tasks_.clear();
  queries_.clear();
  work_ = 0;
  longest_ticket_ = 0;
}

double DenseLaunch::work_of_a_ticket(const Assignment& assignment, std::size_t sets,
                                     std::size_t heads) const {
  const double targets = 32.0 * assignment.part.words / assignment.part.sets * sets;
  const double packed = targets * std::pow(kKeptByAQueen, shape_.head_queens) + 16.0 * sets;
  const double tails =
      assignment.block.query_sets.size() / static_cast<double>(heads) *
      core::split::typical_placements(shape_.head_queens + shape_.tail_queens, shape_.query_width);
  const auto tables = static_cast<double>(assignment.group.members.size());
  return kPairsPerScan * targets + tables * (packed + kTargetsPerList) * (tails + kTailsPerTable);
}

void DenseLaunch::add_task(const Assignment& assignment, std::uint32_t first_set,
                           std::uint32_t sets) {
  // The moment bound leaves at most twelve queens on a lattice, and a tail then has four or more.
  if (shape_.head_queens > kernel::kLongestHead) throw std::logic_error("a head is too long");
  const auto& [same_targets, group, block, first_query_set, part] = assignment;
  const std::size_t first_table = queries_.size();
  const std::size_t first_cell = places_.first_cell + block.first_cell + part.first_set + first_set;
  for (const TableGroup::Member& member : group.members) {
    if (live_sets(block, member.least_moment) <= part.first_set + first_set) continue;
    queries_.push_back(record_of(member.queries, same_targets.targets,
                                 first_cell + member.table * places_.cells_per_table));
  }
  tasks_.push_back({.first_table = static_cast<std::uint32_t>(first_table),
                    .tables = static_cast<std::uint32_t>(queries_.size() - first_table),
                    .first_query_set = first_query_set,
                    .query_sets = static_cast<std::uint32_t>(block.query_sets.size()),
                    .row_length = static_cast<std::uint32_t>(block.row_length),
                    .target_sets = sets,
                    .starts = part.starts + first_set,
                    .targets = part.targets,
                    .planes = part.planes + first_set,
                    .plane_length = part.depth * part.sets,
                    .stride = part.sets});
}

}  // namespace nqueens::parallel::gpu
