#include <spmv/solution.hpp>

#include <spmv/kernels/usual_x.hpp>

#include <squall/runtime/table.hpp>
#include <squall/sparse/conjugate_gradient.hpp>
#include <squall/sparse/preconditioners.hpp>

namespace squall::spmv {

struct Solution::Parts {
  sparse::LinearSystem system;
  sparse::ConjugateGradient solver;
  double entries;
  Array<double*> x{};
  Array<double*> b{};

  Parts(sparse::LinearSystem made, const DeviceMatrix& matrix, const Communicator& comm)
      : system(std::move(made)),
        solver(system, comm, comm.halo_path()),
        entries(static_cast<double>(matrix.entries())) {
    system.diagonal = {};
  }

  DeviceValues in_rows(const Array<double*>& vector) const {
    const Array<double*> copy(uninitialized("squall::spmv::in_rows"), b.size());
    to_rows(*system.matrix, vector.data(), copy.data());
    return DeviceValues::of(copy);
  }
};

Solution::Solution(const DeviceMatrix& matrix, const std::string& kernels, const Communicator& comm,
                   const std::string& preconditioner) {
  const auto make = find_entry(sparse::preconditioners(), preconditioner, "preconditioner").make;
  parts_ = std::make_unique<Parts>(make({matrix, kernels, comm, comm.halo_path(), DefaultExec()}),
                                   matrix, comm);
  sparse::LinearOperator& a = *parts_->system.matrix;
  comm.all_succeed([&] {
    parts_->x = Array<double*>(uninitialized("squall::spmv::x"), a.x_size());
    parts_->b = Array<double*>(uninitialized("squall::spmv::b"), a.rows().size);
  });
  parts_->x = NAN;  // So b is right only if the ghosts arrive.
  set_usual_x(parts_->b, a.rows());
  to_places(a, parts_->b.data(), parts_->x.data());
  a.apply(parts_->x, parts_->b);
}

Solution::~Solution() = default;

sparse::CgOutcome Solution::solve(const sparse::CgLimits& limits) {
  parts_->x = 0;
  return parts_->solver.solve(parts_->b, parts_->x, limits);
}

DeviceValues Solution::b() const { return parts_->in_rows(parts_->b); }
DeviceValues Solution::x() const { return parts_->in_rows(parts_->x); }

std::string Solution::description() const { return parts_->system.matrix->description(); }

/// Beside the product and the preconditioner, each row has three dot products and three updates.
double Solution::flops() const {
  const auto rows = static_cast<double>(parts_->b.size());
  const auto& preconditioner = parts_->system.preconditioner;
  return 2 * parts_->entries + 12 * rows + (preconditioner ? preconditioner->flops() : rows);
}

double Solution::bytes() const { return parts_->solver.bytes(); }

std::vector<Traffic> Solution::traffic() const {
  const double vector = 8 * static_cast<double>(parts_->b.size());
  const sparse::LinearSystem& system = parts_->system;
  const double product = system.matrix->bytes();
  if (system.preconditioner) return {{Access::reading, product + 5 * vector}};
  const double share = bytes() > 0 ? product / bytes() : 1;
  // The product's x and y are two of the five vectors.
  return {{Access::reading, product + 3 * vector, share}, {Access::reading, 5 * vector, 1 - share}};
}

}  // namespace squall::spmv
