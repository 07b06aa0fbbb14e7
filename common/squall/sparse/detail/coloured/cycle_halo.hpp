#pragma once

// What the ghosts add to a V-cycle on one level. It needs them twice: for the residual, and after
// the coarse correction. Most do not change in between, so each travels once, and as late as it
// may:
//
//   early        those that the coarse rows read, for their residual
//   rest         all the others, while the coarse level is solved
//   corrections  for those that are coarse rows themselves

#include <squall/sparse/coloured_matrix.hpp>

namespace squall::sparse::coloured {

/// Its functions are collective, and are called in this order.
class CycleHalo {
public:
  /// `coarse_places` is negative for each place that is not a coarse row's.
  CycleHalo(const ColouredMatrix& matrix, const Array<const int*>& coarse_places,
            const Communicator& comm, HaloPath path);

  /// Subtracts the sums over the ghosts from what `restrict_own(exec)` leaves in `coarse_r`.
  template <class Work>
  void in_residual(const DefaultExec& exec, const double* x, double* coarse_r,
                   const Work& restrict_own) {
    early_->overlap(exec, x, ghosts_.data(), restrict_own, [](const DefaultExec&) {});
    of_coarse_rows_.multiply(exec, ghosts_.data(), AddTo{coarse_r, -1});
  }

  /// Adds the sums over the ghosts to the kept U x, beside `solve_coarse(exec)`.
  template <class Work>
  void beside(const DefaultExec& exec, const double* x, double* kept, const Work& solve_coarse) {
    rest_->overlap(exec, x, ghosts_.data() + early_->size(), solve_coarse,
                   [&](const DefaultExec& on) { add_ghosts(on, kept); });
  }

  /// Adds those over their corrections, which x must now hold in its coarse rows.
  void correct(const DefaultExec& exec, const double* x, double* kept);

  /// Subtracts both from the kept r - L x, for the backward sweep.
  void subtract(const DefaultExec& exec, double* kept) const;

private:
  void add_ghosts(const DefaultExec& exec, double* kept) const;

  Array<double*> ghosts_;  // the early ones first
  Array<double*> corrections_;
  GhostRows all_;             // with the ghosts in that order
  GhostRows of_coarse_rows_;  // with their places on the coarse level
  GhostRows of_corrections_;  // with their numbers among `all_` as places
  Array<double*> sums_;       // of `all_`
  std::unique_ptr<VectorHalo> early_;
  std::unique_ptr<VectorHalo> rest_;
  std::unique_ptr<VectorHalo> late_;
};

}  // namespace squall::sparse::coloured
