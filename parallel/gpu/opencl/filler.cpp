#include "parallel/gpu/opencl/filler.hpp"

#include <utility>

namespace nqueens::parallel::gpu {
namespace {

constexpr double kTargetsInAList = 32 * 40'000;
constexpr std::size_t kMostListWords = std::size_t{1} << 31;

}  // namespace

void require_sound(const kernel::Report& report, std::size_t tickets_drawn, std::size_t threads) {
  if (report.tickets_drawn != tickets_drawn || report.threads_done != threads) {
    throw DeviceFailure("a launch was cut short, perhaps by the driver's watchdog");
  }
  if (report.has_wrapped != 0) throw DeviceFailure("a count passed the 32 bits of its cell");
}

std::size_t TargetLists::sets_in_a_list(const core::split::Lattice& lattice) {
  const double in_a_set = core::split::typical_placements(lattice.queens(), lattice.width);
  return static_cast<std::size_t>(
      std::clamp<double>(kTargetsInAList / in_a_set, 1, kernel::kMostSets));
}

const std::vector<TargetPart>& TargetLists::parts(const Request& request) {
  const Key key{request.colour, request.lattice.rows, request.sets.front()};
  if (const auto known = parts_.find(key); known != parts_.end()) return known->second;
  auto [parts, words] = slice_targets(request.lattice, request.sets, request.pulse);
  const std::uint32_t offset = send(words, request);
  for (TargetPart& part : parts) {
    part.starts += offset;
    part.targets += offset;
    part.planes += offset;
  }
  return parts_[key] = std::move(parts);
}

const std::vector<std::uint32_t>& TargetLists::starts(const Request& request) {
  const Key key{request.colour, request.lattice.rows, request.sets.front()};
  if (const auto known = starts_.find(key); known != starts_.end()) return known->second;
  auto [starts, words] = list_targets(request.lattice, request.sets, request.pulse);
  const std::uint32_t offset = send(words, request) / 2;
  for (std::uint32_t& start : starts) start += offset;
  return starts_[key] = std::move(starts);
}

void TargetLists::forget() {
  parts_.clear();
  starts_.clear();
  used_ = 0;
}

/// Returns where the words went.
std::uint32_t TargetLists::send(std::span<const std::uint32_t> words, const Request& request) {
  if (words.size() >= kMostListWords) throw DeviceFailure("a list is too long for 32-bit indices");
  if (used_ + words.size() > words_.capacity()) {
    request.before_emptying();
    forget();
    const std::size_t most = queue_.card().buffer_bytes() / sizeof(cl_uint);
    words_.reserve(std::max(words.size(), std::min(4 * (words_.capacity() + words.size()), most)));
  }
  words_.write(used_, words);
  return static_cast<std::uint32_t>(std::exchange(used_, used_ + words.size()));
}

}  // namespace nqueens::parallel::gpu
