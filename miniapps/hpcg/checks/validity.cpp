#include <hpcg/checks/validity.hpp>

#include <squall/sparse/conjugate_gradient.hpp>

namespace squall::hpcg {
namespace {

class Identity : public sparse::Preconditioner {
public:
  void apply(const Array<const double*>& r, const Array<double*>& z) override {
    r.deep_copy_to(Array<double*>(z.data(), r.size()));
  }
  double flops() const override { return 0; }
  double bytes() const override { return 0; }
};

}  // namespace

Spectral test_spectrum(const System& system, const Vectors& vectors) {
  const bool has_first_rows = vectors.comm.is_root();
  const auto scaled = KOKKOS_LAMBDA(Index row, double entry) {
    return entry * (has_first_rows && row < 9 ? static_cast<double>(row + 2) * 1e6 : 1e6);
  };
  const Array<double*> b = vectors.right_side();
  vectors.update(b, scaled);
  vectors.update(system.diagonal, scaled);
  const auto iterations_with = [&](const std::shared_ptr<sparse::Preconditioner>& preconditioner) {
    sparse::ConjugateGradient solver({system.matrix, preconditioner, {}}, vectors.comm,
                                     vectors.comm.halo_path());
    const sparse::CgOutcome outcome =
        solver.iterate(b, vectors.zeros(), {1e-12, reference_iterations});
    return outcome.converged ? outcome.iterations : reference_iterations;
  };
  const Spectral found{iterations_with(std::make_shared<Identity>()),
                       iterations_with(system.cycle)};
  system.diagonal = diagonal_value;
  return found;
}

Symmetry test_symmetry(const System& system, const Vectors& vectors) {
  const Array<double*> x = vectors.random(1);
  const Array<double*> y = vectors.random(2);
  const Array<double*> z = vectors.zeros();
  const double squares = vectors.dot(x, x) * vectors.dot(y, y);
  const auto departure = [&](const auto& set_z_from) {
    constexpr double epsilon = 0x1p-52;
    set_z_from(y);
    const double one_way = vectors.dot(x, z);
    const double size = std::sqrt(vectors.dot(x, x) * vectors.dot(z, z));
    set_z_from(x);
    const double gap = std::abs(one_way - vectors.dot(y, z));
    return Departure{gap / (4 * diagonal_value * squares * epsilon), gap / (size * epsilon)};
  };
  return {departure([&](const Array<double*>& v) { system.matrix->apply(v, vectors.own(z)); }),
          departure([&](const Array<double*>& v) { system.cycle->apply(vectors.own(v), z); })};
}

Array<double*> sample_product(const System& system, const Vectors& vectors) {
  const Array<double*> y = vectors.of_size(vectors.geometry.rows());
  system.matrix->apply(vectors.random(3), y);
  return vectors.in_rows(y);
}

double distance(const Array<double*>& a, const Array<double*>& b, const Communicator& comm) {
  double largest = 0;
  parallel_reduce(
      "squall::hpcg::distance", a.size(),
      KOKKOS_LAMBDA(Index n, double& most) {
        const double gap = Kokkos::abs(a(n) - b(n));
        most = Kokkos::max(most, gap == gap ? gap : static_cast<double>(INFINITY));
      },
      Kokkos::Max<double, Kokkos::HostSpace>(largest));
  return comm.max(largest);
}

double true_residual(const System& system, const Vectors& vectors, const Array<double*>& b,
                     const Array<double*>& x) {
  const Array<double*> r = vectors.of_size(vectors.geometry.rows());
  system.matrix->apply(x, r);
  parallel_for("squall::hpcg::residual", r.size(), KOKKOS_LAMBDA(Index n) { r(n) = b(n) - r(n); });
  return std::sqrt(vectors.dot(r, r) / vectors.dot(b, b));
}

}  // namespace squall::hpcg
