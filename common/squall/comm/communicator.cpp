#include <squall/comm/communicator.hpp>

#include <squall/comm/detail/duplicate.hpp>
#include <squall/comm/detail/held_messages.hpp>
#include <squall/timer/detail/running.hpp>
#include <squall/timer/timer.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <optional>

namespace squall {
namespace {

/// Like std::uncaught_exceptions(), this is part of the state of a thread that is unwinding.
thread_local std::weak_ptr<int> latest_shared_error;

/// An MPI type of a fixed number of bytes.
class Bytes {
public:
  explicit Bytes(int count) {
    check_mpi(MPI_Type_contiguous(count, MPI_BYTE, &type_), "MPI_Type_contiguous");
    check_mpi(MPI_Type_commit(&type_), "MPI_Type_commit");
  }
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  ~Bytes() { MPI_Type_free(&type_); }
  MPI_Datatype get() const { return type_; }

private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

/// Counts, and where each rank's part starts, as MPI wants them.
struct Parts {
  std::vector<int> counts;
  std::vector<int> starts{0};

  template <class T> explicit Parts(const std::vector<T>& sizes) {
    for (const std::int64_t size : sizes) {
      counts.push_back(mpi_count(size));
      starts.push_back(mpi_count(starts.back() + size));
    }
  }
};

}  // namespace

void check_mpi(int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> message{};
  int length = 0;
  MPI_Error_string(status, message.data(), &length);
  fail(call, " failed: ", message.data());
}

int mpi_count(std::int64_t count) {
  require(count <= std::numeric_limits<int>::max(), "a message of ", count,
          " items is more than MPI can send at once; use more ranks");
  return static_cast<int>(count);
}

SharedError::SharedError(const std::string& message)
    : Error(message), token_(std::make_shared<int>()) {
  latest_shared_error = token_;
}

bool SharedError::in_flight() { return !latest_shared_error.expired(); }

Communicator::Communicator(MPI_Comm handle)
    : handle_(std::make_shared<MPI_Comm>(handle)), duplicate_(detail::Duplicate::of(handle)) {
  check_mpi(MPI_Comm_rank(handle, &rank_), "MPI_Comm_rank");
  check_mpi(MPI_Comm_size(handle, &size_), "MPI_Comm_size");
}

MPI_Comm Communicator::get() const {
  if (!has_mpi()) throw Unavailable("that needs MPI, which has not been started");
  return *handle_;
}

detail::Duplicate& Communicator::duplicate() const {
  get();
  return *duplicate_;
}

MPI_Comm Communicator::copy() const { return duplicate().get(); }

Communicator::Waiting::Waiting(const Communicator& comm) : waits_(*comm.waits_) {
  detail::HeldMessages::post_all();
  ++waits_;
}

Communicator Communicator::own(MPI_Comm handle) const {
  Communicator owner(handle);
  owner.waits_ = waits_;
  owner.halo_path_ = halo_path_;
  owner.nccl_ = nccl_;
  owner.loops_back_ = loops_back_;
  owner.handle_ = std::shared_ptr<MPI_Comm>(new MPI_Comm(handle), [](MPI_Comm* last) {
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (finalized == 0) MPI_Comm_free(last);
    delete last;
  });
  return owner;
}

void Communicator::throw_mpi_errors() const {
  for (MPI_Comm handle : {get(), copy()})
    check_mpi(MPI_Comm_set_errhandler(handle, MPI_ERRORS_RETURN), "MPI_Comm_set_errhandler");
}

Communicator Communicator::split(int colour) const {
  if (!has_mpi()) return *this;
  const Waiting waiting(*this);
  MPI_Comm part = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split(copy(), colour, rank_, &part), "MPI_Comm_split");
  return own(part);
}

Communicator Communicator::node() const {
  if (!has_mpi()) return *this;
  const Waiting waiting(*this);
  MPI_Comm part = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split_type(copy(), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &part),
            "MPI_Comm_split_type");
  return own(part);
}

