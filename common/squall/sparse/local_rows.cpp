#include <squall/sparse/local_rows.hpp>

#include <squall/sparse/detail/each.hpp>
#include <squall/sparse/detail/tuned/device_rows.hpp>

namespace squall::sparse {
namespace {

struct NumberColumns {
  RowsView rows;
  int* columns;
  KOKKOS_FUNCTION void operator()(Index n) const { columns[n] = rows.column(n); }
};

}  // namespace

LocalRows local_rows(const DeviceMatrix& matrix, const Communicator& comm) {
  const Ghosts ghosts = find_ghosts(matrix, comm);
  const Interval own = matrix.own;
  LocalRows local{
      own,
      Array<const Index*>(matrix.rows().starts, own.size + 1),
      {},
      ghosts,
      [matrix](Index /*first_row*/) { return ValueBlock{matrix.own.size, matrix.values()}; }};
  comm.all_succeed([&] {
    const DeviceRows rows({matrix, ghosts, DefaultExec()});
    RowsView view = rows.view();
    view.layout.in_place = own;  // Ghosts that loop back would change what a smoother does.
    const Array<int*> columns(uninitialized("squall::sparse::columns"), matrix.entries());
    each("squall::sparse::number_columns", matrix.entries(), NumberColumns{view, columns.data()});
    local.columns = columns;
  });
  return local;
}

}  // namespace squall::sparse
