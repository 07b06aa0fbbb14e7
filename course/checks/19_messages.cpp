#include <checks/trial.hpp>

#include <19_messages.hpp>

#include <squall/comm/communicator.hpp>

#include <list>
#include <map>
#include <set>

namespace squall::lesson {

/// What the answer has asked of MPI. A small test would not show what goes wrong with large
/// messages.
struct Calls {
  bool has_blocking_send = false;
  bool has_waited_too_early = false;
  int open_requests = 0;
  std::multiset<int> receive_tags;
  std::multimap<MPI_Request, int> send_tags;  ///< of those that are open

  /// All ranks run the same code, so a send has its receive if this rank has posted one like it.
  void wait_for(MPI_Request request) {
    const auto send = send_tags.extract(request);
    if (!send) return;
    const auto receive = receive_tags.extract(send.mapped());
    has_waited_too_early |= !receive && !receive_tags.extract(MPI_ANY_TAG);
  }
};

std::optional<Calls> calls;  // while the answer runs
/// MPI may still use these after an answer that has not waited.
std::list<std::vector<double>> buffers;

/// Makes a call that may complete some of these requests.
template <class Call> int completing(int count, MPI_Request* requests, const Call& call) {
  const std::vector<MPI_Request> before(requests, requests + count);
  const int status = call();
  for (int n = 0; calls && n < count; ++n) {
    if (before[n] == MPI_REQUEST_NULL || requests[n] != MPI_REQUEST_NULL) continue;
    --calls->open_requests;
    calls->wait_for(before[n]);
  }
  return status;
}

/// Notes a blocking send, and sends a copy in its place, so that the check cannot hang.
int send_without_blocking(const void* values, int count, MPI_Datatype type, int rank, int tag,
                          MPI_Comm comm) {
  if (!calls) return PMPI_Send(values, count, type, rank, tag, comm);
  calls->has_blocking_send = true;
  int bytes = 0;
  PMPI_Type_size(type, &bytes);
  std::vector<double>& copy = buffers.emplace_back(count * bytes);
  std::memcpy(copy.data(), values, copy.size());
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Isend(copy.data(), count, type, rank, tag, comm, &request);
  return PMPI_Request_free(&request);
}

/// Every rank draws the cells of all, and so knows what its neighbours hold.
void try_ring(Dice dice, const Communicator& ring, const std::string& hint) {
  const int width = dice.between(2, 4);
  std::vector<std::vector<double>> lines(ring.size());
  for (std::vector<double>& each : lines) each = dice.numbers(dice.between(20, 30));
  const std::vector<double>& left = lines[(ring.rank() + ring.size() - 1) % ring.size()];
  const std::vector<double>& right = lines[(ring.rank() + 1) % ring.size()];
  std::vector<double>& line = buffers.emplace_back(lines[ring.rank()]);
  std::vector<double> expected = line;
  std::copy_n(left.end() - width - width, width, expected.begin());
  std::copy_n(right.begin() + width, width, expected.end() - width);

  calls.emplace();
  fill_ghosts(line.data(), static_cast<int>(line.size()), width, ring.get());
  const Calls made = std::exchange(calls, std::nullopt).value_or(Calls());
  require(!made.has_blocking_send,
          "a blocking send may wait for its receive, so with large messages a ring of them can "
          "wait for ever. Begin the transfers with MPI_Irecv and MPI_Isend");
  require(!made.has_waited_too_early,
          "it waits for a send before its receive is posted, so with large messages every rank "
          "would wait for ever. Post the receives first");
  require(made.open_requests <= 0, "it returns without waiting for ", made.open_requests,
          " of its requests, so MPI may still be using the cells. End them with MPI_Waitall");
  require_near(line, expected, 0, hint);
}

void check_messages(Dice& dice) {
  const Communicator world(MPI_COMM_WORLD);
  world.all_succeed([&] {
    try_ring(dice, world,
             "a ghost is wrong. The left ones come from the left neighbour's right edge, and the "
             "other way round");
  });
  try_ring(dice, world.split(world.rank() / 2),
           "a ghost is wrong in a ring of one or two ranks. Both messages then come from the same "
           "rank, so give each direction a tag of its own");
}

const bool has_messages = add_check(19, check_messages);

}  // namespace squall::lesson

// MPI's interface for profilers lets these watch the answer's calls.

using squall::lesson::calls, squall::lesson::completing;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int MPI_Irecv(void* values, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request* request) {
  if (calls) {
    ++calls->open_requests;
    calls->receive_tags.insert(tag);
  }
  return PMPI_Irecv(values, count, type, rank, tag, comm, request);
}

int MPI_Recv(void* values, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
             MPI_Status* status) {
  if (calls) calls->receive_tags.insert(tag);
  return PMPI_Recv(values, count, type, rank, tag, comm, status);
}

int MPI_Isend(const void* values, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request* request) {
  const int status = PMPI_Isend(values, count, type, rank, tag, comm, request);
  if (calls) {
    ++calls->open_requests;
    calls->send_tags.emplace(*request, tag);
  }
  return status;
}

int MPI_Send(const void* values, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm) {
  return squall::lesson::send_without_blocking(values, count, type, rank, tag, comm);
}

int MPI_Ssend(const void* values, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm) {
  return squall::lesson::send_without_blocking(values, count, type, rank, tag, comm);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  return completing(1, request, [&] { return PMPI_Wait(request, status); });
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  return completing(count, requests, [&] { return PMPI_Waitall(count, requests, statuses); });
}

int MPI_Waitany(int count, MPI_Request* requests, int* index, MPI_Status* status) {
  return completing(count, requests, [&] { return PMPI_Waitany(count, requests, index, status); });
}

int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  return completing(1, request, [&] { return PMPI_Test(request, done, status); });
}

int MPI_Testall(int count, MPI_Request* requests, int* done, MPI_Status* statuses) {
  return completing(count, requests, [&] { return PMPI_Testall(count, requests, done, statuses); });
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
