#include <checks/trial.hpp>

#include <19_messages.hpp>

#include <squall/comm/communicator.hpp>

namespace squall::lesson {

bool has_posted_a_receive = false;
bool has_sent_blindly = false;

/// Every rank draws the cells of all, and so knows what its neighbours hold.
void try_ring(Dice dice, const Communicator& ring, const std::string& hint) {
  const int width = dice.between(2, 4);
  std::vector<std::vector<double>> lines(ring.size());
  for (std::vector<double>& each : lines) each = dice.numbers(dice.between(20, 30));
  const std::vector<double>& left = lines[(ring.rank() + ring.size() - 1) % ring.size()];
  const std::vector<double>& right = lines[(ring.rank() + 1) % ring.size()];
  std::vector<double> line = lines[ring.rank()];
  std::vector<double> expected = line;
  std::copy_n(left.end() - width - width, width, expected.begin());
  std::copy_n(right.begin() + width, width, expected.end() - width);

  has_posted_a_receive = has_sent_blindly = false;
  fill_ghosts(line.data(), static_cast<int>(line.size()), width, ring.get());
  require(!has_sent_blindly,
          "MPI_Send may wait for its receive, so with large messages every rank would wait for "
          "ever. Post the receives first with MPI_Irecv, or use MPI_Sendrecv");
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

// MPI's interface for profilers lets these two watch the answer's calls.

extern "C" int MPI_Irecv(void* buf, int count, MPI_Datatype datatype, int source, int tag,
                         MPI_Comm comm, MPI_Request* request) {
  squall::lesson::has_posted_a_receive = true;
  return PMPI_Irecv(buf, count, datatype, source, tag, comm, request);
}

extern "C" int MPI_Send(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                        MPI_Comm comm) {
  if (!squall::lesson::has_posted_a_receive) squall::lesson::has_sent_blindly = true;
  return PMPI_Send(buf, count, datatype, dest, tag, comm);
}
