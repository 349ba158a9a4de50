// Multiplies the tables of a round's steps on the card, where they were filled.
#pragma once

#include <span>
#include <vector>

#include "core/split/tables/products.hpp"
#include "parallel/gpu/kernel/records.h"
#include "parallel/gpu/opencl/queue.hpp"

namespace nqueens::parallel::gpu {

class Multiplier {
 public:
  /// The first cell of the leading colour's table, and of the other's.
  using Step = std::array<cl_uint, 2>;

  explicit Multiplier(Queue& queue) : queue_(queue) {}

  /// Sends a family's products to the card. The leading colour's table has this many cells, and
  /// the other's cell is read only where that one's is not zero.
  void assign(const core::split::Products& products, int leading_colour, std::size_t leading_cells);

  /// Each step's sum of products. Throws DeviceFailure if the card left any out.
  std::vector<core::Count> multiply(std::span<const Step> steps, const cl::Buffer& cells,
                                    const Pulse& pulse);

 private:
  /// What each work-group of the kernel gives.
  struct Slice {
    cl_ulong low_halves;
    cl_ulong high_halves;
    cl_ulong products;
  };

  void launch(std::span<const Step> steps, const cl::Buffer& cells, const Pulse& pulse,
              std::vector<core::Count>& sums);

  Queue& queue_;
  cl::Kernel kernel_;
  std::size_t product_count_ = 0;
  Buffer<kernel::Product> products_{queue_};
  Buffer<Step> steps_{queue_};
  Buffer<Slice> slices_{queue_};
};

}  // namespace nqueens::parallel::gpu
