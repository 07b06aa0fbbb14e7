#pragma once

#include <squall/comm/detail/record.hpp>
#include <squall/runtime/error.hpp>

#include <mpi.h>

#include <atomic>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace squall {
namespace detail {
class Duplicate;
class Nccl;
}  // namespace detail

/// Throws unless an MPI call succeeded.
void check_mpi(int status, const char* call);

/// Narrows a count to what MPI 3.1 takes, or throws.
int mpi_count(std::int64_t count);

/// MPI's name for an arithmetic type.
template <class T> MPI_Datatype mpi_type() {
  if constexpr (std::is_floating_point_v<T>) {
    static_assert(sizeof(T) <= sizeof(double));
    return sizeof(T) == sizeof(float) ? MPI_FLOAT : MPI_DOUBLE;
  } else if constexpr (std::is_signed_v<T>) {
    return sizeof(T) == 1   ? MPI_SIGNED_CHAR
           : sizeof(T) == 2 ? MPI_SHORT
           : sizeof(T) == 4 ? MPI_INT
                            : MPI_LONG_LONG;
  } else {
    static_assert(std::is_unsigned_v<T>);
    return sizeof(T) == 1   ? MPI_UNSIGNED_CHAR
           : sizeof(T) == 2 ? MPI_UNSIGNED_SHORT
           : sizeof(T) == 4 ? MPI_UNSIGNED
                            : MPI_UNSIGNED_LONG_LONG;
  }
}

/// How halo messages travel.
enum class HaloPath : std::uint8_t {
  direct,  ///< MPI is handed the device's own buffers
  staged,  ///< MPI is handed copies in pinned host memory
  nccl,    ///< NCCL takes them from the device, in the order of its stream
};

/// An MPI communicator. Copies share it. Every member from split() on is collective: all ranks must
/// call it, in the same order. Squall's own messages travel on a duplicate of it.
class Communicator {
public:
  /// Refers to a communicator that somebody else owns. The first that is made for a handle is
  /// collective, since it makes the duplicate.
  explicit Communicator(MPI_Comm handle);
  /// One process, whose collectives need no MPI. It reads a program's files for `--describe`.
  static Communicator without_mpi() { return {}; }

  /// Whether it is any other.
  bool has_mpi() const { return handle_ != nullptr; }
  /// The handle, for MPI calls of your own. They cannot meet Squall's. Without MPI it throws an
  /// Unavailable.
  MPI_Comm get() const;
  /// The library's side of it.
  detail::Duplicate& duplicate() const;
  /// This process's number from 0, the number of processes, and whether this one is rank 0.
  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }

  /// The way that halos travel between these ranks, or any part of them. It is `staged` at first,
  /// which is always safe. A program's context has the path that its flags have chosen.
  HaloPath halo_path() const { return halo_path_; }
  /// The same ranks with another path, which must be the same on all. For `nccl` this is
  /// collective, and throws if NCCL cannot be started.
  Communicator with_halo_path(HaloPath path) const;
  /// The library's side of that path. It is null for any other.
  detail::Nccl* nccl() const { return nccl_.get(); }

  /// Whether a rank sends through MPI even what it could keep to itself: the halos of a periodic
  /// axis that it spans, and its sums when it is alone. That runs all of the path between ranks but
  /// the network, and changes no result. Parts of these ranks inherit it.
  bool loops_back() const { return loops_back_; }
  /// The same ranks with that switched on or off.
  Communicator with_loopback(bool loops_back) const {
    Communicator copy = *this;
    copy.loops_back_ = loops_back;
    return copy;
  }

  /// How often this rank has begun or ended a wait for other ranks, here or on a part that was
  /// split from here. It is odd during a wait. Another thread may call this, to watch for a hang.
  std::uint64_t waits() const { return *waits_; }

  /// Counts its own lifetime as such a wait, and first sends the halos of every exchange that has
  /// been started. Put one around a blocking MPI call of your own.
  class Waiting {
  public:
    /// The communicator must outlive it.
    explicit Waiting(const Communicator& comm);
    Waiting(const Waiting&) = delete;
    Waiting& operator=(const Waiting&) = delete;
    ~Waiting() { ++waits_; }

  private:
    std::atomic<std::uint64_t>& waits_;
  };

  /// Has an error of MPI on these ranks, or on parts that are split off later, throw instead of
  /// aborting the job.
  void throw_mpi_errors() const;

  /// The ranks that give the same colour.
  Communicator split(int colour) const;
  /// The ranks on this rank's host.
  Communicator node() const;

  /// Returns when every rank has called it.
  void barrier() const;

  /// The sum, the least and the greatest of all ranks' values, on every rank. The bits of a sum of
  /// doubles depend on the number of ranks.
  template <class T> T sum(T value) const { return reduce(value, MPI_SUM); }
  template <class T> T min(T value) const { return reduce(value, MPI_MIN); }
  template <class T> T max(T value) const { return reduce(value, MPI_MAX); }
  /// Whether it is true on any rank.
  bool any(bool value) const { return max(value ? 1 : 0) == 1; }

  /// Replaces each value with its sum over the ranks, which must all have as many.
  template <class T> void sum_each(std::vector<T>& values) const {
    reduce_in_place(values.data(), mpi_count(std::ssize(values)), mpi_type<T>(), MPI_SUM);
  }

  /// The sum over ranks of a plain struct whose `+=` is associative and commutative.
  template <class T> T all_reduce(T value) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if (!has_mpi()) return value;
    static const Addition addition(sizeof(T),
                                   [](void* in, void* in_out, int* /*one*/, MPI_Datatype*) {
                                     T sum;
                                     T term;
                                     std::memcpy(&sum, in_out, sizeof(T));
                                     std::memcpy(&term, in, sizeof(T));
                                     sum += term;
                                     std::memcpy(in_out, &sum, sizeof(T));
                                   });
    reduce_in_place(&value, 1, addition.type, addition.op);
    return value;
  }

  /// The string that `root` gives, on every rank.
  std::string broadcast(std::string value, int root = 0) const;

  /// The same for any record. record.hpp says what a record may hold.
  template <class T>
    requires(!std::is_convertible_v<T, std::string>)
  T broadcast(T record, int root = 0) const {
    std::string bytes;
    if (rank_ == root) detail::pack(record, bytes);
    bytes = broadcast(std::move(bytes), root);
    std::string_view rest = bytes;
    if (rank_ != root) detail::unpack(rest, record);
    return record;
  }

  /// Every rank's record, in rank order, on every rank.
  template <class T> std::vector<T> all_gather(const T& record) const {
    return gather_records(record, Receivers::all);
  }

  /// Every rank's record on rank 0, and nothing elsewhere.
  template <class T>
    requires(!std::is_convertible_v<T, std::string>)
  std::vector<T> gather(const T& record) const {
    return gather_records(record, Receivers::root);
  }
  std::vector<std::string> gather(const std::string& words) const {
    return gather_records(words, Receivers::root);
  }

  /// Sends the first counts[0] values to rank 0, the next counts[1] to rank 1, and so on. Returns
  /// what arrives in rank order, and leaves in `counts` how much came from each rank.
  template <class T>
  std::vector<T> all_to_all(const std::vector<T>& values, std::vector<std::int64_t>& counts) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> received;
    all_to_all_bytes(values.data(), sizeof(T), counts, [&](std::size_t size) {
      received.resize(size);
      return received.data();
    });
    return received;
  }

  /// Runs local work. If it throws on any rank, every rank throws the lowest such rank's message.
  void all_succeed(const std::function<void()>& work) const;

  /// The same for work that rank 0 does alone.
  void on_root(const std::function<void()>& work) const;

