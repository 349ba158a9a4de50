#include "parallel/mpi/channel.hpp"

#include <mpi.h>

#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <vector>

#include "parallel/machine/machine.hpp"

// MPI's default is to end the job on any error, so no result is checked here.

namespace nqueens::parallel::mpi {
namespace {

MPI_Comm node_ranks = MPI_COMM_NULL;

/// The items of each rank of this node.
template <class Items>
std::vector<Items> gather(const Items& own, MPI_Datatype type, const NodeShare& node) {
  std::vector<Items> all(node.ranks);
  all[node.rank] = own;
  for (int rank = 0; rank < node.ranks; ++rank) {
    int count = static_cast<int>(all[rank].size());
    MPI_Bcast(&count, 1, MPI_INT, rank, node_ranks);
    all[rank].resize(count);
    MPI_Bcast(all[rank].data(), count, type, rank, node_ranks);
  }
  return all;
}

/// Launchers differ in how many ranks they put on a machine and in how they bind them, so the ranks
/// that share one tell each other which CPUs they may use.
NodeShare share_node() {
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node_ranks);
  NodeShare share;
  MPI_Comm_rank(node_ranks, &share.rank);
  MPI_Comm_size(node_ranks, &share.ranks);
  const std::vector<int> shares = share_cpus(gather(usable_cpus(), MPI_INT, share));
  share.threads = std::min(shares[share.rank], cpu_allowance().threads);
  return share;
}

}  // namespace

Channel::Channel() {
  int support = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &support);
  if (support < MPI_THREAD_SERIALIZED) throw std::runtime_error("this MPI has no thread support");
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
  node_ = share_node();
}

Channel::~Channel() {
  MPI_Comm_free(&node_ranks);
  MPI_Finalize();
}

std::vector<std::string> Channel::gather_on_node(const std::string& own) {
  return gather(own, MPI_CHAR, node_);
}

void Channel::send(int rank, Tag tag, const std::string& text) {
  MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, rank, static_cast<int>(tag),
           MPI_COMM_WORLD);
}

std::optional<Message> Channel::poll() {
  int has_message = 0;
  MPI_Status status;
  // Twice, since a first probe may only make MPI notice what has arrived.
  for (int probe = 0; probe < 2 && has_message == 0; ++probe) {
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_message, &status);
  }
  if (has_message == 0) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
    return std::nullopt;
  }
  int length = 0;
  MPI_Get_count(&status, MPI_CHAR, &length);
  Message message{status.MPI_SOURCE, static_cast<Tag>(status.MPI_TAG), std::string(length, '\0')};
  MPI_Recv(message.text.data(), length, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  return message;
}

Message Channel::receive() {
  for (;;) {
    if (const auto message = poll()) return *message;
  }
}

void Channel::abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace nqueens::parallel::mpi
