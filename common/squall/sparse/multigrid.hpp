#pragma once

#include <squall/sparse/coloured_matrix.hpp>

namespace squall::sparse {

/// One level of a hierarchy.
struct Level {
  LocalRows matrix;
  /// For each of this rank's rows on the next level, the row of this one that it stands for. No two
  /// are the same. The coarsest level has none.
  Array<const int*> coarse_rows{};
};

/// One V-cycle from zero. On each level it smooths, gives each coarse row the residual of its fine
/// row, adds the coarse solution to that row, and smooths again. The coarsest level smooths once,
/// so with one level this is the symmetric Gauss-Seidel preconditioner.
///
/// To smooth is to sweep forward and backward over the colours of a rank's rows, with the ghosts
/// held as they are. The result therefore depends on how the rows are divided among the ranks, but
/// not on the threads or the backend.
class Multigrid : public Preconditioner {
public:
  /// Collective. The levels come finest first. Each is given up as soon as it has been converted.
  Multigrid(std::vector<Level> levels, const Communicator& comm, HaloPath path,
            const DefaultExec& exec = DefaultExec());
  ~Multigrid() override;

  /// The finest matrix, in whose order r and z are.
  std::shared_ptr<ColouredMatrix> matrix() const;

  /// As for any Preconditioner.
  void apply(const Array<const double*>& r, const Array<double*>& z) override;
  double flops() const override;
  double bytes() const override;

  /// What can be made wrong on the finest level, to show that a test would find it.
  enum class Fault : std::uint8_t {
    none,
    unsymmetric,     ///< The last backward sweep is left out.
    skipped_colour,  ///< The first colour is never relaxed.
  };
  /// Has later cycles make that mistake.
  void inject(Fault fault) { fault_ = fault; }

private:
  struct Stage;
  void cycle(std::size_t depth, const double* r, double* x);

  DefaultExec exec_;
  std::vector<Stage> stages_;
  Fault fault_ = Fault::none;
};

}  // namespace squall::sparse
