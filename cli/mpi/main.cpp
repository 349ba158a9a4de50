// nqueens-mpi: `nqueens count` on every node of an MPI job. Only rank 0 reads the command line and
// prints; the others take their orders from it.
#include <fmt/format.h>

#include "cli/args/options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/count.hpp"
#include "cli/terminal/output.hpp"
#include "parallel/mpi/cluster.hpp"

namespace nqueens::cli {
namespace {

namespace mpi = parallel::mpi;

constexpr std::string_view kExamples = R"(
  mpirun -n 4 nqueens-mpi 24 --checkpoint q24.txt
  mpirun -n 4 nqueens-mpi resume q24.txt
  mpirun --map-by ppr:1:node --bind-to none nqueens-mpi 26 --checkpoint q26.txt
)";

mpi::Channel& channel() {
  static mpi::Channel channel;
  return channel;
}

mpi::Leader& leader() {
  static mpi::Leader leader(channel());
  return leader;
}

/// Runs count_with or resume_with.
template <auto kBody>
int on_all_ranks(const Arguments& typed) {
  mpi::NodeChoices choices{typed.value(kSimd), read_threads(typed)};
  if (!choices.threads && typed.has(kGpu)) choices.threads = 0;
  Arguments arguments = typed;
  if (!choices.threads) arguments.add(kThreads, std::to_string(channel().node().threads));
  return kBody([&](const parallel::Job& job) { return leader().count(job, choices); }, arguments);
}

int lead(int argc, char** argv) {
  Command count = count_command();
  count.examples = kExamples;
  count.run = on_all_ranks<count_with>;
  Command resume = resume_command();
  resume.examples = "  mpirun -n 4 nqueens-mpi resume q24.txt";
  resume.run = on_all_ranks<resume_with>;
  const int status = run_program({.name = "nqueens-mpi",
                                  .summary = "Counts N-Queens solutions on the nodes of an MPI job",
                                  .commands = {count, resume},
                                  .examples = kExamples},
                                 argc, argv);
  leader().finish(status);
  return status;
}

int follow() {
  try {
    mpi::follow(channel());
  } catch (const std::exception& error) {
    note(fmt::format("rank {}: {}", channel().rank(), error.what()));
    channel().abort(kFailed);
  }
  return kDone;
}

}  // namespace
}  // namespace nqueens::cli

int main(int argc, char** argv) {
  using namespace nqueens::cli;
  try {
    return channel().rank() == mpi::kLeader ? lead(argc, argv) : follow();
  } catch (...) {
    return report_current_exception();
  }
}
