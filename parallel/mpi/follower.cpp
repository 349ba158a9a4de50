#include <iterator>
#include <mutex>
#include <set>
#include <sstream>

#include "parallel/checkpoint/lines.hpp"
#include "parallel/mpi/cluster.hpp"
#include "parallel/schedule/auditor.hpp"
#include "parallel/schedule/machine_share.hpp"
#include "parallel/workforce.hpp"

namespace nqueens::parallel::mpi {
namespace {

/// The line to the leader, which all of a node's threads share.
class Uplink {
 public:
  explicit Uplink(Channel& channel) : channel_(channel) {}

  std::vector<Batch> take_batches(int count) {
    const std::lock_guard lock(mutex_);
    channel_.send(kLeader, Tag::kAsk, std::to_string(count));
    std::istringstream lines(channel_.receive().text);
    std::vector<Batch> batches;
    for (std::string line; std::getline(lines, line);) {
      std::istringstream numbers(line);
      batches.push_back(Batch(std::istream_iterator<core::UnitId>(numbers), {}));
    }
    return batches;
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

Job read_job(const std::string& order, const NodeShare& node) {
  std::istringstream fields(order);
  std::string header, simd, shard, devices;
  int threads = 0;
  std::getline(std::getline(fields, header), simd) >> shard >> threads >> devices;
  Job job{.board = read_identity(order).board,
          .simd = simd.empty() ? core::best_simd() : core::simd_named(simd),
          .threads = threads < 0 ? node.threads : threads,
          .shard = parse_shard(shard).value(),
          .processes_on_node = node.ranks,
          .rank_on_node = node.rank};
  if (!devices.empty()) job.gpus = std::vector<int>(std::istream_iterator<int>(fields), {});
  return job;
}

/// This rank's part in one job.
class Shift {
 public:
  Shift(const std::string& order, const Channel& channel, Uplink& leader)
      : leader_(leader),
        identity_(read_identity(order)),
        engine_(engine_for(identity_)),
        workforce_(read_job(order, channel.node()), identity_.engine, *engine_,
                   every_unit(*engine_), 1.0 / channel.ranks()) {}

  const LineFormat& format() const { return format_; }

  /// Counts until the leader's queue is empty.
  Audit work() {
    if (engine_->unit_count() == 0) return {};
    RunOptions options = workforce_.options();
    options.report = [this](auto units, double /*cost_in_flight*/) {
      workforce_.split_by_run(units, [this](auto own, const RunInfo& run) { send(own, run); });
    };
    options.on_warning = [this](const std::string& text) { leader_.send(Tag::kWarning, text); };
    const ThreadLimit limit(options.threads);
    MachineShare share([this](int count) { return leader_.take_batches(count); },
                       worker_count(options));
    return run(*engine_, share, options).audit;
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
  std::unique_ptr<core::Engine> engine_;
  Workforce workforce_;
  std::set<RunId> introduced_;
};

}  // namespace

// Errors go to the leader, which must first save the lines that are still on their way to it.
void follow(Channel& channel) {
  Uplink leader(channel);
  std::optional<Shift> shift;
  for (Message order = channel.receive(); order.tag != Tag::kDismiss; order = channel.receive()) {
    try {
      if (order.tag == Tag::kJob) shift.emplace(order.text, channel, leader);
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
