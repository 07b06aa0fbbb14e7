#include <squall/particles/detail/post.hpp>

#include <numeric>

namespace squall::detail {
namespace {

/// The ranks whose blocks touch this one, even at a corner, and this rank itself.
std::vector<int> neighbours_of(const Grid& grid) {
  const int rank = grid.comm().rank();
  std::vector<int> ranks{rank};
  for (int d = 0; d < grid.dimensions(); ++d) {
    for (const int known : std::vector(ranks)) {
      for (const int next : {grid.split(d).before, grid.split(d).after}) {
        if (next != AxisSplit::no_rank) ranks.push_back(known + next - rank);
      }
    }
  }
  std::ranges::sort(ranks);
  ranks.erase(std::ranges::unique(ranks).begin(), ranks.end());
  return ranks;
}

std::int64_t sum_of_counts(const Post::Counts& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

void wait_for_all(std::vector<MPI_Request>& requests) {
  check_mpi(MPI_Waitall(mpi_count(std::ssize(requests)), requests.data(), MPI_STATUSES_IGNORE),
            "MPI_Waitall");
}

}  // namespace

Post::Post(const Grid& grid) : comm_(grid.comm().split(0)), neighbours_(neighbours_of(grid)) {}

bool Post::goes_far(const Counts& leaving) const {
  std::int64_t near = 0;
  for (const int rank : neighbours_) near += leaving[rank];
  return near < sum_of_counts(leaving);
}

Post::Counts Post::from_neighbours(const Counts& leaving) const {
  const Communicator::Waiting waiting(comm_);
  Counts arriving(comm_.size());
  std::vector<MPI_Request> requests;
  for (const int rank : neighbours_) {
    check_mpi(
        MPI_Irecv(&arriving[rank], 1, MPI_INT64_T, rank, 0, comm_.get(), &requests.emplace_back()),
        "MPI_Irecv");
    check_mpi(
        MPI_Isend(&leaving[rank], 1, MPI_INT64_T, rank, 0, comm_.get(), &requests.emplace_back()),
        "MPI_Isend");
  }
  wait_for_all(requests);
  return arriving;
}

Post::Counts Post::from_all(const Counts& leaving) const {
  Counts ones(leaving.size(), 1);
  return comm_.all_to_all(leaving, ones);
}

void Post::send_and_receive(int words, const double* outgoing, const Counts& leaving,
                            double* incoming, const Counts& arriving) const {
  constexpr std::int64_t most_words = 1 << 27;  // in one message
  const Communicator::Waiting waiting(comm_);
  std::vector<MPI_Request> requests;
  const auto post_all = [&](auto* place, const Counts& counts, auto post, const char* call) {
    for (int rank = 0; rank < comm_.size(); ++rank) {
      for (std::int64_t left = counts[rank] * words; left > 0; left -= most_words) {
        const int size = mpi_count(std::min(left, most_words));
        check_mpi(post(place, size, MPI_DOUBLE, rank, 1, comm_.get(), &requests.emplace_back()),
                  call);
        place += size;
      }
    }
  };
  post_all(incoming, arriving, MPI_Irecv, "MPI_Irecv");
  post_all(outgoing, leaving, MPI_Isend, "MPI_Isend");
  wait_for_all(requests);
}

void Post::trade(const DefaultExec& exec, int words, const double* outgoing, const Counts& leaving,
                 double* incoming, const Counts& arriving) {
  static const std::string label = "squall::particles::post";
  if (comm_.halo_path() == HaloPath::direct) {
    exec.fence(label);
    return send_and_receive(words, outgoing, leaving, incoming, arriving);
  }
  // Pinned memory is slow to get, so each buffer lasts until it is too small, or far too large.
  const auto part_of = [&](Staging& buffer, const Counts& counts) {
    const auto size = static_cast<std::size_t>(sum_of_counts(counts) * words);
    if (buffer.size() < size || buffer.size() > 16 * size + (1 << 20)) {
      exec.fence(label);
      buffer = {};
      buffer = Staging(uninitialized(label), size + size / 4);
    }
    return Kokkos::subview(buffer, std::pair(std::size_t{0}, size));
  };
  const auto sent = part_of(sent_, leaving);
  const auto received = part_of(received_, arriving);
  Kokkos::deep_copy(exec, sent, Kokkos::View<const double*, DefaultExec>(outgoing, sent.size()));
  exec.fence(label);
  send_and_receive(words, sent.data(), leaving, received.data(), arriving);
  Kokkos::deep_copy(exec, Kokkos::View<double*, DefaultExec>(incoming, received.size()), received);
}

}  // namespace squall::detail
