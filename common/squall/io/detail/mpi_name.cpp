#include <squall/io/detail/mpi_name.hpp>

namespace squall::detail {

MpiName::MpiName(const Communicator& comm, const std::string& path, bool create) : name_(path) {
  constexpr std::size_t longest_safe = 200;
  if (path.size() > 1 && path.size() <= longest_safe && path.find(':') == std::string::npos) return;
  const auto hold = [&](Descriptor file) {
    if (!file) fail("cannot open ", path, ": ", std::strerror(errno));
    file_ = std::move(file);
  };
  if (create) comm.on_root([&] { hold(Descriptor(path, O_WRONLY | O_CREAT)); });
  comm.all_succeed([&] { hold(Descriptor(path, O_RDONLY)); });
  // Open MPI names shared memory after the file, so N must be the same on every rank.
  for (int most = comm.max(file_.get()); comm.any(file_.get() < most);
       most = comm.max(file_.get())) {
    comm.all_succeed([&] {
      if (file_.get() < most) hold(Descriptor(fcntl(file_.get(), F_DUPFD_CLOEXEC, most)));
    });
  }
  name_ = text("/dev/fd/", file_.get());
}

}  // namespace squall::detail
