#include <squall/comm/detail/channel.hpp>

namespace squall::detail {
namespace {

/// A count of MPI has 31 bits, so a message goes in the largest words that fill it.
std::pair<int, MPI_Datatype> in_words(std::int64_t bytes) {
  if (bytes % 8 == 0) return {mpi_count(bytes / 8), MPI_UINT64_T};
  return {mpi_count(bytes), MPI_BYTE};
}

}  // namespace

void Requests::add_receive(void* data, std::int64_t bytes, int rank, int tag, MPI_Comm comm) {
  const auto [count, type] = in_words(bytes);
  check_mpi(MPI_Recv_init(data, count, type, rank, tag, comm, &all_.emplace_back(MPI_REQUEST_NULL)),
            "MPI_Recv_init");
}

void Requests::add_send(const void* data, std::int64_t bytes, int rank, int tag, MPI_Comm comm) {
  const auto [count, type] = in_words(bytes);
  check_mpi(MPI_Send_init(data, count, type, rank, tag, comm, &all_.emplace_back(MPI_REQUEST_NULL)),
            "MPI_Send_init");
}

void Requests::clear() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  for (MPI_Request& request : all_) {
    if (finalized == 0 && request != MPI_REQUEST_NULL) MPI_Request_free(&request);
  }
  all_.clear();
}

void Requests::start_all() {
  for (std::size_t n = 0; n < all_.size(); ++n) start(n);
}

bool Requests::has_ended(std::size_t n) {
  int done = 0;
  check_mpi(MPI_Test(&all_[n], &done, MPI_STATUS_IGNORE), "MPI_Test");
  return done != 0;
}

void Requests::wait_all() {
  check_mpi(MPI_Waitall(mpi_count(std::ssize(all_)), all_.data(), MPI_STATUSES_IGNORE),
            "MPI_Waitall");
}

}  // namespace squall::detail
