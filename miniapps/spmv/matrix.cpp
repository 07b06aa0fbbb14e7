#include <spmv/matrix.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/runtime/device.hpp>

namespace squall::spmv {

void require_room(const Communicator& comm, const std::string& what, const MatrixShape& shape,
                  double entries, bool is_assembled) {
  const double rows = static_cast<double>(shape.rows) / comm.size();
  const double columns = static_cast<double>(shape.columns) / comm.size();
  const double on_host = is_assembled ? host_bytes(shape, entries) / comm.size() : 16 * rows;
  entries /= comm.size();
  // Beside its format, the device holds the compressed rows, unless it can read those of the host.
  const double device_entry = device_info().is_gpu || !is_assembled ? 13 + 16 : 13;
  require_memory(comm, what, device_entry * entries + 48 * rows + 8 * columns, on_host);
  comm.all_succeed([&] { require_enough_ranks(what, shape, comm.size()); });
}

void require_enough_ranks(const std::string& what, const MatrixShape& shape, int ranks) {
  require(static_cast<double>(std::max(shape.rows, shape.columns)) / ranks < 1e9, what,
          " has more than 10^9 rows or columns for each rank; use more ranks");
}

}  // namespace squall::spmv