private:
  enum class Receivers : std::uint8_t { root, all };

  /// MPI's handles for the sum of a struct. They last until MPI ends.
  struct Addition {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Op op = MPI_OP_NULL;

    Addition(int bytes, MPI_User_function* add);
  };

  Communicator() = default;
  Communicator own(MPI_Comm handle) const;
  MPI_Comm copy() const;

  template <class T> std::vector<T> gather_records(const T& record, Receivers receivers) const {
    std::string mine;
    detail::pack(record, mine);
    const std::string joined = gather_bytes(mine, receivers);
    std::vector<T> records;
    for (std::string_view rest = joined; !rest.empty();) {
      T theirs{};
      detail::unpack(rest, theirs);
      records.push_back(std::move(theirs));
    }
    return records;
  }

  template <class T> T reduce(T value, MPI_Op op) const {
    reduce_in_place(&value, 1, mpi_type<T>(), op);
    return value;
  }

  std::string gather_bytes(const std::string& mine, Receivers receivers) const;
  void reduce_in_place(void* values, int count, MPI_Datatype type, MPI_Op op) const;
  void all_to_all_bytes(const void* values, int bytes_each, std::vector<std::int64_t>& counts,
                        const std::function<void*(std::size_t)>& make_room) const;

  std::shared_ptr<const MPI_Comm> handle_;
  std::shared_ptr<detail::Duplicate> duplicate_;
  std::shared_ptr<detail::Nccl> nccl_;
  std::shared_ptr<std::atomic<std::uint64_t>> waits_ =
      std::make_shared<std::atomic<std::uint64_t>>(0);
  int rank_ = 0;
  int size_ = 1;
  HaloPath halo_path_ = HaloPath::staged;
  bool loops_back_ = false;
};

/// What a communicator without MPI throws for work that needs it.
class Unavailable : public Error {
public:
  using Error::Error;
};

/// The error of Communicator::all_succeed(), which all ranks throw at once.
class SharedError : public Error {
public:
  /// Throw one only where every rank does.
  explicit SharedError(const std::string& message);

  /// Whether one is being thrown or handled. If so, a destructor may still make collective calls.
  static bool in_flight();

private:
  std::shared_ptr<int> token_;
};

}  // namespace squall
