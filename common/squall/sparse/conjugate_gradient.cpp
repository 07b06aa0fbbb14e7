#include <squall/sparse/conjugate_gradient.hpp>

#include <squall/comm/detail/nccl.hpp>
#include <squall/launch/launch.hpp>
#include <squall/runtime/detail/side_stream.hpp>
#include <squall/sparse/detail/cg_kernels.hpp>
#include <squall/sparse/preconditioners.hpp>
#include <squall/timer/device_timer.hpp>

#include <array>

namespace squall::sparse {
namespace {

using Status = CgState::Status;
constexpr std::size_t state_words = sizeof(CgState) / 8;

/// They are made once, so that a launch allocates nothing.
const auto& labels() {
  static const struct {
    std::string curvature = "squall::sparse::cg::curvature";
    std::string descend = "squall::sparse::cg::descend";
    std::string direction = "squall::sparse::cg::direction";
    std::string advance = "squall::sparse::cg::advance";
  } all;
  return all;
}

template <class T> using OnDevice = Kokkos::View<T, DefaultExec::memory_space>;

CgState* state_in(const Array<std::uint64_t*>& scalars) {
  return reinterpret_cast<CgState*>(scalars.data());
}

struct Invert {
  const double* from;
  double* to;
  KOKKOS_FUNCTION void operator()(Index n) const { to[n] = 1 / from[n]; }
};

Array<const double*> inverse_of(const Array<const double*>& diagonal) {
  const Array<double*> inverse(uninitialized("squall::sparse::cg::inverse_diagonal"),
                               diagonal.size());
  parallel_for("squall::sparse::cg::invert", diagonal.size(),
               Invert{diagonal.data(), inverse.data()});
  Kokkos::fence("squall::sparse::cg::invert");
  return inverse;
}

/// Every thread's sums have to be joined, so a GPU gets only enough threads to keep its memory
/// busy.
CgTiles tiles_for(Index size, const DefaultExec& exec) {
  return {size, ExecTraits<>::is_gpu ? exec.concurrency() / 4 : exec.concurrency()};
}

}  // namespace

ConjugateGradient::ConjugateGradient(const DeviceMatrix& matrix, const std::string& variant,
                                     const Communicator& comm, HaloPath path,
                                     const DefaultExec& exec)
    : ConjugateGradient(preconditioners().front().make({matrix, variant, comm, path, exec}), comm,
                        path, exec) {}

ConjugateGradient::ConjugateGradient(const LinearSystem& system, const Communicator& comm,
                                     HaloPath path, const DefaultExec& exec)
    : comm_(comm), exec_(exec), matrix_(system.matrix), preconditioner_(system.preconditioner) {
  const bool is_alone = comm.size() == 1 && !comm.loops_back();
  const bool gathers = !is_alone && path == HaloPath::nccl && comm.nccl() != nullptr &&
                       comm.nccl()->ranks().size() == comm.size();
  if (!is_alone && !gathers) on_host_ = std::make_shared<CgState>();
  comm.all_succeed([&] {
    require(matrix_ != nullptr, "conjugate gradients need a matrix");
    const Index rows = matrix_->rows().size;
    require(std::ssize(system.diagonal) == rows || (preconditioner_ && system.diagonal.size() == 0),
            "this rank's diagonal must have ", rows, " entries, not ", system.diagonal.size());
    inverse_diagonal_ = inverse_of(system.diagonal);
    if (preconditioner_) z_ = Array<double*>("squall::sparse::cg::z", matrix_->x_size());
    if (gathers) {
      gathered_ = Array<std::uint64_t*>(uninitialized("squall::sparse::cg::gathered"),
                                        comm.size() * sizeof(ResidualSums) / 8);
    }
    r_ = Array<double*>(uninitialized("squall::sparse::cg::r"), rows);
    p_ = Array<double*>(uninitialized("squall::sparse::cg::p"), matrix_->x_size());
    q_ = Array<double*>(uninitialized("squall::sparse::cg::q"), rows);
    scalars_ = Array<std::uint64_t*>(uninitialized("squall::sparse::cg::scalars"),
                                     state_words + sizeof(ResidualSums) / 8);
    Kokkos::fence("squall::sparse::cg::allocate");
  });
}

CgScalars ConjugateGradient::scalars() const {
  return on_host_ ? CgScalars{nullptr, *on_host_} : CgScalars{state_in(scalars_), {}};
}

template <class Kernel>
void ConjugateGradient::reduce(const std::string& label, const Kernel& kernel) {
  using Sums = typename Kernel::Sums;
  const TilePolicy<512> policy(exec_, 0, kernel.tiles.items());
  if (on_host_) {
    Sums sums;
    Kokkos::parallel_reduce(label, policy, kernel, sums);
    kernel.update_scalars(*on_host_, comm_.all_reduce(sums));
    return;
  }
  const OnDevice<Sums> unused(reinterpret_cast<Sums*>(scalars_.data() + state_words));
  if (gathered_.size() == 0) {
    Kokkos::parallel_reduce(label, policy, WithScalarUpdate<Kernel>{kernel}, unused);
    return;
  }
  static const std::string fold = "squall::sparse::cg::fold";
  constexpr int most_for_one_thread = 4;
  Sums* const of_ranks = reinterpret_cast<Sums*>(gathered_.data());
  Kokkos::parallel_reduce(label, policy, kernel, OnDevice<Sums>(of_ranks + comm_.rank()));
  comm_.nccl()->all_gather(reinterpret_cast<char*>(of_ranks), sizeof(Sums),
                           detail::stream_of(exec_));
  const FoldSums<Kernel> all{{kernel}, of_ranks, comm_.size()};
  if (comm_.size() <= most_for_one_thread)
    Kokkos::parallel_for(fold, TilePolicy<512>(exec_, 0, 1), all);
  else
    Kokkos::parallel_reduce(fold, TilePolicy<512>(exec_, 0, comm_.size()), all, unused);
}

CgState ConjugateGradient::read_state() const {
  if (on_host_) return *on_host_;
  CgState state{};
  Kokkos::deep_copy(exec_, Kokkos::View<CgState, Kokkos::HostSpace>(&state),
                    OnDevice<CgState>(state_in(scalars_)));
  exec_.fence("squall::sparse::cg::read_state");
  return state;
}

void ConjugateGradient::write_state(CgState state) {
  if (on_host_) {
    *on_host_ = state;
    return;
  }
  Kokkos::deep_copy(exec_, OnDevice<CgState>(state_in(scalars_)),
                    Kokkos::View<CgState, Kokkos::HostSpace>(&state));
  exec_.fence("squall::sparse::cg::write_state");
}

/// Collective. It overwrites q, which is free between iterations.
double ConjugateGradient::norm_of(const Array<const double*>& vector, bool scaled) {
  if (scaled) {
    parallel_for(exec_, "squall::sparse::cg::scale", q_.size(),
                 Scale{vector.data(), inverse_diagonal_.data(), q_.data()});
  }
  return comm_.all_reduce(sum_of_squares(exec_, scaled ? Array<const double*>(q_) : vector)).root();
}

void ConjugateGradient::begin_anew(const Array<const double*>& b, const Array<double*>& x) {
  const auto size = static_cast<Index>(r_.size());
  const CgTiles tiles = tiles_for(size, exec_);
  const double* const inverse = inverse_diagonal_.data();
  matrix_->apply(x, q_);
  is_fresh_ = true;
  if (preconditioner_) {
    reduce("squall::sparse::cg::residual",
           UpdateResidual<false>{scalars(), tiles, b.data(), q_.data(), inverse, r_.data(), true});
    return;
  }
  reduce("squall::sparse::cg::residual",
         UpdateResidual<true>{scalars(), tiles, b.data(), q_.data(), inverse, r_.data(), true});
  parallel_for(exec_, labels().advance, size,
               UpdateSolution<true>{scalars(), r_.data(), inverse, p_.data(), x.data(), true});
}

void ConjugateGradient::step(const Array<double*>& x) {
  const auto size = static_cast<Index>(r_.size());
  const CgTiles tiles = tiles_for(size, exec_);
  const double* const inverse = inverse_diagonal_.data();
  matrix_->apply(p_, q_);
  reduce(labels().curvature, FindStepLength{scalars(), tiles, p_.data(), q_.data()});
  reduce(labels().descend,
         UpdateResidual<true>{scalars(), tiles, r_.data(), q_.data(), inverse, r_.data(), false});
  parallel_for(exec_, labels().advance, size,
               UpdateSolution<true>{scalars(), r_.data(), inverse, p_.data(), x.data(), false});
}

void ConjugateGradient::step_with_preconditioner(const Array<double*>& x) {
  const auto size = static_cast<Index>(r_.size());
  const CgTiles tiles = tiles_for(size, exec_);
  const auto under = [&](std::string_view label, const auto& work) {
    const DeviceTimer timer(label, exec_);
    work();
  };
  under("preconditioner", [&] { preconditioner_->apply(r_, z_); });
  under("dot products", [&] {
    reduce(labels().direction, FindDirection{scalars(), tiles, r_.data(), z_.data(), is_fresh_});
  });
  under("updates", [&] {
    parallel_for(
        exec_, labels().advance, size,
        UpdateSolution<false>{scalars(), z_.data(), nullptr, p_.data(), x.data(), is_fresh_});
  });
  under("product", [&] { matrix_->apply(p_, q_); });
  under("dot products", [&] {
    reduce(labels().curvature, FindStepLength{scalars(), tiles, p_.data(), q_.data()});
  });
  under("updates", [&] {
    reduce(labels().descend, UpdateResidual<false>{scalars(), tiles, r_.data(), q_.data(),
                                                   inverse_diagonal_.data(), r_.data(), false});
  });
  is_fresh_ = false;
}

void ConjugateGradient::take_steps(const Array<double*>& x, std::int64_t count) {
  for (; count > 0; --count) preconditioner_ ? step_with_preconditioner(x) : step(x);
}

/// Gives x the update that the next iteration would have made.
void ConjugateGradient::settle(const Array<double*>& x) {
  if (!preconditioner_ || is_fresh_) return;
  parallel_for(exec_, labels().advance, r_.size(),
               UpdateSolution<false>{scalars(), z_.data(), nullptr, p_.data(), x.data(), false});
}

void ConjugateGradient::require_sizes(const Array<const double*>& b,
                                      const Array<double*>& x) const {
  comm_.all_succeed([&] {
    require(b.size() == r_.size() && x.size() == p_.size(), "this rank's b must have ", r_.size(),
            " entries and its x ", p_.size(), ", not ", b.size(), " and ", x.size());
  });
}

CgOutcome ConjugateGradient::iterate(const Array<const double*>& b, const Array<double*>& x,
                                     const CgLimits& limits) {
  require_sizes(b, x);
  write_state({0, limits.max_iterations});
  begin_anew(b, x);
  CgState state = read_state();
  const double first = state.norm;
  state.goal = limits.tolerance * first;
  write_state(state);
  while (state.status == Status::running) {
    take_steps(x, limits.tolerance > 0 ? 1 : limits.max_iterations);
    state = read_state();
  }
  settle(x);
  return {state.status == Status::converged, state.iterations, first == 0 ? 0 : state.norm / first,
          NAN};
}

CgOutcome ConjugateGradient::solve(const Array<const double*>& b, const Array<double*>& x,
                                   const CgLimits& limits) {
  require_sizes(b, x);
  if (preconditioner_ && comm_.any(inverse_diagonal_.size() != r_.size()))
    throw SharedError("solve() needs the diagonal of the system");
  const std::array<double, 2> b_norms{norm_of(b, false), norm_of(b, true)};  // plain and scaled
  if (b_norms[0] == 0) {
    Kokkos::deep_copy(exec_, OnDevice<double*>(x.data(), x.size()), 0);
    return {true, 0, 0, 0};
  }
  CgState state{limits.tolerance * b_norms[0], limits.max_iterations};
  write_state(state);

  // An iteration sums only one of the two norms. When that one stops it, the other is computed, and
  // takes over if it is still too large. Returns both.
  const auto turn_to_other_norm = [&] {
    const double known = state.norm;
    state.is_scaled = !state.is_scaled;
    state.norm = norm_of(r_, state.is_scaled);
    state.goal = limits.tolerance * b_norms[state.is_scaled ? 1 : 0];
    if (state.status == Status::converged) state.judge();
    write_state(state);
    return state.is_scaled ? std::array{known, state.norm} : std::array{state.norm, known};
  };
  const auto has_ended = [&] {
    return state.status == Status::converged || state.status == Status::exhausted;
  };

  // Rounding parts the updated residual from the true one. So whenever the iteration stops, the
  // true one is computed, and the search goes on from that if it must and may.
  const std::int64_t between_looks = ExecTraits<>::is_gpu && !on_host_ && !preconditioner_ ? 16 : 1;
  do {
    begin_anew(b, x);
    state = read_state();
    if (has_ended()) {
      const auto [plain, scaled] = turn_to_other_norm();
      if (has_ended()) {
        return {state.status == Status::converged, state.iterations, plain / b_norms[0],
                scaled / b_norms[1]};
      }
    }
    while (state.status == Status::running) {
      take_steps(x, std::min(between_looks, limits.max_iterations - state.iterations));
      state = read_state();
      if (state.status == Status::converged) turn_to_other_norm();
    }
    settle(x);
  } while (has_ended());

  throw SharedError(state.status == Status::indefinite
                        ? text("the matrix is not positive definite: in iteration ",
                               state.iterations + 1, ", a direction p has p'Ap = ", state.curvature)
                        : text("the solver's numbers have overflowed after ", state.iterations,
                               " iterations; scale the matrix"));
}

double ConjugateGradient::bytes() const {
  const int values_a_row = preconditioner_ ? 2 + 5 + 2 + 3 : 2 + 4 + 6;  // of the vectors' kernels
  return matrix_->bytes() + (preconditioner_ ? preconditioner_->bytes() : 0) +
         8.0 * values_a_row * static_cast<double>(r_.size());
}

}  // namespace squall::sparse
