#include <squall/comm/detail/nccl.hpp>

#include <squall/runtime/detail/loaded_library.hpp>
#include <squall/runtime/device.hpp>

#include <array>
#include <cstdlib>
#include <set>

namespace squall::detail {
namespace {

struct UniqueId {
  std::array<char, 128> bytes;
};
constexpr int as_bytes = 0;  // ncclInt8

/// The variable comes first, and then the system's search, and then what CMake has found.
std::unique_ptr<LoadedLibrary> load_nccl() {
  const char* const named = std::getenv("SQUALL_NCCL_LIBRARY");
  const std::string backend = backend_name();
  require(named != nullptr || backend == "cuda" || backend == "hip",
          "the transport nccl needs a build for CUDA or HIP");
  const std::string usual = backend == "hip" ? "librccl.so.1" : "libnccl.so.2";
  for (const std::string& name : named != nullptr
                                     ? std::vector<std::string>{named}
                                     : std::vector<std::string>{usual, SQUALL_FOUND_NCCL}) {
    auto library = std::make_unique<LoadedLibrary>(name);
    if (!name.empty() && library->has("ncclSend")) return library;
  }
  fail("cannot load ", named != nullptr ? named : usual,
       "; load the module of NCCL, or set SQUALL_NCCL_LIBRARY to the library's path");
}

/// NCCL would refuse that too, but without saying why.
void require_own_gpus(const Communicator& comm) {
  const DeviceInfo device = device_info();
  const auto gpus = comm.node().all_gather(device.bus_id + device.instance);
  comm.all_succeed([&] {
    require(!device.is_gpu || std::set(gpus.begin(), gpus.end()).size() == gpus.size(),
            "the transport nccl needs a GPU for each rank, but ranks on ", device.host,
            " share one");
  });
}

Communicator plain_copy(const Communicator& comm) {
  return comm.with_halo_path(HaloPath::staged).split(0);
}

}  // namespace

struct Nccl::Calls {
  std::unique_ptr<LoadedLibrary> library = load_nccl();

  template <class... Arguments> auto find(const char* name) const -> int (*)(Arguments...) {
    return library->find<int(Arguments...)>(name);
  }

  int (*group_start)() = find("ncclGroupStart");
  int (*group_end)() = find("ncclGroupEnd");
  using Transfer = int(void*, std::size_t, int, int, void*, void*);
  Transfer* send = library->find<Transfer>("ncclSend");
  Transfer* receive = library->find<Transfer>("ncclRecv");
  using Gather = int(const void*, void*, std::size_t, int, void*, void*);
  Gather* all_gather = library->find<Gather>("ncclAllGather");
};

void Nccl::require_usable(const Communicator& comm) {
  comm.all_succeed([] { load_nccl(); });
  require_own_gpus(comm);
}

Nccl::Nccl(const Communicator& comm) : ranks_(plain_copy(comm)) {
  require_usable(ranks_);
  ranks_.all_succeed([&] { calls_ = std::make_unique<Calls>(); });
  int version = 0;
  calls_->library->call("ncclGetVersion", &version);
  name_ = text(backend_name() == "hip" ? "RCCL " : "NCCL ", version / 10000, '.',
               version / 100 % 100, '.', version % 100);
  UniqueId id{};
  ranks_.on_root([&] { check(calls_->find<UniqueId*>("ncclGetUniqueId")(&id)); });
  id = ranks_.broadcast(id);
  ranks_.all_succeed([&] {
    check(calls_->find<void**, int, UniqueId, int>("ncclCommInitRank")(&handle_, ranks_.size(), id,
                                                                       ranks_.rank()));
  });
}

Nccl::~Nccl() {
  if (std::uncaught_exceptions() > 0) abort();
  if (handle_ != nullptr) calls_->library->call("ncclCommDestroy", handle_);
}

void Nccl::abort() {
  if (handle_ != nullptr) calls_->library->call("ncclCommAbort", std::exchange(handle_, nullptr));
}

void Nccl::check(int status) const {
  if (status == 0) return;
  fail("NCCL has failed: ", calls_->library->find<const char*(int)>("ncclGetErrorString")(status),
       "; NCCL_DEBUG=WARN says more");
}

void* Nccl::handle() const {
  require(handle_ != nullptr, "NCCL cannot be used after an error");
  return handle_;
}

int Nccl::rank_of(const Communicator& part, int rank) const {
  MPI_Group theirs = MPI_GROUP_NULL;
  MPI_Group ours = MPI_GROUP_NULL;
  MPI_Comm_group(part.get(), &theirs);
  MPI_Comm_group(ranks_.get(), &ours);
  int here = MPI_UNDEFINED;
  const int status = MPI_Group_translate_ranks(theirs, 1, &rank, ours, &here);
  MPI_Group_free(&theirs);
  MPI_Group_free(&ours);
  check_mpi(status, "MPI_Group_translate_ranks");
  return here;
}

void Nccl::trade(const std::vector<Message>& sends, const std::vector<Message>& receives,
                 void* stream) {
  void* const comm = handle();
  check(calls_->group_start());
  for (const auto& [data, bytes, rank] : sends)
    check(calls_->send(data, bytes, as_bytes, rank, comm, stream));
  for (const auto& [data, bytes, rank] : receives)
    check(calls_->receive(data, bytes, as_bytes, rank, comm, stream));
  check(calls_->group_end());
}

void Nccl::all_gather(char* all, std::int64_t bytes, void* stream) {
  check(calls_->all_gather(all + ranks_.rank() * bytes, all, bytes, as_bytes, handle(), stream));
}

void Nccl::sum(const std::uint64_t* terms, std::uint64_t* sums, std::int64_t count, void* stream) {
  constexpr int as_words = 5, add = 0;  // ncclUint64 and ncclSum
  check(calls_->find<const void*, void*, std::size_t, int, int, void*, void*>("ncclAllReduce")(
      terms, sums, count, as_words, add, handle(), stream));
}

}  // namespace squall::detail

namespace squall {

Communicator Communicator::with_halo_path(HaloPath path) const {
  Communicator copy = *this;
  if (path != halo_path_)
    copy.nccl_ = path == HaloPath::nccl ? std::make_shared<detail::Nccl>(*this) : nullptr;
  copy.halo_path_ = path;
  return copy;
}

}  // namespace squall
