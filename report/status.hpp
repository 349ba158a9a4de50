// All that some checkpoints say of their job: what is done, whether there is a total, and how much
// of it has been confirmed. `status`, `merge`, `verify` and `report` each tell a part of this.
//
// It also describes files whose counts cannot all be right, since that is when it is needed most,
// but then it has no total.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "parallel/checkpoint/evidence.hpp"
#include "parallel/checkpoint/reader.hpp"
#include "parallel/checkpoint/total.hpp"

namespace nqueens::report {

using Files = std::vector<std::filesystem::path>;

struct ShardStatus {
  parallel::Shard shard;
  parallel::Summary summary;
};

struct Status {
  parallel::Checkpoint checkpoint;
  parallel::Summary summary;
  parallel::Evidence evidence;
  std::optional<ShardStatus> shard{};  ///< If all the counting runs had the same one.
  std::optional<core::Count> total{};
  std::string fault{};  ///< Why the counts cannot all be right. Empty if nothing says so.

  std::optional<bool> is_running{};
  Files files_in_use{};
};

Status status_of(parallel::Checkpoint checkpoint);

/// It takes no lock, so it can watch a count that is under way.
Status read_status(const Files& files, const parallel::Warn& warn, const std::stop_token& stop = {},
                   const parallel::Onlooker& onlooker = {});

/// The runs that have one label or, of those with none, one CPU or device.
struct Machine {
  std::string name{};
  std::set<std::string> hardware{};
  std::uint64_t runs = 0;

  // Of its counting runs, added up as in parallel::RunRecord.
  double seconds = 0;
  parallel::Portion counted{};
  core::UnitId checked = 0;

  // Of its recounts of other runs' units.
  double recount_seconds = 0;
  core::UnitId recounted = 0;

  core::UnitId wrong = 0;
  std::vector<parallel::RunId> wrong_runs{};

  /// What the whole job would take it, at its pace so far.
  std::optional<double> job_seconds{};
};

/// Those with wrong units first, and then those that did most.
std::vector<Machine> machines_of(const parallel::Evidence& evidence);

/// The share of the job's work, and of the solutions so far.
double share_of_work(const parallel::Portion& portion, const parallel::Evidence& evidence);
double share_of_total(const parallel::Portion& portion, const parallel::Evidence& evidence);

/// As in "1 unit" and "20 units".
std::string count_of(std::uint64_t count, std::string_view noun);

/// As in "20 of 6136 units, 1.2% of the work and 2.0% of the total".
std::string confirmed_in_words(const Status& status);

/// As in "15 by the other join, 5 by the slow checker".
std::string means_in_words(const Status& status);

/// As in "2 x avx2" or "8 x sse4, other join".
std::string workers_in_words(const parallel::RunInfo& run);

/// A list of runs or machines is cut short beyond this.
inline constexpr std::size_t kMostRows = 20;

struct StatusView {
  bool by_machine = false;
  bool lists_all = false;
};

std::string status_text(const Status& status, const StatusView& view);

/// One object, on one line.
std::string status_json(const Status& status);

/// The value of that object's "confirmed".
std::string confirmed_json(const Status& status);

}  // namespace nqueens::report