void Communicator::barrier() const {
  if (!has_mpi()) return;
  const Waiting waiting(*this);
  check_mpi(MPI_Barrier(copy()), "MPI_Barrier");
}

void Communicator::reduce_in_place(void* values, int count, MPI_Datatype type, MPI_Op op) const {
  if ((size_ == 1 && !loops_back_) || count == 0 || !has_mpi()) return;
  std::optional<ScopedTimer> timer;
  if (detail::is_being_timed()) timer.emplace("all reduce", Fence::no);
  const Waiting waiting(*this);
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, values, count, type, op, copy()), "MPI_Allreduce");
}

Communicator::Addition::Addition(int bytes, MPI_User_function* add) {
  check_mpi(MPI_Type_contiguous(bytes, MPI_BYTE, &type), "MPI_Type_contiguous");
  check_mpi(MPI_Type_commit(&type), "MPI_Type_commit");
  check_mpi(MPI_Op_create(add, 1, &op), "MPI_Op_create");
}

std::string Communicator::broadcast(std::string value, int root) const {
  if (!has_mpi()) return value;
  const Waiting waiting(*this);
  int length = mpi_count(std::ssize(value));
  check_mpi(MPI_Bcast(&length, 1, MPI_INT, root, copy()), "MPI_Bcast");
  value.resize(length);
  check_mpi(MPI_Bcast(value.data(), length, MPI_CHAR, root, copy()), "MPI_Bcast");
  return value;
}

std::string Communicator::gather_bytes(const std::string& mine, Receivers receivers) const {
  if (!has_mpi()) return mine;
  const Waiting waiting(*this);
  const int count = mpi_count(std::ssize(mine));
  std::vector<int> counts(size_);
  check_mpi(MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, copy()), "MPI_Allgather");
  const Parts parts(counts);
  std::string joined(is_root() || receivers == Receivers::all ? parts.starts.back() : 0, '\0');
  if (receivers == Receivers::all) {
    check_mpi(MPI_Allgatherv(mine.data(), count, MPI_BYTE, joined.data(), counts.data(),
                             parts.starts.data(), MPI_BYTE, copy()),
              "MPI_Allgatherv");
  } else {
    check_mpi(MPI_Gatherv(mine.data(), count, MPI_BYTE, joined.data(), counts.data(),
                          parts.starts.data(), MPI_BYTE, 0, copy()),
              "MPI_Gatherv");
  }
  return joined;
}

void Communicator::all_to_all_bytes(const void* values, int bytes_each,
                                    std::vector<std::int64_t>& counts,
                                    const std::function<void*(std::size_t)>& make_room) const {
  if (!has_mpi()) {
    std::copy_n(static_cast<const char*>(values), counts.at(0) * bytes_each,
                static_cast<char*>(make_room(counts[0])));
    return;
  }
  const Waiting waiting(*this);
  const Parts sent(counts);
  check_mpi(MPI_Alltoall(MPI_IN_PLACE, 0, MPI_LONG_LONG, counts.data(), 1, MPI_LONG_LONG, copy()),
            "MPI_Alltoall");
  const Parts received(counts);
  const Bytes item(bytes_each);
  check_mpi(MPI_Alltoallv(values, sent.counts.data(), sent.starts.data(), item.get(),
                          make_room(received.starts.back()), received.counts.data(),
                          received.starts.data(), item.get(), copy()),
            "MPI_Alltoallv");
}

void Communicator::all_succeed(const std::function<void()>& work) const {
  if (!has_mpi()) return work();
  std::string message;
  int first_failed = size_;
  try {
    work();
  } catch (const std::bad_alloc&) {
    message = "out of host memory";
    first_failed = rank_;
  } catch (const std::exception& error) {
    message = error.what();
    first_failed = rank_;
  }
  first_failed = min(first_failed);
  if (first_failed < size_) throw SharedError(broadcast(message, first_failed));
}

void Communicator::on_root(const std::function<void()>& work) const {
  all_succeed([&] {
    if (is_root()) work();
  });
}

}  // namespace squall
