#include <hpcg/reference/kernels.hpp>
#include <hpcg/reference/natural_order.hpp>
#include <hpcg/solver/system.hpp>

#include <squall/launch/launch.hpp>

namespace squall::hpcg {
namespace reference {

/// The matrix of one level, with all that is done with it.
class Level : public sparse::LinearOperator {
public:
  Level(const sparse::Level& level, const Point& sides, const Communicator& comm)
      : given_(level),
        sides_(sides),
        diagonal_(uninitialized("squall::hpcg::reference::diagonal"), volume(sides)),
        halo_(level.matrix.halo, comm, comm.halo_path()) {
    fill_values(level.matrix, {0, volume(sides)}, has_stored_zeros(comm), values_);
    diagonal_ = diagonal_value;
    a_ = {level.matrix.starts.data(), level.matrix.columns.data(), values_.data(),
          diagonal_.data()};
  }

  Interval rows() const override { return given_.matrix.own; }
  Index x_size() const override { return rows().size + halo_.size(); }
  std::string description() const override { return "compressed rows in their natural order"; }
  double entries() const { return static_cast<double>(given_.matrix.columns.size()); }
  double bytes() const override { return 12 * entries() + 32 * static_cast<double>(rows().size); }
  const Array<double*>& diagonal() const { return diagonal_; }

  void apply(const Array<double*>& x, const Array<double*>& y) override {
    exchange_ghosts(x);
    parallel_for("squall::hpcg::reference::product", rows().size, Product{a_, x.data(), y.data()});
  }

  /// Symmetric Gauss-Seidel. The ghosts stay as they are in both sweeps.
  void smooth(const Array<const double*>& r, const Array<double*>& x) {
    exchange_ghosts(x);
    in_natural_order(exec_, sides_, /*is_forward=*/true, Relax{a_, r.data(), x.data()});
    in_natural_order(exec_, sides_, /*is_forward=*/false, Relax{a_, r.data(), x.data()});
  }

  void restrict_residual(const Array<const double*>& r, const Array<double*>& x,
                         const Array<double*>& coarse_r) {
    exchange_ghosts(x);
    parallel_for("squall::hpcg::reference::restrict", given_.coarse_rows.size(),
                 Restrict{a_, given_.coarse_rows.data(), r.data(), x.data(), coarse_r.data()});
  }

  void prolong(const Array<double*>& coarse_x, const Array<double*>& x) const {
    parallel_for("squall::hpcg::reference::prolong", given_.coarse_rows.size(),
                 Prolong{given_.coarse_rows.data(), coarse_x.data(), x.data()});
  }

private:
  void exchange_ghosts(const Array<double*>& x) {
    halo_.run(exec_, x.data(), x.data() + rows().size);
  }

  DefaultExec exec_;
  sparse::Level given_;
  Point sides_;
  Array<double*> values_;
  Array<double*> diagonal_;
  Matrix a_{};
  sparse::VectorHalo halo_;
};

class VCycle : public sparse::Preconditioner {
public:
  explicit VCycle(const Source& source) {
    for (int depth = 0; depth < levels; ++depth) {
      a_[depth] = std::make_shared<Level>(source.levels[depth],
                                          source.geometry.on_level(depth).sides, source.comm);
      if (depth == 0) continue;
      r_[depth] = Array<double*>("squall::hpcg::reference::r", a_[depth]->rows().size);
      x_[depth] = Array<double*>("squall::hpcg::reference::x", a_[depth]->x_size());
    }
  }

  const std::shared_ptr<Level>& finest() const { return a_[0]; }

  void apply(const Array<const double*>& r, const Array<double*>& z) override { cycle(0, r, z); }

  double flops() const override {
    return 10 * (a_[0]->entries() + a_[1]->entries() + a_[2]->entries()) + 4 * a_[3]->entries();
  }
  double bytes() const override {
    return (4 + 1.0 / 8) * (a_[0]->bytes() + a_[1]->bytes() + a_[2]->bytes()) + 2 * a_[3]->bytes();
  }

private:
  void cycle(int depth, const Array<const double*>& r, const Array<double*>& x) {
    x = 0;
    a_[depth]->smooth(r, x);
    if (depth + 1 == levels) return;
    a_[depth]->restrict_residual(r, x, r_[depth + 1]);
    cycle(depth + 1, r_[depth + 1], x_[depth + 1]);
    a_[depth]->prolong(x_[depth + 1], x);
    a_[depth]->smooth(r, x);
  }

  std::array<std::shared_ptr<Level>, levels> a_;
  std::array<Array<double*>, levels> r_;
  std::array<Array<double*>, levels> x_;
};

}  // namespace reference

// NOLINTNEXTLINE(performance-unnecessary-value-param): another variant uses up its source.
System make_reference(Source source) {
  std::shared_ptr<reference::VCycle> cycle;
  source.comm.all_succeed([&] { cycle = std::make_shared<reference::VCycle>(source); });
  return {cycle->finest(), cycle, cycle->finest()->diagonal()};
}

}  // namespace squall::hpcg
