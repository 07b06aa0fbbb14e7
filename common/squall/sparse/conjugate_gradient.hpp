#pragma once

#include <squall/sparse/cg_limits.hpp>
#include <squall/sparse/distributed_matrix.hpp>

namespace squall::sparse {

struct CgScalars;
struct CgState;

/// What a PreconditionerKind makes its system of.
struct SystemSource {
  const DeviceMatrix& matrix;
  const std::string& variant;
  const Communicator& comm;
  HaloPath path;
  const DefaultExec& exec;
};

/// Preconditioned conjugate gradients. Its dot products are reproducible sums. So with Jacobi's
/// preconditioner and the `tuned` format, every iterate has the same bits on any ranks, threads and
/// backend.
class ConjugateGradient {
public:
  /// Collective. With Jacobi's preconditioner. It throws on every rank for a matrix that
  /// positive_diagonal() refuses.
  ConjugateGradient(const DeviceMatrix& matrix, const std::string& variant,
                    const Communicator& comm, HaloPath path,
                    const DefaultExec& exec = DefaultExec());
  /// Collective. With any other. The system must queue its kernels on `exec`. Its diagonal is
  /// needed only for Jacobi's preconditioner and for solve().
  ConjugateGradient(const LinearSystem& system, const Communicator& comm, HaloPath path,
                    const DefaultExec& exec = DefaultExec());

  /// The matrix on the device, which tells how long b and x must be. It throws if the system's
  /// matrix is of another class.
  DistributedMatrix& matrix() { return dynamic_cast<DistributedMatrix&>(*matrix_); }

  /// Collective. Improves the guess in `x` until both residuals are small. As for
  /// DistributedMatrix::apply(), x has room for its ghosts. It allocates nothing. It throws on
  /// every rank if it finds that the matrix is not positive definite.
  CgOutcome solve(const Array<const double*>& b, const Array<double*>& x, const CgLimits& limits);

  /// Collective. The textbook's iteration, which stops when the updated residual has fallen by the
  /// tolerance, and computes no other. So `scaled_residual` is NaN. It never throws for the matrix,
  /// but only fails to converge. With a tolerance of 0, the host need not wait for a GPU.
  CgOutcome iterate(const Array<const double*>& b, const Array<double*>& x, const CgLimits& limits);

  /// The least that one iteration moves on this rank.
  double bytes() const;

private:
  void begin_anew(const Array<const double*>& b, const Array<double*>& x);
  void step(const Array<double*>& x);
  void step_with_preconditioner(const Array<double*>& x);
  void take_steps(const Array<double*>& x, std::int64_t count);
  void settle(const Array<double*>& x);
  void require_sizes(const Array<const double*>& b, const Array<double*>& x) const;
  template <class Kernel> void reduce(const std::string& label, const Kernel& kernel);
  CgScalars scalars() const;
  CgState read_state() const;
  void write_state(CgState state);
  double norm_of(const Array<const double*>& vector, bool scaled);

  Communicator comm_;
  DefaultExec exec_;
  Array<const double*> inverse_diagonal_;
  std::shared_ptr<LinearOperator> matrix_;
  std::shared_ptr<Preconditioner> preconditioner_;  // null for Jacobi's
  bool is_fresh_ = true;                            // whether the search has no direction yet
  Array<double*> z_;                                // M r, unless that is Jacobi's
  Array<double*> r_;                                // the residual
  Array<double*> p_;                                // the direction
  Array<double*> q_;                                // A p
  Array<std::uint64_t*> scalars_;     // a CgState, and room for the result of a reduction
  Array<std::uint64_t*> gathered_;    // the sums of each rank, if they go through NCCL
  std::shared_ptr<CgState> on_host_;  // in its place, if the sums go through MPI
};

}  // namespace squall::sparse
