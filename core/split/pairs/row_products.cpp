#include "core/split/pairs/row_products.hpp"

#include <algorithm>
#include <utility>

#include "core/highway.hpp"
#include "core/split/pairs/prefetch.hpp"
#include "core/split/pairs/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/pairs/row_products.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

void add_row_products(std::span<const Rows> rows, std::size_t chains, Mask wanted,
                      std::uint32_t* HWY_RESTRICT sums) {
  constexpr std::size_t kAhead = 4;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Rows coming = rows[std::min(i + kAhead, rows.size() - 1)];
    // A row that the pair before it shares has been fetched already.
    const Rows before = rows[std::min(i + kAhead - 1, rows.size() - 1)];
    Mask first_fetched = coming.first == before.first ? ~Mask{0} : 0;
    Mask second_fetched = coming.second == before.second ? ~Mask{0} : 0;
    for (Mask rest = wanted; rest != 0; rest = without_first(rest)) {
      const std::size_t places = first_line(rest);
      const auto fetch = [&](const Cell* row, std::size_t place, Mask& fetched) {
        if (!has_line(fetched, place)) prefetch(row + place * chains, chains);
        fetched |= line_bit(place);
      };
      fetch(coming.first, places / kPlaces, first_fetched);
      fetch(coming.second, places % kPlaces, second_fetched);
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
                                         Mask wanted, std::uint32_t greatest) {
  const std::size_t at_once = UINT32_MAX / std::max(greatest, 1U);
  std::vector<std::uint64_t> sums(kPlaces * kPlaces * chains);
  std::vector<std::uint32_t> narrow(sums.size());
  while (!rows.empty()) {
    const std::size_t some = std::min(at_once, rows.size());
    NQUEENS_DISPATCH(add_row_products, simd)(rows.first(some), chains, wanted, narrow.data());
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += std::exchange(narrow[i], 0);
    rows = rows.subspan(some);
  }
  return sums;
}

}  // namespace nqueens::core::split
#endif
