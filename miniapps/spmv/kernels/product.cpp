#include <spmv/product.hpp>

#include <spmv/kernels/format.hpp>

#include <squall/comm/halo.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/digest.hpp>
#include <squall/math/reproducible_sum.hpp>

#include <cmath>

namespace squall::spmv {
namespace {

std::vector<HaloMessage> messages(const std::vector<Neighbour>& neighbours) {
  std::vector<HaloMessage> list;
  list.reserve(neighbours.size());
  for (const Neighbour& neighbour : neighbours) list.push_back({neighbour.rank, 0, neighbour.part});
  return list;
}

/// The ghosts start as NaN, so a product is right only if they really arrive.
Array<double*> make_x(const Ghosts& ghosts) {
  std::vector<double> x(ghosts.own.size + ghosts.count, NAN);
  for (Index n = 0; n < ghosts.own.size; ++n) x[n] = x_at(ghosts.own.first + n);
  return to_device("squall::spmv::x", x);
}

}  // namespace

struct Product::Parts {
  Array<double*> x;
  Array<double*> y;
  Gather pack;
  HaloExchange halo;
  std::unique_ptr<Format> interior;
  std::unique_ptr<Format> boundary;
};

Product::Product(const Matrix& matrix, const std::string& kernels, const Communicator& comm,
                 HaloPath path) {
  const Ghosts ghosts = find_ghosts(matrix, comm);
  const auto format = [&](const std::vector<int>& rows) {
    return kernels == "tuned" || kernels == "sell"
               ? make_sliced(matrix, ghosts, rows, kernels == "tuned")
               : make_compressed(matrix, ghosts, rows, kernels);
  };
  comm.together([&] {
    const Array<double*> x = make_x(ghosts);
    const Array<double*> y(uninitialized("squall::spmv::y"), matrix.own.size);
    y = NAN;
    const Array<double*> outgoing(uninitialized("squall::spmv::halo::outgoing"),
                                  ghosts.wanted.size());
    const Array<double*> incoming =
        x.subset_slowest_dimension(ghosts.own.size, ghosts.own.size + ghosts.count - 1);
    parts_ = std::make_unique<Parts>(
        Parts{x, y, Gather{outgoing, x, to_device("squall::spmv::wanted", ghosts.wanted)},
              HaloExchange(comm, path, outgoing, messages(ghosts.takers), incoming,
                           messages(ghosts.sources)),
              format(ghosts.interior_rows), format(ghosts.boundary_rows)});
  });
}

Product::~Product() = default;

void Product::multiply() {
  Parts& p = *parts_;
  parallel_for("squall::spmv::halo::pack", p.pack.to.size(), p.pack);
  p.halo.start();
  p.interior->multiply(p.x, p.y);
  p.halo.finish();
  p.boundary->multiply(p.x, p.y);
}

std::vector<double> Product::y() const { return to_vector(parts_->y); }

std::string Product::description() const {
  return (parts_->boundary->bytes() > parts_->interior->bytes() ? parts_->boundary
                                                                : parts_->interior)
      ->description();
}

double Product::bytes() const {
  return parts_->interior->bytes() + parts_->boundary->bytes() +
         8 * static_cast<double>(parts_->x.size() + parts_->y.size());
}

Checksums checksums(const Matrix& matrix, const std::vector<double>& y, const Communicator& comm) {
  ReproducibleSum squares;
  ReproducibleSum sum;
  ReproducibleSum weighted;
  std::uint64_t digest = 0;
  for (Index row = matrix.own.first; row < matrix.own.end(); ++row) {
    const double value = y[row - matrix.own.first];
    digest += digest_term(row, value);
    squares.add_square(value);
    if (row % matrix.shape.parts != 0) continue;
    sum.add(value);
    weighted.add(static_cast<double>(1 + row / matrix.shape.parts % 5) * value);
  }
  return {comm.combine(squares).root(), comm.combine(sum).value(), comm.combine(weighted).value(),
          comm.sum(digest)};
}

}  // namespace squall::spmv
