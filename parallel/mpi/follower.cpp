#include <iterator>
#include <mutex>
#include <set>
#include <sstream>

#include "parallel/checkpoint/lines.hpp"
#include "parallel/machine/threads.hpp"
#include "parallel/mpi/cluster.hpp"
#include "parallel/workforce.hpp"

namespace nqueens::parallel::mpi {
namespace {

/// The line to the leader, which all of a node's threads share. If their loop ends early, the units
/// that they still hold are unfinished, and the leader deals them again.
class Uplink final : public UnitSource {
 public:
  explicit Uplink(Channel& channel) : channel_(channel) {}

  std::vector<Stretch> take(const Request& request) override {
    const std::lock_guard lock(mutex_);
    channel_.send(kLeader, Tag::kAsk,
                  std::to_string(request.workers) + ' ' + std::to_string(request.batch) + ' ' +
                      std::to_string(request.longest) + ' ' + std::to_string(request.shortest));
    std::istringstream lines(channel_.receive().text);
    std::vector<Stretch> stretches;
    for (std::string line; std::getline(lines, line);) {
      std::istringstream numbers(line);
      stretches.push_back(Stretch(std::istream_iterator<core::UnitId>(numbers), {}));
    }
    return stretches;
  }

  void send(Tag tag, const std::string& text = "") {
    const std::lock_guard lock(mutex_);
    channel_.send(kLeader, tag, text);
  }

 private:
  Channel& channel_;
  std::mutex mutex_;
};

Identity read_identity(const std::string& order) {
  return parse_header(order.substr(0, order.find('\n'))).value();
}

Job read_job(const std::string& order, const NodeShare& node, const gpu::CardsOnNode& cards,
             Uplink& leader) {
  std::istringstream fields(order);
  std::string header, simd, kind, shard, devices;
  int join = 0, threads = 0;
  bool has_checkpoint = false;
  std::getline(std::getline(fields, header), simd) >> kind >> shard >> join >> has_checkpoint >>
      threads >> devices;
  Job job{.board = read_identity(order).board,
          .simd = simd.empty() ? core::best_simd() : core::simd_named(simd),
          .join = join < 0 ? std::nullopt : std::optional(static_cast<core::Join>(join)),
          .threads = threads < 0 ? node.threads : threads,
          .shard = parse_shard(shard, kind == "part").value(),
          .on_warning = [&leader](const std::string& text) { leader.send(Tag::kWarning, text); },
          .processes_on_node = node.ranks,
          .rank_on_node = node.rank,
          .cards_on_node = cards,
          .is_recorded_elsewhere = has_checkpoint};
  if (!devices.empty()) job.gpus = std::vector<int>(std::istream_iterator<int>(fields), {});
  return job;
}

/// This rank's part in one job.
class Shift {
 public:
  Shift(const std::string& order, const Channel& channel, const gpu::CardsOnNode& cards,
        Uplink& leader)
      : leader_(leader),
        identity_(read_identity(order)),
        job_(read_job(order, channel.node(), cards, leader)),
        engine_(engine_for(identity_)),
        workforce_(job_, identity_.engine, *engine_, every_unit(*engine_), 1.0 / channel.ranks()) {}

  const LineFormat& format() const { return format_; }

  /// Counts until the leader's queue is empty.
  Audit work() {
    const auto pass_on = [this](const Report& report) {
      workforce_.split_by_run(report.finished,
                              [this](auto own, const RunInfo& run) { send(own, run); });
    };
    const ThreadLimit limit(workforce_.threads());
    return run_loop(*engine_, leader_, workforce_.crews(),
                    {.report = pass_on, .on_warning = job_.on_warning, .recounting = {job_.simd}})
        .audit;
  }

 private:
  void send(std::span<const FinishedUnit> units, const RunInfo& run) {
    if (units.empty()) return;
    // A run is introduced with its first units, so an idle follower leaves no trace.
    std::string lines = introduced_.insert(run.id).second ? format_.run(run) : "";
    for (const FinishedUnit& unit : units) lines += format_.unit({unit.unit, run.id, unit.count});
    leader_.send(Tag::kLines, lines);
  }

  Uplink& leader_;
  Identity identity_;
  LineFormat format_{identity_};
  Job job_;
  std::unique_ptr<core::Engine> engine_;
  Workforce workforce_;
  std::set<RunId> introduced_;
};

}  // namespace

gpu::CardsOnNode compare_cards(Channel& channel, std::span<const int> numbers) {
  std::string own;
  try {
    for (const std::string& card : gpu::cards_of(gpu::choose_devices(numbers))) own += card + ' ';
  } catch (const std::invalid_argument&) {
    own.clear();  // The rank will say what is wrong when it starts on the job.
  }
  gpu::CardsOnNode cards;
  for (const std::string& text : channel.gather_on_node(own)) {
    std::istringstream words(text);
    cards.emplace_back(std::istream_iterator<std::string>(words),
                       std::istream_iterator<std::string>());
  }
  return cards;
}

// Errors go to the leader, which must first save the lines that are still on their way to it.
void follow(Channel& channel) {
  Uplink leader(channel);
  std::optional<Shift> shift;
  gpu::CardsOnNode cards;
  for (Message order = channel.receive(); order.tag != Tag::kDismiss; order = channel.receive()) {
    if (order.tag == Tag::kCompare) {
      std::istringstream numbers(order.text);
      cards = compare_cards(channel, std::vector<int>(std::istream_iterator<int>(numbers), {}));
      continue;
    }
    try {
      if (order.tag == Tag::kJob) shift.emplace(order.text, channel, cards, leader);
      const Audit audit = shift.value().work();
      leader.send(Tag::kDone,
                  std::to_string(audit.device_units) + ' ' + std::to_string(audit.recounted));
    } catch (const Disagreement& wrong) {
      const std::string line = shift.value().format().unit({wrong.unit, 0, wrong.recount});
      leader.send(Tag::kRecount, line + wrong.what());
    } catch (const DeviceFailure& failure) {
      leader.send(Tag::kRetired, failure.what());
    } catch (const std::invalid_argument& mistake) {
      leader.send(Tag::kRefused, mistake.what());
    } catch (const std::exception& error) {
      leader.send(Tag::kFailed, error.what());
    }
  }
}

}  // namespace nqueens::parallel::mpi
