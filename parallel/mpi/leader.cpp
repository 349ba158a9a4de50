#include <array>
#include <chrono>
#include <future>
#include <set>
#include <sstream>
#include <stdexcept>

#include "parallel/count.hpp"
#include "parallel/machine/threads.hpp"
#include "parallel/mpi/cluster.hpp"

namespace nqueens::parallel::mpi {
namespace {

std::string spaced(std::span<const int> numbers) {
  std::string text;
  for (const int number : numbers) text += ' ' + std::to_string(number);
  return text;
}

/// What follower.cpp reads. A join or threads of -1 leave the choice to each node.
std::string write_order(const Identity& identity, const Job& job, const NodeChoices& choices) {
  std::string order =
      LineFormat(identity).header() + choices.simd.value_or("") + '\n' + job.shard.label() +
      spaced(std::array{job.join ? static_cast<int>(*job.join) : -1, job.checkpoint.empty() ? 0 : 1,
                        choices.threads.value_or(-1)});
  return job.gpus ? order + " devices" + spaced(*job.gpus) : order;
}

bool is_ready(const std::future<Effort>& future) {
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
      : leader_(leader), job_(on_this_node(std::move(job))), run_(job_, leader.channel_.ranks()) {
    for (int rank = 0; rank < leader.channel_.ranks(); ++rank) able_.insert(rank);
  }

  JobResult lead(const NodeChoices& choices) {
    go_round(Tag::kJob, write_order(run_.identity(), job_, choices));
    while (!last_retirement_.empty() && run_.requeue()) go_round(Tag::kAgain, "");
    return run_.finish(effort_);
  }

 private:
  Job on_this_node(Job job) {
    relay_.emplace(job.stop, [this] { stop_.request_stop(); });
    job.stop = stop_.get_token();
    job.processes_on_node = leader_.channel_.node().ranks;
    job.rank_on_node = leader_.channel_.node().rank;
    if (job.gpus) {
      for (int rank = 1; rank < leader_.channel_.ranks(); ++rank) {
        leader_.channel_.send(rank, Tag::kCompare, spaced(*job.gpus));
      }
      job.cards_on_node = compare_cards(leader_.channel_, *job.gpus);
    }
    return job;
  }

  /// Has every rank that is able count until the queue is empty.
  void go_round(Tag tag, const std::string& order) {
    std::future<Effort> counting;
    for (const int rank : able_) {
      if (rank == kLeader) continue;
      leader_.channel_.send(rank, tag, order);
      ++leader_.followers_at_work_;
    }
    try {
      if (able_.empty()) throw DeviceFailure(last_retirement_);
      if (able_.contains(kLeader)) {
        counting = start_thread([this] { return run_.count_here(); });
      }
      while (leader_.followers_at_work_ > 0) {
        throw_if_stopped(job_.stop);
        if (is_ready(counting)) collect(counting);
        const Stopwatch nap;
        const std::optional<Message> message = leader_.channel_.poll();
        if (!counting.valid()) {
          // What this node's loop does while it runs: notice pauses, and watch the checkpoint.
          run_.ledger().leave_out(pause_within(nap));
          run_.ledger().add_units({}, 0);
        }
        if (message) answer(*message);
      }
      if (counting.valid()) collect(counting);
    } catch (...) {
      stop_.request_stop();
      run_.save();
      throw;
    }
  }

  void collect(std::future<Effort>& counting) {
    try {
      effort_ += counting.get();
    } catch (const DeviceFailure& failure) {
      retire(kLeader, failure.what());
    }
  }

  void answer(const Message& message) {
    const auto& [rank, tag, text] = message;
    if (tag == Tag::kAsk) return leader_.channel_.send(rank, Tag::kUnits, stretches_for(text));
    if (tag == Tag::kLines) return add_lines(rank, text);
    if (tag == Tag::kWarning) return warn(from_rank(rank, text));

    --leader_.followers_at_work_;
    if (tag == Tag::kRetired) return retire(rank, text);
    if (tag == Tag::kRefused) throw std::invalid_argument(from_rank(rank, text));
    if (tag == Tag::kRecount) {
      const std::size_t end = text.find('\n');
      const Claim recount = read_lines(rank, text.substr(0, end)).claims.at(0);
      throw run_.dispute(recount.unit, recount.count, from_rank(rank, text.substr(end + 1)));
    }
    if (tag != Tag::kDone) throw std::runtime_error(from_rank(rank, text));
    Audit audit;
    std::istringstream(text) >> audit.device_units >> audit.recounted;
    effort_.audit += audit;
  }

  std::string stretches_for(const std::string& question) {
    Request request;
    std::istringstream(question) >> request.workers >> request.batch >> request.longest >>
        request.shortest;
    std::string text;
    for (const Stretch& stretch : run_.queue().take(request)) {
      for (const core::UnitId unit : stretch) text += std::to_string(unit) + ' ';
      text += '\n';
    }
    return text;
  }

  Checkpoint read_lines(int rank, const std::string& text) const {
    Checkpoint news{run_.identity()};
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
    for (const auto& [id, run] : news.runs) run_.ledger().add_run(run);
    std::vector<FinishedUnit> units;
    for (const Claim& claim : news.claims) units.push_back({claim.unit, claim.count});
    run_.ledger().add_units(units, news.claims.at(0).run);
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
  Run run_;
  Effort effort_;
  std::set<int> able_;
  std::string last_retirement_;
};

JobResult Leader::count(const Job& job, const NodeChoices& choices) {
  return Count(*this, job).lead(choices);
}

void Leader::finish(int status) {
  if (followers_at_work_ > 0) channel_.abort(status);
  for (int rank = 1; rank < channel_.ranks(); ++rank) channel_.send(rank, Tag::kDismiss);
}

}  // namespace nqueens::parallel::mpi
