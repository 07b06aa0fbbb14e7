// A stand-in for NCCL in host memory, on MPI_COMM_WORLD. It keeps NCCL's rules: messages have no
// tags and are paired by their order, a wrong size goes unnoticed, and what is queued after a group
// waits for that group.

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <list>
#include <vector>

namespace {

struct Id {
  int root;  // in MPI_COMM_WORLD
  int tag;
  std::array<char, 120> unused;
};

struct Comm {
  std::vector<int> ranks;  // in MPI_COMM_WORLD
  int tag;
};

struct Receive {
  void* data;
  std::size_t bytes;
  int rank;
  int tag;
};

std::vector<Receive> receives;
std::list<std::pair<MPI_Request, std::vector<char>>> sends;

bool has_left(std::pair<MPI_Request, std::vector<char>>& send) {
  int done = 0;
  MPI_Test(&send.first, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int ncclGetVersion(int* version) {
  *version = 20700;
  return 0;
}

const char* ncclGetErrorString(int /*status*/) { return "an error of the stand-in"; }

int ncclGetUniqueId(Id* id) {
  static int made = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &id->root);
  id->tag = 1000 + 64 * made++ + id->root;
  return 0;
}

int ncclCommInitRank(Comm** comm, int size, Id id, int rank) {
  *comm = new Comm{std::vector<int>(size, id.root), id.tag};
  int* const ranks = (*comm)->ranks.data();
  if (rank > 0) {
    MPI_Send(&rank, 1, MPI_INT, id.root, id.tag, MPI_COMM_WORLD);
    return MPI_Recv(ranks, size, MPI_INT, id.root, id.tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  for (int n = 1; n < size; ++n) {
    MPI_Status status;
    MPI_Recv(&rank, 1, MPI_INT, MPI_ANY_SOURCE, id.tag, MPI_COMM_WORLD, &status);
    ranks[rank] = status.MPI_SOURCE;
  }
  for (int n = 1; n < size; ++n) MPI_Send(ranks, size, MPI_INT, ranks[n], id.tag, MPI_COMM_WORLD);
  return 0;
}

int ncclCommDestroy(Comm* comm) {
  delete comm;
  return 0;
}

int ncclCommAbort(Comm* comm) { return ncclCommDestroy(comm); }

int ncclGroupStart() { return 0; }

int ncclSend(const char* data, std::size_t bytes, int /*type*/, int rank, Comm* comm, void*) {
  auto& [request, copy] = sends.emplace_back(MPI_REQUEST_NULL, std::vector(data, data + bytes));
  return MPI_Isend(copy.data(), static_cast<int>(bytes), MPI_BYTE, comm->ranks[rank], comm->tag,
                   MPI_COMM_WORLD, &request);
}

int ncclRecv(void* data, std::size_t bytes, int /*type*/, int rank, Comm* comm, void*) {
  receives.push_back({data, bytes, comm->ranks[rank], comm->tag});
  return 0;
}

int ncclGroupEnd() {
  for (const auto& [data, bytes, rank, tag] : receives) {
    MPI_Status status;
    int count = 0;
    MPI_Probe(rank, tag, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &count);
    std::vector<char> message(count);
    MPI_Recv(message.data(), count, MPI_BYTE, rank, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    std::copy_n(message.begin(), std::min(bytes, message.size()), static_cast<char*>(data));
  }
  receives.clear();
  while (!sends.empty()) sends.remove_if(has_left);
  return 0;
}

int ncclAllGather(const char* own, char* all, std::size_t bytes, int type, Comm* comm,
                  void* stream) {
  for (int rank = 0; rank < std::ssize(comm->ranks); ++rank) {
    ncclSend(own, bytes, type, rank, comm, stream);
    ncclRecv(all + rank * bytes, bytes, type, rank, comm, stream);
  }
  return ncclGroupEnd();
}

int ncclAllReduce(const std::uint64_t* terms, std::uint64_t* sums, std::size_t count, int type,
                  int operation, Comm* comm, void* stream) {
  if (type != 5 || operation != 0) return 4;  // It knows only sums of unsigned words.
  std::vector<std::uint64_t> all(count * comm->ranks.size());
  ncclAllGather(reinterpret_cast<const char*>(terms), reinterpret_cast<char*>(all.data()),
                8 * count, 0, comm, stream);
  std::fill_n(sums, count, 0);
  for (std::size_t n = 0; n < all.size(); ++n) sums[n % count] += all[n];
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
