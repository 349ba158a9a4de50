#include "parallel/gpu/plan/target_parts.hpp"

#include <algorithm>
#include <array>

namespace nqueens::parallel::gpu {
namespace {

using core::split::Target;

/// The kernel numbers the diagonals of every board as those of the largest.
constexpr core::split::TargetFormat kFormat(core::kMaxSize);

/// Short sets waste their share of the planes, so this keeps those of a part within 64 MB.
constexpr std::size_t kLongestPlane = 1 << 18;

using Set = std::span<const Target>;

std::uint32_t words_for(Set set) {
  return static_cast<std::uint32_t>(core::divide_up(set.size(), 32));
}

core::split::TargetList list_on(const core::split::Lattice& lattice,
                                std::span<const core::Mask> sets, const core::split::Pulse& pulse) {
  core::split::TargetLister lister(core::split::filters_for(core::best_simd()));
  return lister.list_targets(lattice, sets, kFormat, pulse);
}

/// The rising diagonals in the low half, and the falling ones in the high half.
std::uint64_t in_halves(Target target) {
  constexpr Target kOneDirection = core::all_lines(kFormat.diagonals());
  return (target & kOneDirection) | (target >> kFormat.diagonals() & kOneDirection) << 32;
}

/// Writes up to 32 targets, padded, and their word of each plane.
void write_word(Set some, std::uint32_t* targets, std::uint32_t* planes, std::size_t plane_length) {
  std::array<std::uint32_t, kernel::kPlanes> words;
  words.fill(~core::all_lines(static_cast<int>(some.size())));
  std::fill_n(targets, 2 * 32, ~std::uint32_t{0});
  for (std::size_t i = 0; i < some.size(); ++i) {
    const std::uint64_t diagonals = in_halves(some[i]);
    targets[2 * i] = static_cast<std::uint32_t>(diagonals);
    targets[2 * i + 1] = static_cast<std::uint32_t>(diagonals >> 32);
    for (std::uint64_t rest = diagonals; rest != 0; rest &= rest - 1) {
      words[std::countr_zero(rest)] |= std::uint32_t{1} << i;
    }
  }
  for (std::size_t plane = 0; plane < words.size(); ++plane)
    planes[plane * plane_length] = words[plane];
}

void add_part(std::size_t first_set, std::span<const Set> sets, SlicedTargets& sliced) {
  TargetPart part{};
  part.first_set = static_cast<std::uint32_t>(first_set);
  part.sets = static_cast<std::uint32_t>(sets.size());
  for (const Set set : sets) {
    part.words += words_for(set);
    part.depth = std::max(part.depth, words_for(set));
  }
  if (part.words == 0) return;
  const std::size_t plane_length = std::size_t{part.depth} * part.sets;
  part.starts = static_cast<std::uint32_t>(sliced.words.size());
  part.targets = static_cast<std::uint32_t>(part.starts + core::round_up(part.sets + 1, 2));
  part.planes = part.targets + 2 * 32 * part.words;
  sliced.parts.push_back(part);
  sliced.words.resize(part.planes + kernel::kPlanes * plane_length);

  std::uint32_t* const starts = &sliced.words[part.starts];
  for (std::size_t set = 0; set < sets.size(); ++set) {
    starts[set + 1] = starts[set] + words_for(sets[set]);
    for (std::size_t word = 0; word < words_for(sets[set]); ++word) {
      const Set rest = sets[set].subspan(32 * word);
      write_word(rest.first(std::min<std::size_t>(rest.size(), 32)),
                 &sliced.words[part.targets + 2 * 32 * (starts[set] + word)],
                 &sliced.words[part.planes + word * part.sets + set], plane_length);
    }
  }
}

/// How many of the first sets fit in one part.
std::size_t sets_that_fit(std::span<const Set> sets, std::uint32_t most_words) {
  std::size_t words = 0;
  std::size_t depth = 0;
  std::size_t count = 0;
  for (; count < sets.size() && count < kernel::kMostSets; ++count) {
    words += words_for(sets[count]);
    depth = std::max<std::size_t>(depth, words_for(sets[count]));
    if (words > most_words || depth * (count + 1) > kLongestPlane) break;
  }
  return count;
}

}  // namespace

SlicedTargets slice_targets(const core::split::Lattice& lattice, std::span<const core::Mask> sets,
                            const core::split::Pulse& pulse, std::uint32_t most_words) {
  const core::split::TargetList list = list_on(lattice, sets, pulse);
  std::vector<Set> left(sets.size());
  for (std::size_t set = 0; set < sets.size(); ++set) left[set] = list.unpadded(set);

  SlicedTargets sliced;
  for (std::size_t first = 0; first < left.size();) {
    pulse();
    const std::size_t count = sets_that_fit(std::span(left).subspan(first), most_words);
    if (count == 0) {
      add_part(first, std::array{left[first].first(32 * most_words)}, sliced);
      left[first] = left[first].subspan(32 * most_words);
    } else {
      add_part(first, std::span(left).subspan(first, count), sliced);
      first += count;
    }
  }
  return sliced;
}

PlainTargets list_targets(const core::split::Lattice& lattice, std::span<const core::Mask> sets,
                          const core::split::Pulse& pulse) {
  const core::split::TargetList list = list_on(lattice, sets, pulse);
  PlainTargets plain{{0}, {}};
  plain.words.reserve(2 * list.targets.size());
  for (std::size_t set = 0; set < sets.size(); ++set) {
    for (const Target target : list.unpadded(set)) {
      plain.words.push_back(static_cast<std::uint32_t>(in_halves(target)));
      plain.words.push_back(static_cast<std::uint32_t>(in_halves(target) >> 32));
    }
    plain.starts.push_back(static_cast<std::uint32_t>(plain.words.size() / 2));
  }
  return plain;
}

}  // namespace nqueens::parallel::gpu
