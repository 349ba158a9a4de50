// The host's side of the sparse join. It goes through the searches by their targets, and then by
// anchor, so that neighbouring tickets read the same targets.
#include <numeric>

#include "parallel/gpu/opencl/filler.hpp"
#include "parallel/gpu/plan/searches.hpp"

namespace nqueens::parallel::gpu {

namespace {

/// About what an H100 should give a work-group in one launch.
constexpr double kPaceOfAFastCard = 4e10;

}  // namespace

/// One call of `fill`.
class SparseFiller::Filling {
 public:
  Filling(SparseFiller& filler, const ColourRound& round, const AnchorRecords& records,
          const SparseShape& shape, const core::Poll& poll)
      : filler_(filler),
        round_(round),
        records_(records),
        shape_(shape),
        plan_(plan_searches(round.view, round.tables, round.first_cell)),
        pulse_([this, &poll] { poll(share_done_); }),
        pace_(filler.paces_[{round.colour, shape.target_queens}]),
        launch_(shape, pace_, filler.queue_.card().groups_for(shape.variant)) {
    // The pace decides where tickets are cut, so counts of work would vary with the clock.
    if (shape.variant.counts_work) pace_.work_per_group = kPaceOfAFastCard;
  }

  std::vector<cl_uint> fill() {
    filler_.searches_.assign(plan_.searches);
    filler_.images_.assign(records_.images);
    filler_.query_sets_.assign(records_.query_sets);
    filler_.numbers_.assign(std::array{shape_.numbers});
    filler_.has_pairs_.assign(std::vector<cl_uint>(round_.tables.size()));
    const std::size_t anchors = records_.anchors.size();
    for (const SearchPlan::Group& group : plan_.groups) {
      const std::size_t most = TargetLists::sets_in_a_list(group.targets);
      for (std::size_t first = 0; first < anchors; first += most) {
        search_from(group, first, std::min(most, anchors - first));
      }
    }
    send_launch();
    filler_.work_.searches += plan_.searches.size();
    return filler_.has_pairs_.read(round_.tables.size());
  }

 private:
  void search_from(const SearchPlan::Group& group, std::size_t first_anchor, std::size_t anchors) {
    pulse_();
    const std::function<void()> send = [this] { send_launch(); };
    const double share = 1.0 / static_cast<double>(plan_.searches.size() * records_.anchors.size());
    const std::vector<std::uint32_t>* starts = nullptr;  // Not listed until some search needs them.
    for (std::size_t i = 0; i < anchors; ++i) {
      const AnchorRecords::Anchor& anchor = records_.anchors[first_anchor + i];
      for (std::uint32_t search = group.first; search < group.end; ++search, share_done_ += share) {
        if (anchor.greatest_moment < plan_.least_moments[search]) continue;
        if (starts == nullptr) {
          const auto sets = std::span(records_.target_sets).subspan(first_anchor, anchors);
          starts = &filler_.lists_.starts({round_.colour, group.targets, sets, pulse_, send});
        }
        launch_.add(search, anchor, {(*starts)[i], (*starts)[i + 1] - (*starts)[i]}, send);
      }
    }
  }

  void send_launch() {
    if (launch_.tickets().empty()) return;
    const Variant& variant = shape_.variant;
    if (variant.counts_work) filler_.laps_.assign(std::vector<cl_uint>(launch_.items()));
    const std::size_t threads = launch_.tickets().size() * variant.group_size;
    Queue& queue = filler_.queue_;
    const double seconds = queue.launch(
        queue.join_kernel(variant, pulse_), threads, variant.group_size, pulse_,
        filler_.tickets_.assign(launch_.tickets()), filler_.searches_.memory(),
        filler_.lists_.memory(), filler_.images_.memory(), filler_.query_sets_.memory(),
        filler_.numbers_.memory(), shape_.rules, round_.cells, filler_.has_pairs_.memory(),
        filler_.report_.assign(std::array{kernel::Report{}}), filler_.laps_.reserve(1),
        cl::Local(shape_.stack_bytes), cl::Local(shape_.rules.slots * sizeof(cl_uint)));

    const kernel::Report report = filler_.report_.read(1).front();
    require_sound(report, 0, threads);
    if (report.too_large == 1) throw DeviceFailure("one target's pairs overflowed their counter");
    if (report.too_large != 0) {
      pace_.most_targets = report.too_large / 2;
      throw StartAgain();
    }
    ++filler_.work_.launches;
    if (variant.counts_work) {
      count_laps();
    } else {
      pace_.learn(launch_.work_of_a_group(), seconds);
    }
    launch_.clear();
  }

  void count_laps() {
    const std::vector<cl_uint> laps = filler_.laps_.read(launch_.items());
    filler_.work_.items += laps.size();
    filler_.work_.laps += std::reduce(laps.begin(), laps.end(), std::uint64_t{0});
    filler_.work_.warp_laps += launch_.warp_laps(laps);
  }

  SparseFiller& filler_;
  const ColourRound& round_;
  const AnchorRecords& records_;
  const SparseShape& shape_;
  SearchPlan plan_;
  double share_done_ = 0;
  Pulse pulse_;
  Pace& pace_;
  SparseLaunch launch_;
};

std::vector<cl_uint> SparseFiller::fill(const ColourRound& round, const AnchorRecords& anchors,
                                        const SparseShape& shape, const core::Poll& poll) {
  return Filling(*this, round, anchors, shape, poll).fill();
}

}  // namespace nqueens::parallel::gpu
