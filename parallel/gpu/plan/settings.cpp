#include "parallel/gpu/plan/settings.hpp"

#include <algorithm>
#include <stdexcept>

namespace nqueens::parallel::gpu {
namespace {

constexpr int kShortestVariant = 4;
constexpr std::size_t kEntryBytes = 128;

// The sparse join's local memory.
constexpr std::size_t kNodeBytes = 16;
constexpr std::size_t kSlotBytes = 4;
constexpr std::size_t kSharedBytes = 1024;  // Shared in search.cl, and a driver's padding.

/// With this much local memory each, over 700 threads live on one of an H100's processors.
constexpr std::size_t kBytesForAThread = 300;

/// The ways to put `queens` queens, on different rows, in different ones of these columns.
std::uint64_t arrangements(int columns, int queens) {
  return queens == 0 ? 1 : columns * arrangements(columns - 1, queens - 1);
}

/// The sets of `queens` of these columns.
std::uint64_t choices(int columns, int queens) {
  if (queens < 0 || queens > columns) return 0;
  return arrangements(columns, queens) / arrangements(queens, queens);
}

/// An upper bound on the entries of the lookup table, for a tail that has this many columns left.
std::size_t most_entries(int tail_queens, int columns) {
  const int variant = std::max(tail_queens, kShortestVariant);
  std::size_t entries = 1;  // The one that allows nothing.
  for (int first = -(variant % 2); first < variant; first += 2) {
    const int queens = std::min(first + 2, tail_queens) - std::max(first, 0);
    entries += arrangements(columns, std::max(queens, 0));
  }
  return entries;
}

bool is_group_size(int threads) {
  return threads >= 32 && threads <= 1024 && std::has_single_bit(static_cast<unsigned>(threads));
}

void require_in_range(const Settings& settings) {
  const auto is_within = [](int value, int low, int high) { return low <= value && value <= high; };
  const bool suits_dense =
      is_group_size(settings.group_size) &&
      is_within(settings.shared_tables, 1, kernel::kMostShared) &&
      (settings.tail_queens == 0 ||
       is_within(settings.tail_queens, kShortestVariant, kernel::kLongestTail));
  const bool suits_sparse =
      (settings.search_group_size == 0 || is_group_size(settings.search_group_size)) &&
      is_within(settings.placings, 1, 4) && is_within(settings.slot_bits, 2, 16);
  if (!suits_dense || !suits_sparse) {
    throw std::invalid_argument("a setting of the GPU's kernel is out of range");
  }
}

/// Low bytes with as many columns are numbered from those that lie furthest right. The ones that
/// fit on a board with a given high byte are then the first few, and only those get slots.
kernel::SlotNumbers number_slots(int queens, int width) {
  kernel::SlotNumbers numbers{};
  std::array<kernel::uchar, 9> numbered{};
  for (core::Mask mirrored = 0; mirrored < 256; ++mirrored) {
    numbers.low[core::reversed(mirrored, 8)] = numbered[std::popcount(mirrored)]++;
  }
  for (core::Mask high = 0; high < 255; ++high) {
    const int room = high == 0 ? 8 : std::clamp(width - 1 - core::last_line(high), 0, 8);
    numbers.high[high + 1] =
        static_cast<short>(numbers.high[high] + choices(room, queens - std::popcount(high)));
  }
  return numbers;
}

}  // namespace

std::string Variant::build_options() const {
  const auto macro = [](const std::string& name, int value) {
    return " -D" + name + "=" + std::to_string(value);
  };
  std::string options =
      "-cl-std=CL1.2" + macro("GROUP", group_size) + macro("COUNT_WORK", counts_work ? 1 : 0);
  if (join == Join::kSparse) return options + macro("PLACINGS", placings);
  if (register_cap != 0) options += " -cl-nv-maxrregcount=" + std::to_string(register_cap);
  return options + macro("TAIL", tail) + macro("WATCH_CELLS", watches_cells ? 1 : 0);
}

Join join_for(int n, int colour, std::array<int, 2> queens, const Settings& settings) {
  // By the moment bound, a colour with more rows than a search can hold has no placement.
  if (std::ranges::min(queens) < 2 || std::ranges::max(queens) >= kernel::kSearchRows) {
    return Join::kDense;
  }
  const int surplus = 2 * (queens[0] + queens[1]) - n;
  return settings.joins[colour].value_or(surplus >= 3 ? Join::kSparse : Join::kDense);
}

DenseShape::DenseShape(int n, int colour, std::array<int, 2> queens, const Settings& settings,
                       std::size_t lookup_room)
    : target_queens(queens[target_parity_of(colour, Join::kDense)]),
      query_width(core::split::half_width(n, 1 - target_parity_of(colour, Join::kDense))) {
  require_in_range(settings);
  const int query_queens = queens[1 - target_parity_of(colour, Join::kDense)];
  const auto columns_left = [&](int tail) { return query_width - (query_queens - tail); };
  const std::size_t room = std::min<std::size_t>(lookup_room / kEntryBytes, kernel::kMostEntries);

  // A longer tail means fewer heads, and so less packing, which is most of a crowded colour's time.
  tail_queens = settings.tail_queens != 0 ? settings.tail_queens : query_queens >= 9 ? 6 : 5;
  tail_queens = std::min(tail_queens, query_queens);
  while (most_entries(tail_queens, columns_left(tail_queens)) > room && tail_queens > 0) {
    --tail_queens;
  }
  head_queens = query_queens - tail_queens;
  lookup_bytes = most_entries(tail_queens, columns_left(tail_queens)) * kEntryBytes;

  // Each choice of the tail's columns may make a tail group. Rounding keeps the tails aligned.
  tail_group_room = static_cast<std::uint32_t>(
      core::round_up(choices(columns_left(tail_queens), tail_queens), 32));

  // With no head there is next to no packing to share, and a group of tables makes only one ticket.
  // Shared, a round's tables would make too few tickets to fill a large card.
  shared_tables = head_queens == 0 ? 1 : settings.shared_tables;
  variant = {.join = Join::kDense,
             .group_size = settings.group_size,
             .counts_work = settings.counts_work,
             .tail = std::max(tail_queens, kShortestVariant),
             .register_cap = settings.register_cap,
             .watches_cells = std::max(queens[0], queens[1]) > settings.most_unwatched_queens};
}

std::size_t DenseShape::scratch_words(std::size_t tail_room) const {
  constexpr std::size_t kEntryPlanes = std::size_t{kernel::kMostShared} * kernel::kMostEntries;
  return std::size_t{kernel::kPlanes} * variant.group_size + 2 * tail_group_room + kEntryPlanes +
         2 * tail_room;
}

SparseShape::SparseShape(int n, std::array<int, 2> queens, const Settings& settings)
    : target_queens(queens[1]),
      query_queens(queens[0]),
      query_width(core::split::half_width(n, 0)),
      numbers(number_slots(query_queens, query_width)) {
  require_in_range(settings);
  // A stack has a node for each row but the last, and one that marks its bottom.
  const auto stacks_of = [&](int threads) { return kNodeBytes * query_queens * threads; };
  const std::uint32_t all_slots = slots_for(core::all_lines(core::split::kMaxHalfWidth));
  const auto bytes_of = [&](int threads) {
    return kSharedBytes + stacks_of(threads) + kSlotBytes * all_slots;
  };

  // Few threads finish a ticket more nearly together, but each needs a larger share of the slots.
  int threads = settings.search_group_size;
  if (threads == 0) {
    threads = std::min(64, settings.group_size);
    while (bytes_of(threads) > kBytesForAThread * threads && threads < settings.group_size &&
           bytes_of(2 * threads) <= settings.local_bytes) {
      threads *= 2;
    }
  }
  stack_bytes = stacks_of(threads);
  if (kSharedBytes + stack_bytes + kSlotBytes > settings.local_bytes) {
    throw std::invalid_argument("the stacks of so many threads do not fit in local memory");
  }
  const std::size_t room = (settings.local_bytes - kSharedBytes - stack_bytes) / kSlotBytes;
  const std::uint32_t near = core::all_lines(2 * query_width - 1) << (17 - query_width);
  rules = {.slots = static_cast<std::uint32_t>(std::min<std::size_t>(all_slots, room)),
           .top_bits = 0x10001U << (settings.slot_bits - 1),
           .ruled_out = ~near | 1U << kernel::kColumnsShift};
  variant = {.join = Join::kSparse,
             .group_size = threads,
             .counts_work = settings.counts_work,
             .placings = settings.placings};
}

std::size_t SparseShape::local_bytes() const {
  return kSharedBytes + stack_bytes + kSlotBytes * rules.slots;
}

std::uint32_t SparseShape::slots_for(core::Mask columns) const {
  const int end = core::last_line(columns) + 1;
  const core::Mask last_set = core::all_lines(query_queens) << (end - query_queens);
  const int most_low_bytes = choices(8, std::popcount(last_set & 255));
  return numbers.high[last_set >> 8] + most_low_bytes;
}

}  // namespace nqueens::parallel::gpu
