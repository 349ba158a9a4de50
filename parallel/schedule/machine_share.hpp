// One machine's share of a cluster's units.
//
// If each thread drew from the cluster's queue for itself, its neighbours in the order would go to
// other machines, which cannot share its lists. So a machine draws a batch for each of its workers
// at once. That also saves all but one of their trips over the network.
#pragma once

#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "parallel/schedule/unit_queue.hpp"

namespace nqueens::parallel {

/// It serves one run. What that leaves here was drawn and never finished, like the rest of its
/// batches.
class MachineShare : public UnitSource {
 public:
  /// As UnitQueue::take_batches.
  using Draw = std::function<std::vector<Batch>(int count)>;

  MachineShare(Draw draw, int workers) : draw_(std::move(draw)), workers_(workers) {}

  Batch take() override {
    const std::lock_guard lock(mutex_);
    if (next_ == batches_.size()) {
      batches_ = draw_(workers_);
      next_ = 0;
    }
    return batches_.empty() ? Batch() : std::move(batches_[next_++]);
  }

 private:
  const Draw draw_;
  const int workers_;

  std::mutex mutex_;
  std::vector<Batch> batches_;
  std::size_t next_ = 0;
};

}  // namespace nqueens::parallel
