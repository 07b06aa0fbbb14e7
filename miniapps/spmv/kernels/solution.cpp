#include <spmv/solution.hpp>

#include <spmv/kernels/usual_x.hpp>

#include <squall/sparse/conjugate_gradient.hpp>

namespace squall::spmv {

struct Solution::Parts {
  sparse::ConjugateGradient solver;
  Array<double*> x{};
  Array<double*> b{};
};

Solution::Solution(const DeviceMatrix& matrix, const std::string& kernels, const Communicator& comm)
    : parts_(new Parts{{matrix, kernels, comm, comm.halo_path()}}) {
  sparse::DistributedMatrix& a = parts_->solver.matrix();
  comm.all_succeed([&] {
    parts_->x = Array<double*>(uninitialized("squall::spmv::x"), a.x_size());
    parts_->b = Array<double*>(uninitialized("squall::spmv::b"), a.rows().size);
  });
  set_usual_x(parts_->x, a.columns());
  a.apply(parts_->x, parts_->b);
}

Solution::~Solution() = default;

sparse::CgOutcome Solution::solve(const sparse::CgLimits& limits) {
  parts_->x = 0;
  return parts_->solver.solve(parts_->b, parts_->x, limits);
}

DeviceValues Solution::b() const { return DeviceValues::of(parts_->b); }

DeviceValues Solution::x() const { return {DeviceValues::of(parts_->x).first, b().count}; }

std::string Solution::description() const { return parts_->solver.matrix().description(); }
double Solution::bytes() const { return parts_->solver.bytes(); }

std::vector<Traffic> Solution::traffic() const {
  const double vector = 8 * static_cast<double>(parts_->b.size());
  const double product = parts_->solver.matrix().bytes();
  const double share = bytes() > 0 ? product / bytes() : 1;
  // The product's x and y are two of the five vectors.
  return {{Access::reading, product + 3 * vector, share}, {Access::reading, 5 * vector, 1 - share}};
}

}  // namespace squall::spmv
