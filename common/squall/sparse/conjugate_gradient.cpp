#include <squall/sparse/conjugate_gradient.hpp>

#include <squall/comm/detail/nccl.hpp>
#include <squall/launch/launch.hpp>
#include <squall/runtime/detail/side_stream.hpp>
#include <squall/sparse/definite.hpp>
#include <squall/sparse/detail/cg_kernels.hpp>

#include <array>

namespace squall::sparse {
namespace {

using Status = CgState::Status;
constexpr std::size_t state_words = sizeof(CgState) / 8;

template <class T> using OnDevice = Kokkos::View<T, DefaultExec::memory_space>;

CgState* state_in(const Array<std::uint64_t*>& scalars) {
  return reinterpret_cast<CgState*>(scalars.data());
}

struct Invert {
  const double* from;
  double* to;
  KOKKOS_FUNCTION void operator()(Index n) const { to[n] = 1 / from[n]; }
};

Array<const double*> inverse_of(const DeviceValues& diagonal) {
  const Array<double*> inverse(uninitialized("squall::sparse::cg::inverse_diagonal"),
                               diagonal.count);
  parallel_for("squall::sparse::cg::invert", diagonal.count,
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
    : comm_(comm),
      exec_(exec),
      inverse_diagonal_(inverse_of(positive_diagonal(matrix, comm))),
      matrix_(matrix, variant, comm, path, exec) {
  const bool is_alone = comm.size() == 1 && !comm.loops_back();
  const bool gathers = !is_alone && path == HaloPath::nccl && comm.nccl() != nullptr &&
                       comm.nccl()->ranks().size() == comm.size();
  if (!is_alone && !gathers) on_host_ = std::make_shared<CgState>();
  comm.all_succeed([&] {
    if (gathers) {
      gathered_ = Array<std::uint64_t*>(uninitialized("squall::sparse::cg::gathered"),
                                        comm.size() * sizeof(UpdateResidual::Sums) / 8);
    }
    r_ = Array<double*>(uninitialized("squall::sparse::cg::r"), matrix.own.size);
    p_ = Array<double*>(uninitialized("squall::sparse::cg::p"), matrix_.x_size());
    q_ = Array<double*>(uninitialized("squall::sparse::cg::q"), matrix.own.size);
    scalars_ = Array<std::uint64_t*>(uninitialized("squall::sparse::cg::scalars"),
                                     state_words + sizeof(UpdateResidual::Sums) / 8);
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
  matrix_.apply(x, q_);
  reduce("squall::sparse::cg::residual",
         UpdateResidual{scalars(), tiles_for(size, exec_), b.data(), q_.data(),
                        inverse_diagonal_.data(), r_.data(), true});
  parallel_for(
      exec_, "squall::sparse::cg::advance", size,
      UpdateSolution{scalars(), r_.data(), inverse_diagonal_.data(), p_.data(), x.data(), true});
}

void ConjugateGradient::iterate(const Array<double*>& x) {
  static const std::string labels[]{"squall::sparse::cg::curvature", "squall::sparse::cg::descend",
                                    "squall::sparse::cg::advance"};
  const auto size = static_cast<Index>(r_.size());
  const CgTiles tiles = tiles_for(size, exec_);
  matrix_.apply(p_, q_);
  reduce(labels[0], FindStepLength{scalars(), tiles, p_.data(), q_.data()});
  reduce(labels[1], UpdateResidual{scalars(), tiles, r_.data(), q_.data(), inverse_diagonal_.data(),
                                   r_.data(), false});
  parallel_for(
      exec_, labels[2], size,
      UpdateSolution{scalars(), r_.data(), inverse_diagonal_.data(), p_.data(), x.data(), false});
}

CgOutcome ConjugateGradient::solve(const Array<const double*>& b, const Array<double*>& x,
                                   const CgLimits& limits) {
  comm_.all_succeed([&] {
    require(b.size() == r_.size() && x.size() == p_.size(), "this rank's b must have ", r_.size(),
            " entries and its x ", p_.size(), ", not ", b.size(), " and ", x.size());
  });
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
  const std::int64_t between_looks = ExecTraits<>::is_gpu && !on_host_ ? 16 : 1;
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
      for (auto n = std::min(between_looks, limits.max_iterations - state.iterations); n > 0; --n)
        iterate(x);
      state = read_state();
      if (state.status == Status::converged) turn_to_other_norm();
    }
  } while (has_ended());

  throw SharedError(state.status == Status::indefinite
                        ? text("the matrix is not positive definite: in iteration ",
                               state.iterations + 1, ", a direction p has p'Ap = ", state.curvature)
                        : text("the solver's numbers have overflowed after ", state.iterations,
                               " iterations; scale the matrix"));
}

double ConjugateGradient::bytes() const {
  constexpr int values_a_row = 2 + 4 + 6;  // of the three kernels
  return matrix_.bytes() + 8.0 * values_a_row * static_cast<double>(r_.size());
}

}  // namespace squall::sparse
