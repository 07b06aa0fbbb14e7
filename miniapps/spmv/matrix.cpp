#include <spmv/matrix.hpp>

#include <squall/app/probe/memory.hpp>

namespace squall::spmv {

void require_room(const Communicator& comm, const std::string& what, const MatrixShape& shape,
                  double entries) {
  const double rows = static_cast<double>(shape.rows) / comm.size();
  const double columns = static_cast<double>(shape.columns) / comm.size();
  entries /= comm.size();
  require_memory(comm, what, 13 * entries + 24 * rows + 8 * columns,
                 40 * entries + 64 * rows + 8 * columns);
  comm.all_succeed([&] {
    require(std::max(rows, columns) < 1e9, what,
            " has more than 10^9 rows or columns for each rank; use more ranks");
  });
}

}  // namespace squall::spmv
