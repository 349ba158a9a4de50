#include "parallel/checkpoint/copy.hpp"

#include <optional>
#include <random>
#include <stdexcept>

#include "parallel/checkpoint/lines.hpp"
#include "parallel/checkpoint/locked_file.hpp"
#include "parallel/checkpoint/reader.hpp"

namespace nqueens::parallel {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_to_replace(const fs::path& output) {
  throw std::invalid_argument(output.string() +
                              " holds something that would be lost; write to another file");
}

/// Locks the output, so that no count adds to it while it is being replaced. Leaves `file` empty if
/// there is none.
void lock_output(std::optional<LockedFile>& file, const fs::path& output,
                 const std::vector<fs::path>& inputs) {
  if (!fs::is_directory(fs::absolute(output).parent_path())) {
    throw std::invalid_argument("there is no folder for " + output.string());
  }
  if (!fs::exists(output)) return;
  for (const fs::path& input : inputs) {
    if (std::error_code different; fs::equivalent(input, output, different)) {
      throw std::invalid_argument(output.string() + " is also an input; write to another file");
    }
  }
  if (!fs::is_regular_file(output)) refuse_to_replace(output);
  file.emplace(output);
}

/// What the file holds. Throws unless the copy is of the same job, and has each of its units.
Checkpoint to_be_replaced(const LockedFile& file, const Checkpoint& copy) {
  if (file.size_in_place() == 0) return {copy.identity};
  Reading old;
  try {
    old = read_checkpoint(file, {});
  } catch (const std::invalid_argument&) {
    refuse_to_replace(file.path());
  }
  if (!old.checkpoint || old.checkpoint->identity != copy.identity) refuse_to_replace(file.path());
  for (const Claim& claim : old.checkpoint->claims) {
    if (copy.claims_for(claim.unit).empty()) refuse_to_replace(file.path());
  }
  return std::move(*old.checkpoint);
}

/// Throws if the file has another count for a unit.
void carry_over(const LockedFile& file, Checkpoint& copy) {
  Checkpoint replaced = to_be_replaced(file, copy);
  for (const Claim& old : replaced.claims) {
    const core::Count count = copy.claims_for(old.unit).front().count;
    if (count == old.count) continue;
    throw std::runtime_error("conflict: unit " + std::to_string(old.unit) + " is " +
                             core::to_string(old.count) + " in " + file.path().string() + " but " +
                             core::to_string(count) +
                             " in what would replace it; 'nqueens verify' on all the files shows "
                             "which is right");
  }
  for (const RunId run : copy.dropped_runs) replaced.forget_run(run);
  copy.absorb(replaced);
  copy.sort_claims();
}

}  // namespace

std::string checkpoint_text(const Checkpoint& checkpoint) {
  const LineFormat format(checkpoint.identity);
  std::string text = format.header();
  for (const auto& [id, run] : checkpoint.runs) text += format.run(run);
  for (const auto& [id, seconds] : checkpoint.run_seconds) text += format.time(id, seconds);
  for (const Claim& claim : checkpoint.claims) text += format.unit(claim);
  return text;
}

void require_safe_output(const fs::path& output, const Checkpoint& checkpoint,
                         const std::vector<fs::path>& inputs) {
  std::optional<LockedFile> replaced;
  lock_output(replaced, output, inputs);
  if (replaced) to_be_replaced(*replaced, checkpoint);
}

void write_copy(const fs::path& output, Checkpoint checkpoint,
                const std::vector<fs::path>& inputs) {
  std::optional<LockedFile> replaced;
  lock_output(replaced, output, inputs);
  if (replaced) carry_over(*replaced, checkpoint);

  const fs::path destination = fs::weakly_canonical(output);
  const fs::path scratch = destination.string() + ".part-" + std::to_string(std::random_device()());
  LockedFile file(scratch);
  try {
    file.append(checkpoint_text(checkpoint));
    file.sync();
    file.rename(destination);
    file.sync();
  } catch (...) {
    std::error_code ignored;
    fs::remove(scratch, ignored);
    throw;
  }
}

}  // namespace nqueens::parallel
