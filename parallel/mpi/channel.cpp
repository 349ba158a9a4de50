#include "parallel/mpi/channel.hpp"

#include <mpi.h>

#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <thread>

namespace nqueens::parallel::mpi {

// MPI's default is to end the job on any error, so no result is checked here.

Channel::Channel() {
  int support = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &support);
  if (support < MPI_THREAD_SERIALIZED) throw std::runtime_error("this MPI has no thread support");
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
}

Channel::~Channel() { MPI_Finalize(); }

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
