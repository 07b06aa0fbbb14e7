#include <spmv/product.hpp>

#include <spmv/kernels/usual_x.hpp>
#include <spmv/verify.hpp>

#include <squall/math/digest.hpp>
#include <squall/math/reproducible_sum.hpp>
#include <squall/sparse/distributed_matrix.hpp>

#include <algorithm>
#include <cmath>

namespace squall::spmv {

struct Product::Parts {
  sparse::DistributedMatrix matrix;
  DefaultExec exec;
  Index first_row;
  Array<double*> x{};
  Array<double*> y{};
};

Product::Product(const DeviceMatrix& matrix, const std::string& kernels, const Communicator& comm,
                 const ExecInstance& instance)
    : parts_(new Parts{{matrix, kernels, comm, comm.halo_path(), instance.as<DefaultExec>()},
                       instance.as<DefaultExec>(),
                       matrix.own.first}) {
  comm.all_succeed([&] {
    parts_->x = Array<double*>(uninitialized("squall::spmv::x"), parts_->matrix.x_size());
    parts_->y = Array<double*>(uninitialized("squall::spmv::y"), matrix.own.size);
  });
  set_usual_x(parts_->x, parts_->matrix.columns(), parts_->exec);
  set_usual_x(parts_->y, {}, parts_->exec);  // None of it is x's own.
}

Product::~Product() = default;

void Product::multiply() { parts_->matrix.apply(parts_->x, parts_->y); }
DeviceValues Product::y() const { return DeviceValues::of(parts_->y); }
std::string Product::description() const { return parts_->matrix.description(); }
double Product::bytes() const { return parts_->matrix.bytes(); }

std::uint64_t Product::take_digest() {
  const Array<double*> y = parts_->y;
  const Index first = parts_->first_row;
  std::uint64_t digest = 0;
  parallel_reduce(
      parts_->exec, "squall::spmv::digest", y.size(),
      KOKKOS_LAMBDA(Index row, std::uint64_t& sum) {
        sum += digest_term(first + row, y(row));
        y(row) = NAN;
      },
      digest);
  return digest;
}

struct PartialChecksums {
  ReproducibleSum squares;
  ReproducibleSum sum;
  ReproducibleSum weighted;
  std::uint64_t digest = 0;

  KOKKOS_FUNCTION void operator+=(const PartialChecksums& other) {
    squares += other.squares;
    sum += other.sum;
    weighted += other.weighted;
    digest += other.digest;
  }
};

Checksums checksums(const DeviceMatrix& matrix, const DeviceValues& y, const Communicator& comm) {
  // The squares of tiny values could lie below the lowest bin.
  const double scale = largest_magnitude(y, comm) <= 0x1p-900 ? 0x1p200 : 1;
  const double* const values = y.data();
  const Index first = matrix.own.first;
  const int parts = matrix.shape.parts;
  PartialChecksums all;
  Kokkos::parallel_reduce(
      "squall::spmv::checksums", Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, matrix.own.size),
      KOKKOS_LAMBDA(Index n, PartialChecksums & some) {
        const Index row = first + n;
        some.digest += digest_term(row, values[n]);
        some.squares.add_square(values[n] * scale);
        if (parts == 2 && row % 2 != 0) return;
        some.sum.add(values[n]);
        some.weighted.add(static_cast<double>(1 + (parts == 2 ? row / 2 : row) % 5) * values[n]);
      },
      all);
  all = comm.all_reduce(all);
  return {all.squares.root() / scale, all.sum.value(), all.weighted.value(), all.digest};
}

}  // namespace squall::spmv
