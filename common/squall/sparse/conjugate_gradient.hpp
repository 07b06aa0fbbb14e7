#pragma once

#include <squall/sparse/cg_limits.hpp>
#include <squall/sparse/distributed_matrix.hpp>

namespace squall::sparse {

struct CgScalars;
struct CgState;

/// Conjugate gradients with a Jacobi preconditioner. Its dot products are reproducible sums, so
/// with the `tuned` format every iterate has the same bits on any ranks, threads and backend.
class ConjugateGradient {
public:
  /// Collective. It throws on every rank for a matrix that positive_diagonal() refuses.
  ConjugateGradient(const DeviceMatrix& matrix, const std::string& variant,
                    const Communicator& comm, HaloPath path,
                    const DefaultExec& exec = DefaultExec());

  /// The matrix on the device, which tells how long b and x must be.
  DistributedMatrix& matrix() { return matrix_; }

  /// Collective. Improves the guess in `x` until both residuals are small. As for
  /// DistributedMatrix::apply(), x has room for its ghosts. It allocates nothing. It throws on
  /// every rank if it finds that the matrix is not positive definite.
  CgOutcome solve(const Array<const double*>& b, const Array<double*>& x, const CgLimits& limits);

  /// The least that one iteration moves on this rank.
  double bytes() const;

private:
  void begin_anew(const Array<const double*>& b, const Array<double*>& x);
  void iterate(const Array<double*>& x);
  template <class Kernel> void reduce(const std::string& label, const Kernel& kernel);
  CgScalars scalars() const;
  CgState read_state() const;
  void write_state(CgState state);
  double norm_of(const Array<const double*>& vector, bool scaled);

  Communicator comm_;
  DefaultExec exec_;
  Array<const double*> inverse_diagonal_;
  DistributedMatrix matrix_;
  Array<double*> r_;                  // the residual
  Array<double*> p_;                  // the direction
  Array<double*> q_;                  // A p
  Array<std::uint64_t*> scalars_;     // a CgState, and room for the result of a reduction
  Array<std::uint64_t*> gathered_;    // the sums of each rank, if they go through NCCL
  std::shared_ptr<CgState> on_host_;  // in its place, if the sums go through MPI
};

}  // namespace squall::sparse
