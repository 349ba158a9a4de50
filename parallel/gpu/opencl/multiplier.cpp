#include "parallel/gpu/opencl/multiplier.hpp"

#include <numeric>

namespace nqueens::parallel::gpu {
namespace {

/// A slow card reads this many cells, in no order, in less than a launch may last.
constexpr std::size_t kProductsInALaunch = 1 << 25;

constexpr std::size_t kProductsInASlice = 2048;
constexpr std::size_t kMostSlices = 1024;

}  // namespace

void Multiplier::assign(const core::split::Products& products, int leading_colour,
                        std::size_t leading_cells) {
  const auto in_order = [&](core::split::Products::Pair pair) {
    return leading_colour == 0 ? kernel::Product{pair.first, pair.second}
                               : kernel::Product{pair.second, pair.first};
  };
  // A counting sort by the leading cell, so that neighbouring threads read neighbouring memory.
  std::vector<std::uint32_t> places(leading_cells + 1);
  for (const auto& pairs : products.by_weight()) {
    for (const auto pair : pairs) ++places[in_order(pair).first + 1];
  }
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<kernel::Product> sorted(places.back());
  for (std::uint32_t doublings = 0; doublings < products.by_weight().size(); ++doublings) {
    for (const auto pair : products.by_weight()[doublings]) {
      const auto [first, second] = in_order(pair);
      sorted[places[first]++] = {first, second | doublings << kernel::kDoublingsShift};
    }
  }
  products_.assign(sorted);
  product_count_ = sorted.size();
}

std::vector<core::Count> Multiplier::multiply(std::span<const Step> steps, const cl::Buffer& cells,
                                              const Pulse& pulse) {
  if (kernel_() == nullptr) kernel_ = queue_.card().multiply_kernel(pulse);
  std::vector<core::Count> sums;
  const std::size_t most_steps = core::divide_up(kProductsInALaunch, product_count_);
  for (std::size_t first = 0; first < steps.size(); first += most_steps) {
    launch(steps.subspan(first, std::min(most_steps, steps.size() - first)), cells, pulse, sums);
  }
  return sums;
}

void Multiplier::launch(std::span<const Step> steps, const cl::Buffer& cells, const Pulse& pulse,
                        std::vector<core::Count>& sums) {
  const std::size_t slices =
      std::min(core::divide_up(product_count_, kProductsInASlice), kMostSlices);
  // Zeros first, or what an earlier launch left could pass for this one's.
  const std::vector<Slice> zeros(steps.size() * slices);
  queue_.launch(kernel_, {slices * kernel::kMultiplyGroup, steps.size()},
                {kernel::kMultiplyGroup, 1}, pulse, steps_.assign(steps), products_.memory(),
                static_cast<cl_uint>(product_count_), cells, slices_.assign(zeros));

  const std::vector<Slice> results = slices_.read(zeros.size());
  for (std::size_t step = 0; step < steps.size(); ++step) {
    core::Count sum = 0;
    std::uint64_t products = 0;
    for (const Slice& slice : std::span(results).subspan(step * slices, slices)) {
      sum += slice.low_halves + (core::Count{slice.high_halves} << 32);
      products += slice.products;
    }
    if (products != product_count_) throw DeviceFailure("a launch left out some of its products");
    sums.push_back(sum);
  }
}

}  // namespace nqueens::parallel::gpu
