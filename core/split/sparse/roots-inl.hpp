// Starts the sparse join's search: makes each target a node, with the squares that it leaves free.
//
// A set has too few targets to fill many vectors, so those of several sets wait here together.
#if defined(NQUEENS_SPLIT_ROOTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_ROOTS_INL
#undef NQUEENS_SPLIT_ROOTS_INL
#else
#define NQUEENS_SPLIT_ROOTS_INL
#endif

#include <algorithm>
#include <utility>

#include "core/split/sparse/node_format.hpp"
#include "core/split/sparse/nodes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::split::HWY_NAMESPACE {

class Roots {
 public:
  Roots(const NodeFormat& nodes, TargetFormat targets) : nodes_(nodes), targets_(targets) {}

  bool is_full() const { return count_ == kBatch; }

  /// Takes as many targets off the front of the span as there is room for.
  void take(std::span<const Target>& targets, std::uint32_t key, Mask query_columns) {
    const std::size_t first = count_;
    const std::size_t count = std::min(targets.size(), kBatch - first);
    const int diagonals = targets_.diagonals();
    for (std::size_t i = 0; i < count; ++i) {
      rising_[first + i] = static_cast<Mask>(targets[i]) & all_lines(diagonals);
      falling_[first + i] = static_cast<Mask>(targets[i] >> diagonals);
      keys_[first + i] = key << 16 | query_columns;
    }
    count_ += count;
    targets = targets.subspan(count);
  }

  /// Queues those that leave a square in every row. The nodes have `Size` lanes, and the key is in
  /// lane `KeyLane`.
  template <int Size, int KeyLane>
  HWY_NOINLINE void move_to(NodeQueue& queue) {
    const std::size_t count = std::exchange(count_, 0);
    std::fill_n(&keys_[count], kLanes, 0);  // An empty field drops the rest of the last vector.
    std::uint32_t* end = queue.end;
    for (std::size_t i = 0; i < count; i += kLanes) {
      const Fields rising = hn::LoadU(Lanes(), &rising_[i]);
      const Fields falling = hn::LoadU(Lanes(), &falling_[i]);
      const Fields keys = hn::LoadU(Lanes(), &keys_[i]);
      const Fields columns = in_both_fields<0>(keys);
      Nodes<Size> roots;
      for (int lane = 0; lane < Size; ++lane) {
        const Fields low = free_squares(2 * lane, rising, falling);
        if (lane == KeyLane) {
          roots[lane] = hn::And(hn::Or(low, each_node(0, 0xFFFF)), keys);
        } else {
          const Fields high = hn::ShiftLeft<16>(free_squares(2 * lane + 1, rising, falling));
          roots[lane] = hn::And(hn::Or(low, high), columns);
        }
      }
      end = roots.copy(roots.template with_no_empty_field<KeyLane + 1>(), end);
    }
    queue.end = end;
  }

 private:
  HWY_INLINE Fields free_squares(int field, Fields rising, Fields falling) const {
    const NodeFormat::RootField& row = nodes_.root_field(field);
    const Fields attacked = hn::Or(shifted(rising, row.rising), shifted(falling, row.falling));
    return hn::AndNot(attacked, hn::Set(Lanes(), row.open));
  }

  static HWY_INLINE Fields shifted(Fields diagonals, NodeFormat::Shift shift) {
    return hn::Shl(hn::Shr(diagonals, hn::Set(Lanes(), shift.right)), hn::Set(Lanes(), shift.left));
  }

  const NodeFormat& nodes_;
  TargetFormat targets_;
  std::size_t count_ = 0;
  std::array<std::uint32_t, kBatch> rising_{};
  std::array<std::uint32_t, kBatch> falling_{};
  std::array<std::uint32_t, kBatch + kLanes> keys_{};  // each above its query columns
};

}  // namespace nqueens::core::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
