#include "core/split/pairs/row_products.hpp"

#include <algorithm>
#include <utility>

#include "core/highway.hpp"
#include "core/split/pairs/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/pairs/row_products.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

void add_row_products(std::span<const Rows> rows, std::size_t chains,
                      std::uint32_t* HWY_RESTRICT sums) {
  constexpr std::size_t kAhead = 2;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Rows coming = rows[std::min(i + kAhead, rows.size() - 1)];
    for (std::size_t places = 0; places < kPlaces * kPlaces; ++places) {
      static_assert(kPlaces * kPlaces == 2 * kPlaces, "each turn fetches one place of one colour");
      prefetch_row((places < kPlaces ? coming.first : coming.second) + places % kPlaces * chains,
                   chains);
      const Cell* const first = rows[i].first + places / kPlaces * chains;
      const Cell* const second = rows[i].second + places % kPlaces * chains;
      for (std::size_t chain = 0; chain < chains; ++chain)
        sums[places * chains + chain] += std::uint32_t{first[chain]} * second[chain];
    }
  }
}

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core::split {

HWY_EXPORT(add_row_products);

std::vector<std::uint64_t> multiply_rows(Simd simd, std::span<const Rows> rows, std::size_t chains,
                                         std::uint32_t greatest) {
  const std::size_t at_once = UINT32_MAX / std::max(greatest, 1U);
  std::vector<std::uint64_t> sums(kPlaces * kPlaces * chains);
  std::vector<std::uint32_t> narrow(sums.size());
  while (!rows.empty()) {
    const std::size_t some = std::min(at_once, rows.size());
    NQUEENS_DISPATCH(add_row_products, simd)(rows.first(some), chains, narrow.data());
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += std::exchange(narrow[i], 0);
    rows = rows.subspan(some);
  }
  return sums;
}

}  // namespace nqueens::core::split
#endif
