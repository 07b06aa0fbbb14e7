#include <spmv/product.hpp>

#include <squall/launch/launch.hpp>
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

Product::Product(const Matrix& matrix, const std::string& kernels, const Communicator& comm,
                 const ExecInstance& instance)
    : parts_(new Parts{{matrix, kernels, comm, comm.halo_path(), instance.as<DefaultExec>()},
                       instance.as<DefaultExec>(),
                       matrix.own.first}) {
  comm.all_succeed([&] {
    // The ghosts start as NaN too, so a product is right only if they really arrive.
    std::vector<double> x(parts_->matrix.x_size(), NAN);
    const Interval own = parts_->matrix.columns();
    for (Index n = 0; n < own.size; ++n) x[n] = x_at(own.first + n);
    parts_->x = to_device("squall::spmv::x", x);
    parts_->y = to_device("squall::spmv::y", std::vector<double>(matrix.own.size, NAN));
  });
}

Product::~Product() = default;

void Product::multiply() { parts_->matrix.apply(parts_->x, parts_->y); }
std::vector<double> Product::y() const { return to_vector(parts_->y); }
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

Checksums checksums(const Matrix& matrix, const std::vector<double>& y, const Communicator& comm) {
  ReproducibleSum squares;
  ReproducibleSum sum;
  ReproducibleSum weighted;
  std::uint64_t digest = 0;
  const bool all_tiny = !comm.any(
      std::any_of(y.begin(), y.end(), [](double value) { return std::abs(value) > 0x1p-900; }));
  const double scale = all_tiny ? 0x1p200 : 1;  // Their squares could lie below the lowest bin.
  for (Index row = matrix.own.first; row < matrix.own.end(); ++row) {
    const double value = y[row - matrix.own.first];
    digest += digest_term(row, value);
    squares.add_square(value * scale);
    if (row % matrix.shape.parts != 0) continue;
    sum.add(value);
    weighted.add(static_cast<double>(1 + row / matrix.shape.parts % 5) * value);
  }
  return {comm.all_reduce(squares).root() / scale, comm.all_reduce(sum).value(),
          comm.all_reduce(weighted).value(), comm.sum(digest)};
}

}  // namespace squall::spmv
