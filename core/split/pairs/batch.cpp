#include "core/split/pairs/batch.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "core/split/pairs/batch_tables.hpp"

namespace nqueens::core::split {
namespace {

/// For progress only: one product of one chain, on the scale of Cover::cost.
constexpr double kCostOfProduct = 0.5;

/// On larger boards the products take too little of the time to repay Products::join_up's memory.
constexpr int kLargestJoinedUp = 26;

}  // namespace

void share_tasks(const BatchThreads& threads, std::size_t count,
                 const std::function<void(std::size_t task, int thread)>& task) {
  if (count == 0) return;
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  const auto take_tasks = [&](int thread) {
    try {
      for (std::size_t own = next++; own < count && !has_failed; own = next++) task(own, thread);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  threads.start(static_cast<int>(std::min<std::size_t>(threads.count, count)), take_tasks);
  if (failure) std::rethrow_exception(failure);
}

bool can_join_by_pairs(int n, int odd_queens) {
  const int others = half_width(n, 1) - odd_queens;
  return std::min(odd_queens, others) >= 2 &&
         std::max(odd_queens + n % 2, others) <= kMostSearchedRows;
}

/// One call of BatchCounter::count.
class Batch {
 public:
  Batch(const BatchCounter& counter, std::span<const Chain> chains, const Poll& poll)
      : counter_(counter),
        threads_(counter.options_.threads),
        poll_(poll),
        chains_(chains.size()),
        stages_(stages_of(counter.board_.size(), chains)),
        workspaces_(threads_.count),
        counts_(counter.products_.size(), std::vector<Count>(chains_)) {}

  std::vector<std::vector<Count>> count(Work& work) {
    prepare();
    for (const Stage& stage : stages_) {
      for (const Filling& filling : stage.fillings) {
        fill(filling);
        work.tables.pairs += filling.tables.size();
      }
      multiply(stage);
    }
    for (const PairWorkspace& workspace : workspaces_) work += workspace.work;
    return counts_;
  }

 private:
  struct Multiplication {
    std::span<const Products::Pair> pairs;
    std::size_t part;
    std::size_t doublings;
  };

  void prepare() {
    share_tasks(threads_, 2, [&](std::size_t colour, int) {
      tables_[colour].emplace(counter_.view(static_cast<int>(colour)), chains_,
                              counter_.options_.simd, counter_.options_.cell_bits);
    });
    std::vector<Filling*> fillings;
    for (Stage& stage : stages_) {
      for (Filling& filling : stage.fillings) fillings.push_back(&filling);
    }
    share_tasks(threads_, fillings.size(), [&](std::size_t number, int) {
      poll_(0);
      Filling& filling = *fillings[number];
      // A join's time grows with its anchors, so more of them repay a longer search.
      const auto attempts = static_cast<int>(tables_[filling.colour]->anchors().size());
      filling.cover =
          find_cover(counter_.board_.size(), filling.target_rows, filling.query_rows, attempts);
    });
    for (const Filling* filling : fillings) {
      cost_ += cost_of_anchor(*filling) *
               static_cast<double>(tables_[filling->colour]->anchors().size());
    }
    for (std::size_t part = 0; part < counts_.size(); ++part) {
      const auto& by_weight = counter_.products_[part].by_weight();
      for (std::size_t doublings = 0; doublings < by_weight.size(); ++doublings) {
        for (const auto pairs :
             parts_of<Products::Pair>(by_weight[doublings], BatchCounter::kPairsPerTask)) {
          multiplications_.push_back({pairs, part, doublings});
          cost_ += cost_of(multiplications_.back()) * static_cast<double>(stages_.size());
        }
      }
    }
  }

  void fill(const Filling& filling) {
    BatchTables& tables = *tables_[filling.colour];
    const std::span anchors = tables.anchors();
    const Pulse pulse = [this] { report(0); };
    tables.start_filling(filling);
    // The last anchors have the most query columns, and take longest.
    share_tasks(threads_, anchors.size(), [&](std::size_t number, int thread) {
      tables.fill(filling, anchors[anchors.size() - 1 - number], workspaces_[thread], pulse);
      report(cost_of_anchor(filling));
    });
    tables.finish_filling();
  }

  void multiply(const Stage& stage) {
    std::mutex mutex;  // Guards the counts.
    share_tasks(threads_, multiplications_.size(), [&](std::size_t number, int) {
      const Multiplication& own = multiplications_[number];
      const std::vector<Count> sums =
          BatchTables::multiply(*tables_[0], *tables_[1], own.pairs, stage);
      report(cost_of(own));
      const std::lock_guard lock(mutex);
      for (std::size_t chain = 0; chain < chains_; ++chain)
        counts_[own.part][chain] += sums[chain] << own.doublings;
    });
  }

  double cost_of_anchor(const Filling& filling) const {
    return filling.cover.cost *
           typical_placements(std::popcount(filling.target_rows), counter_.board_.size() / 2);
  }

  double cost_of(const Multiplication& multiplication) const {
    return kCostOfProduct * static_cast<double>(multiplication.pairs.size() * chains_);
  }

  void report(double cost_finished) {
    const double done = cost_finished == 0 ? cost_done_.load() : cost_done_ += cost_finished;
    poll_(std::min(done / cost_, 1.0));
  }

  const BatchCounter& counter_;
  const BatchThreads& threads_;
  const Poll& poll_;
  const std::size_t chains_;
  std::vector<Stage> stages_;
  std::array<std::optional<BatchTables>, 2> tables_;
  std::vector<Multiplication> multiplications_;  // of every stage
  std::vector<PairWorkspace> workspaces_;        // by thread
  std::vector<std::vector<Count>> counts_;
  double cost_ = 0;
  std::atomic<double> cost_done_ = 0;
};

BatchCounter::BatchCounter(int n, std::span<const ColumnSets> parts, Options options,
                           const Pulse& pulse)
    : board_(n), options_(std::move(options)), products_(parts.size()) {
  ColumnSets all{{parts.front().halves[0], {}}};
  for (const ColumnSets& part : parts)
    all.halves[1].insert(all.halves[1].end(), part.halves[1].begin(), part.halves[1].end());
  share_tasks(options_.threads, 2, [&](std::size_t number, int) {
    const int colour = static_cast<int>(number);
    views_[colour].emplace(board_, all, colour, shared_target_parity(colour),
                           TableLayout::Rows::kTargetSets, pulse);
  });
  share_tasks(options_.threads, parts.size(), [&](std::size_t part, int) {
    products_[part].assign(board_, parts[part], *views_[0], *views_[1], pulse);
    if (n <= kLargestJoinedUp) products_[part].join_up(*views_[0], *views_[1], pulse);
  });
}

std::size_t BatchCounter::chains_that_fit(std::size_t bytes) const {
  bytes -= std::min(bytes, options_.threads.count * kThreadBytes);
  for (const Products& products : products_) {
    for (const auto& pairs : products.by_weight())
      bytes -= std::min(bytes, pairs.capacity() * sizeof(Products::Pair));
  }
  return bytes / ((views_[0]->cell_count() + views_[1]->cell_count()) * kPlaces * sizeof(Cell));
}

std::vector<std::vector<Count>> BatchCounter::count(std::span<const Chain> chains, const Poll& poll,
                                                    Work& work) const {
  return Batch(*this, chains, poll).count(work);
}

}  // namespace nqueens::core::split
