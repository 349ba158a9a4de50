// nqueens resume: `nqueens count`, with the question taken from a checkpoint.
//
// The header gives the board and the engine, and the runs give the shard and --unique. If the runs
// asked different things, any choice could answer the wrong question, so the user must make it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "cli/args/checkpoint_options.hpp"
#include "cli/args/job_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/count.hpp"
#include "cli/terminal/output.hpp"
#include "parallel/count.hpp"

namespace nqueens::cli {
namespace {

constexpr Option kFile{"FILE", "", "The checkpoint to go on with"};

constexpr std::string_view kExamples = R"(
  nqueens resume q24.txt
  nqueens resume q26-0.txt --threads 8   a part's file goes on with that part
  nqueens resume q26.txt --shard 0/1     all that a merged file lacks
)";

/// Empty if the file's runs counted the whole job.
std::optional<parallel::Shard> recorded_shard(const parallel::Checkpoint& checkpoint,
                                              const std::string& file) {
  const std::vector<parallel::Shard> shards = checkpoint.shards();
  if (shards.size() > 1) {
    constexpr std::size_t kMostNamed = 8;
    std::vector<std::string> names(shards.size());
    std::ranges::transform(shards, names.begin(), [](const parallel::Shard& shard) {
      return shard.is_part ? shard.label() : shard.name();
    });
    std::ranges::sort(names);
    if (names.size() > kMostNamed) {
      names.resize(kMostNamed);
      names.emplace_back("...");
    }
    throw std::invalid_argument(
        fmt::format("{} holds runs of different shards ({}); choose with --shard or --part, where "
                    "0/1 is all",
                    file, fmt::join(names, ", ")));
  }
  if (shards.empty() || shards[0] == parallel::Shard{}) return std::nullopt;
  return shards[0];
}

bool was_unique(const parallel::Checkpoint& checkpoint, const std::string& file) {
  const std::size_t unique_runs = checkpoint.runs_with(parallel::unique_note());
  if (unique_runs == 0 || unique_runs == checkpoint.counting_runs()) return unique_runs != 0;
  throw std::invalid_argument(
      fmt::format("{} holds runs with --unique and without; give --unique, or count all solutions "
                  "with 'nqueens {} --checkpoint FILE'",
                  file, checkpoint.identity.board.size()));
}

}  // namespace

parallel::Job job_to_resume(const std::string& file, Arguments& arguments, bool will_count) {
  if (std::error_code unknown; !std::filesystem::exists(file, unknown) && !unknown) {
    throw std::invalid_argument(fmt::format("there is no file {}", quote(file)));
  }
  // Under the lock, so that a count which is running is reported as that. The file is read again
  // for its units, and any damage is reported then.
  const std::optional<parallel::Checkpoint> checkpoint =
      (will_count ? parallel::read_checkpoint(parallel::LockedFile(file), {})
                  : parallel::read_checkpoint(file, {}))
          .checkpoint;
  if (!checkpoint) {
    throw std::invalid_argument(fmt::format(
        "{} names no job yet; start one with 'nqueens count N --checkpoint FILE'", file));
  }
  const auto has_share = [&] { return arguments.has(kShard) || arguments.has(kPart); };
  if (const auto shard = has_share() ? std::nullopt : recorded_shard(*checkpoint, file)) {
    arguments.add(shard->is_part ? kPart : kShard, shard->name());
  }
  if (will_count && !has_share() && !arguments.has(kUnique) && was_unique(*checkpoint, file)) {
    arguments.add(kUnique, "true");
  }
  check_unique(arguments, checkpoint->identity);
  parallel::Job job = read_job_but_board(arguments);
  job.board = checkpoint->identity.board;
  // Of the engines only a turn's is part of the question. The count takes any other from the file,
  // and must not think that the user named it.
  const core::EngineKind engine = checkpoint->identity.engine;
  if (!job.engine && core::turn_of(engine)) job.engine = engine;
  job.checkpoint = file;
  return job;
}

int resume_with(const Counter& counter, const Arguments& arguments) {
  arguments.refuse_together(kProgress, {kNoProgress});
  const std::optional<std::string> file = arguments.value(kFile);
  if (!file) throw std::invalid_argument("give the checkpoint file to go on with");
  Arguments completed = arguments;
  const parallel::Job job = job_to_resume(*file, completed, /*will_count=*/true);
  return count_jobs(counter, {job}, completed);
}

Command resume_command() {
  return {
      .name = "resume",
      .summary = "Go on with the count that a checkpoint records",
      .options = {kFile, kThreads, kGpu, kEngine, kSimd, kJoin, kJson, kProgress, kNoProgress,
                  kUnique, kShard, kPart, kLabel},
      .examples = kExamples,
      .run = [](const Arguments& arguments) { return resume_with(parallel::count, arguments); }};
}

}  // namespace nqueens::cli
