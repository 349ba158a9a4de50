#include <chrono>
#include <future>
#include <set>
#include <sstream>
#include <stdexcept>

#include "parallel/ledger.hpp"
#include "parallel/mpi/cluster.hpp"
#include "parallel/schedule/cancel.hpp"

namespace nqueens::parallel::mpi {
namespace {

/// What follower.cpp reads. Threads of -1 leave the number to each node.
std::string write_order(const Identity& identity, const Job& job, const NodeChoices& choices) {
  std::string order = LineFormat(identity).header() + choices.simd.value_or("") + '\n' +
                      job.shard.name() + ' ' + std::to_string(choices.threads.value_or(-1));
  if (!job.gpus) return order;
  order += " devices";
  for (const int number : *job.gpus) order += ' ' + std::to_string(number);
  return order;
}

bool is_ready(const std::future<void>& future) {
  return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::string from_rank(int rank, const std::string& text) {
  return "rank " + std::to_string(rank) + ": " + text;
}

}  // namespace

/// One call of `count`.
class Leader::Count {
 public:
  Count(Leader& leader, Job job)
      : leader_(leader),
        job_(on_this_node(std::move(job))),
        ledger_(job_, leader.channel_.ranks()) {
    for (int rank = 0; rank < leader.channel_.ranks(); ++rank) able_.insert(rank);
  }

  JobResult run(const NodeChoices& choices) {
    go_round(Tag::kJob, write_order(ledger_.identity(), job_, choices));
    while (!last_retirement_.empty() && ledger_.requeue()) go_round(Tag::kAgain, "");
    return ledger_.finish();
  }

 private:
  Job on_this_node(Job job) {
    relay_.emplace(job.stop, [this] { stop_.request_stop(); });
    job.stop = stop_.get_token();
    job.processes_on_node = leader_.channel_.node().ranks;
    job.rank_on_node = leader_.channel_.node().rank;
    return job;
  }

  /// Has every rank that is able count until the queue is empty.
  void go_round(Tag tag, const std::string& order) {
    std::future<void> counting;
    for (const int rank : able_) {
      if (rank == kLeader) continue;
      leader_.channel_.send(rank, tag, order);
      ++leader_.followers_at_work_;
    }
    try {
      if (able_.empty()) throw DeviceFailure(last_retirement_);
      if (able_.contains(kLeader)) {
        counting = std::async(std::launch::async, [this] { ledger_.count_here(); });
      }
      while (leader_.followers_at_work_ > 0) {
        throw_if_stopped(job_.stop);
        if (is_ready(counting)) collect(counting);
        if (const std::optional<Message> message = leader_.channel_.poll()) {
          answer(*message);
        } else {
          ledger_.add_units({}, 0);  // Keeps watch on the checkpoint after this node's last unit.
        }
      }
      if (counting.valid()) collect(counting);
    } catch (...) {
      stop_.request_stop();
      ledger_.save();
      throw;
    }
  }

  void collect(std::future<void>& counting) {
    try {
      counting.get();
    } catch (const DeviceFailure& failure) {
      retire(kLeader, failure.what());
    }
  }

  void answer(const Message& message) {
    const auto& [rank, tag, text] = message;
    if (tag == Tag::kAsk)
      return leader_.channel_.send(rank, Tag::kUnits, next_batches(std::stoi(text)));
    if (tag == Tag::kLines) return add_lines(rank, text);
    if (tag == Tag::kWarning) return warn(from_rank(rank, text));

    --leader_.followers_at_work_;
    if (tag == Tag::kRetired) return retire(rank, text);
    if (tag == Tag::kRefused) throw std::invalid_argument(from_rank(rank, text));
    if (tag == Tag::kRecount) {
      const std::size_t end = text.find('\n');
      const Claim recount = read_lines(rank, text.substr(0, end)).claims.at(0);
      throw ledger_.add_recount(recount.unit, recount.count, from_rank(rank, text.substr(end + 1)));
    }
    if (tag != Tag::kDone) throw std::runtime_error(from_rank(rank, text));
    Audit audit;
    std::istringstream(text) >> audit.device_units >> audit.recounted;
    ledger_.add_audit(audit);
  }

  std::string next_batches(int count) {
    std::string text;
    for (const Batch& batch : ledger_.queue().take_batches(count)) {
      for (const core::UnitId unit : batch) text += std::to_string(unit) + ' ';
      text += '\n';
    }
    return text;
  }

  Checkpoint read_lines(int rank, const std::string& text) const {
    Checkpoint news{ledger_.identity()};
    const LineFormat format(news.identity);
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      if (format.parse_into(news, line)) continue;
      throw std::runtime_error("rank " + std::to_string(rank) + " sent a damaged line");
    }
    return news;
  }

  void add_lines(int rank, const std::string& text) {
    const Checkpoint news = read_lines(rank, text);
    for (const auto& [id, run] : news.runs) ledger_.add_run(run);
    std::vector<FinishedUnit> units;
    for (const Claim& claim : news.claims) units.push_back({claim.unit, claim.count, 0});
    ledger_.add_units(units, news.claims.at(0).run);
  }

  void retire(int rank, const std::string& reason) {
    able_.erase(rank);
    last_retirement_ = from_rank(rank, reason);
    if (!able_.empty()) warn(last_retirement_ + "; the other ranks take its units");
  }

  void warn(const std::string& text) const {
    if (job_.on_warning) job_.on_warning(text);
  }

  Leader& leader_;
  std::stop_source stop_;  // Also ends this node's counting when serving the others fails.
  std::optional<std::stop_callback<std::function<void()>>> relay_;
  Job job_;
  Ledger ledger_;
  std::set<int> able_;
  std::string last_retirement_;
};

JobResult Leader::count(const Job& job, const NodeChoices& choices) {
  return Count(*this, job).run(choices);
}

void Leader::finish(int status) {
  if (followers_at_work_ > 0) channel_.abort(status);
  for (int rank = 1; rank < channel_.ranks(); ++rank) channel_.send(rank, Tag::kDismiss);
}

}  // namespace nqueens::parallel::mpi
